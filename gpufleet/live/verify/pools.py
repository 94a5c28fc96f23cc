"""The checks of one pool."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from gpufleet.catalog.versions import numbers
from gpufleet.live.access import Stack
from gpufleet.live.kube import labels_of, name_of, some_of
from gpufleet.live.nodes import (
    DRIVER_VERSION_LABEL,
    comes_and_goes,
    is_leaving,
    members,
    node_info,
    product_of,
)
from gpufleet.live.verify import nodes as node_checks
from gpufleet.live.verify.findings import (
    FAILED,
    UNCHECKED,
    WARNING,
    Fault,
    Finding,
    summarise,
)
from gpufleet.live.verify.layers import layer_faults
from gpufleet.live.verify.plugins import second_plugins
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.pools import UNKNOWN_GPU
from gpufleet.plan.values import runs_already

# How long a node may take to build its driver. The autoscaler waits as long.
START_TIME = timedelta(minutes=15)


class Check(NamedTuple):
    name: str
    faults: list[Fault]
    when_fine: str


def check_pool(pool: PoolPlan, plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    found = members(pool, cluster.nodes)
    nodes = [node for node in found if not is_leaving(node)]
    checks = list(_checks(pool, nodes, plan, cluster))
    starting = _starting(pool, nodes, checks, cluster.taken)
    settled = len(nodes) - len(starting)

    yield from _size(pool, nodes, plan, cluster)
    if leaving := [name_of(node) for node in found if is_leaving(node)]:
        yield Finding("nodes", WARNING, f"Being removed, and not checked: {some_of(leaving)}.")
    if starting:
        detail = f"Just added, and still starting: {some_of(starting)}."
        step = cluster.stack.command("verify", "--wait")
        yield Finding("nodes", WARNING if settled else UNCHECKED, detail, step, is_awaited=True)
    for check in checks:
        faults = [fault for fault in check.faults if fault.node not in starting]
        is_nodes = check.name == "nodes"
        if faults or (settled and (not is_nodes or len(nodes) >= _fewest(pool))):
            yield from summarise(
                check.name, faults, f"{settled} ready" if is_nodes else check.when_fine
            )


def _fewest(pool: PoolPlan) -> int:
    """Returns how many nodes the pool must have."""
    return 0 if comes_and_goes(pool) and not pool.has_known_size else pool.size.min


def _starting(pool: PoolPlan, nodes: list[Json], checks: list[Check], now: datetime) -> list[str]:
    """Returns the new nodes that lack only what takes time, and that the pool can do without."""
    if not comes_and_goes(pool):
        return []
    faults = [fault for check in checks for fault in check.faults if fault.status == FAILED]
    broken = {fault.node for fault in faults if not fault.is_normal_at_start}
    waiting = {fault.node for fault in faults} - broken
    starting = [
        name_of(node)
        for node in nodes
        if name_of(node) in waiting
        and (created := node["metadata"].get("creationTimestamp"))
        and now - datetime.fromisoformat(created) < START_TIME
    ]
    return starting[: max(0, len(nodes) - _fewest(pool))]


def _size(pool: PoolPlan, nodes: list[Json], plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    selector = ",".join(f"{key}={value}" for key, value in pool.node_selector.items())
    deployed = cluster.stack.deployed_pools
    if not nodes and deployed is not None and pool.name not in deployed:
        detail = "The stack's last update did not have this pool."
        yield Finding("nodes", FAILED, detail, "pulumi up")
    elif len(nodes) < _fewest(pool):
        step = (
            "Look for quota or stock errors on the pool in the cloud's console."
            if pool.created
            else "Check the selector, and that node discovery tolerates the nodes' taints."
        )
        detail = f"{len(nodes)} match {selector}; the plan has at least {pool.size.min}."
        yield Finding("nodes", FAILED, detail, step)
    elif not nodes:
        detail = "The pool is scaled to zero." if pool.created else f"No node matches {selector}."
        workload = Stack(cluster.stack.name).command("workload", pool.name)
        step = f"Start a node, as with: {workload} | kubectl apply -f -"
        yield Finding("nodes", UNCHECKED, detail, step)
    elif pool.created and len(nodes) > pool.size.max:
        yield Finding("nodes", WARNING, f"The plan has {pool.size.max} at most, not {len(nodes)}.")


def _checks(pool: PoolPlan, nodes: list[Json], plan: Plan, cluster: Snapshot) -> Iterator[Check]:
    """Yields the checks that apply, the causes before their effects."""

    def each(check: Callable[..., Iterable[Fault]], *arguments: object) -> list[Fault]:
        return [fault for node in nodes for fault in check(node, *arguments)]

    stack = cluster.stack
    absent = sorted(set(pool.spec.node_names) - set(map(name_of, cluster.nodes)))
    faults = [Fault(name, "no such node exists.", "Correct nodeNames.") for name in absent]
    yield Check("nodes", faults + each(node_checks.state, pool, stack), "ready")
    if any(map(node_checks.reports_gpu_health, nodes)):
        yield Check("GPU health", each(node_checks.gpu_health, pool, stack), "no fault reported")
    version = pool.version
    if version and numbers(version) and any(node_info(node, "kubeletVersion") for node in nodes):
        yield Check("Kubernetes version", each(node_checks.kubernetes_version, version), version)
    yield Check("labels", each(node_checks.labels, pool), "as planned")
    yield Check("taints", each(node_checks.taints, pool, plan), "as planned")
    if pool.has_software and runs_already(plan.spec, "nfd"):
        yield Check("node-discovery", each(node_checks.their_discovery), "has marked every node")
    for layer in pool.layers:
        faults = list(layer_faults(layer, nodes, plan, cluster))
        yield Check(layer.name, faults, "ready on every node")
    faults = list(second_plugins(pool, nodes, plan, cluster))
    yield Check("one device plugin", faults, "no second one")

    # Only GPU feature discovery tells these two.
    if (model := pool.machine.gpu.model) != UNKNOWN_GPU and any(map(product_of, nodes)):
        yield Check("GPU model", each(node_checks.gpu_model, pool), model)
    version = node_checks.planned_driver(pool, plan)
    if version and any(DRIVER_VERSION_LABEL in labels_of(node) for node in nodes):
        yield Check("driver version", each(node_checks.driver_version, version, plan), version)

    if pool.has_software and pool.spec.mig:
        yield Check("mig", each(node_checks.mig, plan), str(pool.spec.mig))
    # Another plugin in place of the operator's may advertise the GPUs under any name.
    is_replaced = pool.has_software and runs_already(plan.spec, "devicePlugin") and not pool.sharing
    expected: dict[str, int | None] = {} if is_replaced else {pool.resource_name: None}
    for resource, planned in {**expected, **pool.advertised}.items():
        faults = each(node_checks.advertised, resource, planned, pool, stack)
        yield Check(resource, faults, f"{planned or 'some'} on each node")
    if pool.fabric and pool.fabric.device_class:
        published = _rdma_nics(pool.fabric.device_class, cluster)
        yield Check("RDMA NICs", each(_rdma, pool.fabric.nics, published), "all published")


def _rdma(node: Json, planned: int, published: Counter[str]) -> Iterator[Fault]:
    if (count := published[name := name_of(node)]) != planned:
        cause = f"the DRA driver publishes {count} RDMA NICs; the plan has {planned}."
        step = f"kubectl get resourceslices --field-selector spec.nodeName={name}"
        yield Fault(name, cause, step, is_normal_at_start=not count)


def _rdma_nics(device_class: str, cluster: Snapshot) -> Counter[str]:
    """Counts by node. A NIC that a pod holds may have left the driver's list, so claims count."""
    found = set()
    for published in cluster.resource_slices:
        for device in dig(published, "spec", "devices", default=()):
            if dig(device, "attributes", "dra.net/rdma", "bool"):
                found.add((dig(published, "spec", "pool", "name"), device["name"]))
    for claim in cluster.resource_claims:
        requests = dig(claim, "spec", "devices", "requests", default=())
        if any(dig(request, "exactly", "deviceClassName") == device_class for request in requests):
            held = dig(claim, "status", "allocation", "devices", "results", default=())
            found |= {(device["pool"], device["device"]) for device in held}
    # The driver names each pool of devices after its node.
    return Counter(node for node, _ in found)
