"""`gpufleet plan`."""

import argparse
from dataclasses import replace

from gpufleet.api import build_plan
from gpufleet.changes.compare import compare
from gpufleet.cli import report
from gpufleet.cli.arguments import add_stack
from gpufleet.problems import RefusedError
from gpufleet.spec.stack_file import read_stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument("--against", metavar="OLD", help="say what changes from this stack file")
    parser.add_argument("--format", choices=report.FORMATS, default="text")


def run(args: argparse.Namespace) -> int:
    try:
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
    return 0
