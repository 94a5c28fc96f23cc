"""How much work a pool has room for."""

from collections.abc import Iterable

from gpufleet.plan.model import PoolPlan


def most_nodes(pool: PoolPlan) -> int | None:
    """Returns how many nodes the pool can have, or None where the stack does not say."""
    if pool.has_known_size:
        return pool.size.max
    return len(pool.spec.node_names) or None


def how_to_grow(pool: PoolPlan) -> str:
    """Returns the advice that raises `most_nodes`, to end a sentence with."""
    if pool.spec.node_names and not pool.has_known_size:
        return f"add nodes to {pool.key}.nodeNames"
    return f"raise {pool.key}.nodes"


def devices_of(pool: PoolPlan) -> dict[str, int | None]:
    """Returns each GPU resource of the pool, with how much a node has where that is known."""
    return {pool.resource_name: pool.per_node, **pool.other_devices}


def resource_named(word: str, resources: Iterable[str]) -> str | None:
    """Finds a resource by its whole name, or by its MIG profile."""
    profile = f"nvidia.com/mig-{word}"
    return next((name for name in resources if name in (word, profile, f"{profile}.shared")), None)
