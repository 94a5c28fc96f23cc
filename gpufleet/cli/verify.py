"""`gpufleet verify`."""

import argparse
import os
import sys
import time

from gpufleet.api import build_plan
from gpufleet.cli.arguments import add_stack
from gpufleet.problems import Problem, RefusedError
from gpufleet.spec.stack_file import read_stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument("--kubeconfig", metavar="PATH", help="default: the stack's own")
    parser.add_argument("--context", metavar="NAME", help="a context of the kubeconfig")
    parser.add_argument(
        "--wait",
        metavar="SECONDS",
        type=float,
        nargs="?",
        const=1800,
        default=0,
        help="retry until all is well; alone, for 30 minutes",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    config = read_stack(args.stack)
    plan = build_plan(config)
    from gpufleet.live.verify.access import stack_kubeconfig
    from gpufleet.live.verify.cluster import verify

    if args.kubeconfig and not os.path.exists(os.path.expanduser(args.kubeconfig)):
        raise RefusedError(Problem("--kubeconfig", "is not a file. Give a kubeconfig's path."))
    # As typed, since a full name also says whose stack it is.
    name = config.stack if os.path.isfile(args.stack) else args.stack
    kubeconfig = args.kubeconfig or stack_kubeconfig(name, config, plan)
    context = args.context or (None if args.kubeconfig else plan.spec.cluster.context)
    deadline = time.monotonic() + args.wait
    while not (found := verify(plan, kubeconfig, context)).passed:
        if (left := deadline - time.monotonic()) <= 0:
            break
        print(f"Not ready yet; waiting up to {left:.0f} s more.", file=sys.stderr)
        time.sleep(min(5, left))
    print(found.as_json() if args.format == "json" else found.as_text())
    return 0 if found.passed else 1
