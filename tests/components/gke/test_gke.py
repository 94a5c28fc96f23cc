import ipaddress
import itertools

import pytest

from tests.support import (
    EXISTING,
    FAST,
    RESERVED,
    ROCE,
    Rendered,
    kubeconfig_of,
    refusal_on,
    stack,
    stack_with_pool,
)

ZONES = ["us-central1-a", "us-central1-b"]


def test_pool_counts_are_totals_across_zones():
    fixed = Rendered(stack_with_pool("gke", nodes=4, zones=ZONES)).pool()["inputs"]
    assert (fixed["nodeCount"], fixed["nodeLocations"]) == (2, ZONES)
    assert not {"autoscaling", "initialNodeCount"} & fixed.keys()
    scaled = Rendered(stack_with_pool("gke", nodes={"min": 2, "max": 5}, zones=ZONES)).pool()[
        "inputs"
    ]
    bounds = {"totalMinNodeCount": 2, "totalMaxNodeCount": 5, "locationPolicy": "BALANCED"}
    assert (scaled["initialNodeCount"], scaled["autoscaling"]) == (1, bounds)
    assert "nodeCount" not in scaled


@pytest.mark.parametrize(("location", "zone"), [(None, "us-central1-a"), ("us-central1-f",) * 2])
def test_a_pool_without_zones_takes_one(location, zone):
    config = stack("gke", {"work": {"machine": "a2-ultragpu-2g"}}, cluster={"location": location})
    rendered = Rendered(config)
    inputs, system = rendered.pool()["inputs"], rendered.inputs("NodePool", "system")
    assert (inputs["nodeCount"], inputs["nodeLocations"]) == (1, [zone])
    assert inputs["nodeConfig"]["ephemeralStorageLocalSsdConfig"] == {"localSsdCount": 2}
    assert system["nodeCount"] * len(system["nodeLocations"]) == 2


def test_default_pool_gets_googles_driver_and_the_operators_plugin():
    pool = {
        "machine": "n1-standard-8",
        "gpu": {"model": "t4", "count": 2},
        "taints": ["a:NoExecute"],
    }
    rendered = Rendered(stack_with_pool("gke", **pool, driver={"version": "latest"}))
    config = rendered.pool()["inputs"]["nodeConfig"]
    disabled = {"gpuDriverVersion": "INSTALLATION_DISABLED"}
    assert config["guestAccelerators"] == [
        {"type": "nvidia-tesla-t4", "count": 2, "gpuDriverInstallationConfig": disabled}
    ]
    assert config["imageType"] == "COS_CONTAINERD"
    assert config["taints"] == [
        {"key": "a", "value": "", "effect": "NO_EXECUTE"},
        {"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"},
    ]
    (installer,) = rendered.pod("nvidia-driver-installer-work")["initContainers"]
    assert (installer["image"], installer["imagePullPolicy"]) == (
        "cos-nvidia-installer:fixed",
        "Never",
    )
    assert {"name": "DRIVER_VERSION", "value": "latest"} in installer["env"]
    values, folder = rendered.values, "/home/kubernetes/bin/nvidia"
    assert values["hostPaths"]["driverInstallDir"] == values["toolkit"]["installDir"] == folder
    assert values["toolkit"]["env"] == [{"name": "RUNTIME_CONFIG_SOURCE", "value": "file"}]
    assert int(rendered.inputs("ResourceQuota")["spec"]["hard"]["pods"]) >= 1000


def test_the_operators_driver_runs_on_ubuntu():
    rendered = Rendered(stack_with_pool("gke", driver="operator"))
    assert rendered.pool()["inputs"]["nodeConfig"]["imageType"] == "UBUNTU_CONTAINERD"
    assert not rendered.of("DaemonSet")
    assert "hostPaths" not in rendered.values


def test_capacity():
    held = Rendered(stack_with_pool("gke", **FAST["gke"] | RESERVED["gke"])).pool()["inputs"]
    assert held["nodeConfig"]["reservationAffinity"] == {
        "consumeReservationType": "SPECIFIC_RESERVATION",
        "key": "compute.googleapis.com/reservation-name",
        "values": ["held"],
    }
    assert held["upgradeSettings"] == {"maxSurge": 0, "maxUnavailable": 1}
    assert "placementPolicy" not in held
    flex = Rendered(
        stack_with_pool("gke", **FAST["gke"] | {"capacity": "flex-start", "nodes": {"max": 2}})
    )
    inputs = flex.pool()["inputs"]
    assert inputs["nodeConfig"]["flexStart"]
    assert inputs["nodeConfig"]["reservationAffinity"] == {
        "consumeReservationType": "NO_RESERVATION"
    }
    assert not inputs["management"]["autoRepair"]
    assert "placementPolicy" not in inputs


def test_cluster_defaults():
    rendered = Rendered(stack("gke", cluster={"apiAllowList": ["203.0.113.0/24"]}))
    inputs = rendered.inputs("Cluster")
    assert inputs["privateClusterConfig"] == {"enablePrivateNodes": True}
    assert inputs["workloadIdentityConfig"] == {"workloadPool": "acme.svc.id.goog"}
    assert inputs["masterAuthorizedNetworksConfig"]["cidrBlocks"] == [
        {"cidrBlock": "203.0.113.0/24"}
    ]
    assert (inputs["datapathProvider"], inputs["enableMultiNetworking"]) == (
        "ADVANCED_DATAPATH",
        True,
    )
    assert [grant["inputs"]["role"] for grant in rendered.of("IAMMember")] == [
        "roles/artifactregistry.reader",
        "roles/container.defaultNodeServiceAccount",
    ]
    assert rendered.follows(rendered.pool(), rendered.one("RouterNat"), *rendered.of("IAMMember"))
    user = kubeconfig_of(stack("gke"))["users"][0]["user"]
    assert (list(user), user["exec"]["command"]) == (["exec"], "gke-gcloud-auth-plugin")


def test_a_new_cluster_in_an_existing_network():
    rendered = Rendered(stack("gke", cluster={"network": {"id": "corp", "subnets": "gpu"}}))
    assert [rendered.inputs("Cluster")[key] for key in ("network", "subnetwork")] == ["corp", "gpu"]
    assert not [resource for resource in rendered.all if resource["type"].startswith("gcp:compute")]


def test_two_tcpxo_pools_share_eight_networks():
    cuda13 = FAST["gke"] | {"fabric": {"type": "tcpxo", "cuda": 13}}
    rendered = Rendered(stack("gke", {"a": FAST["gke"], "b": cuda13}))
    vpcs, subnets, firewalls = (
        [r for r in rendered.of(kind) if "TcpxoNetworks" in r["urn"]]
        for kind in ("Network", "Subnetwork", "Firewall")
    )
    assert [vpc["inputs"]["mtu"] for vpc in vpcs] == [8244] * 8
    ranges = [subnet["inputs"]["ipCidrRange"] for subnet in subnets]
    assert [[cidr] for cidr in ranges] == [rule["inputs"]["sourceRanges"] for rule in firewalls]
    pairs = itertools.combinations(map(ipaddress.ip_network, ranges), 2)
    assert not any(first.overlaps(second) for first, second in pairs)

    parameters = [found["inputs"]["spec"] for found in rendered.of("GKENetworkParamSet")]
    for pool in rendered.gpu_pools:
        nics = pool["inputs"]["networkConfig"]["additionalNodeNetworkConfigs"]
        assert nics == [{"network": p["vpc"], "subnetwork": p["vpcSubnet"]} for p in parameters]
        assert len(nics) == 8
        assert pool["inputs"]["nodeConfig"]["gvnic"] == {"enabled": True}
        assert pool["inputs"]["placementPolicy"] == {"type": "COMPACT"}
        assert rendered.follows(pool, *firewalls)
    images = [
        rendered.pod(f"tcpxo-installer-{name}")["initContainers"][1]["image"] for name in "ab"
    ]
    assert [image.rpartition(":")[2] for image in images] == ["v1.0.15", "v1.0.17"]


def test_roce_leaves_the_networks_to_gke():
    rendered = Rendered(stack_with_pool("gke", **ROCE))
    inputs = rendered.pool()["inputs"]
    assert inputs["networkConfig"] == {
        "acceleratorNetworkProfile": "auto",
        "enablePrivateNodes": True,
    }
    assert inputs["nodeConfig"]["labels"]["cloud.google.com/gke-networking-dra-driver"] == "true"
    assert "nccl-plugin-gib:" in rendered.pod("rdma-installer-work")["initContainers"][0]["image"]
    assert not rendered.of("GKENetworkParamSet")


@pytest.mark.parametrize(
    ("found", "words"),
    [
        ({"enableAutopilot": True}, "cluster.name: is an Autopilot cluster"),
        ({"datapathProvider": "LEGACY_DATAPATH"}, "pools.a.fabric: tcpxo needs a cluster created"),
        ({"enableMultiNetworking": False}, "multi-networking"),
        ({"ipAllocationPolicies": [{"stackType": "IPV4_IPV6"}]}, "IPv4 alone"),
        ({"masterVersion": "1.31.5-gke.100"}, "needs GKE 1.31.14"),
    ],
)
def test_existing_cluster_that_cannot_carry_the_stack(found, words):
    config = stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"])
    assert words in refusal_on(config, getCluster=found)
