"""Kueue's settings and its objects."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from gpufleet.addons.queues.model import Queue, queues_of
from gpufleet.catalog.versions import Chart
from gpufleet.merging import Json
from gpufleet.plan.inputs import Group, KubernetesObject, Late, manifest
from gpufleet.plan.model import Plan, PoolPlan, Toleration
from gpufleet.plan.objects import RBAC, release
from gpufleet.plan.pods import START_SECONDS
from gpufleet.plan.room import devices_of

CHART = Chart("kueue", "oci://registry.k8s.io/kueue/charts", "0.19.2")
NAMESPACE = "kueue-system"
CONTROLLER = "kueue-controller-manager"
API = "kueue.x-k8s.io/v1beta2"
COHORT = "gpufleet"
# Of a ResourceFlavor's labels, and of its tolerations.
MOST_PER_FLAVOR = 8
# What a job claims for NVLink between nodes, where the user has installed NVIDIA's DRA driver.
NVLINK_CLASS = "compute-domain-default-channel.nvidia.com"
STUCK = "Queued jobs never start."
_GROUP = Group("Queues", "queues")
# Deleting these waits for every unfinished job, which is of no use if the cluster goes too.
_WITH_CLUSTER = {"deleted_with": Late("createdCluster")}


def controller_settings(plan: Plan) -> str:
    """Returns Kueue's whole configuration, which its chart takes as one text."""
    classes = {pool.fabric.device_class for pool in plan.pools if pool.fabric}
    settings = {
        "apiVersion": "config.kueue.x-k8s.io/v1beta2",
        "kind": "Configuration",
        # The chart makes its webhooks from these two. While Kueue is down, they refuse whatever
        # it manages. So it manages no plain pod or Deployment, and only the queues' namespaces.
        "integrations": {"frameworks": ["batch/job", "jobset.x-k8s.io/jobset"]},
        "managedJobsNamespaceSelector": _selecting(namespaces_of(plan)),
        "waitForPodsReady": {"timeout": f"{START_SECONDS}s"},
        "resources": {
            # Otherwise a job waits for ever once it requests memory, huge pages or a NIC.
            "quotaCheckStrategy": "IgnoreUndeclared",
            # Kueue admits no job that claims a class without a name here, with a quota or not.
            "deviceClassMappings": [
                {"name": f"{name}/device", "deviceClassNames": [name]}
                for name in sorted(filter(None, {*classes, NVLINK_CLASS}))
            ],
        },
    }
    return json.dumps(settings, indent=1)


def namespaces_of(plan: Plan) -> list[str]:
    return sorted({name for queue in plan.spec.queues.values() for name in queue.namespaces})


def gpu_resources(plan: Plan) -> list[str]:
    """Returns what every queue counts. A job could take any other resource without limit."""
    return sorted({resource for pool in plan.pools for resource in devices_of(pool)})


def flavor_tolerations(pool: PoolPlan) -> list[Toleration]:
    """Returns all that a pod needs. Kueue adds the first few to each pod that it admits."""
    return [each for each in pool.tolerations if each.get("effect") != "PreferNoSchedule"]


def kueue_objects(plan: Plan) -> Iterator[KubernetesObject]:
    """Yields each object after those that must outlive it: only Kueue lifts their finalizers."""
    *installation, running = _installation(plan)
    flavors = {
        pool.name: _declared(pool.name, _flavor(pool), running, if_missing=STUCK)
        for pool in plan.pools
    }
    # A patch creates a namespace that is missing, and shares one that exists with its owner.
    namespaces = {
        name: _patch(name, manifest("v1", "NamespacePatch", name)) for name in namespaces_of(plan)
    }
    yield from (*installation, running, *flavors.values(), *namespaces.values())
    active = {"if_missing": STUCK, "ready_condition": "Active"}
    for queue in queues_of(plan):
        used = [flavors[pool] for pool in queue.quota]
        shared = _declared(queue.name, _cluster_queue(plan, queue), *used, **active)
        yield shared
        for name in queue.namespaces:
            body = manifest(API, "LocalQueue", queue.name, name, spec={"clusterQueue": queue.name})
            yield _declared(f"{queue.name}.{name}", body, shared, namespaces[name], **active)


def _installation(plan: Plan) -> list[KubernetesObject]:
    """Returns what installs Kueue. The last is done once its controller is ready.

    While the chart is uninstalled, Kubernetes may create its two aggregated roles anew, without
    Helm's marks. Helm would wait for them to go, and later refuse to install over them. So Helm
    waits for nothing, and the roles get its marks first.
    """
    home = _declared("namespace", manifest("v1", "Namespace", NAMESPACE))
    marks = {
        "labels": {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": {
            "meta.helm.sh/release-name": CHART.name,
            "meta.helm.sh/release-namespace": NAMESPACE,
        },
    }
    roles = [
        _patch(name, manifest(f"{RBAC}/v1", "ClusterRolePatch", name, metadata=marks), home)
        for name in ("kueue-batch-admin-role", "kueue-batch-user-role")
    ]
    values, after = plan.charts[CHART.name].values, (home, *roles, "pools", "operator")
    # It is uninstalled even if the cluster goes too. While Kubernetes cannot reach the API that
    # it adds, no namespace finishes deleting, and that includes the operator's.
    chart = release(plan, CHART, NAMESPACE, values, after=after, group=_GROUP)
    chart = replace(chart, manifest=chart.manifest | {"skipAwait": True})
    # It changes nothing, but Pulumi waits for a Deployment that it has patched.
    ready = manifest("apps/v1", "DeploymentPatch", CONTROLLER, NAMESPACE)
    return [home, *roles, chart, _patch("ready", ready, chart)]


def _patch(name: str, body: Json, *after: KubernetesObject) -> KubernetesObject:
    return KubernetesObject(name, body, after, _GROUP, options={"retain_on_delete": True})


def _declared(name: str, body: Json, *after: KubernetesObject, **fields: Any) -> KubernetesObject:
    return KubernetesObject(name, body, after, _GROUP, options=_WITH_CLUSTER, **fields)


def _selecting(namespaces: Iterable[str]) -> Json:
    match = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": list(namespaces)}
    return {"matchExpressions": [match]}


def _flavor_name(pool: PoolPlan) -> str:
    return pool.object_name("pool")


def _flavor(pool: PoolPlan) -> Json:
    # It names no topology: Kueue would then count live nodes, and never wake an empty pool.
    spec: Json = {"nodeLabels": pool.node_selector}
    if tolerations := flavor_tolerations(pool):
        spec["tolerations"] = tolerations[:MOST_PER_FLAVOR]
    return manifest(API, "ResourceFlavor", _flavor_name(pool), spec=spec)


def _cluster_queue(plan: Plan, queue: Queue) -> Json:
    covered, limit = gpu_resources(plan), {} if queue.borrow else {"borrowingLimit": "0"}
    flavors = [
        {
            "name": _flavor_name(plan.pool(pool)),
            "resources": [
                {"name": resource, "nominalQuota": str(queue.own(pool, resource)), **limit}
                for resource in covered
            ],
        }
        for pool in queue.quota
    ]
    spec = {
        # Without a selector it would admit nothing.
        "namespaceSelector": _selecting(queue.namespaces),
        "cohortName": COHORT,
        # Its own jobs get back at once what it has lent.
        "preemption": {"reclaimWithinCohort": "Any"},
        "resourceGroups": [{"coveredResources": covered, "flavors": flavors}],
    }
    return manifest(API, "ClusterQueue", queue.name, spec=spec)
