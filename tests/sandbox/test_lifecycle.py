"""`gpufleet sandbox` as a user runs it: what it listens on, and what it leaves behind."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from gpufleet.problems import FailedError
from gpufleet.sandbox.processes import wait_until
from gpufleet.sandbox.session import Sandbox
from gpufleet.spec.stack_file import read_stack
from tests.support import ROOT, stack, write_stack

pytestmark = [pytest.mark.sandbox, pytest.mark.usefixtures("real_provider")]


def processes_of(sandbox):
    """Found by command line or environment, and not by the sandbox's own records."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if any(
                bytes(sandbox.folder) in (entry / part).read_bytes()
                for part in ("cmdline", "environ")
            ):
                found.append(entry)
    return found


def listening_addresses(processes):
    sockets = set()
    for descriptor in (each for process in processes for each in (process / "fd").iterdir()):
        with suppress(OSError):
            sockets.add(os.readlink(descriptor))
    tables = (path for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists())
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return {
        row[1].partition(":")[0]
        for row in rows
        if row[3] == "0A" and f"socket:[{row[9]}]" in sockets
    }


def gpufleet(*words, **options):
    command = [sys.executable, "-m", "gpufleet", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=ROOT, text=True, **pipes, **options)


@pytest.fixture
def path(tmp_path):
    written = write_stack(tmp_path, "eks")
    yield written
    Sandbox(read_stack(written)).stop()


def test_up_admits_no_second_command_and_stays_until_down(path):
    sandbox = Sandbox(read_stack(path))
    up = gpufleet("sandbox", "up", path, env=os.environ | {"AWS_SECRET_ACCESS_KEY": "real"})
    assert any("Starting the control plane" in line for line in up.stdout)
    for action in ("up", "down"):
        second = gpufleet("sandbox", action, path)
        assert "is working on the stack test. Wait" in second.communicate()[0]
        assert second.returncode == 1
    output = up.stdout.read()
    assert up.wait() == 0, output
    assert ["work", "work-0", "nvidia.com/gpu:", "1"] in [
        line.split()[:4] for line in output.splitlines()
    ]
    assert listening_addresses(processes_of(sandbox)) == {"0100007F"}
    assert "sandbox install" not in output

    down = gpufleet("sandbox", "down", path)
    output, _ = down.communicate()
    assert down.returncode == 0, output
    assert "deleted" in output  # the cluster was protected
    assert (processes_of(sandbox), sandbox.folder.exists()) == ([], False)


def test_the_engine_gets_no_credentials(sandbox_of, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "real-secret")
    monkeypatch.setenv("PULUMI_ACCESS_TOKEN", "real-secret")
    with sandbox_of(stack("eks", **{"aws:secretKey": "real-secret"})) as sandbox:
        copy = (sandbox.engine.project / "Pulumi.test.yaml").read_text()
        assert "real-secret" not in copy + str(sandbox.engine.environment)

        kubeconfig = sandbox.control_plane.kubeconfig
        kubeconfig.write_text(kubeconfig.read_text().replace("127.0.0.1", "cluster.invalid"))
        with pytest.raises(FailedError, match="own API server"):
            sandbox.control_plane.connect()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "sigterm"])
def test_an_interrupt_leaves_no_process(path, how):
    sandbox = Sandbox(read_stack(path))
    with gpufleet("sandbox", "up", path) as up:
        assert any(" created " in line for line in up.stdout)
        assert len(processes_of(sandbox)) > 6
        up.send_signal(how)
        assert "Traceback" not in up.stdout.read()
    assert up.returncode == 130
    wait_until(lambda: not processes_of(sandbox), "the processes to end", timeout=5)


def test_a_failure_leaves_no_process(path):
    (path.parent / "Pulumi.yaml").write_text("name: broken\nruntime: python\n")
    (path.parent / "__main__.py").write_text("raise ValueError('on purpose')")
    up = gpufleet("sandbox", "up", path)
    output, _ = up.communicate()
    assert (up.returncode, "on purpose" in output) == (1, True)
    assert processes_of(Sandbox(read_stack(path))) == []


def kill_during_the_update(path):
    sandbox = Sandbox(read_stack(path))
    with gpufleet("sandbox", "up", path) as up:
        assert any(" created " in line for line in up.stdout)
        # Frozen, none of them can notice and end by itself.
        for process in processes_of(sandbox):
            with suppress(ProcessLookupError):
                os.kill(int(process.name), signal.SIGSTOP)
        up.kill()
    assert len(processes_of(sandbox)) > 6


@pytest.mark.parametrize("action", [("down",), ("up", "--stop")], ids=["down", "up"])
def test_the_next_command_ends_what_a_killed_one_left(path, action):
    kill_during_the_update(path)
    after = gpufleet("sandbox", *action, path)
    output, _ = after.communicate()
    assert after.returncode == 0, output
    assert processes_of(Sandbox(read_stack(path))) == []
