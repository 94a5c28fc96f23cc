"""What gpufleet has to say about a stack, and the exceptions that carry it.

A `Problem` is about a stack's input. `verify` reports on a live cluster with types of its own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

# More errors than this are counted, and not printed.
MAX_SHOWN = 40


def printable(text: str) -> str:
    """Escapes whatever could steer a terminal or a CI log, line breaks included."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    # The Pulumi engine reads <{%...%}> in a program's messages as a colour.
    return text.replace("<{%", r"<\x7b%")


@dataclass(frozen=True)
class Problem:
    """An error or a warning about one key."""

    key: str
    # What is wrong, and what to do about it.
    cause: str
    fix: str = ""
    # Stays the same in every release, unlike the words. A rule's problems get the rule's name.
    code: str = "invalid_input"
    is_warning: bool = False
    # What the fix tells the user to paste: YAML for the stack file, or a command.
    lines: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        sentences = f"{self.cause} {self.fix.strip()}".rstrip()
        return "\n".join(map(printable, (sentences, *self.lines)))

    def __str__(self) -> str:
        return f"{printable(self.key)}: {self.message}"


def warning(key: str, cause: str, fix: str = "", code: str = "suspect_input") -> Problem:
    return Problem(key, cause, fix, code, is_warning=True)


def shown(problems: Iterable[Problem]) -> list[Problem]:
    """Returns the first few dozen problems, and one that counts the others."""
    found = list(problems)
    if len(found) <= MAX_SHOWN:
        return found
    rest = found[MAX_SHOWN:]
    more = f"{len(rest):,} more are not shown."
    only_warnings = all(problem.is_warning for problem in rest)
    return [*found[:MAX_SHOWN], Problem("...", more, "Fix these first.", "more", only_warnings)]


class RefusedError(Exception):
    """The input cannot work. Commands exit 2."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = problems
        super().__init__("\n".join(map(str, shown(problems))))


class FailedError(Exception):
    """The input is fine, but a tool or a cluster let us down. Commands exit 1."""


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Returns the choice that is most like the word, whatever their case, if any is close."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """Returns ' Did you mean X?', or nothing where no choice is close."""
    meant = closest(word, choices, cutoff)
    return f" Did you mean {meant}?" if meant else ""
