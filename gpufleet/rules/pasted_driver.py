"""Chart values for the driver. The chart passes none of them to a pool's own NVIDIADriver."""

from dataclasses import replace
from functools import reduce
from typing import Any

from pydantic import ValidationError

from gpufleet.catalog.versions import DRIVER_BRANCHES, numbers
from gpufleet.merging import Json, Path, dig, leaves, merge, nest
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.nvidia_driver import nvidia_drivers, plan_driver
from gpufleet.plan.rule import Problems, fleet_rule, judge, rules_in
from gpufleet.plan.values import is_default
from gpufleet.problems import Problem
from gpufleet.rules import nvidia_driver
from gpufleet.rules.advice import quotable, to_write
from gpufleet.rules.values import is_known
from gpufleet.spec.pool import DriverSpec

# The operator hands this image to every driver pod, whoever declared the driver.
_REACH_THE_DRIVER = [("driver", "manager", key) for key in ("repository", "image", "version")]
# Where an NVIDIADriver has another name for a value.
_RENAMED = {
    "configMapName": "name",
    "config": "name",
    "virtualTopology": "virtualTopologyConfig",
    "gpuPodDeletion": "podDeletion",
}


def _as_pool_keys(path: Path, value: Any) -> Json:
    if path == ("driver", "version"):
        return {"driver": {"version": str(value)}}
    if path == ("driver", "kernelModuleType"):
        return {"driver": {"kernelModules": value}}
    if path == ("driver", "useOpenKernelModules"):
        return {"driver": {"kernelModules": "open"}}
    fields = [_RENAMED.get(part, part) for part in path[path[0] == "driver" :]]
    return nest(("overrides", "nvidiaDriver", *fields), value)


def _settings(values: Json) -> dict[Path, Json]:
    """Returns each setting of the driver that is not a default, as a pool's keys."""
    found: dict[Path, list[Json]] = {}
    for path, value in leaves(values):
        if path[0] == "driver":
            is_ours = path[1:2] in ((), ("enabled",), ("nvidiaDriverCRD",))
            is_open = path[1:] == ("useOpenKernelModules",) and value is True
            counts = is_open or (is_known(path) and not is_ours and path not in _REACH_THE_DRIVER)
        else:
            counts = path[0] in ("gds", "gdrcopy") and dig(values, path[0], "enabled") is True
        if counts and value is not None and not is_default(path, value):
            depth = 1 if path[0] != "driver" else 3 if path[1] == "manager" else 2
            found.setdefault(path[:depth], []).append(_as_pool_keys(path, value))
    # Whether a version is valid depends on usePrecompiled.
    in_order = sorted(found, key=lambda setting: setting[-1] == "version")
    return {setting: reduce(merge, found[setting]) for setting in in_order}


def _with_keys(pool: PoolPlan, keys: Json, plan: Plan) -> PoolPlan | None:
    """Returns the pool as it would be with these keys, or None where they would be refused."""
    given, overrides = pool.spec.driver.model_dump(by_alias=True), pool.spec.overrides
    try:
        driver = DriverSpec.model_validate(given | keys.get("driver", {}))
    except ValidationError:
        return None
    fields = merge(overrides.nvidia_driver, dig(keys, "overrides", "nvidiaDriver", default={}))
    overrides = overrides.model_copy(update={"nvidia_driver": fields})
    spec = pool.spec.model_copy(update={"driver": driver, "overrides": overrides})
    edited = replace(pool, spec=spec, driver=plan_driver(spec, pool.machine.gpu, "operator"))
    is_refused = any(judge(rules_in(nvidia_driver.__name__), edited, plan))
    return None if is_refused or not numbers(edited.driver.version or "") else edited


def _is_unsupported(keys: Json) -> bool:
    branch = numbers(dig(keys, "driver", "version", default=""))[:1]
    return any(n < max(DRIVER_BRANCHES) and n not in DRIVER_BRANCHES for n in branch)


@fleet_rule()
def driver_values_reach_the_pools(plan: Plan) -> Problems:
    values = plan.spec.operator.values
    if dig(values, "driver", "enabled") is False:
        return  # they mean as little to the user as to the chart
    pools = {p.name: p for p in plan.pools if nvidia_driver.has_our_driver(p, plan)}
    for setting, keys in _settings(values).items():
        key, advice = f"operator.values.{'.'.join(setting)}", {}
        cause = "would not reach any pool, as each has an NVIDIADriver of its own."
        if setting[-1] == "useOpenKernelModules":
            cause = "is ignored by the chart, which now has kernelModuleType. That is set per pool."
        elif not pools:
            cause = "has no effect: no pool takes its driver from the operator."
        is_unfit = not pools
        for name, pool in pools.items():
            if not (edited := _with_keys(pool, keys, plan)):
                is_unfit = True
            elif nvidia_drivers(plan.spec, [edited]) != nvidia_drivers(plan.spec, [pool]):
                pools[name] = edited
                # The map takes the place of the shorthand `driver: operator`.
                restated = "driver" in keys and pool.spec.driver.source
                source = {"driver": {"source": "operator"}} if restated else {}
                advice[name] = merge(source, quotable(plan, keys))
        if advice and _is_unsupported(keys):
            cause = "is of a branch that this operator no longer supports."
            yield Problem(key, cause, "Remove it, and each pool gets one that drives its GPU.")
        elif advice:
            yield Problem(key, cause, "Remove it, and write:", lines=to_write("pools", advice))
        elif is_unfit:
            also = " It does not suit every pool's GPU and driver." if pools else ""
            yield Problem(key, cause + also, "Remove it.")
