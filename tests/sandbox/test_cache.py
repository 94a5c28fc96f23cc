"""The sandbox's cache: read-only, broken or empty, and with downloads out of reach."""

import http.server
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from gpufleet.catalog.versions import Chart
from gpufleet.sandbox import charts, tools
from gpufleet.sandbox.session import STAND_IN_PROVIDER, Sandbox
from tests.sandbox.cluster import assert_healthy, gpufleet, kubectl, steps
from tests.support import PLAIN, SLICED, stack, write_stack


@pytest.mark.parametrize("action", ["up", "down", "install"])
def test_a_home_that_cannot_be_written(tmp_path, monkeypatch, action):
    # Root ignores permissions, but nobody can make a folder inside a file.
    (home := tmp_path / "home").touch()
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CACHE_HOME", "GPUFLEET_CACHE"):
        monkeypatch.delenv(name, raising=False)
    stack_file = write_stack(tmp_path, "eks")
    output = gpufleet("sandbox", action, stack_file, expect=1)
    assert output.startswith(f"error: The sandbox cannot write to {home}/.cache/gpufleet")
    assert "Set GPUFLEET_CACHE to a folder" in output

    monkeypatch.setenv("GPUFLEET_CACHE", str(tmp_path / "cache"))
    assert "stopped" in gpufleet("sandbox", "down", stack_file)


def test_a_server_that_never_answers_is_not_waited_for(tmp_path, monkeypatch):
    monkeypatch.setenv("GPUFLEET_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GPUFLEET_OFFLINE", raising=False)
    monkeypatch.delenv("GPUFLEET_CHARTS", raising=False)
    monkeypatch.setattr(tools, "SECONDS_TO_ANSWER", 0.2)
    for module in (tools, charts):
        monkeypatch.setattr(module, "program", lambda name: pytest.fail(f"{name} would wait"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setattr(tools, "RELEASE_HOSTS", (url,))
        assert tools.ready_made_provider() is None
        found = charts.find_chart(Chart("cluster-autoscaler", url, "1.0.0"), tmp_path / "box")
    assert found == tmp_path / "box/charts/cluster-autoscaler"


@pytest.mark.sandbox
def test_a_chart_within_reach_is_downloaded(programs, tmp_path, monkeypatch):
    helm, served = tools.program("helm"), tmp_path / "served"
    source = charts.minimal_chart("cluster-autoscaler", tmp_path / "source")
    subprocess.run([helm, "package", source, "--destination", served], check=True)
    subprocess.run([helm, "repo", "index", served], check=True)
    monkeypatch.setattr(charts, "program", lambda _: helm)
    monkeypatch.setenv("GPUFLEET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GPUFLEET_OFFLINE", raising=False)
    monkeypatch.delenv("GPUFLEET_CHARTS", raising=False)
    monkeypatch.chdir(served)
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chart = Chart("cluster-autoscaler", f"http://127.0.0.1:{server.server_port}", "0.0.0")
        found = charts.find_chart(chart, tmp_path / "box")
        server.shutdown()
    assert found == tmp_path.resolve() / "cache/charts/cluster-autoscaler-0.0.0"
    assert (found / "templates/cluster-autoscaler.yaml").is_file()


@pytest.mark.sandbox
@pytest.mark.network
def test_a_broken_program_is_named_and_the_advice_mends_it(programs, tmp_path, monkeypatch):
    real, cache = tools.program("etcd").parent, tmp_path / "a cache"
    (copy := cache / "tools" / real.parent.name / "bin").mkdir(parents=True)
    (copy.parent / ".complete").touch()
    for path in real.iterdir():
        (copy / path.name).symlink_to(path)
    monkeypatch.setenv("GPUFLEET_CACHE", str(cache))
    monkeypatch.setenv("GPUFLEET_OFFLINE", "1")
    up = ("sandbox", "up", write_stack(tmp_path, "eks"), "--stop")

    def cut_short(path):
        with (real / path.name).open("rb") as whole:
            path.write_bytes(whole.read(100_000))
        path.chmod(0o755)

    faults = {"kube-apiserver": cut_short, "etcd": Path.touch, "openssl": lambda missing: None}
    for name, spoil in faults.items():
        (copy / name).unlink()
        spoil(copy / name)
        output = gpufleet(*up, expect=1)
        assert f"The cached program {copy / name} is broken" in output
        assert "Traceback" not in output
        (copy / name).unlink(missing_ok=True)
        (copy / name).symlink_to(real / name)

    subprocess.run(output.splitlines()[-1], shell=True, check=True)
    output = gpufleet(*up)
    assert "Installing from conda-forge" in output
    assert "nvidia.com/gpu: 1" in output
    assert "So is the Kubernetes provider" in output
    assert "gpufleet sandbox install" in output


@pytest.mark.sandbox
def test_the_stand_in_provider_creates_changes_and_deletes(programs, tmp_path, monkeypatch):
    def shared(replicas):
        pool = {"nodeNames": ["gpu-1"], "gpu": "T4"}
        return stack("none", {"a": pool | {"sharing": SLICED["sharing"] | {"replicas": replicas}}})

    monkeypatch.setattr("gpufleet.sandbox.session.ready_made_provider", lambda: None)
    sandbox = Sandbox(shared(4), tmp_path / "box")
    try:
        sandbox.start()
        assert (sandbox.folder / STAND_IN_PROVIDER).exists()
        for replicas in (4, 2):
            plan = sandbox.load(shared(replicas))
            sandbox.up()
            assert_healthy(sandbox, plan)
        assert steps(sandbox) == []
        assert kubectl(sandbox, "get", "configmaps", "-A").count("gpufleet-device-plugin") == 1

        sandbox.destroy()
        assert "gpu-operator" not in kubectl(sandbox, "get", "namespaces")
        assert "gpufleet/pool" not in kubectl(sandbox, "get", "node", "gpu-1", "--show-labels")

        plan = sandbox.load(
            stack("none", {"a": PLAIN["none"]}, operator={"delivery": "preinstalled"})
        )
        sandbox.up()  # reads the ClusterPolicy
        assert_healthy(sandbox, plan)
    finally:
        sandbox.stop()
