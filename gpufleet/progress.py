"""Shows on standard error how a long step is going: a bar on a terminal, plain lines elsewhere."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from gpufleet.problems import printable

# Without a terminal, a step reports at most this often.
SECONDS_BETWEEN_LINES = 15


class Update(Protocol):
    def __call__(self, detail: str = "", done: int = 0, total: int | None = None) -> None:
        """Says what the step is at, and how far it is if `total` is known."""


def say(message: str) -> None:
    """Prints a message, above the bar if one is showing."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def step(title: str) -> Iterator[Update]:
    """Prints the title, and yields a function that reports progress. Steps do not nest."""
    say(title)
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if is_plain or not sys.stderr.isatty():
        yield _lines()
    else:
        with _bar() as update:
            yield update


def _status(detail: str, done: int, total: int | None) -> str:
    return ", ".join(filter(None, (f"{done} of {total}" if total else "", printable(detail))))


def _lines() -> Update:
    began = last_line = time.monotonic()

    def update(detail: str = "", done: int = 0, total: int | None = None) -> None:
        nonlocal last_line
        if (now := time.monotonic()) - last_line >= SECONDS_BETWEEN_LINES:
            last_line = now
            say(f"  after {now - began:.0f} s: {_status(detail, done, total) or 'still working'}")

    return update


@contextmanager
def _bar() -> Iterator[Update]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    console = Console(stderr=True, soft_wrap=True)
    # Standard output may be a pipe, and must not be drawn into the terminal.
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=None)

        def update(detail: str = "", done: int = 0, total: int | None = None) -> None:
            bar.update(task, description=_status(detail, done, total), completed=done, total=total)

        yield update
