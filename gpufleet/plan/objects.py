"""The shapes that several of our Kubernetes objects share."""

from collections.abc import Callable
from typing import Any

from gpufleet.catalog.names import LAYER_LABEL
from gpufleet.catalog.versions import GPU_OPERATOR, Chart
from gpufleet.merging import Json
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.pods import PodSpec, pull_secrets

HELM_API = "helm.sh/v3"
RBAC = "rbac.authorization.k8s.io"
RELEASE_TIMEOUT_SECONDS = 1200
# The account of our pods on OpenShift.
SERVICE_ACCOUNT = "gpufleet"
SKIP_AWAIT = {"pulumi.com/skipAwait": "true"}


def daemon_set(plan: Plan, name: str, layer: str, pod: PodSpec, **fields: Any) -> KubernetesObject:
    selector = {"app.kubernetes.io/name": name}
    labels = selector | {LAYER_LABEL: layer}
    defaults = pull_secrets(plan)
    if plan.spec.cluster.openshift:
        defaults["serviceAccountName"] = SERVICE_ACCOUNT
    spec = {
        "selector": {"matchLabels": selector},
        "template": {"metadata": {"labels": labels}, "spec": defaults | pod},
    }
    # A driver takes minutes and a pool may be empty, so `gpufleet verify` judges readiness.
    metadata = {"labels": labels, "annotations": SKIP_AWAIT}
    body = manifest(
        "apps/v1", "DaemonSet", name, plan.operator.namespace, metadata=metadata, spec=spec
    )
    return KubernetesObject(name, body, **fields)


def own_layer(
    pool: PoolPlan,
    name: str,
    reason: str,
    pod: Callable[[Plan, PoolPlan], PodSpec],
    if_unready: str = "",
) -> Layer:
    """Returns a layer with a DaemonSet for this pool alone, so that no other pool restarts it."""
    object_name = pool.object_name(name)

    def declared(plan: Plan) -> KubernetesObject:
        spec = pod(plan, pool)
        spec |= {
            "nodeSelector": spec.get("nodeSelector", {}) | pool.node_selector,
            "tolerations": pool.tolerations,
            "priorityClassName": "system-node-critical",
            "automountServiceAccountToken": False,
        }
        return daemon_set(plan, object_name, name, spec, pool=pool.name)

    return Layer(name, reason, f"^{object_name}$", declared, True, if_unready=if_unready)


def privileged_namespace(name: str, **fields: Any) -> KubernetesObject:
    labels = {"pod-security.kubernetes.io/enforce": "privileged"}
    body = manifest("v1", "Namespace", name, metadata={"labels": labels})
    return KubernetesObject("namespace", body, after=(), **fields)


def cluster_role(name: str) -> Json:
    return {"apiGroup": RBAC, "kind": "ClusterRole", "name": name}


def chart_location(plan: Plan, chart: Chart) -> str:
    given = plan.spec.charts.get(chart.name)
    location = (given and given.location) or chart.repository
    if location.startswith("oci://"):
        # Helm wants the chart's own reference, and people also write the folder above it.
        return location.rstrip("/").removesuffix(f"/{chart.name}") + f"/{chart.name}"
    return location


def release(
    plan: Plan, chart: Chart, namespace: str, values: Json, **fields: Any
) -> KubernetesObject:
    """Returns a Helm Release. A Chart would skip the hooks that upgrade the CRDs."""
    location = chart_location(plan, chart)
    is_repository = location.startswith(("https://", "http://"))
    source = plan.secret("charts", location)
    inputs = {
        "apiVersion": HELM_API,
        "kind": "Release",
        "name": chart.name,
        "namespace": namespace,
        "chart": chart.name if is_repository else source,
        "repositoryOpts": {"repo": source} if is_repository else None,
        "version": chart.version if "://" in location else None,
        "values": plan.secret("operator" if chart.name == GPU_OPERATOR.name else "charts", values),
        "timeout": RELEASE_TIMEOUT_SECONDS,
        # Helm would check an upgrade's objects against the CRDs that the hook is about to replace.
        "disableOpenapiValidation": True,
    }
    return KubernetesObject(chart.name, inputs, options={"delete_before_replace": True}, **fields)
