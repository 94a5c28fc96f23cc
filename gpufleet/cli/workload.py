"""`gpufleet workload`."""

import argparse
import json
import sys

import yaml

from gpufleet.api import load_plan
from gpufleet.cli.arguments import add_stack, positive_number
from gpufleet.problems import Problem, RefusedError
from gpufleet.workloads.nccl_test import nccl_test_manifests
from gpufleet.workloads.pod import wired_pod, workload_manifests


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument("pool", metavar="POOL")
    parser.add_argument("--image", help="your own image; its command goes after --")
    parser.add_argument("--nccl-test", action="store_true", help="a two-node all-reduce instead")
    parser.add_argument(
        "--min-bandwidth",
        metavar="GB/S",
        type=positive_number,
        help="the least that the test accepts",
    )


def run(args: argparse.Namespace) -> int:
    plan = load_plan(args.stack)
    if args.nccl_test and args.command:
        raise RefusedError(Problem("--nccl-test", "runs a command of its own. Remove yours."))
    if args.min_bandwidth is not None and not args.nccl_test:
        raise RefusedError(Problem("--min-bandwidth", "belongs to --nccl-test. Add that."))
    if args.nccl_test:
        manifests = nccl_test_manifests(plan, args.pool, args.image, args.min_bandwidth)
    else:
        manifests = workload_manifests(plan, args.pool, args.image, args.command)
        profile = wired_pod(plan, args.pool).profile
        if profile and args.image and not args.command:
            advice = f"Without a command after --, the image itself must source {profile}."
            print(f"warning: {advice}", file=sys.stderr)
    # Through JSON, so that repeated parts are written out and not as YAML aliases.
    print(yaml.safe_dump_all(json.loads(json.dumps(manifests)), sort_keys=False), end="")
    return 0
