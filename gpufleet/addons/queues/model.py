"""The stack's queues, with each quota in a resource that its pool advertises."""

from collections.abc import Mapping
from typing import NamedTuple

from gpufleet.merging import Json
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.room import devices_of, resource_named

QUEUE_LABEL = "kueue.x-k8s.io/queue-name"


class Queue(NamedTuple):
    name: str
    namespaces: tuple[str, ...]
    # By pool, then by resource. Kueue tries the pools in this order.
    quota: Mapping[str, Mapping[str, int]]
    borrow: bool

    def __str__(self) -> str:
        borrows = "may borrow" if self.borrow else "does not borrow"
        return f"{self.name}: {self.quota_in_words}; {borrows}; in {', '.join(self.namespaces)}"

    @property
    def quota_in_words(self) -> str:
        return ", ".join(
            f"{count} {resource} on {pool}"
            for pool, counts in self.quota.items()
            for resource, count in counts.items()
        )

    def own(self, pool: str, resource: str) -> int:
        return self.quota.get(pool, {}).get(resource, 0)

    def as_json(self) -> Json:
        return {
            "name": self.name,
            "namespaces": list(self.namespaces),
            "borrow": self.borrow,
            "quota": {pool: dict(counts) for pool, counts in self.quota.items()},
        }


def queues_of(plan: Plan) -> list[Queue]:
    by_priority = sorted(plan.pools, key=lambda pool: -(pool.spec.priority or 0))
    queues = []
    for name, spec in sorted(plan.spec.queues.items()):
        counts: dict[str, dict[str, int]] = {pool.name: {} for pool in by_priority}
        for key, count in sorted(spec.quota.items()):
            pool, resource = quota_subject(plan, key)
            if pool and resource:
                counts[pool.name][resource] = count
        quota = {pool: found for pool, found in counts.items() if found}
        queues.append(Queue(name, spec.namespaces, quota, spec.borrow))
    return queues


def quota_subject(plan: Plan, key: str) -> tuple[PoolPlan | None, str | None]:
    """Reads a key of `quota`, POOL or POOL/PROFILE. What the stack does not have is None."""
    name, slash, profile = key.partition("/")
    pool = next((pool for pool in plan.pools if pool.name == name), None)
    if not pool:
        return None, None
    return pool, resource_named(profile, devices_of(pool)) if slash else pool.resource_name


def quota_key(pool: PoolPlan, resource: str) -> str:
    """Returns the key of `quota` that stands for this resource of the pool."""
    profile = resource.removeprefix("nvidia.com/mig-").removesuffix(".shared")
    return f"{pool.name}/{profile}" if pool.other_devices else pool.name


def most_usable(plan: Plan, queue: Queue, pool: str, resource: str) -> int:
    """Returns what the queue can have while all others are idle."""
    lenders = queues_of(plan) if queue.borrow and pool in queue.quota else [queue]
    return sum(lender.own(pool, resource) for lender in lenders)
