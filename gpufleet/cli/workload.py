"""`gpufleet workload`."""

import argparse
import json
import sys
from pathlib import Path

import yaml

from gpufleet.cli.arguments import add_stack, positive_number
from gpufleet.live.deployed import find_plan
from gpufleet.merging import Json
from gpufleet.plan.model import Plan
from gpufleet.workloads.burn_in import DEFAULT_LEVEL, burn_in_manifests
from gpufleet.workloads.job import job_manifests
from gpufleet.workloads.nccl_test import nccl_test_manifests
from gpufleet.workloads.options import refusal
from gpufleet.workloads.pod import wired_pod, workload_manifests


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument("pool", metavar="POOL", help="a pool, or a group of pools")
    parser.add_argument(
        "--fleet",
        metavar="OUTPUT",
        help="the stack output that holds the fleet, where a program has several",
    )
    parser.add_argument("--image", help="your own image; its command goes after --")
    parser.add_argument("--name", help="of the Pod, or of the Job and its Service")
    parser.add_argument("--namespace", metavar="NS")
    parser.add_argument("--resource", metavar="PROFILE", help="which, of a pool's MIG layout")
    parser.add_argument("--nccl-topology", metavar="FILE", help="an XML file for NCCL_TOPO_FILE")

    job = parser.add_argument_group("a Job in place of a Pod")
    job.add_argument("--nodes", metavar="N", type=int, help="one pod on each, set up for torchrun")
    job.add_argument("--gpus", metavar="N", type=int, help="for each pod")
    job.add_argument("--queue", metavar="NAME", help="where it waits until all its GPUs are free")

    tests = parser.add_argument_group("tests, whose last line is PASS or FAIL")
    tests.add_argument("--nccl-test", action="store_true", help="an all-reduce across nodes")
    tests.add_argument(
        "--min-bandwidth",
        metavar="GB/S",
        type=positive_number,
        help="the least that the NCCL test accepts",
    )
    tests.add_argument(
        "--burn-in",
        metavar="LEVEL",
        nargs="?",
        type=int,
        const=DEFAULT_LEVEL,
        help=f"DCGM's diagnostics on each node, from 1 to 4 (default: {DEFAULT_LEVEL})",
    )


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    manifests = _manifests(find_plan(args.stack, args.fleet).plan, args)
    # Through JSON, so that repeated parts are written out and not as YAML aliases.
    print(yaml.safe_dump_all(json.loads(json.dumps(manifests)), sort_keys=False), end="")
    return 0


def _check_flags(args: argparse.Namespace) -> None:
    if args.min_bandwidth is not None and not args.nccl_test:
        raise refusal("--min-bandwidth", "belongs to --nccl-test.", "Add that.")
    if args.burn_in is not None and args.queue is not None:
        cause = "Kueue would start the burn-in again for as long as a node fails it."
        raise refusal("--queue", cause, "Remove it, and run the burn-in while the pool is idle.")
    for test, chosen, unused in (
        ("--burn-in", args.burn_in is not None, ("nccl_test", "resource", "nccl_topology")),
        ("--nccl-test", args.nccl_test, ("gpus", "resource")),
    ):
        if chosen and args.command:
            raise refusal(test, "runs a command of its own.", "Remove yours.")
        for flag in unused if chosen else ():
            if getattr(args, flag) not in (None, False):
                raise refusal(
                    f"--{flag.replace('_', '-')}", f"does not go with {test}.", "Remove it."
                )


def _manifests(plan: Plan, args: argparse.Namespace) -> list[Json]:
    given: Json = {"name": args.name, "namespace": args.namespace}
    job: Json = {"nodes": args.nodes, "queue": args.queue}
    if args.burn_in is not None:
        return burn_in_manifests(
            plan, args.pool, args.burn_in, args.image, nodes=args.nodes, gpus=args.gpus, **given
        )
    given["nccl_topology"] = args.nccl_topology and _read_topology(args.nccl_topology)
    if args.nccl_test:
        return nccl_test_manifests(plan, args.pool, args.image, args.min_bandwidth, **job, **given)

    given |= {"image": args.image, "command": args.command, "resource": args.resource}
    if (args.nodes, args.gpus, args.queue) == (None, None, None):
        manifests = workload_manifests(plan, args.pool, **given)
    else:
        manifests = job_manifests(plan, args.pool, gpus=args.gpus, **job, **given)
    profile = wired_pod(plan, args.pool, gpus=args.gpus, resource=args.resource).profile
    if profile and args.image and not args.command:
        advice = f"Without a command after --, the image itself must source {profile}."
        print(f"warning: {advice}", file=sys.stderr)
    return manifests


def _read_topology(path: str) -> str:
    try:
        text = Path(path).read_text(encoding="utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise refusal("--nccl-topology", f"cannot be read: {error}") from None
    if "<system" not in text:
        raise refusal("--nccl-topology", "is not one of NCCL's files, which hold <system>.")
    return text
