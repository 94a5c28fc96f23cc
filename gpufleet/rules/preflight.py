"""The rules on what a cloud answers before an update. They refuse only what is certain to fail."""

from collections.abc import Iterator

from gpufleet.catalog.versions import numbers
from gpufleet.cost.facts import Offering, QuotaUse, Reservation, Unanswered, Versions
from gpufleet.cost.increase import need_of, new_versions, quota_needs, total
from gpufleet.cost.nodes import nodes_in, nodes_of
from gpufleet.plan.model import Plan
from gpufleet.plan.rule import Problems, facts_rule
from gpufleet.problems import Problem, warning


@facts_rule(QuotaUse)
def quota_is_enough(use: QuotaUse, plan: Plan) -> Problems:
    needs = list(quota_needs(use, plan))
    need, quota = total(each for _, each in needs), use.instead or use.quota
    used = need.held if use.used is None else use.used
    free, others = max(0, use.limit - used), max(0, used - need.held)
    fix = f"Use fewer nodes, or ask for a limit of {others + need.largest:,}:"
    how = (plan.platform.billing.how_to_raise(quota, others + need.largest, plan),)
    if need.increase > free:
        nodes, _ = max(needs, key=lambda pair: pair[1].increase)
        cause = (
            f"The stack needs {quota.amount(need.increase)} more of {quota}. "
            f"The limit is {use.limit:,}, with {free:,} free."
        )
        fails = use.is_certain and need.cannot_get(use.limit, free, use.cluster, plan)
        yield Problem(f"{nodes.key}.nodes", cause, fix, is_warning=not fails, lines=how)
    elif need.largest > max(need.wanted, use.limit - others):
        nodes, _ = max(needs, key=lambda pair: pair[1].largest - pair[1].wanted)
        cause = (
            f"At its largest the stack needs {quota.amount(need.largest)} of {quota}, and can get "
            f"{max(0, use.limit - others):,}. The autoscaler will stop short of max."
        )
        yield Problem(f"{nodes.key}.nodes", cause, fix, is_warning=True, lines=how)


@facts_rule(Offering)
def machine_is_offered(found: Offering, plan: Plan) -> Problems:
    (nodes,) = (each for each in nodes_of(plan) if each.name == found.pool)
    machines = " or ".join(machine.name for machine in nodes.machines)
    is_warning = not found.is_certain or found.cluster.state == "unknown"
    if not found.in_region:
        cause = f"This account is offered no {nodes.capacity} {machines} in the cluster's region."
        fix = "Pick another machine or region, or ask the cloud's support for access."
        yield Problem(f"{nodes.key}.machine", cause, fix, is_warning=is_warning)
    elif lacking := [zone for zone in found.wanted if zone not in found.offered]:
        fix = f"Use {', '.join(sorted(found.offered))}." if found.offered else "Remove zones."
        yield Problem(
            f"{nodes.key}.zones",
            f"This account is offered no {machines} in zone {' or '.join(lacking)}.",
            "Use a zone that this lists:" if found.how_to_list else fix,
            is_warning=is_warning,
            lines=(found.how_to_list,) if found.how_to_list else (),
        )


def _misfit(found: Reservation, name: str, plan: Plan) -> Iterator[tuple[str, str, str]]:
    """Yields the key, the cause and the fix of what keeps a pool out of its reservation."""
    pool, places = plan.pool(name), found.places
    machines = {machine.name.lower() for machine in pool.machines}
    fitting = [each for each in places or () if each.machine.lower() in {"", *machines}]
    zones = {each.zone for each in fitting}
    if places is None:
        fix = "Check the ID and the pool's zone. A future reservation exists once it starts."
        yield "capacity.id", "The cloud knows no such reservation here.", fix
    elif found.unusable_as:
        cause = f"The reservation is {found.unusable_as}, so no node can start in it."
        fix = "Use another, or keep the pool at 0 nodes until it is active."
        yield "capacity.id", cause, fix if pool.size.initial else ""
    elif not fitting:
        held = ", ".join(sorted({each.machine for each in places}))
        cause = f"The reservation holds {held}, and no {pool.machine.name}."
        yield "machine", cause, "Use that machine, or another reservation."
    elif "" not in zones and set(pool.spec.zones) - zones:
        yield "zones", f"The reservation is in zone {', '.join(sorted(zones))}.", "Use that."


@facts_rule(Reservation)
def reservation_fits(found: Reservation, plan: Plan) -> Problems:
    needs = {name: need_of(nodes_in(plan.pool(name)), found.cluster) for name in found.pools}
    is_certain = found.is_certain and found.cluster.state != "unknown"
    for name, need in needs.items():
        for key, cause, fix in _misfit(found, name, plan):
            zones = {each.zone for each in found.places or ()}
            has_a_good_zone = key == "zones" and not zones.isdisjoint(plan.pool(name).spec.zones)
            fails = is_certain and need.for_new_pools > 0 and not has_a_good_zone
            yield Problem(f"pools.{name}.{key}", cause, fix, is_warning=not fails)


@facts_rule(Reservation)
def reservation_has_room(found: Reservation, plan: Plan) -> Problems:
    by_machine: dict[str, list[str]] = {}
    for name in found.pools:
        if not any(_misfit(found, name, plan)):
            by_machine.setdefault(plan.pool(name).machine.name.lower(), []).append(name)
    for machine, names in by_machine.items():
        need = total(need_of(nodes_in(plan.pool(name)), found.cluster) for name in names)
        places = [each for each in found.places or () if each.machine.lower() in ("", machine)]
        size, used = sum(each.total for each in places), sum(each.used for each in places)
        key, free = f"pools.{names[0]}.nodes", max(0, size - used)
        fix = "Use fewer nodes, or enlarge the reservation."
        beyond = " The others start outside it, if the cloud has any." if found.overflows else ""
        if need.increase > free:
            cause = (
                f"The stack needs {need.increase:,} more of the reservation's machines. "
                f"It has {size:,}, with {free:,} free.{beyond}"
            )
            fails = found.is_certain and need.cannot_get(size, free, found.cluster, plan)
            yield Problem(key, cause, fix, is_warning=found.overflows or not fails)
        elif need.largest > max(need.wanted, size):
            cause = f"may grow to {need.largest:,}, and the reservation has {size:,}.{beyond}"
            yield warning(key, cause, fix)


@facts_rule(Versions)
def version_is_offered(found: Versions, plan: Plan) -> Problems:
    offered = sorted(set(found.offered), key=numbers)
    minors = list(dict.fromkeys(".".join(version.split(".")[:2]) for version in offered))
    for key, version in new_versions(found.cluster, plan).items():
        if key != "cluster.version" and version in found.for_pools:
            continue
        wanted = numbers(version)
        patches = [v for v in offered if numbers(v)[:2] == wanted[:2] and numbers(v)[2:]]
        cause = f"{plan.platform.title} does not list {version} for the cluster's region."
        if wanted[:2] not in map(numbers, minors):
            # A pool may join a cluster at a version that new clusters no longer get.
            fails = key == "cluster.version" and found.cluster.state != "unknown"
            is_warning = not (fails and found.is_certain)
            yield Problem(key, cause, f"Use one of {', '.join(minors)}.", is_warning=is_warning)
        elif patches and not any(numbers(patch)[: len(wanted)] == wanted for patch in patches):
            yield warning(key, cause, f"Use {patches[-1]}, or the minor version alone.")


@facts_rule(Unanswered)
def preflight_got_answers(found: Unanswered, plan: Plan) -> Problems:
    if found.questions:
        what = sorted({f"{each.subject} ({each.reason})" for each in found.questions})
        permissions = sorted({each.permission for each in found.questions})
        yield warning(
            "preflight",
            f"These are unknown, and the update goes on without them: {', '.join(what)}.",
            f"They need {'; '.join(permissions)}. To stop asking, set preflight: off.",
        )
