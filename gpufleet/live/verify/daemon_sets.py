"""Why a DaemonSet has no working pod on a node."""

from gpufleet.live.kube import condition, config_maps_of, is_ready, labels_of, name_of
from gpufleet.live.verify.findings import REPAIR, WARNING, Fault
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Layer, Plan, Taint

_PULL_FAILURES = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")


def blocking_taints(node: Json) -> list[Taint]:
    """Without those that mark a passing state, which DaemonSets tolerate by themselves."""
    passing = ("node.kubernetes.io/", "ToBeDeletedByClusterAutoscaler")
    return [
        Taint(taint["key"], taint.get("value", ""), taint["effect"])
        for taint in node["spec"].get("taints") or ()
        if taint["effect"] != "PreferNoSchedule" and not taint["key"].startswith(passing)
    ]


def layer_fault(layer: Layer, node: Json, cluster: Snapshot, plan: Plan) -> Fault | None:
    candidates = cluster.daemon_sets(layer)
    pod = next(filter(None, (cluster.pod(found, node) for found in candidates)), None)
    if pod and is_ready(pod):
        return None
    if pod:
        return _unready(layer, pod, name_of(node), cluster, plan)
    home, controller = layer.controller or (plan.operator.namespace, "gpu-operator")
    operator_log = f"kubectl logs -n {home} deployment/{controller}"
    if not candidates:
        fix = f"Run {REPAIR}. If it stays away, read: {operator_log}"
        return Fault(name_of(node), f"the DaemonSet of {layer.name} does not exist.", fix)

    def lacking(daemon_set: Json) -> list[str]:
        selector = daemon_set["spec"]["template"]["spec"].get("nodeSelector") or {}
        return [f"{key}={value}" for key, value in selector.items() - labels_of(node).items()]

    closest = min(candidates, key=lambda daemon_set: len(lacking(daemon_set)))
    name, namespace = name_of(closest), closest["metadata"]["namespace"]
    tolerations = closest["spec"]["template"]["spec"].get("tolerations") or []
    if stray := [t for t in blocking_taints(node) if not t.is_tolerated_by(tolerations)]:
        fix = f"Add it to the pool's taints, or: kubectl taint node {name_of(node)} {stray[0]}-"
        return Fault(name_of(node), f"{name} does not tolerate the taint {stray[0]}.", fix)
    if labels := sorted(lacking(closest)):
        cause = f"{name} waits for the node label {', '.join(labels)}."
        return Fault(name_of(node), cause, f"Mend the failures above it, or read: {operator_log}")
    events = f"kubectl describe daemonset -n {namespace} {name}"
    return Fault(name_of(node), f"{name} has no pod.", f"Read its events: {events}")


def _unready(layer: Layer, pod: Json, node: str, cluster: Snapshot, plan: Plan) -> Fault:
    namespace, status = pod["metadata"]["namespace"], pod.get("status") or {}
    where = f"-n {namespace} {name_of(pod)}"
    if (scheduled := condition(pod, "PodScheduled")).get("status") == "False":
        cause = f"its pod cannot be scheduled: {scheduled.get('message')}"
        return Fault(node, cause, f"kubectl describe pod {where}")
    for name in config_maps_of(pod) if namespace == plan.operator.namespace else ():
        if (namespace, name) not in cluster.config_maps:
            return Fault(node, f"its pod needs the missing ConfigMap {name}.", REPAIR)

    containers = [*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())]
    stuck = next((container for container in containers if not container.get("ready")), None)
    reason = dig(stuck, "state", "waiting", "reason")
    if not stuck or reason in ("ContainerCreating", "PodInitializing"):
        return Fault(node, "its pod has not started.", f"kubectl describe pod {where}")
    if reason in _PULL_FAILURES:
        fix = "Check the node's egress, the tag, and gpufleet:registry with its pullSecrets."
        return Fault(node, f"the image {stuck['image']} does not pull ({reason}).", fix)
    log = f"kubectl logs {where} -c {stuck['name']}"
    if reason:
        previous = " --previous" if reason == "CrashLoopBackOff" else ""
        return Fault(node, f"its container {stuck['name']} is in {reason}.", log + previous)
    if layer.if_unready:
        return Fault(node, layer.if_unready, log, WARNING)
    return Fault(node, f"its container {stuck['name']} is not ready.", log)
