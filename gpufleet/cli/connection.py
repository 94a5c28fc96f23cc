"""How the commands that talk to a stack's cluster find its plan and its kubeconfig."""

import argparse
import os
from pathlib import Path
from typing import NamedTuple

from gpufleet.api import build_plan
from gpufleet.cli.arguments import add_stack
from gpufleet.live.access import Stack, needs_outputs, stack_outputs, written_kubeconfig
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem, RefusedError
from gpufleet.spec.stack_file import read_stack


class Connection(NamedTuple):
    plan: Plan
    stack: Stack
    # A path or the contents. None is the user's default file.
    kubeconfig: str | None
    context: str | None


def add_cluster_flags(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--kubeconfig", metavar="PATH", help=f"default: {default}")
    parser.add_argument("--context", metavar="NAME", help="a context of the kubeconfig")


def add_connection(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    add_cluster_flags(parser, "the stack's own")


def check_kubeconfig_flag(args: argparse.Namespace) -> None:
    if args.kubeconfig and not os.path.exists(os.path.expanduser(args.kubeconfig)):
        raise RefusedError(Problem("--kubeconfig", "is not a file. Give a kubeconfig's path."))


def open_stack(args: argparse.Namespace) -> Connection:
    plan = build_plan(config := read_stack(args.stack))
    check_kubeconfig_flag(args)
    given = {"--kubeconfig": args.kubeconfig, "--context": args.context}
    flags = tuple(word for pair in given.items() if pair[1] for word in pair)
    if args.kubeconfig:
        return Connection(plan, Stack(args.stack, flags), args.kubeconfig, args.context)
    context = args.context or plan.spec.cluster.context
    if not needs_outputs(plan):
        return Connection(plan, Stack(args.stack, flags), written_kubeconfig(plan), context)
    # As typed, since a full name also says whose stack it is.
    name = config.stack if config.path == Path(args.stack).absolute() else args.stack
    outputs = stack_outputs(name, config.project_dir)
    pools = frozenset(outputs["pools"]) if isinstance(outputs.get("pools"), dict) else None
    return Connection(plan, Stack(args.stack, flags, pools), outputs["kubeconfig"], context)
