"""Runs other programs so that none outlives its caller."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gpufleet.problems import FailedError

Command = Sequence[str | Path]


def kill_all(matches: Callable[[int], bool]) -> None:
    """Kills each process for whose ID `matches` is true."""
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended, or it is another user's
            if matches(int(entry.name)):
                os.kill(int(entry.name), signal.SIGKILL)


@contextmanager
def started(
    command: Command, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Iterator["subprocess.Popen[str]"]:
    """Starts a program, and kills it and all that it started at the end of the block."""
    try:
        process = subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise FailedError(f"{command[0]} does not start: {error.strerror}.") from None
    with process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            # Pulumi gives each plugin a process group of its own.
            kill_all(lambda pid: os.getsid(pid) == process.pid)


def run(
    command: Command,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    tick: Callable[[], object] = lambda: None,
    timeout: float = 3600,
) -> str:
    """Returns the command's output, and calls `tick` once a second until then."""
    name, deadline = Path(command[0]).name, time.monotonic() + timeout
    with started(command, env, cwd) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=1)
                break
            except subprocess.TimeoutExpired:
                if time.monotonic() >= deadline:
                    raise FailedError(f"{name} did not finish in {timeout:.0f} s.") from None
                tick()
    if process.returncode:
        raise FailedError(f"{name} failed:\n{output.strip()}")
    return output


def wait_until(condition: Callable[[], object], what: str, timeout: float = 120) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise FailedError(f"Gave up waiting for {what} after {timeout:.0f} s.")
        time.sleep(0.2)
