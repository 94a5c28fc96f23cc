"""`gpufleet plan`."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from gpufleet.api import build_plan
from gpufleet.cli import report, terminal
from gpufleet.cli.arguments import add_stack
from gpufleet.plan.model import Plan
from gpufleet.problems import FailedError, Problem, RefusedError
from gpufleet.spec.stack_file import read_stack

if TYPE_CHECKING:
    from gpufleet.changes.compare import Comparison

_REPORTS = {"json": report.as_json, "markdown": report.as_markdown}
# A reader of the standard output would otherwise get nothing from a refused stack.
_REFUSALS = {"json": report.refusal_as_json, "markdown": report.refusal_as_markdown}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument("--against", metavar="OLD", help="say what changes from this stack file")
    parser.add_argument(
        "--fail-on",
        choices=("loss", "roll"),
        help="with --against: exit 1 if a pool is replaced, removed or shrunk; with roll, also "
        "if its nodes are rolled",
    )
    parser.add_argument("--format", choices=("text", *_REPORTS), default="text")


def run(args: argparse.Namespace) -> int:
    try:
        if args.fail_on and not args.against:
            fix = "Add --against OLD, the stack file as it was."
            raise RefusedError(Problem("--fail-on", "needs something to compare with.", fix))
        plan = build_plan(read_stack(args.stack))
        changes, old = _compared(args.against, plan) if args.against else (None, None)
    except RefusedError as refused:
        if args.format != "text":
            print(_REFUSALS[args.format](refused.problems))
        raise
    if args.format == "text":
        terminal.show(report.as_lines(plan, changes, old))
    else:
        print(_REPORTS[args.format](plan, changes, old))
    if changes and args.fail_on and (harms := list(_harms(changes, args.fail_on == "roll"))):
        sys.stdout.flush()  # so that in a log the verdict comes last
        raise FailedError(f"--fail-on {args.fail_on}: {'; '.join(harms)}.")
    return 0


def _compared(old_file: str, plan: Plan) -> tuple["Comparison", Plan]:
    # Imported only now, so that a plain `plan` starts sooner.
    from gpufleet.changes.compare import compare

    try:
        old = build_plan(read_stack(old_file, plan.config))
        return compare(old, plan), old
    except RefusedError as refused:
        problems = (replace(each, key=f"--against: {each.key}") for each in refused.problems)
        raise RefusedError(*problems) from None


def _harms(changes: "Comparison", counts_rolls: bool) -> Iterator[str]:
    from gpufleet.changes.footprint import Effect

    # The cluster has nodes too, in its CPU pool. The other shared parts are software.
    cluster = (change for change in changes.shared if change.name == "cluster")
    for change in (*changes.pools, *cluster):
        if change.effect in (Effect.REPLACED, Effect.REMOVED):
            yield f"{change.name} is {change.effect}"
        elif change.loses_nodes:
            yield f"{change.name} loses nodes"
        elif counts_rolls and change.effect == Effect.ROLLS:
            yield f"{change.name} {change.effect}"
