"""`gpufleet plan`."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

from gpufleet.api import build_plan
from gpufleet.changes.compare import Comparison, compare
from gpufleet.changes.footprint import Effect
from gpufleet.cli import report
from gpufleet.cli.arguments import add_stack
from gpufleet.problems import FailedError, Problem, RefusedError
from gpufleet.spec.stack_file import read_stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument("--against", metavar="OLD", help="say what changes from this stack file")
    parser.add_argument(
        "--fail-on",
        choices=("loss", "roll"),
        help="with --against: exit 1 if a pool is replaced, removed or shrunk; with roll, also "
        "if its nodes are rolled",
    )
    parser.add_argument("--format", choices=report.FORMATS, default="text")


def run(args: argparse.Namespace) -> int:
    try:
        if args.fail_on and not args.against:
            fix = "Add --against OLD, the stack file as it was."
            raise RefusedError(Problem("--fail-on", "needs something to compare with.", fix))
        config = read_stack(args.stack)
        plan, changes = build_plan(config), None
        if args.against:
            try:
                changes = compare(build_plan(read_stack(args.against, config)), plan)
            except RefusedError as old:
                problems = (replace(p, key=f"--against: {p.key}") for p in old.problems)
                raise RefusedError(*problems) from None
    except RefusedError as refused:
        if args.format != "text":
            print(report.refusal(refused.problems, args.format))
        raise
    print(report.FORMATS[args.format](plan, changes))
    if changes and args.fail_on and (harms := list(_harms(changes, args.fail_on == "roll"))):
        raise FailedError(f"--fail-on {args.fail_on}: {'; '.join(harms)}.")
    return 0


def _harms(changes: Comparison, counts_rolls: bool) -> Iterator[str]:
    # The cluster has nodes too, in its CPU pool. The other shared parts are software.
    cluster = (change for change in changes.shared if change.name == "cluster")
    for change in (*changes.pools, *cluster):
        if change.effect in (Effect.REPLACED, Effect.REMOVED):
            yield f"{change.name} is {change.effect}"
        elif change.loses_nodes:
            yield f"{change.name} loses nodes"
        elif counts_rolls and change.effect == Effect.ROLLS:
            yield f"{change.name} {change.effect}"
