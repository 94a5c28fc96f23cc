"""Each example's whole life, with the real engine, provider, API server and scheduler."""

import json
from contextlib import suppress

import pytest

from gpufleet import workload_manifests
from gpufleet.api import build_plan
from gpufleet.live.kube import name_of
from gpufleet.problems import FailedError
from gpufleet.sandbox.processes import wait_until
from gpufleet.workloads.nccl_test import nccl_test_manifests
from tests.sandbox.cluster import (
    assert_healthy,
    create,
    kubectl,
    placed,
    pool_of,
    pools_by_daemon_set,
    steps,
)
from tests.support import EXAMPLES, example, rendered_example

pytestmark = pytest.mark.sandbox

EVERY_POOL = (
    "gpu-operator-node-feature-discovery-worker",
    "gpu-feature-discovery",
    "nvidia-dcgm-exporter",
    "nvidia-device-plugin-daemonset",
    "nvidia-operator-validator",
)
INFINIBAND = dict.fromkeys(
    (
        "mofed-ubuntu24.04-ds",
        "network-operator-sriov-device-plugin",
        "nvidia-peermem-reloader-train",
    ),
    "train",
)
# Written out, so that the plan does not mark its own work.
OTHERS = {
    "dev": INFINIBAND | {"nvidia-mig-manager": "train"},
    "aks": INFINIBAND | {"nvidia-mig-manager": "infer train"},
    "gke": {
        "nccl-tcpxo-installer-train": "train",
        "nri-device-injector-train": "train",
        "nvidia-container-toolkit-daemonset": "infer train",
        "nvidia-driver-installer-infer": "infer",
        "nvidia-driver-installer-train": "train",
        "nvidia-mig-manager": "train",
    },
    "gke-roce": {
        "nccl-rdma-installer-burst": "burst",
        "nvidia-container-toolkit-daemonset": "burst",
        "nvidia-driver-installer-burst": "burst",
        "nvidia-mig-manager": "burst",
    },
    "eks": {
        "aws-efa-k8s-device-plugin": "train",
        "nvidia-device-plugin-mps-control-daemon": "infer",
        "nvidia-mig-manager": "train",
    },
    "onprem": {
        "gpu-inventory": "dev train",
        "nvidia-container-toolkit-daemonset": "dev train",
        "nvidia-gpu-driver": "dev train",
        "nvidia-mig-manager": "train",
    },
}
BUILT_IN_NAMESPACES = {"default", "kube-node-lease", "kube-public", "kube-system"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_up_preview_and_destroy(name, sandbox_of):
    plan = build_plan(example(name))
    pools = {pool.name for pool in plan.pools}
    with sandbox_of(example(name)) as sandbox:
        nodes_before = kubectl(sandbox, "get", "nodes", "-o", "name")
        sandbox.up()

        expected = {daemon_set: set(where.split()) for daemon_set, where in OTHERS[name].items()}
        assert pools_by_daemon_set(sandbox) == expected | dict.fromkeys(EVERY_POOL, pools)
        assert_healthy(sandbox, plan)
        assert steps(sandbox) == []

        state = json.loads(sandbox.engine.run("stack", "export"))["deployment"]["resources"]
        urns = {r["urn"] for r in state if "::default" not in r["urn"] and "parent" in r}
        assert urns == set(rendered_example(name).by_urn)
        assert sandbox.control_plane.access()["token"] not in json.dumps(state)

        for pool in plan.pools:
            create(sandbox, workload_manifests(plan, pool.name))
        landed = {pod: node and pool_of(sandbox, node) for pod, node in placed(sandbox).items()}
        assert landed == {f"workload-{pool}": pool for pool in pools}
        assert_healthy(sandbox, plan)
        kubectl(sandbox, "delete", "pods", "--all")
        if name in ("aks", "gke", "eks"):
            create(sandbox, nccl_test_manifests(plan, "train"))
            assert {pool_of(sandbox, node) for node in placed(sandbox).values()} == {"train"}
            assert len(placed(sandbox)) == 2
            kubectl(sandbox, "delete", "jobs", "--all")

        sandbox.destroy()
        sandbox.settle()
        assert set(map(name_of, sandbox.api.items("/api/v1/namespaces"))) == BUILT_IN_NAMESPACES
        assert kubectl(sandbox, "get", "nodes", "-o", "name") == nodes_before
        assert "device-plugin.config" not in kubectl(sandbox, "get", "nodes", "--show-labels")
        # Helm leaves a chart's CRDs, but there must be no object of theirs.
        kinds = kubectl(sandbox, "get", "crds", "-o", "jsonpath={.items[*].metadata.name}").split()
        kinds += ["daemonsets", "deployments", "runtimeclasses", "secrets"]
        listing = ("get", ",".join(kinds), "-A", "-o", "name")
        # The garbage collector learns of a new CRD, and so of its objects' end, only every 30 s.
        with suppress(FailedError):
            wait_until(lambda: not kubectl(sandbox, *listing), "the garbage collector", timeout=120)
        assert kubectl(sandbox, *listing) == ""
