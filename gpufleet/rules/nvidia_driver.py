"""The operator's driver: whether it drives the GPU, and the fields that the user overrides."""

from gpufleet.catalog.versions import PRE_TURING_DRIVER_VERSION, numbers
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.nvidia_driver import NVIDIA_DRIVER_FIELDS
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem, suggestion


@pool_rule()
def driver_supports_gpu(pool: PoolPlan, plan: Plan) -> Problems:
    gpu, driver = pool.machine.gpu, pool.driver
    if gpu.predates_turing and numbers(driver.version or "") >= (581,):
        message = f"no longer drives {gpu.model}. Use {PRE_TURING_DRIVER_VERSION}."
        yield Problem("driver.version", f"{driver.version} {message}")
    if gpu.predates_turing and driver.kernel_modules == "open":
        yield Problem("driver.kernelModules", f"open cannot drive {gpu.model}. Use proprietary.")
    if gpu.needs_open_modules and driver.kernel_modules == "proprietary":
        yield Problem("driver.kernelModules", f"proprietary cannot drive {gpu.model}. Use open.")


@pool_rule()
def driver_overrides_reach_a_driver(pool: PoolPlan, plan: Plan) -> Problems:
    for field in pool.spec.overrides.nvidia_driver:
        key = f"overrides.nvidiaDriver.{field}"
        if pool.driver.source != "operator" or plan.operator.delivery == "preinstalled":
            yield Problem(key, "has no effect: gpufleet installs no NVIDIADriver on this pool.")
        elif field not in NVIDIA_DRIVER_FIELDS:
            hint = suggestion(field, NVIDIA_DRIVER_FIELDS, cutoff=0.8)
            yield Problem(key, f"is unknown, or follows from the pool's driver or taints.{hint}")
