"""`gpufleet schema`."""

import argparse

from gpufleet.spec.schema import schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command takes none."""


def run(args: argparse.Namespace) -> int:
    print(schema(), end="")
    return 0
