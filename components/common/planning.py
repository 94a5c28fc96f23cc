"""From a component's arguments to a checked plan, by the parser and the rules of a stack file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import pulumi

from gpufleet.api import build_plan, check_facts
from gpufleet.merging import Json, is_under
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem, RefusedError, shown
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.spec.fields import Model
from gpufleet.spec.python_values import config_of

from .inputs import outputs_in, stands_for, substituted
from .keys import as_keys, in_snake_case

Result = TypeVar("Result")
# What only GpuSoftware is told. A cluster or a pool would judge these by their defaults.
SOFTWARE_KEYS = (
    *("operator", "agents", "charts", "monitoring", "registry", "queues"),
    *(f"cluster.{key}" for key in ("autoscaler", "kubeconfig", "context", "openshift")),
    "cluster.distribution",
)
# For each running program. A cluster, its pools and its software all judge the same settings.
_SAID: WeakKeyDictionary[Any, set[Problem]] = WeakKeyDictionary()


class Refusal(RefusedError, pulumi.RunError):  # noqa: N818
    """A refusal inside a program. The engine prints a RunError without a traceback."""


@dataclass(frozen=True)
class Owner:
    """The component whose arguments a plan was made from."""

    name: str
    # For a key of the stack file, or the start of one: the argument that stands for it.
    arguments: Mapping[str, str]
    has_software: bool = False
    # The pool's name, where it is a pool.
    pool: str | None = None

    def reports(self, problem: Problem) -> bool:
        if problem.code == "secret_not_kept":
            return False
        is_softwares = problem.key == "pools" or is_under(problem.key, *SOFTWARE_KEYS)
        return self.has_software or not is_softwares

    def by_property_path(self, problem: Problem) -> Problem:
        if ":" in problem.key.partition(".")[0]:
            fix = (
                "Set it in the stack's configuration, or as a plain value of the explicit provider."
            )
            return replace(problem, fix=fix) if problem.cause == "is required." else problem
        key = problem.key.removeprefix(f"{NAMESPACE}:")
        starts = [start for start in self.arguments if is_under(key, start)]
        start = max(starts, key=len, default="")
        path = f"{self.arguments.get(start, '')}.{in_snake_case(key)[len(in_snake_case(start)) :]}"
        parts = (self.name, *filter(None, path.split(".")))
        return replace(problem, key=".".join(parts), fix=in_snake_case(problem.fix))


@dataclass(frozen=True, kw_only=True)
class ComponentConfig(StackConfig):
    owner: Owner


def report(problems: Iterable[Problem], config: StackConfig | None = None) -> None:
    """Logs the warnings, and raises the errors. `config` is what they were found in."""
    found = list(problems)
    if isinstance(config, ComponentConfig):
        said = _SAID.setdefault(pulumi.runtime.get_root_resource(), set())
        new = [each for each in found if config.owner.reports(each) and each not in said]
        said.update(each for each in new if each.is_warning)
        found = list(map(config.owner.by_property_path, new))
    for warning in shown(problem for problem in found if problem.is_warning):
        pulumi.log.warn(str(warning))
    if errors := [problem for problem in found if not problem.is_warning]:
        raise Refusal(*errors)


def check(plan: Plan, facts: object) -> None:
    """Puts what a lookup has returned before the rules."""
    report(check_facts(plan, facts), plan.config)


def settings_of(plan: Plan) -> Json:
    """Returns what the plan was made from, as `make_plan` takes it."""
    place = {key: value for key, value in plan.config.values.items() if key in _place_keys(plan)}
    return place | plan.spec.model_dump(mode="json", by_alias=True, exclude_unset=True)


def _place_keys(plan: Plan) -> tuple[str, ...]:
    return plan.platform.project_key, *plan.platform.location_keys


def cluster_settings_of(plan: Plan) -> Json:
    """Returns the settings that a pool, or the software, takes over from its cluster."""
    shared = ("cloud", "cluster", "tags", "preflight", *_place_keys(plan))
    return {key: value for key, value in settings_of(plan).items() if key in shared}


def recorded(plan: Plan, key: str, spec: Model, *left_out: str) -> Json:
    """Returns a part of the plan as a component's inputs. `key` is the top-level key it is from."""
    keys = spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    inputs: Json = plan.secret(key, {k: v for k, v in keys.items() if k not in left_out})
    return inputs


def keys_of(owner: Owner, settings: Mapping[str, Any]) -> Json:
    """Returns arguments as a stack file's keys. Refuses an Output where the plan needs a value."""
    problems: list[Problem] = []
    keys = as_keys(settings, problems)
    if problems:
        raise Refusal(*map(owner.by_property_path, problems))
    return keys


def plan_for(owner: Owner, keys: Json, stack: str, secret_keys: Iterable[str] = ()) -> Plan:
    """Returns the checked plan of a component, and logs its warnings."""
    try:
        values = config_of(keys, stack).values
    except RefusedError as refused:
        raise Refusal(*map(owner.by_property_path, refused.problems)) from None
    secret, project = frozenset(secret_keys), pulumi.get_project()
    plan = _checked(ComponentConfig(stack, values, secret, project=project, owner=owner))
    report(plan.warnings, plan.config)
    return plan


def _checked(config: ComponentConfig) -> Plan:
    try:
        return build_plan(config, config.owner.reports)
    except RefusedError as refused:
        raise Refusal(*map(config.owner.by_property_path, refused.problems)) from None


def once_known(
    plan: Plan, part: Any, use: Callable[[Plan], Result]
) -> Result | pulumi.Output[Result]:
    """Calls `use` with the plan as it is with the real values of the Outputs in `part`.

    That is at once where there are none, and never in a preview that does not know them.
    """
    config, outputs = plan.config, outputs_in(part)
    if not outputs or not isinstance(config, ComponentConfig):
        return use(plan)

    def with_values(known: Json) -> Result:
        values = config_of(substituted(settings_of(plan), known), config.stack).values
        return use(_checked(replace(config, values=values)))

    return pulumi.Output.all(**outputs).apply(with_values)


def final_check(plan: Plan, more: Callable[[Plan], None] = lambda _: None) -> list[Any]:
    """Runs the rules again once every Output is known. Returns what resources must wait for."""

    def judged(known: Plan) -> None:
        report(known.warnings, known.config)
        more(known)

    everything = plan.config.values
    return as_steps(once_known(plan, everything, judged)) if outputs_in(everything) else []


def overrides_check(
    plan: Plan, key: str, overrides: object, resources: Callable[[Plan], object]
) -> list[Any]:
    """Refuses an Output among overrides where other inputs would have followed from its value."""

    def compare(known: Plan) -> None:
        if not stands_for(resources(plan), resources(known)):
            cause = "holds an Output that gpufleet must read, such as a disk's name or a mode."
            report([Problem(key, cause, "Give that one as a plain value.", "output")], plan.config)

    return as_steps(once_known(plan, overrides, compare)) if outputs_in(overrides) else []


def as_steps(*results: object) -> list[Any]:
    """Returns, for `depends_on`, those results of checks that are still to come."""
    return [each.apply(lambda _: None) for each in results if isinstance(each, pulumi.Output)]
