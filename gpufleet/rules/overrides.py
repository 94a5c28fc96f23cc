"""Provider inputs that the user merges over ours."""

from collections.abc import Mapping
from typing import Any

from gpufleet.merging import is_under, leaves, normalize_key, overridden
from gpufleet.plan.inputs import Effects
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem


def _derived_fields(
    overrides: Mapping[str, Any], effects: Effects, key: str, has_fabric: bool = True
) -> Problems:
    derived = {
        field: use
        for field, use in effects.derived.items()
        if has_fabric or not is_under(use, "fabric")
    }
    for parts, value in leaves(overrides):
        path = ".".join(parts)
        spelling = normalize_key(path)
        for field, use in derived.items():
            if is_under(spelling, normalize_key(field)) or is_under(normalize_key(field), spelling):
                # Where no key gives all that the input could, `use` is a sentence that says so.
                why = use if use.endswith(".") else f"It follows from {use}."
                yield Problem(f"{key}.{path}", f"is derived by gpufleet. {why}", "Remove it.")
                break
        else:
            if value is None:
                yield Problem(f"{key}.{path}", "is null, which changes nothing.", "Remove it.")


@pool_rule(created=True)
def pool_overrides_leave_derived_fields(pool: PoolPlan, plan: Plan) -> Problems:
    given, effects, key = pool.spec.overrides, plan.platform.effects, "overrides.launchTemplate"
    has_fabric = bool(pool.fabric)
    yield from _derived_fields(
        given.node_pool, effects["nodePool"], "overrides.nodePool", has_fabric
    )
    if "launchTemplate" in effects:
        yield from _derived_fields(
            given.launch_template, effects["launchTemplate"], key, has_fabric
        )
    elif given.launch_template:
        cause = (
            f"does not exist on {plan.platform.title}, where overrides.nodePool has every input."
        )
        yield Problem(key, cause, "Remove it.")


@fleet_rule()
def cluster_overrides_leave_derived_fields(plan: Plan) -> Problems:
    if effects := plan.platform.effects.get("cluster"):
        yield from _derived_fields(plan.spec.cluster.overrides, effects, "cluster.overrides")


@pool_rule(created=True)
def secure_boot_takes_the_driver(pool: PoolPlan, plan: Plan) -> Problems:
    path, given = plan.platform.secure_boot_input, pool.spec.overrides
    # NVIDIA's precompiled drivers are signed.
    compiles = pool.driver.source == "operator" and not given.nvidia_driver.get("usePrecompiled")
    if compiles and plan.operator.delivery != "preinstalled" and overridden(given.node_pool, path):
        cause = "rejects the unsigned driver that the operator compiles."
        yield Problem(
            f"overrides.nodePool.{path}", cause, "Remove it, or use driver: cloud on every pool."
        )
