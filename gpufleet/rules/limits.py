"""The clouds' limits on pools, nodes and tags. These warn, since a cloud may raise a limit."""

from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import warning


@fleet_rule()
def cluster_has_room(plan: Plan) -> Problems:
    cloud, limits = plan.platform.title, plan.platform.limits
    pools, nodes = len(plan.created_pools), sum(pool.size.max for pool in plan.created_pools)
    included = ""
    if plan.creates_cluster:
        pools, nodes = pools + 1, nodes + plan.spec.cluster.system_pool.nodes
        included = " with the CPU pool"
    for count, most, what in (
        (pools, limits.max_pools, "pools"),
        (nodes, limits.max_cluster_nodes, "nodes"),
    ):
        if most and count > most:
            limit = f"{cloud} by default takes {most:,} in a cluster"
            cause = f"come to {count:,} {what}{included}, and {limit}."
            yield warning("pools", cause, "Move some pools to a stack with another cluster.")


@pool_rule(created=True)
def pool_has_room(pool: PoolPlan, plan: Plan) -> Problems:
    cloud, limits = plan.platform.title, plan.platform.limits
    reaches = f"reaches {pool.size.max:,}, and {cloud} by default takes"
    if limits.max_nodes and pool.size.max > limits.max_nodes:
        fix = "Split the pool, or have that quota raised."
        yield warning("nodes", f"{reaches} {limits.max_nodes:,} in a pool.", fix)
    if limits.max_zone_nodes and pool.size.max > limits.max_zone_nodes * (
        len(pool.spec.zones) or 1
    ):
        cause = f"{reaches} {limits.max_zone_nodes:,} in each zone of a pool."
        yield warning("nodes", cause, "Split the pool.")


@fleet_rule()
def tags_are_few_enough(plan: Plan) -> Problems:
    most, given = plan.platform.limits.max_tags, len(plan.spec.tags)
    # Ours are a handful, so a short list saves computing every pool's inputs.
    if not most or given < most // 2:
        return
    sent = (
        len(tags)
        for pool in plan.created_pools
        for resource in plan.platform.pool_resources(pool, plan).values()
        if isinstance(tags := resource.inputs.get("tags"), dict)
    )
    count = max(given, *sent, 0)
    if count > most:
        ours = " with those that gpufleet adds" if count > given else ""
        cause = f"come to {count:,}{ours}, and {plan.platform.title} takes {most} on a resource."
        yield warning("tags", cause, f"Remove {count - most:,} of them.")
