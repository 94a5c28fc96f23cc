"""Fast networks. A half-configured one does not fail, it only runs slowly."""

from gpufleet.plan.fabric import fabrics_of
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem, warning
from gpufleet.rules.trial import also_needed
from gpufleet.spec.pool import FabricSpec


@pool_rule()
def machine_has_fabric(pool: PoolPlan, plan: Plan) -> Problems:
    wanted, machine, offered = (
        pool.spec.fabric and pool.spec.fabric.type,
        pool.machine,
        fabrics_of(plan),
    )
    if not wanted or wanted == "none":
        return
    if not offered:
        yield Problem(
            "fabric", f"gpufleet builds no fabric on {plan.platform.title}.", "Remove it."
        )
    elif machine.fabric == "tcpx" and wanted in ("tcpx", "auto"):
        fix = "Use fabric: none, or the machine a3-megagpu-8g with tcpxo."
        yield Problem("fabric", "TCPX, A3 High's fabric, is not supported yet.", fix)
    elif not machine.count:
        return  # a machine that another rule refuses
    elif wanted == "auto":
        if not machine.fabric:
            yield Problem(
                "fabric", f"auto finds no fabric on {machine.name}.", _instead(pool, plan)
            )
    elif wanted not in offered:
        cause = f"gpufleet builds no {wanted} on {plan.platform.title}."
        yield Problem("fabric", cause, _instead(pool, plan))
    elif wanted != machine.fabric and (machine.known or not offered[wanted].fits_unknown_machines):
        able = [other.name for other in plan.platform.machines.values() if other.fabric == wanted]
        series = machine.name.partition(".")[0] + "."
        examples = " or ".join(([name for name in able if name.startswith(series)] or able)[:3])
        cause = f"{wanted} needs {examples}, but {machine.name} has no {wanted.upper()} NICs."
        yield Problem("fabric", cause, _instead(pool, plan))


def _instead(pool: PoolPlan, plan: Plan) -> str:
    """Returns what to write for a fabric that the pool's machine cannot have."""
    machine, offered = pool.machine, fabrics_of(plan)
    if machine.fabric in offered:
        return f"Use {machine.fabric}.{_needs_of_auto(pool, plan)}"
    possible = [kind.name for kind in offered.values() if kind.fits_unknown_machines]
    if not machine.known and possible:
        return f"Remove it, or write {' or '.join(possible)} if this machine has that."
    return "Remove it."


def _needs_of_auto(pool: PoolPlan, plan: Plan) -> str:
    edit = {"fabric": FabricSpec.model_construct(type="auto")}
    return also_needed(pool, plan, edit, fabric_is_in_one_zone, fabric_takes_whole_gpus)


@pool_rule(created=True)
def fabric_is_not_forgotten(pool: PoolPlan, plan: Plan) -> Problems:
    if not pool.spec.fabric and pool.size.max > 1 and pool.machine.fabric in fabrics_of(plan):
        yield warning(
            "fabric",
            f"{pool.machine.name} has {pool.machine.fabric}, but jobs across nodes will use TCP.",
            "If that is meant, set fabric: none. Otherwise set fabric: auto."
            + _needs_of_auto(pool, plan),
        )


@pool_rule()
def fabric_options_fit(pool: PoolPlan, plan: Plan) -> Problems:
    given, kind = pool.spec.fabric, fabrics_of(plan).get(pool.fabric_type)
    if not given or (not kind and given.type != "none"):
        return
    if given.cuda and not (kind and given.cuda in kind.cuda_majors):
        if kind and kind.cuda_majors:
            yield Problem("fabric.cuda", f"must be {' or '.join(map(str, kind.cuda_majors))}.")
        else:
            yield Problem("fabric.cuda", "is for tcpxo only.", "Remove it.")
    if given.placement is not None and not kind:
        yield Problem("fabric.placement", "has no effect without a fabric.", "Remove it.")
    if isinstance(given.nics, str) and not (kind and kind.takes_shared_nics):
        yield Problem("fabric.nics", f"{given.nics} is for infiniband only.", "Remove it.")
    elif isinstance(given.nics, int):
        has = pool.machine.nics
        if not kind or (
            has and (given.nics > has or (given.nics < has and not kind.takes_fewer_nics))
        ):
            yield Problem("fabric.nics", f"cannot be used; the machine has {has}.", "Remove it.")
    elif kind and kind.takes_fewer_nics and pool.spec.gpu and not pool.machine.known:
        yield Problem(
            "fabric.nics",
            "is required.",
            f"Give this machine's number of {kind.name.upper()} interfaces.",
        )


@pool_rule(created=True)
def fabric_is_in_one_zone(pool: PoolPlan, plan: Plan) -> Problems:
    for key, places in (("subnets", pool.spec.subnets), ("zones", pool.spec.zones)):
        if pool.fabric and len(places) > 1:
            yield Problem(key, f"{pool.fabric.type} does not cross zones.", "Name exactly one.")


@pool_rule(created=True)
def placement_is_possible(pool: PoolPlan, plan: Plan) -> Problems:
    fabric = pool.fabric
    if fabric and fabric.placement is True and not fabric.can_place:
        fix = "Remove it, or name an existing one."
        yield Problem(
            "fabric.placement", f"{pool.capacity} takes no new group on {plan.platform.title}.", fix
        )


@pool_rule()
def fabric_takes_whole_gpus(pool: PoolPlan, plan: Plan) -> Problems:
    kind = fabrics_of(plan).get(pool.fabric_type)
    for key in ("sharing", "mig"):
        if kind and key in pool.spec.given():
            problem = warning if kind.fits_shared_gpus else Problem
            fix = "Remove it here, and share GPUs in a pool that has no fabric."
            yield problem(key, f"{kind.name} jobs need whole GPUs.", fix)
