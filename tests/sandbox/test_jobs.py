"""Jobs on several nodes before the real scheduler, and queues before the real API server."""

import pytest

from gpufleet import job_manifests
from gpufleet.api import build_plan
from gpufleet.live.kube import name_of
from gpufleet.workloads.burn_in import burn_in_manifests
from tests.sandbox.cluster import create, kubectl, placed, pool_of, steps
from tests.support import FAST, ROCE, stack

pytestmark = pytest.mark.sandbox

# It never pulls, so each pod keeps its node as a running one would.
IMAGE = "registry.invalid/train:1"
FOUR = {"nodes": 4}
POOLS = {
    "aks": {"ib": FAST["aks"] | FOUR},
    "gke": {"tcpxo": FAST["gke"] | FOUR, "roce": ROCE | FOUR},
    "eks": {"efa": FAST["eks"] | FOUR},
}
QUEUES = {"q": {"namespaces": ["default", "team"], "quota": {"efa": 32}}}


def assert_one_pod_on_each_node(sandbox, pool, manifests):
    create(sandbox, manifests)
    nodes = list(placed(sandbox).values())
    assert len(nodes) == len(set(nodes) - {None}) == 4
    assert {pool_of(sandbox, node) for node in nodes} == {pool}
    kubectl(sandbox, "delete", "jobs,services", name_of(manifests[-1]))


@pytest.mark.parametrize("cloud", POOLS)
def test_a_job_on_four_nodes(cloud, sandbox_of):
    config = stack(cloud, POOLS[cloud], queues=QUEUES if cloud == "eks" else {})
    plan = build_plan(config)
    with sandbox_of(config) as sandbox:
        sandbox.up()
        for pool in POOLS[cloud]:
            job = job_manifests(plan, pool, IMAGE, ["torchrun", "train.py"], nodes=4)
            assert_one_pod_on_each_node(sandbox, pool, job)
        if cloud == "eks":
            burn_in = burn_in_manifests(plan, "efa", image=IMAGE)
            assert_one_pod_on_each_node(sandbox, "efa", burn_in)
            assert_queues_come_and_go(sandbox)


def assert_queues_come_and_go(sandbox):
    where = "jsonpath={.items[*].metadata.namespace}"
    assert kubectl(sandbox, "get", "localqueues", "-A", "-o", where) == "default team"
    assert steps(sandbox) == []
    sandbox.load(stack("eks", POOLS["eks"]))
    sandbox.up()
    assert kubectl(sandbox, "get", "clusterqueues,localqueues", "-A", "-o", "name") == ""
    namespaces = sandbox.api.items("/api/v1/namespaces")
    active = {name_of(each) for each in namespaces if each["status"]["phase"] == "Active"}
    assert {"default", "team"} <= active and "kueue-system" not in active
