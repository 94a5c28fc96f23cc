"""The checks of one pool."""

import shlex
from collections.abc import Iterator

from gpufleet.catalog import names
from gpufleet.live.kube import is_ready, labels_of, name_of
from gpufleet.live.verify.daemon_sets import blocking_taints, layer_fault
from gpufleet.live.verify.findings import FAILED, UNCHECKED, WARNING, Fault, Finding, summarise
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, PoolPlan


def check_pool(pool: PoolPlan, plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    nodes = cluster.nodes_of(pool)
    if not nodes and not pool.size.min:
        step = f"Start a node, as with: gpufleet workload STACK {pool.name} | kubectl apply -f -"
        yield Finding("nodes", UNCHECKED, "The pool is scaled to zero.", step)
        return
    yield from _size(pool, plan, nodes)
    if not nodes:
        return
    yield from summarise("labels", _labels(pool, nodes), "as planned")
    yield from summarise("taints", _taints(pool, plan, nodes), "as planned")
    for layer in pool.layers:
        faults = (layer_fault(layer, node, cluster, plan) for node in nodes)
        yield from summarise(layer.name, filter(None, faults), "ready on every node")
    if pool.spec.mig:
        yield from summarise("mig", _mig(plan, nodes), pool.spec.mig.profile)
    for resource, planned in ({pool.resource_name: None} | pool.advertised).items():
        faults = (_advertised(pool, node, resource, planned) for node in nodes)
        yield from summarise(resource, filter(None, faults), f"{planned or 'some'} on each node")
    if pool.fabric and pool.fabric.device_class:
        yield from summarise("RDMA NICs", _rdma(pool.fabric.nics, nodes, cluster), "all published")


def _size(pool: PoolPlan, plan: Plan, nodes: list[Json]) -> Iterator[Finding]:
    absent = set(pool.spec.node_names) - set(map(name_of, nodes))
    faults = [Fault(name, "no such node exists.", "Correct nodeNames.") for name in sorted(absent)]
    faults += [
        Fault(name_of(node), "the node is not Ready.", f"kubectl describe node {name_of(node)}")
        for node in nodes
        if not is_ready(node)
    ]
    if len(nodes) < pool.size.min:
        selector = ",".join(f"{key}={value}" for key, value in pool.node_selector.items())
        step = (
            "Check the selector, and that node discovery tolerates the nodes' taints."
            if not pool.created
            else "Look for quota or stock errors on the pool in the cloud's console."
        )
        detail = f"{len(nodes)} match {selector}; the plan has at least {pool.size.min}."
        yield Finding("nodes", FAILED, detail, step)
        if not faults:
            return
    elif pool.created and len(nodes) > pool.size.max:
        yield Finding("nodes", WARNING, f"The plan has {pool.size.max} at most, not {len(nodes)}.")
    yield from summarise("nodes", faults, f"{len(nodes)} ready")


def _labels(pool: PoolPlan, nodes: list[Json]) -> Iterator[Fault]:
    # The operator marks any MIG-capable node that asks for no layout.
    unshared = {
        names.PLUGIN_CONFIG_LABEL: (None, ""),
        names.MIG_CONFIG_LABEL: (None, "all-disabled"),
    }
    for node in nodes:
        name, labels = name_of(node), labels_of(node)
        command = ["kubectl", "label", "node", name, "--overwrite"]
        if wrong := [f"{k}={v}" for k, v in sorted(pool.labels.items() - labels.items())]:
            yield Fault(name, f"{', '.join(wrong)} is missing.", shlex.join(command + wrong))
        for key, harmless in unshared.items():
            if key not in pool.labels and labels.get(key) not in harmless:
                cause = f"{key}={labels[key]} is not in the plan."
                yield Fault(name, cause, shlex.join([*command, f"{key}-"]))


def _taints(pool: PoolPlan, plan: Plan, nodes: list[Json]) -> Iterator[Fault]:
    operands = dig(plan.operator.values, "daemonsets", "tolerations")
    own = pool.tolerations
    for node in nodes:
        name = name_of(node)
        carried = {
            (t["key"], t["effect"]): t.get("value", "") for t in node["spec"].get("taints", ())
        }
        for taint in pool.taints:
            value = carried.get((taint.key, taint.effect))
            if value is None or (taint.value and value != taint.value):
                # With cloud: none the taints only describe the nodes, and may cover some of them.
                status = WARNING if not pool.created else FAILED
                fix = f"kubectl taint node {name} --overwrite {taint}"
                yield Fault(name, f"the taint {taint} is missing.", fix, status)
        for taint in blocking_taints(node):
            if not taint.is_tolerated_by(own):
                fix = f"Add it to {pool.key}.taints, or: kubectl taint node {name} {taint}-"
                if taint.is_tolerated_by(operands):
                    yield Fault(name, f"workloads must also tolerate {taint}.", fix, WARNING)
                else:
                    yield Fault(name, f"the stray taint {taint} is not tolerated.", fix)


def _mig(plan: Plan, nodes: list[Json]) -> Iterator[Fault]:
    log = f"kubectl logs -n {plan.operator.namespace} -l app=nvidia-mig-manager"
    for node in nodes:
        if (state := labels_of(node).get(f"{names.MIG_CONFIG_LABEL}.state")) != "success":
            yield Fault(name_of(node), f"the MIG layout is {state or 'not applied'}.", log)


def _advertised(pool: PoolPlan, node: Json, resource: str, planned: int | None) -> Fault | None:
    amount = dig(node, "status", "allocatable", resource, default="0")
    # Kubernetes writes 1000 as 1k.
    count = int(amount[:-1]) * 1000 if amount.endswith("k") else int(amount)
    if count == planned or (planned is None and count and not count % pool.replicas):
        return None
    expected = planned or f"a multiple of {pool.replicas}"
    step = (
        "A device may be unhealthy, or the plugin may have old settings. Read the log of its pod: "
        f"kubectl get pods -A --field-selector spec.nodeName={name_of(node)}"
        if count
        else "Mend the failures above; the device plugin comes up last."
    )
    return Fault(name_of(node), f"it advertises {count} {resource}; the plan has {expected}.", step)


def _rdma(planned: int, nodes: list[Json], cluster: Snapshot) -> Iterator[Fault]:
    for name in map(name_of, nodes):
        if (count := cluster.rdma_nics[name]) != planned:
            cause = f"GKE's DRA driver publishes {count} RDMA NICs; the plan has {planned}."
            yield Fault(
                name, cause, f"kubectl get resourceslices --field-selector spec.nodeName={name}"
            )
