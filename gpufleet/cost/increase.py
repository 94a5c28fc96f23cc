"""What an update asks the cloud for: more of a quota or a reservation, or a new version."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gpufleet.catalog.versions import numbers
from gpufleet.cost.facts import ClusterNow, PoolNow, QuotaUse
from gpufleet.cost.nodes import Nodes, nodes_of
from gpufleet.plan.billing import Quota
from gpufleet.plan.model import Plan
from gpufleet.spec.pool import CapacityType


class Need(NamedTuple):
    """Amounts for one pool, or for all that draw on the same thing."""

    # What they hold now, right after the update, and at their largest.
    held: int = 0
    wanted: int = 0
    largest: int = 0
    # What existing pools lack of their fixed size. The stack file may have changed, or they may
    # have been resized by hand or evicted, which an update without a refresh leaves as it is.
    growth: int = 0

    @property
    def increase(self) -> int:
        return self.wanted - self.held

    @property
    def for_new_pools(self) -> int:
        return self.increase - self.growth

    def cannot_get(self, limit: int, free: int, cluster: ClusterNow, plan: Plan) -> bool:
        """Whether an increase beyond what is free is certain to be asked for, and to fail."""
        if cluster.state == "unknown" or self.for_new_pools <= 0:
            return False
        # What is in use may be this stack's cluster under an old name, which is deleted first.
        may_be_ours = cluster.state == "absent" and not plan.protects_cluster
        return self.wanted - self.growth > limit or (self.for_new_pools > free and not may_be_ours)


def total(needs: Iterable[Need]) -> Need:
    return Need(*map(sum, zip(*needs, strict=True)))


def need_of(nodes: Nodes, cluster: ClusterNow, least: int = 1, most: int = 1) -> Need:
    """Returns a pool's need, given the least and the most that one of its nodes takes."""
    size, kept = nodes.size, cluster.kept(nodes)
    if not kept:
        return Need(0, size.initial * least, size.max * most)
    count = kept.nodes if size.autoscaled else size.initial
    growth = max(0, count - kept.nodes)
    return Need(kept.nodes * least, count * least, size.max * most, growth * least)


def quota_needs(use: QuotaUse, plan: Plan) -> Iterator[tuple[Nodes, Need]]:
    billing, quota, cluster = plan.platform.billing, use.quota, use.cluster
    for nodes in nodes_of(plan):
        takes = [billing.quotas(each, nodes.capacity).get(quota, 0) for each in nodes.machines]
        need = Need() if nodes.reserved else need_of(nodes, cluster, min(takes), max(takes))
        if (old := cluster.pools.get(nodes.name)) and not cluster.kept(nodes):
            in_use = use.limit if use.used is None else use.used
            need = need._replace(held=min(in_use, _freed(old, nodes, quota, plan)))
        yield nodes, need


def _freed(old: PoolNow, nodes: Nodes, quota: Quota, plan: Plan) -> int:
    """Returns the most that a replaced pool gives back. It goes before its successor comes."""
    cloud, billing = plan.platform, plan.platform.billing
    kinds: list[CapacityType] = ["spot", "on-demand"]
    if not billing.mixes_quotas:
        kinds = ["spot" if old.is_spot else "on-demand"]
    machines = [cloud.machines.get(n.lower()) or billing.system_machine(n) for n in old.machines]
    # A machine that we do not know is taken to free as much as its successor takes.
    successor = billing.quotas(nodes.machines[0], nodes.capacity)
    takes = (billing.quotas(machine, kind) or successor for machine in machines for kind in kinds)
    return old.nodes * max((each.get(quota, 0) for each in takes), default=0)


def new_versions(cluster: ClusterNow, plan: Plan) -> dict[str, str]:
    """Returns, by key, the Kubernetes versions that the update asks the cloud for."""

    def is_newer(wanted: str | None, running: str) -> bool:
        # GKE upgrades by itself, and an older version in the stack file then asks for nothing.
        return numbers(wanted or "") > numbers(running)

    found = {}
    if plan.creates_cluster and is_newer(plan.spec.cluster.version, cluster.version):
        found["cluster.version"] = str(plan.spec.cluster.version)
    for pool in plan.created_pools:
        now = cluster.pools.get(pool.name)
        if is_newer(pool.spec.version, now.version if now else ""):
            found[f"{pool.key}.version"] = str(pool.spec.version)
    return found
