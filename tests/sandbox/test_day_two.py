"""Changes to a live stack, and an update that is cut off."""

import json

import pytest

from gpufleet.live.kube import is_ready, name_of
from gpufleet.problems import FailedError
from gpufleet.sandbox.nodes import GROUP, NODES, Group, register
from gpufleet.sandbox.processes import started
from tests.sandbox.cluster import assert_healthy, steps
from tests.support import A100, FAST, PLAIN, RESERVED, SLICED, stack

pytestmark = pytest.mark.sandbox

RELEASE = "update Release operator-gpu-operator"


def node_ids(sandbox, pool):
    nodes = sandbox.api.items(f"{NODES}?labelSelector=gpufleet/pool%3D{pool}")
    return {node["metadata"]["uid"] for node in nodes}


def test_each_change_takes_only_its_own_steps(sandbox_of):
    held = {"held": FAST["eks"] | RESERVED["eks"] | {"fabric": "none"}}
    added = PLAIN["eks"] | {"zones": ["us-east-1d"]}
    tainted = added | {"nodes": 3, "taints": ["team=a:NoSchedule"]}
    its_own = ["EksGpuPool new", "LaunchTemplate new", "NodeGroup new"]
    its_own += [
        f"{kind} network-private-us-east-1d" for kind in ("RouteTableAssociation", "Subnet")
    ]
    history = [
        (added, [f"create {each}" for each in its_own], 1),
        (added | {"nodes": 3}, ["update NodeGroup new"], 3),
        (tainted, ["update NodeGroup new", RELEASE], 3),
        (None, [*(f"delete {each}" for each in its_own), RELEASE], 0),
    ]
    with sandbox_of(stack("eks", held)) as sandbox:
        sandbox.up()
        untouched = node_ids(sandbox, "held")
        for pool, expected, size in history:
            plan = sandbox.load(stack("eks", held | ({"new": pool} if pool else {})))
            assert steps(sandbox) == expected
            sandbox.up()
            assert_healthy(sandbox, plan)
            assert (len(node_ids(sandbox, "new")), node_ids(sandbox, "held")) == (size, untouched)

        # An update of the cluster must not reach its pools, or the Kubernetes provider.
        sandbox.load(stack("eks", held, cluster={"apiAllowList": ["203.0.113.0/24"]}))
        assert steps(sandbox) == ["update Cluster gpufleet"]

        sandbox.load(stack("eks", {"held": held["held"] | {"machine": "p5en.48xlarge"}}))
        with pytest.raises(FailedError, match="protect"):
            sandbox.up()
        assert node_ids(sandbox, "held") == untouched


def test_sharing_changes_in_place_and_a_machine_is_replaced(sandbox_of):
    def with_pool(**changes):
        return stack("aks", {"work": PLAIN["aks"] | SLICED | {"nodes": {"max": 2}} | changes})

    with sandbox_of(with_pool()) as sandbox:
        sandbox.up()
        first = node_ids(sandbox, "work")
        sandbox.engine.run("refresh", "--yes", "--target", "**::gpufleet-work")

        plan = sandbox.load(with_pool(sharing={"mode": "mps", "replicas": 2}))
        # The pool's update is its tag for the autoscaler.
        config_map = "replace ConfigMap operator-device-plugin"
        assert steps(sandbox) == [config_map, "update AgentPool work", RELEASE]
        sandbox.up()
        assert_healthy(sandbox, plan)
        assert node_ids(sandbox, "work") == first

        plan = sandbox.load(with_pool(sharing={"mode": "mps", "replicas": 2}, machine=A100))
        assert steps(sandbox) == ["replace AgentPool work"]
        sandbox.up()
        assert_healthy(sandbox, plan)
        assert node_ids(sandbox, "work").isdisjoint(first)


@pytest.fixture(scope="module")
def own_cluster(sandbox_of):
    with sandbox_of(stack("none")) as sandbox:
        yield sandbox


def test_new_credentials_do_not_replace_the_provider(own_cluster):
    own_cluster.up()
    original = own_cluster.control_plane.kubeconfig.read_text()
    (other := own_cluster.folder / "other").write_text(original.replace('"sandbox"', '"renamed"'))
    cluster = {"kubeconfig": str(other), "context": "renamed"}
    own_cluster.engine.run("config", "set", "gpufleet:cluster", json.dumps(cluster))
    assert "renamed" in (own_cluster.engine.project / "Pulumi.test.yaml").read_text()
    assert steps(own_cluster) == ["update kubernetes gpufleet"]


def test_a_node_that_a_killed_update_left_half_made_is_finished(own_cluster):
    metadata = {"name": "cut-0", "labels": {GROUP: "cut"}}
    bare = {"apiVersion": "v1", "kind": "Node", "metadata": metadata}
    own_cluster.api.apply(NODES, bare, manager="cloud")
    register(own_cluster.api, Group("cut"))
    assert is_ready(own_cluster.api.get(f"{NODES}/cut-0"))


def has_a_gpu_node(sandbox):
    return any(name_of(node).startswith("a-") for node in sandbox.api.items(NODES))


def is_installing_the_operator(sandbox):
    return sandbox.api.items("/api/v1/namespaces/gpu-operator/secrets")


@pytest.mark.parametrize("moment", [has_a_gpu_node, is_installing_the_operator])
def test_a_killed_update_is_completed_by_the_next(sandbox_of, moment):
    config = stack("aks", {"a": FAST["aks"], "b": PLAIN["aks"] | SLICED})
    with sandbox_of(config) as sandbox:
        engine = sandbox.engine
        command = engine.command("up", "--yes", "--skip-preview")
        # Leaving the block sends SIGKILL to the engine and to every plugin.
        with started(command, engine.environment, engine.project) as update:
            while not moment(sandbox):
                assert update.poll() is None
        assert not sandbox.api.items("/apis/mellanox.com/v1alpha1/nicclusterpolicies")

        sandbox.recover()  # the two commands that the docs give
        sandbox.up()
        assert_healthy(sandbox, sandbox.load(config))
        assert steps(sandbox) == []
