"""Time-slicing and MPS."""

from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem


@pool_rule()
def replicas_are_in_range(pool: PoolPlan, plan: Plan) -> Problems:
    if not pool.spec.sharing or pool.sharing == "kuartis":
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
    foreign = ("allowMultiGpu",) if pool.sharing != "kuartis" else of_operator
    for key in pool.spec.sharing.given() if pool.spec.sharing else ():
        if key in foreign:
            yield Problem(f"sharing.{key}", f"has no effect with {pool.sharing}.", "Remove it.")


@pool_rule()
def mps_does_not_work_on_mig(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.spec.mig and pool.sharing not in (None, "time-slicing"):
        fix = f"Use {{mode: time-slicing, replicas: {max(pool.replicas, 2)}}}."
        yield Problem("sharing", f"{pool.sharing} does not work on mig.", fix)
