"""Breaks a healthy cluster, and expects `gpufleet verify` to name the cause."""

import json
import socket

import pytest

from gpufleet.cli import main
from gpufleet.live.kube import Api
from gpufleet.live.verify.findings import REPAIR
from gpufleet.sandbox.nodes import HARDWARE, NODES
from gpufleet.sandbox.supervisor import NO_OPERATORS
from gpufleet.spec.stack_file import read_stack
from tests.sandbox.cluster import kubectl
from tests.support import FAST, PLAIN, SLICED, write_stack

pytestmark = pytest.mark.sandbox

POOLS = {"shared": PLAIN["aks"] | SLICED, "fast": FAST["aks"]}
IN_OPERATOR = ("-n", "gpu-operator")


@pytest.fixture(scope="module")
def stack_file(tmp_path_factory):
    return write_stack(tmp_path_factory.mktemp("stack"), "aks", POOLS)


@pytest.fixture(scope="module")
def running(sandbox_of, stack_file):
    with sandbox_of(read_stack(stack_file)) as sandbox:
        sandbox.up()
        yield sandbox


@pytest.fixture
def verify(running, stack_file, capsys):
    def run(*flags, expect=1, stack=stack_file, kubeconfig=running.control_plane.kubeconfig):
        running.settle()
        status = main(["verify", str(stack), "--kubeconfig", str(kubeconfig), *flags])
        output = capsys.readouterr().out
        assert status == expect, output
        return output

    yield run
    # Each test mends what it broke.
    (running.folder / NO_OPERATORS).unlink(missing_ok=True)
    run("--wait", "60", expect=0)


def test_a_healthy_cluster_is_only_read_and_not_node_by_node(running, verify, monkeypatch):
    requests, request = [], Api.request

    def recording(self, method, path, *rest):
        if self is not running.api:
            requests.append((method, path))
        return request(self, method, path, *rest)

    monkeypatch.setattr(Api, "request", recording)
    report = json.loads(verify("--format", "json", expect=0))
    assert {method for method, _ in requests} == {"GET"}
    assert len(requests) < 10
    assert not [path for _, path in requests if "fast-0" in path]
    checks = {check["check"]: check for check in report["pools"]["fast"]["checks"]}
    assert checks["rdma/ib"]["detail"] == checks["nvidia.com/gpu"]["detail"] == "8 on each node"
    assert checks["nvidia-peermem-reloader"]["status"] == "ok"


def test_a_stray_taint(running, verify):
    kubectl(running, "taint", "node", "shared-0", "oops=1:NoExecute")
    output = verify()
    kubectl(running, "taint", "node", "shared-0", "oops-")
    assert "nvidia-device-plugin-daemonset does not tolerate the taint oops=1:NoExecute" in output
    assert "kubectl taint node shared-0 oops=1:NoExecute-" in output
    assert "pool fast: ok" in output


def test_a_deleted_plugin_under_a_ready_policy(running, verify):
    (running.folder / NO_OPERATORS).touch()
    running.settle()
    kubectl(running, "delete", "daemonset", "nvidia-device-plugin-daemonset", *IN_OPERATOR)
    kubectl(running, "delete", "daemonset", "mofed-ubuntu24.04-ds", "-n", "network-operator")
    output = verify()
    assert "cluster: ok" in output
    assert "kubectl logs -n network-operator deployment/network-operator" in output
    assert "the DaemonSet of device-plugin does not exist" in output


def test_a_wrong_gpu_count(running, verify):
    path = f"{NODES}/fast-1"
    healthy = running.api.get(path)["metadata"]["annotations"][HARDWARE]
    one_lost = json.dumps(json.loads(healthy) | {"gpus": 7})
    running.api.patch(path, {"metadata": {"annotations": {HARDWARE: one_lost}}})
    output = verify()
    running.api.patch(path, {"metadata": {"annotations": {HARDWARE: healthy}}})
    assert "On fast-1: it advertises 7 nvidia.com/gpu; the plan has 8." in output


def test_a_missing_config_map_and_the_advice_that_mends_it(running, verify):
    names = kubectl(running, "get", "configmaps", "-o", "name", *IN_OPERATOR).split()
    kubectl(running, "delete", *(name for name in names if "gpufleet" in name), *IN_OPERATOR)
    kubectl(running, "delete", "pods", "-l", "app=nvidia-device-plugin-daemonset", *IN_OPERATOR)
    output = verify()
    for command in REPAIR.split(" && "):
        running.engine.run(*command.replace("'", "").split()[1:], "--yes", "--skip-preview")
    assert "its pod needs the missing ConfigMap gpufleet-device-plugin-" in output
    assert REPAIR in output


def test_a_pod_that_cannot_pull(running, verify):
    reloader = "daemonset/nvidia-peermem-reloader-fast"
    kubectl(running, "set", "image", reloader, "reloader=mirror.invalid/busybox:1", *IN_OPERATOR)
    output = verify()
    kubectl(running, "rollout", "undo", reloader, *IN_OPERATOR)
    assert "the image mirror.invalid/busybox:1 does not pull (ImagePullBackOff)" in output


def test_a_lost_label(running, verify):
    kubectl(running, "label", "node", "shared-0", "nvidia.com/device-plugin.config-")
    output = verify()
    fix = "kubectl label node shared-0 --overwrite nvidia.com/device-plugin.config=shared"
    kubectl(running, *fix.split()[1:])
    assert fix in output


def test_peermem_that_does_not_load_is_only_a_warning(running, verify):
    pod = kubectl(
        running, "get", "pods", "-l", "gpufleet/layer", "-o", "name", *IN_OPERATOR
    ).split()[0]
    path = f"/api/v1/namespaces/gpu-operator/{pod.replace('pod/', 'pods/')}"
    (container,) = running.api.get(path)["status"]["containerStatuses"]
    unready = {"conditions": [{"type": "Ready", "status": "False"}]}
    unready["containerStatuses"] = [container | {"ready": False}]
    running.api.patch(f"{path}/status", {"status": unready})
    output = verify(expect=0)
    running.api.delete(path)
    assert "nvidia-peermem is not loaded" in output


def test_an_unreachable_api(running, verify, tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        host = f"https://127.0.0.1:{ours.getsockname()[1]}"
        dead = tmp_path / "kubeconfig"
        dead.write_text(
            running.control_plane.kubeconfig.read_text().replace(running.api.host, host)
        )
        output = verify(kubeconfig=dead)
    assert f"The API server at {host} is unreachable" in output
    assert running.control_plane.access()["token"] not in output


def test_pools_without_nodes_and_missing_prometheus(verify, tmp_path):
    empty = POOLS | {"idle": PLAIN["aks"] | {"nodes": {"max": 2}}}
    assert "pool idle: unchecked" in verify(stack=write_stack(tmp_path, "aks", empty), expect=0)
    output = verify(
        stack=write_stack(tmp_path, "aks", POOLS | {"lost": PLAIN["aks"]}, monitoring=True)
    )
    assert "0 match gpufleet/pool=lost" in output
    assert "prometheusrules.monitoring.coreos.com, servicemonitors.monitoring.coreos.com" in output
