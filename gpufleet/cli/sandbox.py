"""`gpufleet sandbox`."""

import argparse

from gpufleet.cli.arguments import add_stack
from gpufleet.progress import say
from gpufleet.sandbox import commands
from gpufleet.spec.project import default_stack
from gpufleet.spec.record import describes_a_fleet
from gpufleet.spec.stack_file import read_stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("up", "down", "install"))
    add_stack(parser)
    parser.set_defaults(stack="")  # `install` needs no stack, and no project
    parser.add_argument("--stop", action="store_true", help="up: stop once the result is shown")
    parser.add_argument(
        "--no-operators", action="store_true", help="up: leave room for the real controllers"
    )


def run(args: argparse.Namespace) -> int:
    if args.action == "install":
        commands.install()
        return 0
    if not args.stack:
        args.stack = default_stack()
        say(f"Using the stack {args.stack}.")
    config = read_stack(args.stack)
    if args.action == "up":
        if not describes_a_fleet(config):
            from gpufleet.testing.render import with_its_fleet  # loads Pulumi

            config = with_its_fleet(config)
        commands.up(config, keep=not args.stop, operators=not args.no_operators)
    else:
        commands.down(config)
    return 0
