"""The nodes that a stack pays for."""

from typing import NamedTuple

from gpufleet.catalog.machines import Machine
from gpufleet.catalog.names import SYSTEM_POOL
from gpufleet.plan.model import Plan, PoolPlan, Size
from gpufleet.spec.pool import CapacityType

SYSTEM_KEY = "cluster.systemPool"


class Nodes(NamedTuple):
    """A GPU pool that the stack creates, or its CPU pool."""

    # The cloud's name for the pool, and where the stack file describes it.
    name: str
    key: str
    machines: tuple[Machine, ...]
    size: Size
    capacity: CapacityType = "on-demand"
    reserved: bool = False
    zones: tuple[str, ...] = ()
    price_per_hour: float | None = None

    @property
    def title(self) -> str:
        return "the system pool" if self.key == SYSTEM_KEY else f"pool {self.name}"


def nodes_in(pool: PoolPlan) -> Nodes:
    bought = (pool.capacity, pool.reserved, pool.spec.zones, pool.spec.price_per_hour)
    return Nodes(pool.name, pool.key, pool.machines, pool.size, *bought)


def nodes_of(plan: Plan) -> list[Nodes]:
    found = list(map(nodes_in, plan.created_pools))
    if plan.creates_cluster:
        machine = plan.platform.billing.system_machine(plan.system_machine)
        count = plan.spec.cluster.system_pool.nodes
        found.append(Nodes(SYSTEM_POOL, SYSTEM_KEY, (machine,), Size(count, count, count, False)))
    return found
