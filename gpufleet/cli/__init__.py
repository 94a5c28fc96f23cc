"""The gpufleet command. Exit 0 is success, 1 a failed check, 2 refused input.

Each command is a module with `add_arguments` and `run`. Only the chosen one is imported, so that
`plan` starts at once.
"""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from gpufleet.problems import FailedError, RefusedError, printable, shown

COMMANDS = {
    "plan": "Check a stack, and show what each pool gets and why.",
    "render": "Print every resource as JSON, from a run under mocks.",
    "sandbox": "Rehearse a stack on this machine, with no cloud account.",
    "verify": "Compare the live cluster with the plan.",
    "workload": "Print a manifest that runs on a pool.",
    "drain": "Move the work off a pool, or off one node.",
    "images": "List every image that a stack pulls.",
    "machines": "Search the catalog of GPU machines.",
    "discover": "Write a stack file for the GPU nodes of a live cluster.",
    "init": "Write a new Pulumi project.",
}


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gpufleet", description="A companion to pulumi up, for GPU node pools."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    split = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:split])
    args.command = words[split + 1 :]
    if args.command and words[0] != "workload":
        parser.error("only workload takes a command after --")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except RefusedError as refused:
        for problem in shown(refused.problems):
            print(f"{'warning' if problem.is_warning else 'error'}: {problem}", file=sys.stderr)
        return 2
    except FailedError as failed:
        # It may quote a cluster or a tool.
        print("error:", "\n".join(map(printable, str(failed).split("\n"))), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python would fail again at exit, flushing to the reader that has left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
