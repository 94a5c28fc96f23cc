"""Private endpoints, private nodes, and a private registry."""

import json

import pytest

from gpufleet.stacks import run
from gpufleet.testing.render import render
from tests.rules.cases_pools import REGISTRY
from tests.support import (
    AKS_SUBNET,
    EXISTING,
    FAST,
    ROCE,
    Altered,
    Rendered,
    kubeconfig_of,
    stack,
)

DNS_NAME = "gke-0123456789abcdef-123456789012.us-central1.gke.goog"


def test_private_aks_is_replaced_to_change():
    cluster = Rendered(stack("aks", cluster={"private": True, "network": AKS_SUBNET})).one(
        "ManagedCluster"
    )
    assert cluster["inputs"]["apiServerAccessProfile"]["enablePrivateCluster"] is True
    assert "apiServerAccessProfile.enablePrivateCluster" in cluster["options"]["replaceOnChanges"]


def test_private_eks_admits_the_allow_list_before_pulumi_connects():
    rendered = Rendered(
        stack("eks", cluster={"private": True, "network": "vpc-1", "apiAllowList": ["10.1.0.0/16"]})
    )
    network, rule = (
        rendered.inputs("Cluster")["vpcConfig"],
        rendered.one("SecurityGroupIngressRule"),
    )
    assert (network["endpointPublicAccess"], network["endpointPrivateAccess"]) == (False, True)
    assert "publicAccessCidrs" not in network
    assert rule["inputs"] == {
        "securityGroupId": "sg-cluster",
        "cidrIpv4": "10.1.0.0/16",
        "ipProtocol": "tcp",
        "fromPort": 443,
        "toPort": 443,
    }
    assert rendered.follows(rendered.one("kubernetes"), rule)


@pytest.mark.parametrize("private", [True, False])
def test_private_gke_has_only_its_dns_endpoint(private):
    inputs = Rendered(stack("gke", cluster={"private": private})).inputs("Cluster")
    assert inputs["controlPlaneEndpointsConfig"] == {
        "dnsEndpointConfig": {"allowExternalTraffic": private},
        "ipEndpointsConfig": {"enabled": not private},
    }
    assert ("masterAuthorizedNetworksConfig" in inputs) != private


def server_of(config, cloud):
    found = []
    render(config, lambda: run().kubeconfig.apply(found.append), cloud)
    return json.loads(found[0])["clusters"][0]["cluster"]


@pytest.mark.parametrize("endpoint", [DNS_NAME, "10.0.0.2"])
def test_a_dns_endpoint_is_not_paired_with_the_clusters_authority(endpoint):
    endpoints = {
        "dnsEndpointConfigs": [{"endpoint": DNS_NAME}],
        "ipEndpointsConfigs": [{"enabled": False}],
    }
    cloud = Altered(getCluster={"endpoint": endpoint, "controlPlaneEndpointsConfigs": [endpoints]})
    assert server_of(stack("gke", cluster=EXISTING["gke"]), cloud) == {
        "server": f"https://{DNS_NAME}"
    }


def test_nor_on_a_cluster_that_we_create():
    overrides = {"controlPlaneEndpointsConfig": {"dnsEndpointConfig": {"endpoint": DNS_NAME}}}
    config = stack("gke", cluster={"private": True, "overrides": overrides})
    assert kubeconfig_of(config)["clusters"][0]["cluster"] == {"server": f"https://{DNS_NAME}"}


def test_an_ip_endpoint_keeps_the_authority():
    endpoints = {
        "dnsEndpointConfigs": [{"endpoint": DNS_NAME}],
        "ipEndpointsConfigs": [{"enabled": True}],
    }
    cloud = Altered(getCluster={"controlPlaneEndpointsConfigs": [endpoints]})
    assert "certificate-authority-data" in server_of(stack("gke", cluster=EXISTING["gke"]), cloud)


def existing(private):
    return {"nodePools": [{"name": "work", "networkConfigs": [{"enablePrivateNodes": private}]}]}


@pytest.mark.parametrize("pool", [FAST["gke"], ROCE], ids=["tcpxo", "roce"])
@pytest.mark.parametrize(
    ("cluster", "answer", "sent", "warning"),
    [
        ({}, LookupError("not found"), True, ""),
        ({}, {}, True, ""),
        ({}, existing(True), True, ""),
        # Setting it would recreate the nodes.
        ({}, existing(False), None, "public addresses"),
        ({}, LookupError("permission denied"), None, "container.clusters.get"),
        (EXISTING["gke"], {}, True, ""),
        (EXISTING["gke"], {"privateClusterConfigs": []}, None, ""),
    ],
)
def test_a_new_fabric_pool_is_as_private_as_its_cluster(
    pool, cluster, answer, sent, warning, capsys
):
    rendered = Rendered(
        stack("gke", {"work": pool}, cluster=cluster), cloud=Altered(getCluster=answer)
    )
    assert rendered.pool()["inputs"]["networkConfig"].get("enablePrivateNodes") is sent
    assert warning in capsys.readouterr().err


@pytest.mark.parametrize("cluster", [{}, EXISTING["aks"]])
def test_the_nodes_may_pull_from_the_named_registry_before_any_pool_exists(cluster):
    config = stack("aks", cluster=cluster, registry={"host": "mirror.azurecr.io", "id": REGISTRY})
    identities = {"identityProfile": {"kubeletidentity": {"objectId": "kubelet"}}}
    rendered = Rendered(config, cloud=Altered(getManagedCluster=identities))
    grants = [each for each in rendered.of("RoleAssignment") if each["inputs"]["scope"] == REGISTRY]
    assert {grant["inputs"]["principalId"] for grant in grants} == {"kubelet"}
    roles = [grant["inputs"]["roleDefinitionId"].rpartition("/")[2] for grant in grants]
    assert "7f951dda-4ed3-4680-a7ca-43fe172d538d" in roles  # AcrPull
    assert rendered.follows(rendered.pool(), *grants)
