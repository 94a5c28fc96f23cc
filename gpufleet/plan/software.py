"""Everything that a plan puts in the cluster, as plain data."""

from collections.abc import Iterator
from dataclasses import replace

from gpufleet.catalog.versions import GPU_OPERATOR
from gpufleet.merging import dig
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Plan
from gpufleet.plan.objects import (
    RBAC,
    SERVICE_ACCOUNT,
    chart_location,
    cluster_role,
    privileged_namespace,
    release,
)
from gpufleet.plan.operator import mig_config_data

TAKE_OVER = {"pulumi.com/patchForce": "true"}
Objects = tuple[KubernetesObject, ...]


def declared_objects(plan: Plan) -> dict[str, list[KubernetesObject]]:
    """Returns every object, by the name of the part that it belongs to."""
    return {"operator": operator_objects(plan), **addon_objects(plan)}


def addon_objects(plan: Plan) -> dict[str, list[KubernetesObject]]:
    """Returns what comes after the operator, by the name of the part that it belongs to."""
    own = (layer for pool in plan.pools for layer in pool.layers if layer.declared_here)
    by_part = {part.name: list(part.objects(plan)) for part in (plan.platform, *plan.addons)}
    return {"layers": [layer.made_from(plan) for layer in own], **by_part}


def operator_objects(plan: Plan) -> list[KubernetesObject]:
    """Returns what the operator needs, and last its Release or Application, if it has one."""
    operator = plan.operator
    if not plan.software_pools:
        return list(_node_labels(plan, ()))
    prerequisites: Objects = ()
    if operator.delivery != "preinstalled":
        namespace = _namespace(plan)
        prerequisites = (*namespace, *plan.platform.operator_prerequisites(plan, namespace[-1]))
    before = [
        *prerequisites,
        *_config_maps(plan, prerequisites),
        *_node_labels(plan, prerequisites),
        *_openshift_access(plan, prerequisites),
    ]
    if operator.delivery == "preinstalled":
        return before
    if operator.delivery == "argocd":
        return [*before, _application(plan, tuple(before))]
    chart = GPU_OPERATOR._replace(version=operator.version)
    after = (*before, "pools")
    return [*before, release(plan, chart, operator.namespace, operator.values, after=after)]


def _namespace(plan: Plan) -> Objects:
    name = plan.operator.namespace
    ours = privileged_namespace(name)
    if plan.spec.operator.create_namespace:
        return (ours,)
    # Read under the same URN, so that Pulumi lets go of one that it created and deletes nothing.
    theirs = replace(ours, manifest=manifest("v1", "Namespace", name), options={"id": name})
    label = ours.manifest | {"kind": "NamespacePatch"}
    return theirs, KubernetesObject("namespace-label", label, (theirs,))


def _config_maps(plan: Plan, after: Objects) -> Iterator[KubernetesObject]:
    operator = plan.operator
    mig_name = dig(operator.required, "migManager", "config", "name")
    mig_data = mig_config_data(plan.spec, plan.software_pools)
    for part, name, data, if_missing in (
        (
            "device-plugin",
            operator.config_name,
            operator.config_data,
            "No device plugin can start.",
        ),
        ("mig", mig_name, mig_data, "No MIG manager can start."),
    ):
        if not data:
            continue
        body, options = manifest("v1", "ConfigMap", name, operator.namespace, data=dict(data)), {}
        if operator.delivery == "preinstalled":
            # The owner's ClusterPolicy goes on naming it, and its pods do not start without it.
            # So it outlives the stack, and a later stack takes it over.
            options["retain_on_delete"], body["metadata"]["annotations"] = True, TAKE_OVER
        yield KubernetesObject(part, body, after, if_missing=if_missing, options=options)


def _node_labels(plan: Plan, after: Objects) -> Iterator[KubernetesObject]:
    for pool in plan.pools:
        # The operator may have set a label first, such as the MIG layout.
        metadata = {"labels": pool.labels, "annotations": TAKE_OVER}
        for node in pool.spec.node_names if pool.labels else ():
            patch = manifest("v1", "NodePatch", node, metadata=metadata)
            yield KubernetesObject(f"node-{node}", patch, after, pool=pool.name)


def _openshift_access(plan: Plan, after: Objects) -> Iterator[KubernetesObject]:
    if not plan.spec.cluster.openshift:
        return
    name, namespace = SERVICE_ACCOUNT, plan.operator.namespace
    binding = manifest(
        f"{RBAC}/v1",
        "RoleBinding",
        name,
        namespace,
        roleRef=cluster_role("system:openshift:scc:privileged"),
        subjects=[{"kind": "ServiceAccount", "name": name, "namespace": namespace}],
    )
    for body in (manifest("v1", "ServiceAccount", name, namespace), binding):
        yield KubernetesObject("privileged", body, after, if_missing="Our pods are not admitted.")


def _application(plan: Plan, after: Objects) -> KubernetesObject:
    operator, argocd, name = plan.operator, plan.spec.operator.argocd, GPU_OPERATOR.name
    repository = chart_location(plan, GPU_OPERATOR)
    if repository.startswith("oci://"):
        repository = repository.removeprefix("oci://").removesuffix(f"/{name}")
    spec = {
        "project": argocd.project,
        "destination": {
            "server": "https://kubernetes.default.svc",
            "namespace": operator.namespace,
        },
        "source": {
            "repoURL": plan.secret("charts", repository),
            "chart": name,
            "targetRevision": operator.version,
            "helm": {"releaseName": name, "valuesObject": plan.secret("operator", operator.values)},
        },
        "syncPolicy": {"automated": {"prune": True, "selfHeal": True}},
    }
    # Without it, deleting the Application leaves the operator running.
    metadata = {"finalizers": ["resources-finalizer.argocd.argoproj.io"]}
    body = manifest(
        "argoproj.io/v1alpha1", "Application", name, argocd.namespace, metadata=metadata, spec=spec
    )
    return KubernetesObject("application", body, (*after, "pools"))
