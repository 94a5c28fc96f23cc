"""`gpufleet verify` against a real API server: what it reads, and that its advice mends a fault.

Each check has a fast test in tests/live.
"""

import json
import socket

import pytest

from gpufleet.cli import main
from gpufleet.live.access import stack_outputs
from gpufleet.live.kube import Api
from gpufleet.live.verify.findings import REPAIR
from gpufleet.spec.stack_file import read_stack
from tests.sandbox.advice import follow
from tests.sandbox.cluster import kubectl
from tests.support import FAST, PLAIN, SLICED, write_stack

pytestmark = pytest.mark.sandbox

POOLS = {"shared": PLAIN["aks"] | SLICED, "fast": FAST["aks"]}
IN_OPERATOR = ("-n", "gpu-operator")


@pytest.fixture(scope="module")
def stack_file(tmp_path_factory):
    return write_stack(tmp_path_factory.mktemp("stack"), "aks", POOLS, monitoring=True)


@pytest.fixture(scope="module")
def running(sandbox_of, stack_file):
    with sandbox_of(read_stack(stack_file)) as sandbox:
        sandbox.up()
        yield sandbox


@pytest.fixture
def verify(running, stack_file, capsys, monkeypatch):
    """Returns the checks by name, those that failed last."""
    monkeypatch.setattr("gpufleet.cli.verify.SECONDS_BETWEEN_TRIES", 0.5)

    def run(*flags, expect=1, kubeconfig=running.control_plane.kubeconfig):
        words = [str(stack_file), "--kubeconfig", str(kubeconfig), "--format", "json", *flags]
        status, output = main(["verify", *words]), capsys.readouterr().out
        assert status == expect, output
        report = json.loads(output)
        sections = (report["cluster"], *report["pools"].values())
        checks = [check for section in sections for check in section["checks"]]
        return {c["check"]: c for c in sorted(checks, key=lambda c: c["status"] == "failed")}

    return run


def test_a_healthy_cluster_is_only_read_and_not_node_by_node(verify, monkeypatch):
    requests, request = [], Api.request

    def recording(self, method, path, *rest):
        requests.append((method, path))
        return request(self, method, path, *rest)

    monkeypatch.setattr(Api, "request", recording)
    checks = verify(expect=0)
    assert {method for method, _ in requests} == {"GET"}
    assert len(requests) < 25
    assert not [path for _, path in requests if "fast-0" in path]
    assert {check["status"] for check in checks.values()} == {"ok"}
    assert checks["rdma/ib"]["detail"] == "8 on each node"
    assert {"monitoring", "NicClusterPolicy", "nvidia-peermem-reloader"} <= checks.keys()


def test_the_commands_that_it_prints_mend_the_cluster(running, verify):
    kubectl(running, "taint", "node", "fast-0", "oops=1:NoSchedule")
    kubectl(running, "cordon", "fast-1")
    kubectl(running, "label", "node", "shared-0", "nvidia.com/device-plugin.config-")
    kubectl(running, "delete", "deployment", "gpu-operator", *IN_OPERATOR)
    checks = verify()
    assert checks["ClusterPolicy"]["status"] == "ok"
    for name in ("taints", "nodes", "labels", "gpu-operator"):
        follow(running, checks[name]["nextStep"])
    verify("--wait", "120", expect=0)


def test_a_missing_config_map_and_the_advice_that_mends_it(running, verify):
    names = kubectl(running, "get", "configmaps", "-o", "name", *IN_OPERATOR).split()
    kubectl(running, "delete", *(name for name in names if "device-plugin" in name), *IN_OPERATOR)
    assert verify()["sharing settings"]["nextStep"] == REPAIR
    for command in REPAIR.split(" && "):
        running.engine.run(*command.replace("'", "").split()[1:], "--yes", "--skip-preview")
    verify("--wait", "120", expect=0)


def test_the_state_gives_the_kubeconfig_and_the_pools_that_exist(running, monkeypatch):
    for name, value in running.engine.environment.items():
        monkeypatch.setenv(name, value)
    outputs = stack_outputs("test", running.engine.project)
    assert outputs["pools"].keys() == POOLS.keys()
    assert running.api.host in outputs["kubeconfig"]


def test_an_unreachable_api(running, verify, tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        host = f"https://127.0.0.1:{ours.getsockname()[1]}"
        dead = tmp_path / "kubeconfig"
        dead.write_text(
            running.control_plane.kubeconfig.read_text().replace(running.api.host, host)
        )
        checks = verify(kubeconfig=dead)
    assert f"The API server at {host} is unreachable" in checks["API server"]["detail"]
    assert running.control_plane.access()["token"] not in str(checks)
