"""`gpufleet sandbox`."""

import argparse

from gpufleet.cli.arguments import add_stack
from gpufleet.sandbox import commands
from gpufleet.spec.stack_file import read_stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("up", "down"))
    add_stack(parser)
    parser.add_argument("--stop", action="store_true", help="up: stop once the result is shown")
    parser.add_argument(
        "--no-operators", action="store_true", help="up: leave room for the real controllers"
    )


def run(args: argparse.Namespace) -> int:
    config = read_stack(args.stack)
    if args.action == "up":
        commands.up(config, keep=not args.stop, operators=not args.no_operators)
    else:
        commands.down(config)
    return 0
