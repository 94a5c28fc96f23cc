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
from typing import NoReturn

from gpufleet.cli import terminal
from gpufleet.cli.terminal import Line, Tone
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
    "schema": "Print the JSON Schema of a stack file, for editors.",
}


def _parse(words: list[str]) -> argparse.Namespace:
    name = words[0] if words and words[0] in COMMANDS else _choose(words)
    module = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(prog=f"gpufleet {name}", description=COMMANDS[name])
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    split = words.index("--") if "--" in words else len(words)
    # Intermixed, or an option between two words would make an optional STACK count as absent.
    args = parser.parse_intermixed_args(words[1:split])
    args.command = words[split + 1 :]
    if args.command and name != "workload":
        parser.error("only workload takes a command after --")
    return args


def _choose(words: list[str]) -> NoReturn:
    """Answers a command line that begins with no command: with help, the version or an error."""
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="gpufleet", description="A companion to pulumi up, for GPU node pools."
    )
    parser.add_argument("--version", action="version", version=f"gpufleet {version('gpufleet')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words)
    parser.error("the command must come first")


def _default_stack() -> str:
    from gpufleet.spec.project import default_stack

    name = default_stack()
    print(f"Using the stack {printable(name)}.", file=sys.stderr)
    return name


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        if "stack" in args and args.stack is None:
            args.stack = _default_stack()
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except RefusedError as refused:
        for problem in shown(refused.problems):
            terminal.show(terminal.problem_lines(problem), sys.stderr)
        return 2
    except FailedError as failed:
        # It may quote a cluster or a tool.
        first, *others = str(failed).split("\n")
        terminal.show([Line(f"error: {first}", Tone.BAD), *map(Line, others)], sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python would fail again at exit, flushing to the reader that has left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
