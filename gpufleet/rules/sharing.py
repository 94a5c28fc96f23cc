"""Time-slicing, MPS and MIG."""

from gpufleet.catalog.gpus import normalize_gpu_name
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem, warning


@pool_rule()
def replicas_are_in_range(pool: PoolPlan, plan: Plan) -> Problems:
    if not pool.spec.sharing or not pool.plugin_config:
        return
    replicas, gpu = pool.spec.sharing.replicas or 0, pool.machine.gpu
    if replicas < 2:
        cause = "must be 2 or more, or the device plugin crashes."
        yield Problem("sharing.replicas", cause, "Set it, or remove sharing.")
    elif pool.sharing == "mps" and replicas > gpu.max_mps_clients:
        yield Problem("sharing.replicas", f"MPS takes {gpu.max_mps_clients} on {gpu.model}.")


@pool_rule()
def sharing_options_fit_mode(pool: PoolPlan, plan: Plan) -> Problems:
    of_operator = ("renameByDefault", "failRequestsGreaterThanOne")
    foreign = ("allowMultiGpu",) if pool.plugin_config else of_operator
    for key in pool.spec.sharing.given() if pool.spec.sharing else ():
        if key in foreign:
            yield Problem(f"sharing.{key}", f"has no effect with {pool.sharing}.", "Remove it.")


@pool_rule()
def mig_profile_fits_gpu(pool: PoolPlan, plan: Plan) -> Problems:
    if not pool.spec.mig:
        return
    machine, profile = pool.machine, pool.spec.mig.profile
    gpu = machine.gpu
    if machine.fraction < 1 or not machine.supports_mig or gpu.mig == {}:
        yield Problem("mig", f"{machine.name or gpu.model} has no MIG.", "Use sharing instead.")
    elif normalize_gpu_name(gpu.model) == "a100":
        yield Problem("gpu.model", "must be A100-40GB or A100-80GB, whose profiles differ.")
    elif gpu.mig is None:
        yield warning("mig", f"We do not know this GPU's profiles, so {profile} goes unchecked.")
    elif profile not in gpu.mig:
        yield Problem("mig", f"{gpu.model} has no {profile}.", f"Use one of {', '.join(gpu.mig)}.")
    elif machine.grid:
        yield warning("mig", "is unconfirmed under the GRID driver.", "Try it on one node first.")


@pool_rule()
def mps_does_not_work_on_mig(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.spec.mig and pool.sharing not in (None, "time-slicing"):
        yield Problem("sharing", f"{pool.sharing} does not work on mig.", "Use time-slicing.")
