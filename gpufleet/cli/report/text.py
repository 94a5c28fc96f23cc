"""The report for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from gpufleet.cli.report import facts
from gpufleet.cli.terminal import Line, Tone, plain, problem_lines
from gpufleet.cost.estimate import Estimate, estimate
from gpufleet.plan.model import Plan
from gpufleet.problems import shown
from gpufleet.spec.fields import OPAQUE, SECRET

if TYPE_CHECKING:
    from gpufleet.changes.compare import Change, Comparison

# By the value of a change's effect. The others are fine.
_TONES = {"replaced": Tone.BAD, "removed": Tone.BAD, "rolls its nodes": Tone.WARNING}


def as_text(plan: Plan, changes: "Comparison | None" = None, old: Plan | None = None) -> str:
    return plain(as_lines(plan, changes, old))


def as_lines(
    plan: Plan, changes: "Comparison | None" = None, old: Plan | None = None
) -> list[Line]:
    cost = estimate(plan)
    lines = [Line(facts.headline(plan), Tone.HEADING)]
    if changes is not None:
        lines += _section("changes", _changes(changes.pools))
        lines += _section("shared changes", _changes(changes.shared))
        lines += _section("change in cost", map(Line, facts.cost_change(old, cost)))
    lines += [Line(), *_table(facts.table(plan, cost))]
    for heading, items in ({"cost": cost.lines} | facts.lists(plan)).items():
        lines += _section(heading, map(Line, items))
    lines += _pools(plan, cost)
    if plan.warnings:
        lines += [Line(), *(line for each in shown(plan.warnings) for line in problem_lines(each))]
    return [Line(OPAQUE.sub(SECRET, text), tone) for text, tone in lines]


def _section(heading: str, lines: Iterable[Line]) -> list[Line]:
    indented = [Line(f"  {text}", tone) for text, tone in lines]
    return [Line(), Line(heading, Tone.HEADING), *indented] if indented else []


def _table(rows: Sequence[Sequence[str]]) -> Iterator[Line]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for index, row in enumerate(rows):
        text = "  ".join(map(str.ljust, row, widths)).rstrip()
        yield Line(text) if index else Line(text.upper(), Tone.HEADING)


def _changes(changes: Iterable["Change"]) -> Iterator[Line]:
    for change in changes:
        keys = f" ({', '.join(facts.main_keys(change))})" if change.causes else ""
        tone = Tone.BAD if change.cautions else _TONES.get(change.effect, Tone.GOOD)
        yield Line(f"{change.name}: {change.effect}{keys}", tone)
        for index, detail in enumerate(facts.change_details(change)):
            yield Line(f"  {detail}", Tone.BAD if index < len(change.cautions) else Tone.PLAIN)


def _layer(name: str, reason: str) -> str:
    return f"{name:<24} {reason}"


def _pools(plan: Plan, cost: Estimate) -> Iterator[Line]:
    shared = facts.shared_layers(plan)
    where = "every pool" + ("" if all(p.has_software for p in plan.pools) else " with software")
    yield from _section(f"layers on {where}", (Line(_layer(*layer)) for layer in shared))
    for pool in plan.pools:
        rows = list(facts.pool_facts(pool, plan, cost).items())
        own = (layer for layer in pool.layers if (layer.name, layer.reason) not in shared)
        for index, layer in enumerate(own):
            title = "more layers" if shared else "layers"
            rows.append(("" if index else title, _layer(layer.name, layer.reason)))
        yield from _section(f"pool {pool.name}", (Line(f"{k:<11} {text}") for k, text in rows))
