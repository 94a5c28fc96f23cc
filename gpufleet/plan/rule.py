"""A rule is a small named generator of problems, marked with one of these decorators."""

import pkgutil
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from gpufleet.merging import is_under
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.problems import Problem

Problems = Iterator[Problem]
Facts = TypeVar("Facts")


class Rule(NamedTuple):
    # The function's name. Users see it as each problem's `code`, so it never changes.
    code: str
    # What it judges: Plan, PoolPlan, or a type of facts that a cloud was asked for.
    subject: type
    check: Callable[[Any, Plan], Problems]
    # Other keys whose absence it may complain of. It is skipped where one of them is malformed.
    reads: tuple[str, ...] = ()
    # True: only pools that gpufleet creates. False: only the others.
    created: bool | None = None


def fleet_rule(*, reads: tuple[str, ...] = ()) -> Callable[[Callable[[Plan], Problems]], Rule]:
    """Marks a rule that runs once for each stack."""
    return lambda check: Rule(check.__name__, Plan, lambda plan, _: check(plan), reads)


def pool_rule(
    *, created: bool | None = None, reads: tuple[str, ...] = ()
) -> Callable[[Callable[[PoolPlan, Plan], Problems]], Rule]:
    """Marks a rule that runs once for each pool. Its problems' keys are relative to the pool."""
    return lambda check: Rule(check.__name__, PoolPlan, check, reads, created)


def facts_rule(kind: type[Facts]) -> Callable[[Callable[[Facts, Plan], Problems]], Rule]:
    """Marks a rule that runs in a preview or an update, once a lookup has returned such facts."""
    return lambda check: Rule(check.__name__, kind, check)


@cache
def rules_in(name: str) -> tuple[Rule, ...]:
    """Returns the rules of a module, or of all modules of a package."""
    module = import_module(name)
    found = [value for value in vars(module).values() if isinstance(value, Rule)]
    for inner in pkgutil.iter_modules(getattr(module, "__path__", ())):
        found += rules_in(f"{name}.{inner.name}")
    return tuple(found)


def judge(
    rules: Iterable[Rule], subject: object, plan: Plan, malformed: Collection[str] = ()
) -> Problems:
    """Runs the rules that are for this subject. `malformed` are the keys that were left out."""
    pool = subject if isinstance(subject, PoolPlan) else None
    prefix = f"{pool.key}." if pool else ""
    for rule in rules:
        if type(subject) is not rule.subject or (pool and rule.created is (not pool.created)):
            continue
        if malformed and any(
            _lost(at + key, malformed) for key in rule.reads for at in (prefix, "")
        ):
            continue
        for problem in rule.check(subject, plan):
            key = (prefix + problem.key).rstrip(".")
            if not is_under(key, *malformed):
                yield replace(problem, key=key, code=rule.code)


def _lost(key: str, malformed: Collection[str]) -> bool:
    """Whether the key was left out, or one of its entries, such as a whole pool."""
    return any(key in (left_out, left_out.rpartition(".")[0]) for left_out in malformed)
