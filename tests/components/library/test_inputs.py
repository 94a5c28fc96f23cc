"""Outputs among the arguments, and errors by property path."""

import pulumi
import pytest

from gpufleet import RefusedError
from gpufleet.components.aks import AksCluster, AksClusterArgs, AksGpuPool, AksGpuPoolArgs
from gpufleet.components.eks import EksCluster, EksClusterArgs, EksGpuPool, EksGpuPoolArgs
from gpufleet.components.gke import GkeGpuPool, GkeGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs
from gpufleet.testing import FleetMocks
from tests.components.library.programs import PLACES, eks_pool, first_example, late, refused, run
from tests.support import AKS_SUBNET, FAST, RESERVATION_GROUP, T4

SUBNETS = ["subnet-us-east-1a", "subnet-us-east-1b"]


@pytest.mark.parametrize("preview", [False, True])
def test_the_first_example_runs_as_written(preview):
    mocks = FleetMocks()
    mocks.run(lambda: exec(first_example(), {}), {"aws:region": "us-east-2"}, preview=preview)
    assert mocks.inputs("NodeGroup")["instanceTypes"] == ["p5.48xlarge"]
    assert len(mocks.of("Release")) == 2
    assert "[input" not in str([resource.inputs for resource in mocks.resources])
    assert mocks.warnings == []
    if not preview:
        assert mocks.inputs("NodeGroup")["subnetIds"][0].startswith("subnet-us-east-2a")


def test_a_whole_list_or_all_tags_may_be_one_output():
    def program():
        eks_pool(subnets=late(SUBNETS), tags=late({"team": "ml"}), nodes={"max": 2})
        args = AksGpuPoolArgs(
            cluster=late("theirs"),
            resource_group=late("rg"),
            machine=T4,
            subnets=late([AKS_SUBNET]),
        )
        AksGpuPool("azure", args)

    mocks, _ = run(program)
    group = mocks.inputs("NodeGroup")
    assert group["subnetIds"] == SUBNETS
    assert group["tags"].keys() == {
        "team",
        "k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu",
    }
    assert mocks.inputs("AgentPool")["vnetSubnetID"] == AKS_SUBNET
    assert mocks.inputs("AgentPool")["resourceGroupName"] == "rg"


def test_a_secret_stays_one_and_makes_nothing_else_secret():
    def program():
        secret = pulumi.Output.secret
        cluster = AksCluster("main", AksClusterArgs())
        capacity = {"type": "reservation", "id": secret(RESERVATION_GROUP)}
        pool = AksGpuPool("work", AksGpuPoolArgs(cluster=cluster, machine=T4, capacity=capacity))
        operator = {
            "values": {"dcgmExporter": {"env": [{"name": "TOKEN", "value": secret("hunter2")}]}}
        }
        software = GpuSoftware("gpus", GpuSoftwareArgs(pools=[pool], operator=operator))
        pulumi.export("fleet", software.record)

    _, rendering = run(program)
    assert "hunter2" not in str(rendering)
    assert "resourceGroups/caps" not in str(rendering)
    (pool,) = [each["inputs"] for each in rendering.resources if each["type"].endswith("AgentPool")]
    assert [key for key, value in pool.items() if value == "[secret]"] == [
        "capacityReservationGroupID"
    ]


@pytest.mark.parametrize(
    ("arguments", "key", "words"),
    [
        (lambda: {"machine": late("g6.xlarge")}, "work.machine", "is an Output"),
        (lambda: {"nodes": {"max": late(2)}}, "work.nodes.max", "is an Output"),
        (lambda: {"disk_gb": late(100)}, "work.disk_gb", "is an Output"),
        (lambda: {"taints": [late("a:NoSchedule")]}, "work.taints[0]", "is an Output"),
        (lambda: {"name": late("work")}, "work.name", "plain text"),
        (lambda: {"overrides": {"node_pool": late({})}}, "work.overrides.node_pool", "Its items"),
        (lambda: {"machine": "g6.xlarg"}, "work.machine", "Did you mean g6.xlarge?"),
        (lambda: {"disk_gb": "big"}, "work.disk_gb", "whole number"),
        (lambda: {"disk_gb": object()}, "work.disk_gb", "type object"),
        (lambda: {"name": "a b"}, "work", "named with"),
        (lambda: {"cluster": "no good"}, "work.cluster", "one word"),
        (lambda: {"cluster": None}, "work.cluster", "must be a cluster's name"),
        (lambda: {"node_identity": "me"}, "work.node_identity", "role's ARN"),
        (lambda: {"tags": {"aws:x": "y"}}, "work.tags.aws:x", "EKS takes"),
        (lambda: {"labels": {"k8s.io/diskGb": "y"}}, "work.labels.k8s.io/diskGb", "reserved"),
        (
            lambda: {"sharing": {"mode": "mps", "replicas": 2, "rename_by_defalt": True}},
            "work.sharing.rename_by_defalt",
            "Did you mean rename_by_default?",
        ),
        (
            lambda: {"overrides": {"node_pool": {"tag": {}}}},
            "work.overrides.node_pool.tag",
            "Did you mean tags?",
        ),
        (
            lambda: {"overrides": {"node_pool": {"ami_type": late("CUSTOM")}}},
            "work.overrides.node_pool.ami_type",
            "is derived",
        ),
        (
            lambda: {"overrides": {"node_pool": {"update_config": late({})}}},
            "work.overrides.node_pool.update_config",
            "must be a map",
        ),
        (
            lambda: FAST["eks"] | {"subnets": list(map(late, SUBNETS))},
            "work.subnets",
            "does not cross zones",
        ),
    ],
)
def test_a_mistake_is_named_by_its_path_before_any_resource(arguments, key, words):
    mocks = FleetMocks()
    with pytest.raises(RefusedError) as refusal:
        mocks.run(lambda: eks_pool(**arguments()), PLACES)
    assert any(each.key == key and words in each.message for each in refusal.value.problems), (
        refusal.value
    )
    assert mocks.resources == []


DISK = "block_device_mappings"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (lambda: {"subnets": [late("vpc-1")]}, "work.subnets: Each must be a subnet ID"),
        (lambda: FAST["eks"] | {"subnets": late(SUBNETS)}, "work.subnets: efa does not cross"),
        (
            lambda: {"zones": ["us-east-1b"], "subnets": [late(SUBNETS[0])]},
            "work.zones: differ from those of the subnets",
        ),
        (
            lambda: {
                "overrides": {"launch_template": {DISK: [{"device_name": late("/dev/xvda")}]}}
            },
            "work.overrides: holds an Output that gpufleet must read",
        ),
    ],
)
def test_the_rules_run_again_on_the_real_values(arguments, words):
    mocks = FleetMocks()
    with pytest.raises(RefusedError, match=words):
        mocks.run(lambda: eks_pool(**arguments()), PLACES)
    assert mocks.of("NodeGroup") == []


def test_a_new_cluster_needs_a_plain_name():
    assert "main.name: is an Output" in refused(
        lambda: EksCluster("main", EksClusterArgs(name=late("x")))
    )
    mocks, _ = run(lambda: EksCluster("main", EksClusterArgs(name=late("x"), create=False)))
    assert [call.args["name"] for call in mocks.calls if call.token.endswith(":getCluster")] == [
        "x"
    ]


def test_what_describes_the_cluster_goes_to_its_component():
    def program():
        eks_pool(cluster=EksCluster("main", EksClusterArgs()), node_identity="arn")

    assert "work.node_identity: is for a cluster given by name" in refused(program)


def test_the_wrong_args_are_a_clear_error():
    with pytest.raises(TypeError, match="GkeGpuPool takes GkeGpuPoolArgs, not EksGpuPoolArgs"):
        run(lambda: GkeGpuPool("a", EksGpuPoolArgs(cluster="c", machine="g6.xlarge")))
    with pytest.raises(TypeError, match="EksGpuPool takes EksGpuPoolArgs, not dict"):
        run(lambda: EksGpuPool("a", args={"machine": "g6.xlarge"}))


def test_a_missing_region_says_where_to_set_it():
    args = GkeGpuPoolArgs(cluster="theirs", machine="g2-standard-4")
    with pytest.raises(RefusedError, match=r"gcp:project: is required. .* explicit provider"):
        FleetMocks().run(lambda: GkeGpuPool("work", args))
