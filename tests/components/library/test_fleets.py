"""Pools that are declared one by one, and the software that must agree with all of them."""

import pulumi
import pulumi_kubernetes as k8s
import pytest

from gpufleet.components.aks import AksCluster, AksClusterArgs, AksGpuPool, AksGpuPoolArgs
from gpufleet.components.eks import EksCluster, EksClusterArgs
from gpufleet.components.gke import GkeCluster, GkeClusterArgs
from gpufleet.components.layers import (
    ExistingPoolArgs,
    GpuAgent,
    GpuAgentArgs,
    GpuOperator,
    GpuOperatorArgs,
)
from tests.components.library.programs import eks_pool, gke_pool, late, refused, run, software
from tests.support import FAST, SUBSCRIPTION, T4

MIXED = {"values": {"mig": {"strategy": "mixed"}}}
GROUPED = {"group": "any", "nodes": {"min": 1, "max": 2}}
SLICED = {"machine": "p4d.24xlarge", "mig": "1g.5gb"}


def aks_pool(name="work", **arguments):
    plain = {"cluster": "theirs", "resource_group": "rg", "machine": T4}
    return AksGpuPool(name, AksGpuPoolArgs(**plain | arguments))


def test_the_rules_between_pools_hold():
    def program():
        software(gke_pool("a"), gke_pool("b", driver="operator"))

    assert "gpus.pools.b.driver" in refused(program)


def test_a_warning_is_logged_once():
    mocks, _ = run(
        lambda: software(eks_pool(machine="p5.48xlarge", nodes=2, subnets=[late("subnet-1")]))
    )
    assert [text.partition(":")[0] for text in mocks.warnings] == ["work.fabric"]


def test_a_pool_must_be_told_of_the_mixed_mig_strategy():
    message = refused(lambda: software(eks_pool(**SLICED), operator=MIXED))
    assert "gpus.pools.work.mig_strategy" in message
    assert 'mig_strategy="mixed"' in message
    assert 'mig_strategy="single"' in refused(
        lambda: software(eks_pool(**SLICED, mig_strategy="mixed"))
    )

    pools = []
    run(
        lambda: (
            pools.append(eks_pool(**SLICED, mig_strategy="mixed"))
            or software(*pools, operator=MIXED)
        )
    )
    assert pools[0].resource_name == "nvidia.com/mig-1g.5gb"


def test_an_output_cannot_choose_the_mig_strategy():
    def program():
        software(eks_pool(**SLICED), operator={"values": {"mig": {"strategy": late("mixed")}}})

    assert "gpus.operator.values: holds an Output that decides" in refused(program)


def test_every_pool_of_a_gke_group_needs_a_priority():
    def program(priority):
        software(gke_pool("a", priority=1, **GROUPED), gke_pool("b", priority=priority, **GROUPED))

    assert "Give the pool a priority, such as 0." in refused(lambda: program(None))
    assert run(lambda: program(0))[0].of("ComputeClass")


def test_a_new_aks_cluster_must_be_told_of_priorities():
    def program(overrides):
        cluster = AksCluster("main", AksClusterArgs(overrides=overrides))
        software(aks_pool(cluster=cluster, resource_group=None, priority=1, **GROUPED))

    advice = refused(lambda: program(None)).partition("overrides=")[2].rstrip(".")
    mocks, _ = run(lambda: program(eval(advice)))
    assert mocks.inputs("ManagedCluster")["autoScalerProfile"] == {"expander": "priority"}


def test_tcpxo_pools_share_the_networks_of_one_cluster_component():
    def program(cluster):
        software(*(gke_pool(name, cluster=cluster, **FAST["gke"]) for name in "ab"))

    assert "Give them all the same GkeCluster" in refused(lambda: program(late("theirs")))
    mocks, _ = run(
        lambda: program(GkeCluster("main", GkeClusterArgs(name=late("theirs"), create=False)))
    )
    networks = {each.inputs["name"] for each in mocks.of("compute/network:Network")}
    assert len(networks) == 8
    assert {each.inputs["spec"]["vpc"] for each in mocks.of("GKENetworkParamSet")} == networks


def test_a_registry_grant_needs_a_cluster_component():
    acr = f"{SUBSCRIPTION}/resourceGroups/r/providers/Microsoft.ContainerRegistry/registries/mirror"
    registry = {"host": "mirror.azurecr.io", "id": acr}
    assert "gpus.registry.id" in refused(lambda: software(aks_pool(), registry=registry))

    def followed():
        cluster = AksCluster(
            "main", AksClusterArgs(name="theirs", resource_group="rg", create=False)
        )
        software(aks_pool(), registry=registry, cluster=cluster)

    assert [grant.inputs["scope"] for grant in run(followed)[0].of("RoleAssignment")] == [acr, acr]


def test_pools_that_are_given_one_gke_clusters_name_have_an_account_each():
    mocks, _ = run(lambda: software(gke_pool("a"), gke_pool("b")))
    assert len({each.inputs["accountId"] for each in mocks.of("Account")}) == 2


@pytest.mark.parametrize(
    ("pools", "words"),
    [
        (lambda: [eks_pool("a"), gke_pool("b")], "gpus.pools.b: is in another cluster"),
        (lambda: [eks_pool("a"), eks_pool("b", cluster=late("other"))], "is in another cluster"),
        (lambda: [eks_pool("a"), eks_pool("b", name="a")], "is the second pool named a"),
        (lambda: ["work"], "gpus.pools[0]: must be a pool's component"),
        (lambda: [], "gpus.pools: is empty"),
    ],
)
def test_the_pools_must_be_those_of_one_cluster(pools, words):
    assert words in refused(lambda: software(*pools()))


def test_a_pool_that_the_software_does_not_know_is_warned_of():
    def program():
        cluster = EksCluster("main", EksClusterArgs())
        eks_pool("early", cluster=cluster)
        software(eks_pool(cluster=cluster))
        eks_pool("late", cluster=cluster)

    first, second = run(program)[0].warnings
    assert first.startswith("gpus.pools: lacks early")
    assert second.startswith("late.cluster: has its software already")


def test_what_a_lookup_finds_is_judged_with_each_pool_and_with_the_software():
    def on_a_component():
        cluster = GkeCluster("main", GkeClusterArgs(name="theirs", create=False))
        gke_pool(cluster=cluster, **FAST["gke"])

    assert "work.fabric: tcpxo needs" in refused(
        on_a_component, {"getCluster": {"enableMultiNetworking": False}}
    )

    system = {"name": "system", "mode": "System", "nodeTaints": ["only=ours:NoSchedule"]}
    tainted = {"getManagedCluster": {"agentPoolProfiles": [system]}}
    run(aks_pool, tainted)  # a pool cannot know the operator's tolerations
    assert "gpus.operator.values.operator.tolerations" in refused(
        lambda: software(aks_pool()), tainted
    )


def test_existing_nodes_need_no_cloud():
    def program(**arguments):
        return software(
            ExistingPoolArgs(name="lab", sharing={"mode": "mps", "replicas": 2}), **arguments
        )

    assert "gpus.kubeconfig" in refused(program)
    assert run(lambda: program(kubeconfig=late("config")))[0].of("pulumi:providers:kubernetes")

    def with_a_provider():
        program(opts=pulumi.ResourceOptions(provider=k8s.Provider("mine", context="lab")))

    mocks, _ = run(with_a_provider)
    assert [each.name for each in mocks.of("pulumi:providers:kubernetes")] == ["mine"]
    assert "::mine::" in mocks.of("Release")[0].provider


def test_the_operator_alone_says_what_it_leaves_out():
    def program(pool):
        operator = GpuOperator("operator", GpuOperatorArgs(pools=[pool], namespace="gpus"))
        pod = {"containers": [{"name": "a", "image": late("example.com/a:1")}]}
        GpuAgent("health", GpuAgentArgs(operator=operator, pod_spec=pod, pools=[pool]))

    mocks, _ = run(lambda: program(eks_pool()))
    assert (mocks.inputs("Release")["namespace"], mocks.warnings) == ("gpus", [])
    assert "example.com/a:1" in str(mocks.inputs("DaemonSet"))
    assert "Use GpuSoftware" in run(lambda: program(gke_pool()))[0].warnings[0]
    assert "operator.namespace: must be" in refused(
        lambda: GpuOperator("operator", GpuOperatorArgs(pools=[eks_pool()], namespace="No Good"))
    )


def test_components_record_their_arguments_and_expose_their_children():
    made = {}

    def program():
        made["cluster"] = cluster = EksCluster("main", EksClusterArgs(version="1.35"))
        made["pool"] = eks_pool(cluster=cluster, disk_gb=300, taints=["team=ml:NoSchedule"])
        made["software"] = software(made["pool"], agents={"probe": "example.com/probe:1"})

    mocks, rendering = run(program)
    cluster, pool, gpus = made.values()
    assert mocks.inputs("EksCluster") == {"name": "test-main", "version": "1.35"}
    assert mocks.inputs("EksGpuPool").items() >= {"cluster": "test-main", "diskGb": 300}.items()
    components = [
        each["urn"] for each in rendering.resources if each["type"].startswith("gpufleet:")
    ]
    assert all(rendering.component_outputs[urn] for urn in components)

    children = (
        cluster.cluster,
        pool.node_group,
        pool.launch_template,
        gpus.operator.release,
        gpus.provider,
    )
    assert [type(each).__name__ for each in children] == [
        "Cluster",
        "NodeGroup",
        "LaunchTemplate",
        "Release",
        "Provider",
    ]
    assert (pool.node_selector, pool.resource_name) == ({"gpufleet/pool": "work"}, "nvidia.com/gpu")
    assert [each["key"] for each in pool.tolerations] == ["nvidia.com/gpu", "team"]
