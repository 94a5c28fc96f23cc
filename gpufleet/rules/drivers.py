"""Who installs the driver, and on which image."""

from gpufleet.catalog.versions import numbers
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem


@pool_rule()
def driver_options_have_an_effect(pool: PoolPlan, plan: Plan) -> Problems:
    given = [key for key in pool.spec.driver.given() if key != "source"]
    if not pool.has_software:
        for key in given:
            yield Problem(f"driver.{key}", "has no effect with software: false.", "Remove it.")
    elif pool.driver.source == "cloud":
        for key in given:
            if key not in plan.platform.limits.cloud_driver_keys:
                yield Problem(f"driver.{key}", "has no effect on the cloud's driver.", "Remove it.")
            elif len(numbers(pool.driver.version or "")) == 1:
                yield Problem(
                    "driver.version", "is only a branch.", "Give it in full, or remove it."
                )
    elif plan.operator.delivery == "preinstalled":
        for key in given:
            yield Problem(
                f"driver.{key}",
                "is up to the preinstalled operator.",
                "Remove it, and set it there.",
            )
    elif not numbers(pool.driver.version or ""):
        yield Problem("driver.version", "must be a full version, such as 580.173.02.")


@pool_rule(created=True, reads=("driver",))
def os_fits_driver(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.spec.os not in (None, pool.os):
        cause = f"must be {pool.os} on {plan.platform.title} with driver: {pool.driver.source}."
        yield Problem("os", cause, "Remove it.")


@fleet_rule()
def one_driver_source_per_cluster(plan: Plan) -> Problems:
    by_cloud = [pool for pool in plan.software_pools if pool.driver.source == "cloud"]
    for pool in plan.software_pools if by_cloud and plan.platform.one_driver_source else ():
        if pool.driver.source == "operator":
            yield Problem(
                f"{pool.key}.driver",
                f"operator cannot share a cluster with the cloud driver of {by_cloud[0].name}, "
                f"as {plan.platform.one_driver_source} on every node.",
                "Give all pools the same source.",
            )
