"""`gpufleet verify`."""

import argparse
import time
from collections.abc import Callable
from functools import partial

from gpufleet.cli.connection import add_connection, open_stack
from gpufleet.cli.terminal import Line, Tone, show
from gpufleet.live.verify.cluster import verify
from gpufleet.live.verify.findings import FAILED, UNCHECKED, WARNING, Report
from gpufleet.progress import step

SECONDS_BETWEEN_TRIES = 5
_TONES = {FAILED: Tone.BAD, WARNING: Tone.WARNING, UNCHECKED: Tone.WARNING}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_connection(parser)
    parser.add_argument(
        "--wait",
        metavar="SECONDS",
        type=float,
        nargs="?",
        const=1800,
        default=0,
        help="retry until all is well and no node is starting; alone, for 30 minutes",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    plan, stack, kubeconfig, context = open_stack(args)
    report = _wait(partial(verify, plan, kubeconfig, context, stack), args.wait)
    if args.format == "json":
        print(report.as_json())
    else:
        show(Line(text, _TONES.get(status, Tone.PLAIN)) for text, status in report.lines())
    return 0 if report.passed else 1


def _wait(look: Callable[[], Report], seconds: float) -> Report:
    deadline, report = time.monotonic() + seconds, look()
    if report.settled or not seconds > 0:
        return report
    with step(f"Not ready yet; waiting up to {seconds:.0f} s") as update:
        while not report.settled and (left := deadline - time.monotonic()) > 0:
            awaited, total = report.awaited, len(report.findings)
            update(f"{awaited[0].check}: {awaited[0].detail}", total - len(awaited), total)
            time.sleep(min(SECONDS_BETWEEN_TRIES, left))
            report = look()
    return report
