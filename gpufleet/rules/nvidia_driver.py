"""The operator's driver: whether it drives the GPU, and the fields that the user overrides."""

from gpufleet.catalog.driver_fields import KEYS_OF_FIELD, NVIDIA_DRIVER_FIELDS
from gpufleet.catalog.versions import PRE_TURING_DRIVER_VERSION, numbers
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.nvidia_driver import (
    gds_needs_open_modules,
    has_sidecar,
    is_precompiled,
)
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem, suggestion, warning

_OVERRIDES = "overrides.nvidiaDriver"
_IN_WORDS = {dict: "a map", list: "a list", bool: "true or false", str: "text"}
_SET_BY = {
    "version": "driver.version",
    "kernelModuleType": "driver.kernelModules",
    "useOpenKernelModules": "driver.kernelModules",
    "nodeSelector": "the pool's selector",
    "nodeAffinity": "the pool's selector",
    "tolerations": "taints and operator.tolerations",
}


def has_our_driver(pool: PoolPlan, plan: Plan) -> bool:
    installs = pool.has_software and plan.operator.delivery != "preinstalled"
    return installs and pool.driver.source == "operator"


@pool_rule()
def driver_supports_gpu(pool: PoolPlan, plan: Plan) -> Problems:
    gpu, driver = pool.machine.gpu, pool.driver
    branches, version = gpu.driver_branches, numbers(driver.version or "")
    if version and version[0] not in branches and (has_our_driver(pool, plan) or pool.created):
        if numbers(PRE_TURING_DRIVER_VERSION)[0] not in branches:
            cause = f"{gpu.model} needs branch {branches[-1]} or older, which the operator lacks."
            yield Problem("driver", cause, "Install it on the hosts, and set driver: cloud.")
        elif version[0] < branches[0]:
            cause = f"{driver.version} is too old for {gpu.model}, which needs {branches[0]}."
            yield Problem("driver.version", cause, "Remove it.")
        else:
            last = branches[-1] if is_precompiled(pool.spec) else PRE_TURING_DRIVER_VERSION
            cause = f"{driver.version} no longer drives {gpu.model}."
            yield Problem("driver.version", cause, f"Use {last}.")
    if gpu.predates_turing and pool.spec.driver.kernel_modules == "open":
        yield Problem("driver.kernelModules", f"open cannot drive {gpu.model}.", "Use proprietary.")
    if gpu.needs_open_modules and driver.kernel_modules == "proprietary":
        yield Problem("driver.kernelModules", f"proprietary cannot drive {gpu.model}.", "Use open.")


@pool_rule()
def driver_overrides_reach_a_driver(pool: PoolPlan, plan: Plan) -> Problems:
    for field, value in pool.spec.overrides.nvidia_driver.items():
        key = f"{_OVERRIDES}.{field}"
        if not has_our_driver(pool, plan):
            cause = "has no effect: gpufleet installs no NVIDIADriver on this pool."
            yield Problem(key, cause, "Remove it.")
        elif field in _SET_BY:
            yield Problem(key, f"follows from {_SET_BY[field]}.", "Remove it.")
        elif field not in NVIDIA_DRIVER_FIELDS:
            hint = suggestion(field, NVIDIA_DRIVER_FIELDS, cutoff=0.8) or "Remove it."
            yield Problem(key, "is not a field of an NVIDIADriver that you can set.", hint)
        elif not isinstance(value, NVIDIA_DRIVER_FIELDS[field]):
            yield Problem(key, f"must be {_IN_WORDS[NVIDIA_DRIVER_FIELDS[field]]}.")
        elif isinstance(value, dict) and (known := KEYS_OF_FIELD.get(field)):
            for name in sorted(value.keys() - known):
                cause = "is not in the CRD, so the cluster drops it."
                yield warning(f"{key}.{name}", cause, f"Use {' or '.join(known)}.")


@pool_rule()
def gds_has_open_modules(pool: PoolPlan, plan: Plan) -> Problems:
    if not (has_our_driver(pool, plan) and gds_needs_open_modules(pool.spec)):
        return
    if pool.machine.gpu.predates_turing:
        cause = f"needs the open kernel modules, which cannot drive {pool.machine.gpu.model}."
        yield Problem(f"{_OVERRIDES}.gds", cause, "Remove it.")
    elif pool.driver.kernel_modules == "proprietary":
        yield Problem("driver.kernelModules", "proprietary does not work with gds.", "Use open.")


@pool_rule(reads=("overrides",))
def precompiled_driver_has_an_image(pool: PoolPlan, plan: Plan) -> Problems:
    version = numbers(pool.driver.version or "")
    if not has_our_driver(pool, plan):
        return
    if not is_precompiled(pool.spec):
        if len(version) == 1:
            cause = "is a branch, which only a precompiled driver takes."
            fix = f"Give a full version, such as {PRE_TURING_DRIVER_VERSION}, or remove it."
            yield Problem("driver.version", cause, fix)
        return
    if len(version) > 1:
        cause = "must be a branch, as precompiled images are tagged so."
        yield Problem("driver.version", cause, f'Use "{version[0]}".')
    for sidecar in ("gds", "gdrcopy"):
        if has_sidecar(pool.spec, sidecar):
            cause = "does not work with usePrecompiled: the operator would install no driver."
            yield Problem(f"{_OVERRIDES}.{sidecar}", cause, "Remove one of the two.")
