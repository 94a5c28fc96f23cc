"""`gpufleet render`."""

import argparse
import json

from gpufleet.api import build_plan
from gpufleet.cli.arguments import add_stack
from gpufleet.spec.record import describes_a_fleet
from gpufleet.spec.stack_file import read_stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)


def run(args: argparse.Namespace) -> int:
    config = read_stack(args.stack)
    if describes_a_fleet(config):
        build_plan(config)  # refuses before the SDKs take seconds to load
    from gpufleet.testing.render import render

    print(json.dumps(render(config).resources, indent=2))
    return 0
