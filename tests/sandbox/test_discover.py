"""Starts from a cluster that has GPU nodes, a device plugin and node discovery of its own."""

import pytest
import yaml

from gpufleet.cli import main
from gpufleet.live.kube import labels_of, name_of
from gpufleet.live.verify.cluster import verify
from gpufleet.plan.inputs import manifest
from gpufleet.sandbox.nodes import Group, Hardware, register
from gpufleet.spec.stack_file import read_stack
from tests.sandbox.advice import follow
from tests.sandbox.cluster import assert_healthy, create
from tests.support import EXISTING, PLAIN, stack

pytestmark = pytest.mark.sandbox

GPU, PLUGIN = "nvidia.com/gpu", "nvidia-device-plugin-daemonset"
OPERANDS = "nvidia.com/gpu.deploy.operands"


def their_nodes(name, owner_label, machine, gpu, gpus):
    labels = {owner_label: name, "node.kubernetes.io/instance-type": machine}
    labels["topology.kubernetes.io/region"] = "us-east-1"
    taints = [{"key": GPU, "value": "true", "effect": "NoSchedule"}]
    return Group(f"their-{name}", 1, labels, taints, Hardware(gpu, gpus, host_driver=True))


def their_daemon_set(name):
    pod = {"containers": [{"name": "main", "image": "example.com/theirs:1"}]}
    pod["tolerations"] = [{"key": GPU, "operator": "Exists"}]
    spec = {"selector": {"matchLabels": {"app": name}}}
    spec["template"] = {"metadata": {"labels": {"app": name}}, "spec": pod}
    spec["updateStrategy"] = {"rollingUpdate": {"maxUnavailable": "100%"}}
    return manifest("apps/v1", "DaemonSet", name, "kube-system", spec=spec)


def theirs(sandbox):
    sandbox.settle()
    nodes = {
        name_of(node): (node["metadata"]["uid"], labels_of(node), node["spec"], node["status"])
        for node in sandbox.api.nodes()
    }
    daemon_sets = sandbox.api.items("/apis/apps/v1/daemonsets")
    return nodes, {found["metadata"]["uid"]: found["spec"] for found in daemon_sets}


def test_discover_up_verify_add_a_pool_and_destroy(sandbox_of, tmp_path, capsys):
    # For this stack the sandbox supplies a cluster with node discovery. It is never brought up.
    has_discovery = {"values": {"nfd": {"enabled": False}}}
    with sandbox_of(stack("eks", cluster=EXISTING["eks"], operator=has_discovery)) as sandbox:
        kubeconfig, path = str(sandbox.control_plane.kubeconfig), tmp_path / "Pulumi.test.yaml"
        for group in (
            their_nodes("train", "eks.amazonaws.com/nodegroup", "p5.48xlarge", "H100", 8),
            their_nodes("burst", "karpenter.sh/nodepool", "g6.xlarge", "L4", 1),
        ):
            register(sandbox.api, group)
        create(sandbox, [their_daemon_set(PLUGIN)])
        at_first = theirs(sandbox)

        assert main(["discover", "--kubeconfig", kubeconfig]) == 0
        path.write_text(capsys.readouterr().out)
        plan = sandbox.load(read_stack(path))
        assert {pool.name: pool.per_node for pool in plan.pools} == {"burst": 1, "train": 8}
        sandbox.up()
        assert_healthy(sandbox, plan)
        assert theirs(sandbox) == at_first

        document = yaml.safe_load(path.read_text())
        document["config"]["gpufleet:pools"]["ours"] = PLAIN["eks"]
        path.write_text(yaml.safe_dump(document))
        plan = sandbox.load(read_stack(path))
        # The plan asks for a label that keeps the operator off their nodes.
        for warning in plan.warnings:
            if OPERANDS in warning.message and "kubectl label" in warning.message:
                follow(sandbox, warning.message)
        sandbox.up()
        (second,) = verify(plan, kubeconfig).awaited
        assert f"ours-0: a second device plugin runs: kube-system/{PLUGIN}" in second.detail
        assert "eksctl" in second.detail
        follow(sandbox, second.next_step)
        sandbox.settle()
        assert_healthy(sandbox, plan)

        sandbox.destroy()
        nodes, daemon_sets = theirs(sandbox)
        # What stays: the effects of the two commands above, and one label that the operator sets.
        for _, labels, _, _ in nodes.values():
            labels.pop(OPERANDS, None)
            labels.pop("nvidia.com/gpu.present", None)
        for spec in daemon_sets.values():
            spec["template"]["spec"].pop("affinity", None)
        assert (nodes, daemon_sets) == at_first
