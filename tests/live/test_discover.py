"""Each stack file that `discover` writes is accepted as it is, and describes its cluster."""

import json
import random

import pytest
import yaml

from gpufleet import load_plan
from gpufleet.cli import main
from gpufleet.live.discover.inventory import Inventory
from gpufleet.live.discover.stack_file import write_stack_file
from gpufleet.live.kube import current_context, name_of
from gpufleet.live.nodes import members
from gpufleet.live.verify.cluster import compare
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.problems import FailedError
from tests.live.clusters import NOW, daemon_set, node, pod_of, thing

GPU, TAINT = "nvidia.com/gpu", "nvidia.com/gpu=true:NoSchedule"
MACHINE, REGION = "node.kubernetes.io/instance-type", "topology.kubernetes.io/region"
NODE_GROUP, KARPENTER = "eks.amazonaws.com/nodegroup", "karpenter.sh/nodepool"
PLUGIN = daemon_set("nvidia-device-plugin-daemonset", "kube-system")


def labelled(product, count, **more):
    """The labels of GPU feature discovery."""
    found = {"product": product, "count": count} | more
    return {f"{GPU}.{key.replace('_', '-')}": str(value) for key, value in found.items()}


def on_eks(name, machine, owner, gpus=0, taints=()):
    labels = {MACHINE: machine, REGION: "us-east-1", **owner}
    return node(name, labels, taints, {GPU: gpus}, kubeletVersion="v1.35.2-eks-ecaa3a6")


@pytest.fixture
def discover(tmp_path):
    """Returns the text and its plan, having checked the pools against the nodes."""

    def run(nodes, cluster="lab", **found):
        text = write_stack_file(Inventory("lab", cluster, nodes=nodes, **found))
        (path := tmp_path / "Pulumi.found.yaml").write_text(text)
        plan = load_plan(path)
        selected = [name_of(each) for pool in plan.pools for each in members(pool, nodes)]
        assert len(selected) == len(set(selected)), text
        assert not [name for name in selected if name.startswith("cpu")], text
        assert not plan.created_pools
        return text, plan

    return run


def assert_verified(plan, nodes):
    report = compare(plan, Snapshot(NOW, nodes=nodes))
    assert {found.status for found in report.findings} == {"ok"}, report.as_text()


def test_eks_with_a_node_group_and_karpenter(discover):
    nodes = [
        on_eks("cpu-1", "m6i.large", {NODE_GROUP: "system"}),
        on_eks("cpu-2", "m6i.large", {KARPENTER: "burst"}),
        on_eks("a-1", "p5.48xlarge", {NODE_GROUP: "train"}, 8, [TAINT, "team=ml:NoExecute"]),
        on_eks("b-1", "g6.xlarge", {KARPENTER: "burst"}, 1, [TAINT]),
        on_eks("b-2", "g6.12xlarge", {KARPENTER: "burst"}, 4, [TAINT]),
    ]
    text, plan = discover(
        nodes,
        "arn:aws:eks:us-east-1:111122223333:cluster/prod",
        daemon_sets=[PLUGIN, daemon_set("nfd-worker", "nfd")],
        pods=[pod_of(PLUGIN, "a-1")],
        deployments=[thing("cluster-autoscaler", "kube-system")],
        namespaces=["gpu-operator"],
    )
    assert (plan.cloud, plan.cluster_name, plan.location) == ("eks", "prod", "us-east-1")
    assert (plan.creates_cluster, plan.spec.cluster.autoscaler) == (False, "external")
    assert plan.spec.operator.values == {"nfd": {"enabled": False}}
    assert "createNamespace: false" in text
    assert {pool.name: pool.selector for pool in plan.pools} == {
        "train": {NODE_GROUP: "train"},
        "burst-g6-xlarge": {KARPENTER: "burst", MACHINE: "g6.xlarge"},
        "burst-g6-12xlarge": {KARPENTER: "burst", MACHINE: "g6.12xlarge"},
    }
    assert list(map(str, plan.pool("train").taints)) == [TAINT, "team=ml:NoExecute"]
    assert "# kube-system/nvidia-device-plugin-daemonset advertises the GPUs" in text
    assert not plan.software_pools
    assert_verified(plan, nodes)


def test_a_node_that_is_starting_or_has_lost_a_gpu_describes_no_pool(discover):
    owner = {NODE_GROUP: "train"}
    starting = on_eks("a-0", "p5.48xlarge", owner, 0, ["node.cilium.io/agent-not-ready:NoSchedule"])
    nodes = [starting, *(on_eks(f"a-{n}", "p5.48xlarge", owner, n) for n in (7, 8))]
    (pool,) = discover(nodes)[1].pools
    assert (pool.per_node, pool.taints, pool.has_software) == (8, (), False)


def test_gke_with_attached_gpus(discover):
    labels = {"cloud.google.com/gke-nodepool": "t4", MACHINE: "n1-standard-8", REGION: "us-west1"}
    labels["cloud.google.com/gke-accelerator"] = "nvidia-tesla-t4"
    nodes = [node("a", labels, [TAINT], {GPU: 2})]
    _, plan = discover(nodes, "gke_acme_us-west1-b_prod")
    assert (plan.project, plan.location, plan.cluster_name) == ("acme", "us-west1-b", "prod")
    assert (plan.pool("t4").machine.gpu.model, plan.pool("t4").per_node) == ("T4", 2)
    nodes[0]["spec"]["providerID"] = "gce://other/us-west1-b/a"
    text, plan = discover(nodes, "renamed")
    assert (plan.project, plan.cluster_name) == ("other", "change-me")
    assert "# Could not tell the cluster's name." in text


def test_aks_without_a_device_plugin_gets_our_software(discover):
    labels = {"kubernetes.azure.com/agentpool": "gpu", MACHINE: "Standard_NC4as_T4_v3"}
    labels |= {REGION: "westeurope", "kubernetes.azure.com/network-resourcegroup": "ml"}
    text, plan = discover([node("a", labels)], "prod")
    assert (plan.cloud, plan.spec.cluster.resource_group) == ("aks", "ml")
    assert [(pool.name, pool.driver.source) for pool in plan.software_pools] == [("gpu", "cloud")]
    assert "# Could not tell whether the hosts have a driver" in text


@pytest.mark.parametrize(
    ("labels", "resources", "expected"),
    [
        (labelled("NVIDIA-L40S", 2), {GPU: 2}, {"gpu": {"model": "L40S", "count": 2}}),
        ({}, {GPU: 3}, {"gpu": {"model": "GPU", "count": 3}}),
        (
            labelled("NVIDIA-GeForce-RTX-4090-SHARED", 1, replicas=4, sharing_strategy="mps"),
            {GPU: 4},
            {"gpu": {"model": "GeForce-RTX-4090", "count": 1}}
            | {"sharing": {"mode": "mps", "replicas": 4}},
        ),
        (
            labelled("Tesla-T4", 2, replicas=3),
            {f"{GPU}.shared": 6, GPU: 0},
            {"sharing": {"mode": "time-slicing", "replicas": 3, "renameByDefault": True}},
        ),
        (labelled("Tesla-T4", 2), {GPU: 10}, {"sharing": {"mode": "time-slicing", "replicas": 5}}),
        (
            labelled("NVIDIA-A100-SXM4-40GB-MIG-1g.5gb", 14),
            {GPU: 14},
            {"gpu": {"model": "A100-40GB", "count": 2}, "mig": "1g.5gb"},
        ),
        (
            labelled("NVIDIA-H100-80GB-HBM3", 2),
            {"nvidia.com/mig-3g.40gb": 2, "nvidia.com/mig-2g.20gb": 4},
            {"mig": {"layout": {"2g.20gb": 2, "3g.40gb": 1}}},
        ),
    ],
)
def test_gpus_sharing_and_mig(discover, labels, resources, expected):
    nodes = [node(name, labels | {"role": "gpu"}, (), resources) for name in "ab"]
    text, plan = discover([node("cpu", {"role": "web"}), *nodes])
    assert expected.items() <= yaml.safe_load(text)["config"]["gpufleet:pools"]["gpu"].items()
    assert plan.pool("gpu").advertised == {name: n for name, n in resources.items() if n}
    assert_verified(plan, nodes)


def test_own_nodes_that_no_label_sets_apart_are_named(discover):
    kinds = {"a": "NVIDIA-L4", "b": "NVIDIA-L4", "c": "Tesla-T4"}
    version = {"nvidia.com/cuda.driver-version.full": "580.65.06"}
    nodes = [
        node(name, labelled(product, 1) | version, kubeletVersion="v1.35.2+k3s1")
        for name, product in kinds.items()
    ]
    text, plan = discover(nodes)
    assert (plan.spec.cluster.context, plan.spec.cluster.distribution) == ("lab", "k3s")
    assert {pool.name: pool.spec.node_names for pool in plan.pools} == {
        "l4": ("a", "b"),
        "t4": ("c",),
    }
    assert "# The driver is 580.65.06.\n      driver: cloud" in text


@pytest.mark.parametrize(("version", "written"), [("v26.7.0", "v26.7.0"), ("v24.9.0", None)])
def test_an_operator_that_is_there(discover, version, written):
    controller = thing("gpu-operator", "nvidia", {"app.kubernetes.io/version": version})
    policies = [thing("second", status={"state": "ignored"}), thing("theirs")]
    nodes = [node("a", {"role": "gpu"}, (), {GPU: 1})]
    text, plan = discover(nodes, policies=policies, deployments=[controller])
    operator = plan.spec.operator
    assert (operator.delivery, operator.namespace) == ("preinstalled", "nvidia")
    assert (operator.cluster_policy, operator.version) == ("theirs", written)
    assert version in text


def test_nodes_of_a_gpufleet_stack_are_left_out(discover):
    ours = node("cpu-like", {"gpufleet/pool": "work"}, (), {GPU: 1})
    text, _ = discover([ours, node("a", {"role": "gpu"}, (), {GPU: 1})])
    assert "# Left out, as a gpufleet stack has them: cpu-like" in text
    with pytest.raises(FailedError, match="belong to a gpufleet stack"):
        discover([ours])
    with pytest.raises(FailedError, match="Found no GPU node"):
        discover([node("cpu")])


def test_any_cluster_gives_a_stack_that_holds_each_gpu_node_once(discover):
    for seed in range(60):
        dice, nodes = random.Random(seed), []
        for index in range(dice.randint(1, 6)):
            values = ["a", "true", "007", "No", "", "1e3", "A_b.c"]
            labels = {key: dice.choice(values) for key in ("role", "rack") if dice.random() < 0.8}
            taints = dice.sample([TAINT, "x:NoExecute"], dice.randint(0, 1))
            if seed % 2:
                owner = dice.choice([{NODE_GROUP: dice.choice("ab")}, {KARPENTER: "a"}, {}])
                machine = dice.choice(["g6.xlarge", "g5.xlarge", "g9.unknown"])
                nodes.append(on_eks(f"n{index}", machine, owner | labels, 1, taints))
            else:
                labels |= labelled(dice.choice(["NVIDIA-L4", "Tesla-T4"]), 1)
                nodes.append(node(f"n{index}", labels, taints, {GPU: dice.randint(0, 1)}))
        _, plan = discover([*nodes, node("cpu", {"role": "a"})])
        assert sum(len(members(pool, nodes)) for pool in plan.pools) == len(nodes), seed


def test_a_hostile_name_stays_text():
    hostile = "lab\n  gpufleet:cloud: eks\x1b[2J\u2028"
    nodes = [node("a", {"role": "gpu"}, (), {GPU: 1})]
    text = write_stack_file(Inventory(hostile, "lab", nodes=nodes))
    assert all(line.isprintable() for line in text.split("\n"))
    config = yaml.safe_load(text)["config"]
    assert (config["gpufleet:cloud"], config["gpufleet:cluster"]) == ("none", {"context": hostile})


def test_the_command_says_what_is_left_to_edit(monkeypatch, capsys):
    nodes = [node("a", {NODE_GROUP: "gpu", MACHINE: "g6.xlarge"}, ["a b:NoSchedule"])]
    found = Inventory("lab", "lab", nodes=nodes)
    monkeypatch.setattr("gpufleet.cli.discover.read_inventory", lambda *_: found)
    assert main(["discover"]) == 1
    output = capsys.readouterr()
    assert "gpufleet:cloud: eks" in output.out
    assert "Edit the file before you use it" in output.err


def test_the_names_of_a_context_and_its_cluster(tmp_path):
    contexts = [{"name": name, "context": {"cluster": name.upper()}} for name in "ab"]
    (path := tmp_path / "config").write_text(json.dumps({"contexts": contexts}))
    assert current_context(str(path), "b") == ("b", "B")
    path.write_text(json.dumps({"contexts": contexts, "current-context": "a"}))
    assert current_context(str(path), None) == ("a", "A")
