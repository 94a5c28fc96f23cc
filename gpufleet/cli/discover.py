"""`gpufleet discover`."""

import argparse
import os

import yaml

from gpufleet.api import make_plan
from gpufleet.cli.connection import add_cluster_flags, check_kubeconfig_flag
from gpufleet.live.discover.inventory import read_inventory
from gpufleet.live.discover.stack_file import write_stack_file
from gpufleet.problems import FailedError, RefusedError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cluster_flags(parser, "the one that kubectl reads")


def run(args: argparse.Namespace) -> int:
    check_kubeconfig_flag(args)
    # The stack file may be saved in another folder.
    path = args.kubeconfig and os.path.abspath(os.path.expanduser(args.kubeconfig))
    text = write_stack_file(read_inventory(path, args.context))
    print(text, end="", flush=True)
    try:
        make_plan(yaml.safe_load(text)["config"])
    except RefusedError as refused:
        raise FailedError(f"Edit the file before you use it:\n{refused}") from None
    return 0
