"""The rule on ephemeral boot disks."""

from gpufleet.merging import overridden
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import warning


@pool_rule(created=True)
def ephemeral_disk_fits_the_machine(pool: PoolPlan, plan: Plan) -> Problems:
    kind, room = overridden(pool.spec.overrides.node_pool, "osDiskType"), pool.machine.own_disk_gb
    if str(kind).lower() == "ephemeral" and 0 < room < (pool.disk_gb or 0):
        yield warning(
            "diskGb",
            f"An ephemeral disk lies on the machine's own, which has {room:,} GiB on "
            f"{pool.machine.name}. AKS is likely to reject a larger one.",
            f"Use {room} or less, or remove overrides.nodePool.osDiskType.",
        )
