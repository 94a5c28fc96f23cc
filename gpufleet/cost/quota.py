"""The quota that a stack needs at its largest."""

from collections.abc import Iterator

from gpufleet.cost.nodes import SYSTEM_KEY, Nodes, nodes_of
from gpufleet.merging import Json
from gpufleet.plan.billing import Quota
from gpufleet.plan.model import Plan

# What one node takes of a quota, for each machine that the pool may start.
PerNode = list[int]


def users_by_quota(plan: Plan) -> dict[Quota, list[tuple[Nodes, PerNode]]]:
    """Returns the pools that draw on each quota. A reservation took its quota when it was made."""
    users: dict[Quota, list[tuple[Nodes, PerNode]]] = {}
    for nodes in nodes_of(plan):
        takes = [plan.platform.billing.quotas(each, nodes.capacity) for each in nodes.machines]
        for quota in () if nodes.reserved else dict.fromkeys(q for each in takes for q in each):
            users.setdefault(quota, []).append((nodes, [each.get(quota, 0) for each in takes]))
    return users


def largest_needs(plan: Plan) -> dict[Quota, int]:
    needs = {
        quota: sum(nodes.size.max * max(per_node) for nodes, per_node in users)
        for quota, users in users_by_quota(plan).items()
    }
    return {quota: amount for quota, amount in needs.items() if amount}


def _unknown(plan: Plan) -> Iterator[str]:
    billing = plan.platform.billing
    for nodes in nodes_of(plan):
        if nodes.reserved or (nodes.key == SYSTEM_KEY and not billing.counts_system_pool):
            continue
        for machine in nodes.machines:
            if not billing.quotas(machine, nodes.capacity):
                yield f"unknown for {nodes.title}: the catalog lacks {machine.name}"


def quota_lines(plan: Plan) -> list[str]:
    known = [f"{quota.amount(need)} of {quota}" for quota, need in largest_needs(plan).items()]
    return [*known, *_unknown(plan)]


def quota_json(plan: Plan) -> list[Json]:
    return [{**quota._asdict(), "amount": need} for quota, need in largest_needs(plan).items()]
