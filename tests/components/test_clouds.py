"""What holds on every cloud."""

import json
import subprocess
import sys

import pulumi_gcp as gcp
import pytest

from gpufleet import make_plan
from gpufleet.stacks import deploy
from gpufleet.testing.render import render
from tests.support import (
    EXAMPLES,
    EXISTING,
    FAST,
    PLAIN,
    RESERVED,
    ROOT,
    SLICED,
    Rendered,
    example,
    refusal,
    rendered_example,
    settings,
    stack,
    stack_with_pool,
)

every_cloud = pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
CLUSTER = {"aks": "ManagedCluster", "gke": "Cluster", "eks": "Cluster"}


def cloud_resources(rendered):
    return {r["urn"]: r for r in rendered.all if r["type"].startswith(("aws:", "gcp:", "azure"))}


@every_cloud
def test_order_is_cluster_pools_operator_layers(cloud):
    rendered = Rendered(stack(cloud, {"a": FAST[cloud], "b": PLAIN[cloud] | SLICED}))
    cluster, release = rendered.one(CLUSTER[cloud]), rendered.one("Release", "gpu-operator")
    first, second = rendered.gpu_pools
    system = [r for r in rendered.all if r["name"] == "gpufleet-system"]
    assert len(system) == (cloud != "aks")  # AKS has it inside the cluster
    for pool in (first, second):
        assert rendered.follows(pool, cluster, *system)
    assert not rendered.follows(first, second)
    assert not rendered.follows(second, first)
    before = [
        rendered.one("Namespace", "operator-namespace"),
        rendered.one("ConfigMap", "device-plugin"),
    ]
    assert rendered.follows(release, first, second, *before, *rendered.of("ResourceQuota"))
    for layer in rendered.of("DaemonSet"):
        assert rendered.follows(layer, release)

    access = rendered.of("RoleAssignment") + rendered.of("AccessPolicyAssociation")
    assert rendered.follows(rendered.one("providers:kubernetes"), cluster, *access)


@pytest.mark.parametrize("name", EXAMPLES)
def test_parents_and_providers(name):
    rendered = rendered_example(name)
    provider = rendered.one("providers:kubernetes")
    assert provider["inputs"]["clusterIdentifier"]
    assert provider["inputs"]["kubeconfig"] == "[secret]"
    assert len(rendered.by_urn) == len(rendered.all)
    for resource in rendered.all:
        if resource["type"].startswith("gpufleet:"):
            assert not resource["options"]["protect"]
        elif resource is not provider:
            assert rendered.by_urn[resource["parent"]]["type"].startswith("gpufleet:index:")
        if resource["type"].startswith("kubernetes:"):
            assert rendered.providers[resource["urn"]] == provider["urn"]


@pytest.mark.parametrize("name", ["dev", "aks", "gke", "eks"])
def test_only_dev_may_lose_its_cluster(name):
    cluster = rendered_example(name).one(CLUSTER.get(name, "ManagedCluster"))
    assert cluster["options"]["protect"] == (name != "dev")


@pytest.mark.parametrize(
    ("cloud", "kinds"),
    [
        ("aks", ["ManagedCluster", "ResourceGroup"]),
        ("gke", ["Account", "Cluster", "Network"]),
        ("eks", ["Cluster", "Role", "Vpc"]),
    ],
)
def test_what_a_cluster_stands_on_shares_its_protection(cloud, kinds):
    def protected(cluster):
        found = Rendered(stack(cloud, {"work": FAST[cloud]}, cluster=cluster)).all
        return sorted(r["type"].rpartition(":")[2] for r in found if r["options"]["protect"])

    assert protected({}) == sorted([*kinds, "ConfigMap"])  # and its marker
    assert protected({"protect": False}) == protected(EXISTING[cloud]) == []


@every_cloud
def test_reserved_pools_are_protected_unless_told_otherwise(cloud):
    held = PLAIN[cloud] | RESERVED[cloud]
    rendered = Rendered(
        stack(cloud, {"a": held, "b": held | {"protect": False}, "c": PLAIN[cloud]})
    )
    assert [pool["options"]["protect"] for pool in rendered.gpu_pools] == [True, False, False]
    assert all(pool["options"]["deleteBeforeReplace"] for pool in rendered.gpu_pools)


@pytest.mark.parametrize(
    ("cloud", "size"),
    [("aks", "count"), ("gke", "initialNodeCount"), ("eks", "scalingConfig.desiredSize")],
)
def test_the_size_is_left_to_the_autoscaler_only_where_there_is_one(cloud, size):
    pools = {"fixed": PLAIN[cloud], "auto": PLAIN[cloud] | {"nodes": {"min": 0, "max": 3}}}
    rendered = Rendered(stack(cloud, pools))
    assert rendered.pool("fixed")["options"]["ignoreChanges"] == []
    assert rendered.pool("auto")["options"]["ignoreChanges"] == [size]


@every_cloud
def test_other_pools_are_left_alone(cloud):
    mine = {"m": PLAIN[cloud] | SLICED}
    others = {"a": FAST[cloud] | RESERVED[cloud], "z": PLAIN[cloud] | {"nodes": {"max": 2}}}
    alone = cloud_resources(Rendered(stack(cloud, mine)))
    together = cloud_resources(Rendered(stack(cloud, others | mine)))
    assert {urn: together[urn] for urn in alone} == alone
    assert (
        render(stack(cloud, mine | others)).resources
        == render(stack(cloud, others | mine)).resources
    )


@every_cloud
def test_an_existing_cluster_gets_pools_and_nothing_else(cloud):
    identity = {"gke": "n@p.iam.gserviceaccount.com", "eks": "arn:aws:iam::1:role/n"}.get(cloud)
    rendered = Rendered(stack(cloud, cluster=EXISTING[cloud] | {"nodeIdentity": identity}))
    kinds = {resource["type"].rpartition(":")[2] for resource in cloud_resources(rendered).values()}
    assert kinds - {"LaunchTemplate"} == {rendered.pool()["type"].rpartition(":")[2]}
    inputs = json.dumps(rendered.pool()["inputs"])
    assert '"theirs"' in inputs
    assert not identity or identity in inputs


def test_outputs():
    outputs = rendered_example("eks").outputs
    assert (outputs["kubeconfig"], outputs["clusterName"]) == ("[secret]", "ml")
    assert outputs["pools"]["infer"] == {
        "nodeSelector": {"gpufleet/pool": "infer"},
        "resourceName": "nvidia.com/gpu",
        "tolerations": [
            {"key": key, "operator": "Exists", "effect": "NoSchedule"}
            for key in ("nvidia.com/gpu", "workload")
        ],
    }


def test_overrides_merge_over_ours_in_either_spelling():
    overrides = {"nodeConfig": {"diskType": "pd-ssd", "gcfs_config": {"enabled": True}}}
    config = Rendered(stack_with_pool("gke", overrides={"nodePool": overrides})).pool()["inputs"][
        "nodeConfig"
    ]
    assert (config["diskType"], config["gcfsConfig"]) == ("pd-ssd", {"enabled": True})
    assert config["machineType"] == "g2-standard-4"
    cluster = Rendered(stack("aks", cluster={"overrides": {"sku": {"tier": "Free"}}}))
    assert cluster.inputs("ManagedCluster")["sku"] == {"name": "Base", "tier": "Free"}


def test_a_misspelt_override_is_refused():
    config = stack_with_pool(
        "aks", overrides={"nodePool": {"maxPod": 30, "kubeletConfig": {"cpuPolicy": "x"}}}
    )
    message = refusal(config, render)
    assert "pools.work.overrides.nodePool.maxPod: is not an input" in message
    assert "Did you mean maxPods?" in message
    assert "kubeletConfig.cpuPolicy" in message


def test_secrets_stay_secret():
    env = [{"name": "TOKEN", "value": "hunter2"}]
    pool = RESERVED["eks"] | {
        "machine": "g6.xlarge",
        "overrides": {
            "launchTemplate": {
                "keyName": "hunter2",
                "vpcSecurityGroupIds": ["hunter2"],
                "blockDeviceMappings": [
                    {"deviceName": "/dev/xvda", "ebs": {"kmsKeyId": "hunter2"}}
                ],
            }
        },
    }
    keys = {
        "operator": {"values": {"dcgmExporter": {"env": env}}},
        "agents": {"probe": {"image": "x:1", "command": ["--token=hunter2"]}},
        "tags": {"owner": "hunter2"},
        "charts": {"gpu-operator": "https://me:hunter2@example.com"},
    }
    assert "hunter2" in json.dumps(Rendered(stack("eks", {"a": pool}, **keys)).all)
    hidden = Rendered(stack("eks", {"a": pool}, secret=("pools", *keys), **keys))
    assert "hunter2" not in json.dumps([hidden.all, hidden.outputs])
    on_prem = stack("none", {"a": {"overrides": {"nvidiaDriver": {"env": env}}}}, secret=["pools"])
    assert "hunter2" not in json.dumps(Rendered(on_prem).all)


@pytest.mark.parametrize(
    ("command", "name", "expected"),
    [
        ("plan", "eks", []),
        ("render", "onprem", ["pulumi", "pulumi_kubernetes"]),
        ("render", "eks", ["pulumi", "pulumi_aws", "pulumi_kubernetes"]),
    ],
)
def test_no_sdk_is_loaded_in_vain(command, name, expected):
    code = (
        "import sys; from gpufleet.cli import main;"
        f"main([{command!r}, {str(example(name).path)!r}]);"
        "print(sorted(m for m in sys.modules if m.startswith('pulumi') and '.' not in m))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == str(expected)


def test_a_cluster_that_the_users_own_program_creates():
    def program():
        cluster = gcp.container.Cluster("mine", location="us-central1", initial_node_count=1)
        plan = make_plan(settings("gke", {"infer": PLAIN["gke"]}, cluster={"create": False}))
        deploy(plan, cluster_name=cluster.name, kubeconfig=cluster.endpoint)

    rendered = Rendered(stack("gke"), program=program)
    theirs, pool = rendered.one("Cluster"), rendered.pool("infer")
    assert pool["inputs"]["cluster"] == "mine"
    assert rendered.follows(rendered.one("Release"), theirs, pool)
    assert rendered.inputs("providers:kubernetes")["kubeconfig"] == "[secret]"
