"""Resource options, on the components and on `deploy`."""

import json

import pulumi
import pulumi_aws as aws
import pulumi_azure_native as azure
import pulumi_gcp as gcp
import pytest
from pulumi import ResourceOptions

from gpufleet import make_plan
from gpufleet.components.aks import AksCluster, AksClusterArgs
from gpufleet.components.eks import EksCluster, EksClusterArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs
from gpufleet.stacks import deploy
from gpufleet.testing import FleetMocks
from tests.components.library.programs import PLACES, eks_pool, gke_pool, run, software
from tests.support import Rendered, settings, stack

ROLES = [{"role_arn": f"arn:aws:iam::123456789012:role/{name}"} for name in ("first", "last")]
WAYS = {
    "provider": lambda provider: ResourceOptions(provider=provider),
    "providers": lambda provider: ResourceOptions(providers=[provider]),
    "parent": lambda provider: ResourceOptions(
        parent=pulumi.ComponentResource(
            "my:index:Team", "team", None, ResourceOptions(providers=[provider])
        )
    ),
}
PATHS = {
    "deploy": lambda opts: (
        deploy(make_plan(settings("eks", **{"aws:region": "eu-west-1"})), opts=opts).software
    ),
    "pool": lambda opts: software(eks_pool(opts=opts, nodes={"max": 2}), autoscaler="managed"),
    "cluster": lambda opts: software(
        eks_pool(cluster=EksCluster("main", EksClusterArgs(), opts), nodes={"max": 2})
    ),
}


def login_of(declare):
    found = []
    mocks, _ = run(lambda: declare().kubeconfig.apply(found.append))
    return mocks, json.loads(found[0])["users"][0]["user"]["exec"]["args"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("path", PATHS)
def test_an_explicit_aws_provider_gives_the_region_and_the_login(path, way):
    def declare():
        provider = aws.Provider("prod", region="eu-west-1", profile="prod", assume_roles=ROLES)
        return PATHS[path](WAYS[way](provider))

    mocks, login = login_of(declare)
    assert login[:2] == ["--region", "eu-west-1"]
    assert login[-4:] == ["--profile", "prod", "--role-arn", ROLES[-1]["role_arn"]]
    in_aws = [each.provider for each in mocks.resources if each.typ.startswith("aws:")]
    assert all(
        "::prod::" in provider for provider in (*in_aws, *(call.provider for call in mocks.calls))
    )


def test_an_explicit_provider_takes_no_login_from_the_stacks_configuration():
    found = []

    def program():
        opts = ResourceOptions(provider=aws.Provider("prod", region="us-east-1"))
        eks_pool(opts=opts).cluster.kubeconfig.apply(found.append)

    Rendered(stack("eks", **{"aws:profile": "personal"}), program=program)
    assert "personal" not in found[0]


def test_other_clouds_take_their_place_from_an_explicit_provider_too():
    def declare():
        AksCluster(
            "main",
            AksClusterArgs(),
            ResourceOptions(provider=azure.Provider("a", location="eastus")),
        )
        provider = gcp.Provider(
            "g", project="other", region="asia-east1", impersonate_service_account="sa@x"
        )
        return software(gke_pool(zones=["asia-east1-a"], opts=ResourceOptions(provider=provider)))

    mocks, login = login_of(declare)
    assert mocks.inputs("ManagedCluster")["location"] == "eastus"
    assert mocks.inputs("NodePool")["location"] == "asia-east1"
    assert {each.inputs["project"] for each in mocks.of("IAMMember")} == {"other"}
    assert login == ["--impersonate_service_account=sa@x"]


def test_deploy_warns_of_a_provider_in_another_region():
    def program():
        deploy(
            make_plan(settings("eks")),
            opts=ResourceOptions(provider=aws.Provider("p", region="eu-west-1")),
        )

    assert (
        "aws:region: is us-east-1, but the explicit provider's is eu-west-1"
        in run(program)[0].warnings[0]
    )


def protected(program):
    return {each["name"] for each in run(program)[1].resources if each["options"]["protect"]}


def test_protect_reaches_the_pool_and_its_marker():
    def through_a_parent():
        team = pulumi.ComponentResource(
            "my:index:Team", "team", None, ResourceOptions(protect=True)
        )
        software(gke_pool(opts=ResourceOptions(parent=team)))

    guarded = {"work", "work-cluster-nodes", "gpus-protects-pools.work"}
    assert protected(lambda: software(gke_pool(opts=ResourceOptions(protect=True)))) >= guarded
    assert protected(through_a_parent) >= guarded
    assert protected(lambda: software(gke_pool(protect=True))) == {
        "work",
        "gpus-protects-pools.work",
    }
    assert protected(lambda: software(gke_pool())) == set()
    assert "gpus-protects-cluster" in protected(
        lambda: software(eks_pool(cluster=EksCluster("main", EksClusterArgs())))
    )


def test_every_child_waits_for_depends_on_and_lies_under_the_parent():
    def program():
        team = pulumi.ComponentResource("my:index:Team", "team")
        opts = ResourceOptions(parent=team, depends_on=[aws.ec2.Vpc("first")])
        software(eks_pool(opts=opts, nodes={"max": 2}), autoscaler="managed", opts=opts)

    rendered = Rendered(stack("eks"), program=program)
    ours = [each for each in rendered.all if each["name"] not in ("team", "first")]
    assert len(ours) > 10
    for resource in ours:
        assert "my:index:Team$" in resource["urn"]
        assert rendered.follows(resource, rendered.one("Vpc")), resource["urn"]


@pytest.mark.parametrize(("kind", "looks"), [("cluster", False), ("other", True)])
def test_a_lookup_waits_only_for_a_cluster(kind, looks):
    def program():
        made = (
            gcp.container.Cluster("c", name="theirs")
            if kind == "cluster"
            else gcp.compute.Network("n")
        )
        gke_pool(opts=ResourceOptions(depends_on=[made]), preflight="off")

    mocks, _ = run(program, preview=True)
    assert any(call.token.endswith(":getCluster") for call in mocks.calls) == looks


def test_two_fleets_in_two_regions_share_no_name():
    def program():
        for name, region in (("east", "us-east-2"), ("west", "us-west-2")):
            opts = ResourceOptions(provider=aws.Provider(name, region=region))
            pool = eks_pool(
                f"{name}-work", name="work", cluster=EksCluster(name, EksClusterArgs(), opts)
            )
            GpuSoftware(
                name, GpuSoftwareArgs(pools=[pool], agents={"probe": "example.com/probe:1"})
            )

    mocks, rendering = run(program)
    urns = [each["urn"] for each in rendering.resources]
    urns += [
        urn
        for aliases in rendering.aliases.values()
        for urn in aliases
        if "gpufleet:index:GpuAgent::" in urn
    ]
    assert len(urns) == len(set(urns))
    assert {each.inputs["name"] for each in mocks.of("eks/cluster:Cluster")} == {
        "test-east",
        "test-west",
    }
    zones = {each.inputs["availabilityZone"][:-1] for each in mocks.of("Subnet")}
    assert zones == {"us-east-2", "us-west-2"}


def test_an_alias_on_the_software_covers_what_is_declared_beside_it():
    def urns(name, opts):
        def program():
            args = GpuSoftwareArgs(pools=[eks_pool(nodes={"max": 2})], autoscaler="managed")
            GpuSoftware(name, args, opts)

        rendering = run(program)[1]
        top = [each["urn"] for each in rendering.resources if "$" not in each["urn"]]
        return {*top, *(alias for urn in top for alias in rendering.aliases[urn])}

    assert urns("old", None) <= urns("new", ResourceOptions(aliases=[pulumi.Alias(name="old")]))


def test_chart_locations_in_the_configuration_apply():
    charts = {"gpu-operator": "oci://mirror/gpu-operator"}
    mocks = FleetMocks()
    mocks.run(lambda: software(gke_pool()), PLACES | {"charts": charts})
    assert (mocks.inputs("Release")["chart"], mocks.warnings) == (charts["gpu-operator"], [])
