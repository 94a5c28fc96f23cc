"""The report for a pull request. Whatever may hold a user's text goes in as code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from gpufleet.cli.report import facts
from gpufleet.cost.estimate import Estimate, estimate
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem, printable, shown
from gpufleet.spec.fields import OPAQUE, SECRET

if TYPE_CHECKING:
    from gpufleet.changes.compare import Comparison

_DETAILS = ("nodes", "held at", "driver", "software", "advertises")


def as_markdown(plan: Plan, changes: "Comparison | None" = None, old: Plan | None = None) -> str:
    cost, lines = estimate(plan), []
    if changes is not None and (losses := list(_losses(changes))):
        lines += ["> [!CAUTION]", "> These pools lose nodes or their GPU software:", *losses, ""]
    lines.append(_code(facts.headline(plan)))
    if changes is not None:
        lines += _list("change in cost", facts.cost_change(old, cost))
        lines += _table(("What", "Change", "Because of", "Also"), _change_rows(changes))
    heading, *rows = facts.table(plan, cost)
    lines += _table(heading, (map(_code, row) for row in rows))
    for title, items in ({"cost": cost.lines} | facts.lists(plan)).items():
        lines += _list(title, items)
    lines += _details(plan, cost)
    if plan.warnings:
        lines += ["", "Warnings:", *_problems(plan.warnings)]
    return _as_shown(lines)


def refusal_as_markdown(problems: Sequence[Problem]) -> str:
    quoted = (f"> {line}" for line in _problems(problems))
    return _as_shown(["> [!CAUTION]", "> This stack is refused:", *quoted])


def _as_shown(lines: Iterable[str]) -> str:
    return OPAQUE.sub(SECRET, "\n".join(map(printable, lines)))


def _code(text: str) -> str:
    """Returns a code span, in which Markdown reads nothing into a user's text."""
    plain = re.sub(r"[`|\s]+", " ", text).replace(" -> ", " → ")
    plain = plain.replace("<", "(").replace(">", ")").strip()
    return f"`{plain}`" if plain else ""


def _list(title: str, items: Sequence[str]) -> list[str]:
    return ["", f"{title.capitalize()}:", *(f"- {_code(item)}" for item in items)] if items else []


def _table(heading: Sequence[str], rows: Iterable[Iterable[str]]) -> list[str]:
    first, *others = (f"| {' | '.join(row)} |" for row in (heading, *rows))
    return ["", first, "|---" * len(heading) + "|", *others]


def _problems(problems: Iterable[Problem]) -> Iterator[str]:
    for problem in shown(problems):
        first, *to_paste = str(problem).split("\n")
        yield f"- {_code(first)}"
        if to_paste:
            # An indented code block, since no text can close one.
            yield from ("", *(f"      {line}" for line in to_paste), "")


def _losses(changes: "Comparison") -> Iterator[str]:
    for change in (*changes.pools, *changes.shared):
        if change.effect in ("replaced", "removed") and change in changes.pools:
            keys = ", ".join(map(_code, facts.main_keys(change)))
            yield f"> - {_code(change.name)} is **{change.effect}**: {keys}"
        yield from (f"> - {_code(change.name)}: {_code(text)}" for text in change.cautions)


def _change_rows(changes: "Comparison") -> Iterator[Sequence[str]]:
    for change in (*changes.pools, *changes.shared):
        keys = ", ".join(map(_code, facts.main_keys(change)))
        also = "<br>".join(map(_code, facts.change_details(change)))
        yield _code(change.name), change.effect, keys, also


def _details(plan: Plan, cost: Estimate) -> list[str]:
    by_pool = {pool.name: facts.pool_facts(pool, plan, cost) for pool in plan.pools}
    columns = [name for name in _DETAILS if any(name in found for found in by_pool.values())]
    rows = ((pool, *(found.get(name, "") for name in columns)) for pool, found in by_pool.items())
    return _table(("Pool", *map(str.capitalize, columns)), (map(_code, row) for row in rows))
