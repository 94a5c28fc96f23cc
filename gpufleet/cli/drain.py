"""`gpufleet drain`."""

import argparse
import sys

from gpufleet.cli.arguments import positive_number
from gpufleet.cli.connection import add_connection, open_stack
from gpufleet.live.access import Stack
from gpufleet.live.drain.evict import drain, drained_nodes, read_survey, set_cordon
from gpufleet.live.drain.survey import Survey, Target
from gpufleet.live.kube import Api, full_name, name_of
from gpufleet.problems import FailedError, printable
from gpufleet.progress import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_connection(parser)
    parser.add_argument("pool", metavar="POOL")
    parser.add_argument("--node", metavar="NAME", help="only this node of the pool")
    parser.add_argument("--dry-run", action="store_true", help="show what it would do")
    parser.add_argument("--undo", action="store_true", help="uncordon what a drain has cordoned")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=positive_number,
        default=1800,
        help="how long to wait for the pods to leave; default: 30 minutes",
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="go on even if pods may not start elsewhere; disruption budgets still hold",
    )
    parser.add_argument("--yes", action="store_true", help="do not ask first")


def run(args: argparse.Namespace) -> int:
    plan, stack, kubeconfig, context = open_stack(args)
    target, api = Target(plan.pool(args.pool), args.node), Api(kubeconfig, context)
    if args.undo:
        return _undo(api, target, args.dry_run)
    found = read_survey(api, target, plan)
    if not found.nodes:
        print(f"The pool {args.pool} has no node.")
        return 0
    _show(found, args.force)
    if args.dry_run:
        print("That was a dry run: nothing has changed.")
        return 0
    if sys.stdin.isatty() and not args.yes and not _confirm():
        raise FailedError("Cancelled. Nothing has changed.")
    undo = _undo_command(target, stack)
    try:
        drain(api, target, found.pods, args.timeout)
    except KeyboardInterrupt:
        say(f"The nodes stay cordoned. Run the drain again, or: {undo}")
        raise
    print(f"Drained. The nodes stay cordoned until you remove them, or run: {undo}")
    return 0


def _show(found: Survey, force: bool) -> None:
    """Prints what the drain does. Raises FailedError if something stops it."""
    lines = [f"cordon  {name_of(node)}" for node in found.nodes]
    lines += [f"evict   {full_name(pod)}" for pod in found.pods]
    lines += [f"note: {note}" for note in found.notes]
    lines += [f"warning: {each.cause}" for each in found.obstacles if force and each.can_force]
    print("\n".join(map(printable, lines)), flush=True)
    if stops := [each for each in found.obstacles if not (force and each.can_force)]:
        reasons = [f"  {each.cause} {each.fix}" for each in stops]
        if all(each.can_force for each in stops):
            reasons.append("Or pass --force to drain all the same.")
        raise FailedError(
            "\n".join(["The drain has not begun, and nothing has changed.", *reasons])
        )


def _confirm() -> bool:
    print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _undo_command(target: Target, stack: Stack) -> str:
    only = ("--node", target.node) if target.node else ()
    return printable(stack.command("drain", target.pool.name, *only, "--undo"))


def _undo(api: Api, target: Target, dry_run: bool) -> int:
    nodes = drained_nodes(api, target)
    for node in nodes:
        if not dry_run:
            set_cordon(api, node, False)
        print("would uncordon" if dry_run else "uncordoned", printable(name_of(node)))
    if not nodes:
        print("No node there was cordoned by gpufleet drain.")
    return 0
