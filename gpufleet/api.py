"""From configuration to a checked plan: the spec, then the plan, then the rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpufleet.addons import ADDONS
from gpufleet.clouds import every_cloud, find_cloud
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.derive import derive
from gpufleet.plan.model import Plan
from gpufleet.plan.rule import Rule, judge, rules_in
from gpufleet.problems import Problem, RefusedError, warning
from gpufleet.spec.config import StackConfig
from gpufleet.spec.parse import parse
from gpufleet.spec.python_values import config_of
from gpufleet.spec.stack_file import read_stack

# The parts of a key that mark it as one whose value stays encrypted in Pulumi's state.
_KEPT_SECRET = (
    ".values.",
    ".overrides.",
    ".capacity.id",
    ".kubeconfig",
    ".command",
    "tags.",
    "charts.",
)
# The rules that look only at which keys are set and how many items they have.
_BLIND_RULES = (
    "cluster_keys_have_an_effect",
    "cluster_overrides_leave_derived_fields",
    "fabric_is_in_one_zone",
    "pool_overrides_leave_derived_fields",
    "reservation_has_id",
    "subnets_fit_network",
)


def load_plan(stack: str | Path) -> Plan:
    """Returns the plan of a stack, given its name or its file. Raises RefusedError."""
    return build_plan(read_stack(stack))


def make_plan(config: Mapping[str, Any], stack: str = "gpufleet") -> Plan:
    """Returns the plan of what a stack file holds under `config:`. Raises RefusedError."""
    return build_plan(config_of(config, stack))


def build_plan(config: StackConfig, counts: Callable[[Problem], bool] = lambda _: True) -> Plan:
    """Raises RefusedError. `counts` may leave out findings of the rules that another will judge."""
    parsed = parse(config)
    plan = derive(parsed.spec, config, find_cloud(parsed.spec.cloud), ADDONS)
    rules = _rules_of([plan.platform])
    found = [
        problem
        for subject in (*plan.pools, plan)
        for problem in judge(rules, subject, plan, parsed.malformed)
        # A rule may only be objecting to the text that stands for an encrypted value.
        if counts(problem) and (problem.key not in parsed.opaque or problem.code in _BLIND_RULES)
    ]
    errors = [*parsed.problems, *(problem for problem in found if not problem.is_warning)]
    if errors:
        raise RefusedError(*errors, *config.unreadable_imports, *parsed.near_misses)
    return replace(
        plan, warnings=(*config.warnings, *parsed.near_misses, *_unchecked(parsed.opaque), *found)
    )


def check_facts(plan: Plan, facts: object) -> list[Problem]:
    """Runs the rules on what a lookup has returned."""
    return list(judge(_rules_of([plan.platform]), facts, plan))


def every_rule() -> list[Rule]:
    return _rules_of(every_cloud())


def _rules_of(clouds: Sequence[Cloud]) -> list[Rule]:
    own = (rule for part in (*clouds, *ADDONS) for rule in part.rules)
    return list(dict.fromkeys((*rules_in("gpufleet.rules"), *own)))


def _unchecked(opaque: tuple[str, ...]) -> Iterator[Problem]:
    for key in opaque:
        if not any(part in key for part in _KEPT_SECRET):
            cause = "is encrypted, so it goes unchecked. Pulumi's state holds it as plain text."
            yield warning(key, cause, code="secret_not_kept")
