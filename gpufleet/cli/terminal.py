"""Prints lines of text, in colour on a terminal and plain anywhere else."""

import os
import sys
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, TextIO

from gpufleet.problems import Problem, printable


class Tone(StrEnum):
    """Each value is a style of rich."""

    PLAIN = ""
    HEADING = "bold"
    GOOD = "green"
    WARNING = "yellow"
    BAD = "bold red"


class Line(NamedTuple):
    text: str = ""
    tone: Tone = Tone.PLAIN


def problem_lines(problem: Problem) -> list[Line]:
    label, tone = ("warning", Tone.WARNING) if problem.is_warning else ("error", Tone.BAD)
    first, *to_paste = f"{label}: {problem}".split("\n")
    return [Line(first, tone), *map(Line, to_paste)]


def plain(lines: Iterable[Line]) -> str:
    return "\n".join(printable(line.text) for line in lines)


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    """Prints to the standard output unless told otherwise. No text is read as markup."""
    stream = stream or sys.stdout
    if not stream.isatty() or os.environ.get("NO_COLOR"):
        print(plain(lines), file=stream)
        return
    from rich.console import Console
    from rich.text import Text

    texts = (Text(printable(line.text), line.tone.value) for line in lines)
    Console(file=stream).print(Text("\n").join(texts), soft_wrap=True)
