"""`gpufleet images`."""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from gpufleet.catalog.versions import GPU_OPERATOR
from gpufleet.cli.arguments import add_stack
from gpufleet.live.deployed import find_plan
from gpufleet.plan.derive import derive
from gpufleet.plan.images import DEFAULT_OS, Nodes, images_of, in_pods
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem, RefusedError, printable
from gpufleet.spec.fields import OPAQUE
from gpufleet.workloads.burn_in import burn_in_manifests
from gpufleet.workloads.nccl_test import nccl_test_manifests
from gpufleet.workloads.pod import workload_manifests


def _part_of_a_tag(text: str) -> str:
    if not re.fullmatch(r"\w[-\w.]{0,80}", text, re.ASCII):
        raise argparse.ArgumentTypeError("takes only letters, digits, '.', '-' and '_'")
    return text


def _version(text: str) -> str:
    if not re.fullmatch(r"v?1\.\d\d(\.\d+)?", text, re.ASCII):
        raise argparse.ArgumentTypeError("must be a version, such as 1.35")
    return text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack(parser)
    parser.add_argument(
        "--pairs", action="store_true", help="print SOURCE TARGET for each image in the mirror"
    )
    parser.add_argument(
        "--workloads", action="store_true", help="also the images of gpufleet workload"
    )
    parser.add_argument("--fleet", metavar="OUTPUT", help="which, of a program's several fleets")
    tags = parser.add_argument_group("what some tags depend on")
    tags.add_argument("--os", type=_part_of_a_tag, help=f"of the nodes (default: {DEFAULT_OS})")
    tags.add_argument("--kernel", type=_part_of_a_tag, help="for a precompiled driver: uname -r")
    tags.add_argument(
        "--kubernetes", metavar="VERSION", type=_version, help="where cluster.version is not set"
    )


def run(args: argparse.Namespace) -> int:
    plan, nodes = (
        find_plan(args.stack, args.fleet).plan,
        Nodes(args.os, args.kernel, args.kubernetes),
    )
    lines = pulled = list(_images(plan, nodes, args.workloads))
    if args.pairs:
        sources = _images(_without_mirror(plan), nodes, args.workloads)
        lines = [f"{a} {b}" for a, b in zip(sources, pulled, strict=True) if a != b]
    for line in sorted({line for line in lines if not OPAQUE.search(line)}):
        print(printable(line))
    for caveat in _caveats(plan, nodes, pulled):
        print(f"warning: {caveat}", file=sys.stderr)
    return 0


def _images(plan: Plan, nodes: Nodes, with_workloads: bool) -> Iterator[str]:
    yield from images_of(plan, nodes)
    for pool in plan.pools if with_workloads else ():
        for manifests in (workload_manifests, nccl_test_manifests, burn_in_manifests):
            with suppress(RefusedError):  # not every pool can run each test
                yield from in_pods(manifests(plan, pool.name))


def _without_mirror(plan: Plan) -> Plan:
    if not plan.spec.registry.host:
        raise RefusedError(Problem("--pairs", "needs a mirror.", "Set gpufleet:registry."))
    registry = plan.spec.registry.model_copy(update={"host": None})
    spec = plan.spec.model_copy(update={"registry": registry})
    return derive(spec, plan.config, plan.platform, plan.addons)


def _caveats(plan: Plan, nodes: Nodes, pulled: list[str]) -> Iterator[str]:
    for flag, value in nodes.assumed.items():
        yield f"Some tags assume {value}. If the cluster differs, give --{flag}."
    if any(map(OPAQUE.search, pulled)):
        yield "An image whose name is encrypted is left out."
    registry = plan.spec.registry
    outside = {image for image in pulled if not image.startswith(f"{registry.host}/")}
    if registry.host and outside and not registry.all:
        yield f"{len(outside)} images do not come from the mirror. Set registry.all: true."
    if plan.operator.delivery == "preinstalled":
        yield "The images of the preinstalled operator are left out."
    elif plan.software_pools and plan.operator.version != GPU_OPERATOR.version:
        yield (
            f"The operands' tags are those of chart {GPU_OPERATOR.version}, and "
            f"{plan.operator.version} may have others. Compare them with helm template."
        )
