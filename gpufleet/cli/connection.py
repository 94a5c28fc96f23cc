"""How the commands that talk to a stack's cluster find its plan and its kubeconfig."""

import argparse
import os
from pathlib import Path
from typing import NamedTuple

from gpufleet.cli.arguments import add_stack
from gpufleet.live.access import UP_FIRST, Stack, needs_outputs, stack_outputs, written_kubeconfig
from gpufleet.live.deployed import find_plan
from gpufleet.plan.model import Plan
from gpufleet.problems import FailedError, Problem, RefusedError
from gpufleet.spec.config import StackConfig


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
    text = "the stack output that holds the fleet, where a program has several"
    parser.add_argument("--fleet", metavar="OUTPUT", help=text)
    add_cluster_flags(parser, "the stack's own")


def check_kubeconfig_flag(args: argparse.Namespace) -> None:
    if args.kubeconfig and not os.path.exists(os.path.expanduser(args.kubeconfig)):
        raise RefusedError(Problem("--kubeconfig", "is not a file. Give a kubeconfig's path."))


def open_stack(args: argparse.Namespace) -> Connection:
    plan, is_deployed, kubeconfig = find_plan(args.stack, args.fleet)
    check_kubeconfig_flag(args)
    pools = frozenset(plan.spec.pools) if is_deployed else None
    if args.kubeconfig or not needs_outputs(plan):
        kubeconfig = args.kubeconfig or written_kubeconfig(plan)
    else:
        if not is_deployed:
            kubeconfig, pools = _from_outputs(args.stack, plan.config)
        if not kubeconfig:
            raise FailedError(f"The outputs of {args.stack} hold no kubeconfig.\n{UP_FIRST}")
    given = {"--fleet": args.fleet, "--kubeconfig": args.kubeconfig, "--context": args.context}
    flags = tuple(word for pair in given.items() if pair[1] for word in pair)
    context = args.context or (None if args.kubeconfig else plan.spec.cluster.context)
    return Connection(plan, Stack(args.stack, flags, pools), kubeconfig, context)


def _from_outputs(stack: str, config: StackConfig) -> tuple[str | None, frozenset[str] | None]:
    """Returns the kubeconfig, and the names of the pools, that the last update exported."""
    # As typed, since a full name also says whose stack it is.
    name = config.stack if config.path == Path(stack).absolute() else stack
    outputs = stack_outputs(name, config.project_dir)
    pools = outputs.get("pools")
    return outputs.get("kubeconfig"), frozenset(pools) if isinstance(pools, dict) else None
