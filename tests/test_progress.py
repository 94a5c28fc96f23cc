"""Progress on a terminal, on a pipe and under NO_COLOR."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

PROGRAM = r"""
import sys
from gpufleet import progress

progress.SECONDS_BETWEEN_LINES = 0
with progress.step("Waiting for [red]a[/red]") as update:
    update("[/bold] :smile: \x1b]0;title\x07", 1, 4)
    progress.say("[link=x]b[/link]")
    print("result")
print("rich" in sys.modules)
"""
PLAIN = [
    "Waiting for [red]a[/red]",
    r"  after 0 s: 1 of 4, [/bold] :smile: \x1b]0;title\x07",
    "[link=x]b[/link]",
]


def on_a_terminal(**variables):
    """Returns what reached the terminal, and what reached standard output, which is a pipe."""
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm", "COLUMNS": "120", **variables}
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM], env=environment, stdout=subprocess.PIPE, stderr=theirs
    ) as process:
        os.close(theirs)
        screen = b""
        with suppress(OSError):  # how a terminal says that it was closed
            while chunk := os.read(ours, 4096):
                screen += chunk
        os.close(ours)
        return screen.decode(), process.stdout.read().decode()


def test_a_terminal_gets_a_bar_in_which_text_stays_text():
    screen, output = on_a_terminal()
    assert output == "result\nTrue\n"
    assert "━" in screen
    for line in (PLAIN[0], PLAIN[1].partition(": ")[2], PLAIN[2]):
        assert line in screen
    assert "\x1b]" not in screen


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_a_plain_terminal_gets_lines(variables):
    screen, output = on_a_terminal(**variables)
    assert (screen.splitlines(), output) == (PLAIN, "result\nFalse\n")


def test_a_pipe_gets_lines():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.stderr.splitlines(), done.stdout) == (PLAIN, "result\nFalse\n")
