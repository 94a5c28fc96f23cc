"""Queues that Kueue would reject, or whose jobs would never run."""

from gpufleet.addons import infiniband
from gpufleet.addons.queues.model import queues_of, quota_key, quota_subject
from gpufleet.addons.queues.objects import (
    MOST_PER_FLAVOR,
    NAMESPACE,
    flavor_tolerations,
    gpu_resources,
)
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.room import devices_of, how_to_grow, most_nodes
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, suggestion, warning

# Kueue's limits for one queue: its flavors, and those times its resources.
MOST_POOLS, MOST_QUOTAS = 64, 512


@fleet_rule(reads=("pools",))
def quota_names_a_pool(plan: Plan) -> Problems:
    pools = [pool.name for pool in plan.pools]
    for name, queue in plan.spec.queues.items():
        if not queue.quota:
            fix = (
                f"Give it a number of GPUs on a pool, such as {{{next(iter(pools), 'train')}: 1}}."
            )
            yield Problem(f"queues.{name}.quota", "is empty.", fix)
        seen = set()
        for written in queue.quota:
            key, (pool, resource) = f"queues.{name}.quota.{written}", quota_subject(plan, written)
            if written in plan.groups:
                members = ", ".join(member.name for member in plan.groups[written])
                yield Problem(key, "is a group.", f"Give a quota to each of its pools: {members}.")
            elif not pool:
                fix = suggestion(written, pools) or f"Use one of {', '.join(pools)}."
                yield Problem(key, "is not a pool of this stack.", fix)
            elif not resource:
                fix = f"Use one of {', '.join(quota_key(pool, r) for r in devices_of(pool))}."
                yield Problem(key, f"names a MIG profile that {pool.name} does not advertise.", fix)
            elif (pool.name, resource) in seen:
                yield Problem(key, f"is a second quota of {resource} on {pool.name}.", "Remove it.")
            else:
                seen.add((pool.name, resource))


@fleet_rule(reads=("pools",))
def quota_fits_the_pool(plan: Plan) -> Problems:
    given: dict[tuple[str, str], int] = {}
    for name, queue in sorted(plan.spec.queues.items()):
        for written, count in queue.quota.items():
            pool, resource = quota_subject(plan, written)
            if not pool or not resource:
                continue
            nodes, per_node = most_nodes(pool), devices_of(pool)[resource]
            if nodes is None or per_node is None:
                continue
            key, most = f"queues.{name}.quota.{written}", nodes * per_node
            room = f"{pool.name} can have {most} {resource} at most, {per_node} on each node."
            if count > most:
                yield Problem(key, room, f"Lower it to {most}, or {how_to_grow(pool)}.")
                continue
            before = given.get((pool.name, resource), 0)
            given[pool.name, resource] = before + count
            if count and before + count > most:
                yield warning(
                    key,
                    f"{room} With this, its queues have {before + count}, so two jobs may each "
                    "start in part and wait for the other.",
                    f"Lower it to {max(most - before, 0)}, or {how_to_grow(pool)}.",
                )


@fleet_rule()
def queue_namespaces_are_for_jobs(plan: Plan) -> Problems:
    ours = {"kube-system", NAMESPACE, plan.operator.namespace, infiniband.CHART.name}
    for name, queue in plan.spec.queues.items():
        key = f"queues.{name}.namespaces"
        if not queue.namespaces:
            yield Problem(key, "is empty, so no job could use the queue.", "Name one.")
        for namespace in sorted(ours.intersection(queue.namespaces)):
            cause = f"{namespace} holds the cluster's own software, which must not wait for Kueue."
            yield Problem(key, cause, "Use another namespace.")


@fleet_rule()
def kueue_has_its_namespace(plan: Plan) -> Problems:
    if plan.spec.queues and plan.operator.namespace == NAMESPACE:
        yield Problem("operator.namespace", "is Kueue's.", "Choose another.")


@fleet_rule()
def default_queue_takes_every_job(plan: Plan) -> Problems:
    if "default" in plan.spec.queues:
        cause = "Kueue puts every Job of its namespaces in a queue of this name, asked or not."
        yield warning("queues.default", cause, "Rename it, unless you mean that.")


@fleet_rule()
def queue_is_within_kueues_limits(plan: Plan) -> Problems:
    most = min(MOST_POOLS, MOST_QUOTAS // (len(gpu_resources(plan)) or 1))
    for queue in queues_of(plan):
        if len(queue.quota) > most:
            cause = f"names {len(queue.quota)} pools, and Kueue takes {most} in one queue."
            yield Problem(f"queues.{queue.name}.quota", cause, "Split the queue.")


@pool_rule()
def pool_fits_a_flavor(pool: PoolPlan, plan: Plan) -> Problems:
    if plan.spec.queues and len(pool.node_selector) > MOST_PER_FLAVOR:
        cause = f"Kueue tells a pool's nodes by {MOST_PER_FLAVOR} labels at most."
        yield Problem("selector", cause, "Remove some.")
    if plan.spec.queues and (left := flavor_tolerations(pool)[MOST_PER_FLAVOR:]):
        yield warning(
            "taints",
            f"Kueue adds {MOST_PER_FLAVOR} tolerations at most, so a job that you write by hand "
            f"must itself tolerate {', '.join(each['key'] for each in left)}.",
            "Print jobs with gpufleet workload, or use fewer taints.",
        )
