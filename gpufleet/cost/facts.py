"""What a cloud answers before an update, as plain data that is the same on every cloud."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from gpufleet.cost.nodes import Nodes
from gpufleet.plan.billing import Quota

# What the stand-in clouds hand out as a token. Its requests go to them, and to no network.
STAND_IN_TOKEN = "gpufleet-stand-in"


class PoolNow(NamedTuple):
    """A pool as the cloud has it."""

    # Empty where the cloud does not say.
    machines: Sequence[str]
    nodes: int
    is_spot: bool = False
    version: str = ""
    # None where the cloud does not say.
    zones: Sequence[str] | None = None


class ClusterNow(NamedTuple):
    state: Literal["found", "absent", "unknown"]
    version: str = ""
    pools: Mapping[str, PoolNow] = {}

    def kept(self, nodes: Nodes) -> PoolNow | None:
        """Returns the pool if it exists, with the machines and the capacity that the plan has."""
        pool = self.pools.get(nodes.name)
        if not pool or pool.is_spot != (nodes.capacity == "spot"):
            return None
        has = {name.lower() for name in pool.machines}
        return pool if not has or has == {each.name.lower() for each in nodes.machines} else None

    def new_zones(self, nodes: Nodes) -> Sequence[str] | None:
        """Returns the zones that a pool enters. None where it stays as and where it is."""
        pool = self.kept(nodes)
        if not pool:
            return nodes.zones
        return [z for z in nodes.zones if pool.zones is not None and z not in pool.zones] or None


class QuotaUse(NamedTuple):
    cluster: ClusterNow
    quota: Quota
    limit: int
    # With the stack's own nodes, and never too high. None where it is unknown.
    used: int | None = None
    # False where the cloud may apply another limit than this one.
    is_certain: bool = True
    # The quota that the figures are of, where the cloud spends another in its place.
    instead: Quota | None = None


class Offering(NamedTuple):
    """Where a pool can get one of its machines."""

    cluster: ClusterNow
    pool: str
    # The zones that the pool enters, and those of the zones asked about that have the machine.
    wanted: Sequence[str]
    offered: Sequence[str]
    in_region: bool = True
    is_certain: bool = True
    # A command that lists the zones, where `offered` does not hold them all.
    how_to_list: str = ""


class Places(NamedTuple):
    """Reserved machines of one kind. A name is empty where the cloud does not say."""

    machine: str
    zone: str
    total: int
    used: int = 0


class Reservation(NamedTuple):
    cluster: ClusterNow
    # The pools that name it.
    pools: Sequence[str]
    # None where it does not exist.
    places: Sequence[Places] | None
    # The cloud's word for its state, unless that is the one in which it can be used.
    unusable_as: str = ""
    # Whether the cloud starts ordinary machines once it is full.
    overflows: bool = False
    # False where the answer may be incomplete, or about to change.
    is_certain: bool = True


class Versions(NamedTuple):
    cluster: ClusterNow
    offered: Sequence[str]
    is_certain: bool = True
    # Further versions, which only a pool may have.
    for_pools: Sequence[str] = ()


class Silence(NamedTuple):
    subject: str
    # Such as "denied".
    reason: str
    permission: str


class Unanswered(NamedTuple):
    questions: Sequence[Silence]
