"""Tries a piece of advice before it is given, so that following it draws no second refusal."""

from collections.abc import Mapping

from gpufleet.plan.derive import derive
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Rule, judge


def also_needed(pool: PoolPlan, plan: Plan, edit: Mapping[str, object], *rules: Rule) -> str:
    """Returns what the cloud's rules, and these, would newly refuse once the pool is edited."""
    spec = plan.spec.model_copy(update={"pools": {pool.name: pool.spec.model_copy(update=edit)}})
    trial = derive(spec, plan.config, plan.platform, plan.addons)
    rules = (*rules, *plan.platform.rules)
    known = set(judge(rules, pool, plan))
    return "".join(
        f" You must then also change {problem.key.removeprefix(f'{pool.key}.')}: {problem.message}"
        for problem in judge(rules, trial.pools[0], trial)
        if not problem.is_warning and problem not in known
    )
