"""Sizes, zones, subnets and the ways of buying nodes."""

import re

from gpufleet.catalog.names import GPU
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem, warning
from gpufleet.rules.trial import also_needed
from gpufleet.spec.pool import CapacitySpec


@pool_rule(created=True)
def capacity_is_on_offer(pool: PoolPlan, plan: Plan) -> Problems:
    offered = pool.machine.capacities or plan.platform.limits.capacities
    if pool.capacity not in offered:
        seller = pool.machine.name if pool.machine.capacities else plan.platform.title
        first, *others = offered
        edit = {"capacity": CapacitySpec.model_construct(type=first)}
        fix = f"Use {first}.{also_needed(pool, plan, edit, reservation_has_id)}"
        if others:
            fix += f" It also has {', '.join(others)}."
        yield Problem("capacity", f"{seller} has no {pool.capacity} capacity.", fix)


@pool_rule(created=True)
def reservation_has_id(pool: PoolPlan, plan: Plan) -> Problems:
    form, given = plan.platform.limits.reservation, pool.spec.capacity.id
    if given and not pool.reserved:
        reserved = CapacitySpec.model_construct(type="reservation", id=given)
        fix = (
            f"Remove it, or set type: reservation.{also_needed(pool, plan, {'capacity': reserved})}"
        )
        yield Problem("capacity.id", f"has no effect on {pool.capacity}.", fix)
    elif pool.reserved and not form.fits(given or ""):
        yield Problem("capacity.id", f"must be {form.expected}.")


@pool_rule(created=True)
def zones_are_in_region(pool: PoolPlan, plan: Plan) -> Problems:
    pattern, example = plan.platform.limits.zone
    if "{region}" in pattern and not plan.region:
        return
    for zone in pool.spec.zones:
        if not re.fullmatch(pattern.format(region=re.escape(plan.region)), zone):
            fix = f"Write it like {example.format(region=plan.region)}."
            yield Problem("zones", f"{zone} is not a zone of this region.", fix)


@pool_rule(created=True, reads=("cluster.network", "cluster.create"))
def subnets_fit_network(pool: PoolPlan, plan: Plan) -> Problems:
    form = plan.platform.limits.subnet
    if pool.spec.subnets and form.expected and plan.creates_network:
        fix = "Remove it, or name the network that they lie in as cluster.network."
        yield Problem("subnets", "cannot lie in a network that is new.", fix)
    elif not all(map(form.fits, pool.spec.subnets)):
        yield Problem("subnets", f"Each must be {form.expected}.")


@pool_rule(created=True)
def autoscaler_knows_resources(pool: PoolPlan, plan: Plan) -> Problems:
    unknown = [name for name in pool.advertised if name != GPU]
    if plan.platform.runs_autoscaler and pool.size.autoscaled and not pool.size.min and unknown:
        yield warning(
            "nodes",
            f"With min: 0, {plan.platform.title}'s autoscaler may not know that a node brings "
            f"{' and '.join(unknown)}, so a pod that asks for it may start none.",
            # Flex-start takes no other minimum.
            "" if pool.capacity == "flex-start" else "Then use min: 1.",
        )


@pool_rule(created=True)
def autoscaler_sees_nodes_as_ready(pool: PoolPlan, plan: Plan) -> Problems:
    cloud = plan.platform
    scales = cloud.runs_autoscaler and any(each.size.autoscaled for each in plan.pools)
    if scales and GPU not in (pool.resource_name, *pool.other_devices):
        is_uneven = "/mig-" in pool.resource_name
        is_renamed = pool.spec.sharing and pool.spec.sharing.rename_by_default
        steps = {
            "give mig one profile on every pool": is_uneven,
            "remove renameByDefault": is_renamed,
        }
        step = " and ".join(text for text, applies in steps.items() if applies)
        yield warning(
            "sharing" if pool.sharing else "mig",
            f"These nodes advertise {pool.resource_name} and no {GPU}, so {cloud.title}'s "
            "autoscaler counts them as unready, and with many such nodes it stops scaling.",
            f"To keep that name, {step or 'share by time-slicing or mps'}. "
            "Or give every pool a fixed size.",
        )
