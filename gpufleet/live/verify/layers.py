"""Says why a layer has no working pod on a node."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gpufleet.live.daemon_sets import is_gpu_plugin, pod_spec_of
from gpufleet.live.kube import (
    condition,
    config_maps_of,
    explanation,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
)
from gpufleet.live.nodes import blocking_taints
from gpufleet.live.verify.findings import REPAIR, WARNING, Fault
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Layer, Plan

_PULL_FAILURES = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")


def daemon_sets_of(layer: Layer, plan: Plan, cluster: Snapshot) -> list[Json]:
    """Returns several where an operator makes one for each driver or kernel."""
    return [
        found
        for found in cluster.daemon_sets
        if re.search(layer.daemon_set, name_of(found))
        # eksctl's device plugin has the same name as the operator's.
        and (namespace_of(found) == plan.operator.namespace or not is_gpu_plugin(found))
    ]


def layer_faults(layer: Layer, nodes: list[Json], plan: Plan, cluster: Snapshot) -> Iterator[Fault]:
    candidates = daemon_sets_of(layer, plan, cluster)
    for node in nodes:
        pods = list(filter(None, (cluster.pod_index.find(found, node) for found in candidates)))
        if not pods:
            fault = _absent(layer, candidates, node, plan)
            yield replace(fault, is_normal_at_start=True)
        elif not any(map(is_ready, pods)):
            yield _unready(layer, pods[0], name_of(node), cluster, plan)


def _absent(layer: Layer, candidates: list[Json], node: Json, plan: Plan) -> Fault:
    home, controller = layer.controller or (plan.operator.namespace, "gpu-operator")
    operator_log = f"kubectl logs -n {home} deployment/{controller}"
    if not candidates:
        fix = f"Run {REPAIR}. If it stays away, read: {operator_log}"
        return Fault(name_of(node), f"the DaemonSet of {layer.name} does not exist.", fix)

    def lacking(daemon_set: Json) -> list[str]:
        selector = pod_spec_of(daemon_set).get("nodeSelector") or {}
        return [f"{key}={value}" for key, value in selector.items() - labels_of(node).items()]

    closest = min(candidates, key=lambda daemon_set: len(lacking(daemon_set)))
    name, tolerations = name_of(closest), pod_spec_of(closest).get("tolerations") or []
    if stray := [t for t in blocking_taints(node) if not t.is_tolerated_by(tolerations)]:
        fix = f"Add it to the pool's taints, or: kubectl taint node {name_of(node)} {stray[0]}-"
        return Fault(name_of(node), f"{name} does not tolerate the taint {stray[0]}.", fix)
    if labels := sorted(lacking(closest)):
        cause = f"{name} waits for the node label {', '.join(labels)}."
        return Fault(name_of(node), cause, f"Mend the failures above it, or read: {operator_log}")
    events = f"kubectl describe daemonset -n {namespace_of(closest)} {name}"
    return Fault(name_of(node), f"{name} has no pod.", f"Read its events: {events}")


def _unready(layer: Layer, pod: Json, node: str, cluster: Snapshot, plan: Plan) -> Fault:
    where = f"-n {namespace_of(pod)} {name_of(pod)}"
    describe = f"kubectl describe pod {where}"
    if (scheduled := condition(pod, "PodScheduled")).get("status") == "False":
        cause = f"its pod cannot be scheduled: {explanation(scheduled)}"
        return Fault(node, cause, describe, is_normal_at_start=True)
    for name in config_maps_of(pod) if namespace_of(pod) == plan.operator.namespace else ():
        if not cluster.config_map(name):
            return Fault(node, f"its pod needs the missing ConfigMap {name}.", REPAIR)

    lists = ("initContainerStatuses", "containerStatuses")
    containers = (found for key in lists for found in dig(pod, "status", key, default=()))
    stuck = next((container for container in containers if not container.get("ready")), None)
    reason = dig(stuck, "state", "waiting", "reason")
    if not stuck or reason in ("ContainerCreating", "PodInitializing"):
        return Fault(node, "its pod has not started.", describe, is_normal_at_start=True)
    if reason in _PULL_FAILURES:
        fix = "Check the node's egress, the tag, and gpufleet:registry with its pullSecrets."
        return Fault(node, f"the image {stuck.get('image')} does not pull ({reason}).", fix)
    log = f"kubectl logs {where} -c {stuck['name']}"
    if layer.if_unready and not reason:
        return Fault(node, layer.if_unready, log, WARNING)
    cause = f"its container {stuck['name']} is {f'in {reason}' if reason else 'not ready'}."
    previous = " --previous" if reason == "CrashLoopBackOff" else ""
    # An operand crashes until the driver is there.
    return Fault(node, cause, log + previous, is_normal_at_start=True)
