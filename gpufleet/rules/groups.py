"""Pools and machines that stand in for one another."""

from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, suggestion


def _what_a_pod_depends_on(pool: PoolPlan) -> dict[str, object]:
    fabric = pool.fabric
    return {
        "resource name": ", ".join([pool.resource_name, *pool.other_devices]),
        "fabric": pool.fabric_type or "none",
        "CPU architecture": pool.machine.arch,
        # A pod on a fabric takes a whole node.
        "number of GPUs": fabric and pool.per_node,
        "number of NICs": fabric and fabric.nics,
        "NIC resource": fabric and fabric.resource,
        "CUDA major": fabric and fabric.cuda_major,
    }


@fleet_rule()
def one_pod_fits_the_group(plan: Plan) -> Problems:
    for name, (first, *others) in plan.groups.items():
        if name in plan.spec.pools:
            cause = "is also a pool's name, so a workload could not tell the two apart."
            yield Problem(f"{first.key}.group", cause, "Rename the group.")
        expected = _what_a_pod_depends_on(first)
        for pool in others:
            found = _what_a_pod_depends_on(pool)
            if trait := next((key for key in found if found[key] != expected[key]), None):
                yield Problem(
                    f"{pool.key}.group",
                    f"No pod fits both this pool and {first.name}: its {trait} is {found[trait]}, "
                    f"and that of {first.name} is {expected[trait]}.",
                    "Make them alike, or use two groups.",
                )


@pool_rule(created=True, reads=("group", "nodes"))
def priority_has_an_effect(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.spec.priority is None:
        return
    if not pool.group:
        yield Problem("priority", "orders the pools of a group.", "Set group, or remove it.")
    elif not pool.size.autoscaled:
        fix = f"Write nodes: {{min: {pool.size.max}, max: {max(1, pool.size.max)}}}, or remove it."
        yield Problem("priority", "has no effect on a pool of a fixed size.", fix)


@pool_rule()
def listed_machines_are_alike(pool: PoolPlan, plan: Plan) -> Problems:
    cloud, first = plan.platform, pool.machine
    several = "Keep one, or make a pool for each, with the same group."
    if not pool.fallbacks:
        return
    if len(pool.machines) > (most := cloud.limits.max_machines):
        yield Problem("machine", f"{cloud.title} takes {most} for a pool at most.", several)
    elif pool.fabric or pool.reserved or pool.spec.mig:
        yield Problem("machine", "must be one with a fabric, a reservation or MIG.", several)
    for other in pool.fallbacks if most > 1 else ():
        if not other.count:
            hint = suggestion(other.name, (machine.name for machine in cloud.machines.values()))
            yield Problem("machine", f"{other.name} is not in the catalog.", hint or "Remove it.")
        elif first.count and (other.count, other.arch) != (first.count, first.arch):
            yield Problem(
                "machine",
                f"{other.name} is {other.arch} with {other.count:g} GPUs, and {first.name} is "
                f"{first.arch} with {first.count:g}. The autoscaler goes by the first.",
                several,
            )
