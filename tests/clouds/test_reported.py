"""Inputs that public reports showed to be wrong, and the right value of each."""

import base64
import email
import json

import pytest

from gpufleet.api import build_plan
from gpufleet.merging import dig
from tests.support import A100, PLAIN, Rendered, stack, stack_with_pool

ADMIN = "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"


def cluster_inputs(cloud, overrides):
    plan = build_plan(stack(cloud, cluster={"overrides": overrides}))
    return plan.platform.cluster_resources(plan)["cluster"].inputs


def pool_inputs(cloud, role="nodePool", **pool):
    plan = build_plan(stack_with_pool(cloud, **pool))
    return plan.platform.pool_resources(plan.pool("work"), plan)[role].inputs


def test_an_admin_grant_leaves_the_principals_type_to_azure():
    grants = Rendered(stack("aks", cluster={"admins": [ADMIN]})).of("RoleAssignment")
    assert len(grants) == 4
    for grant in grants:
        assert "principalType" not in grant["inputs"]
        assert grant["options"]["ignoreChanges"] == ["principalType"]


@pytest.mark.parametrize(
    ("services", "address"),
    [
        ("10.250.0.0/16", "10.250.0.10"),
        ("172.20.0.0/20", "172.20.0.10"),
        ("172.16.0.0/13", "172.20.0.10"),
    ],
)
def test_the_dns_address_lies_in_the_service_range(services, address):
    profile = cluster_inputs("aks", {"network_profile": {"service_cidr": services}})[
        "networkProfile"
    ]
    assert (profile["serviceCidr"], profile["dnsServiceIP"]) == (services, address)


@pytest.mark.parametrize(
    ("given", "gone"),
    [
        ({"networkPlugin": "kubenet"}, {"networkPluginMode", "networkDataplane", "networkPolicy"}),
        ({"networkPolicy": "calico"}, {"networkDataplane"}),
        ({"networkDataplane": "azure"}, {"networkPolicy"}),
        ({"networkPolicy": "cilium"}, set()),
    ],
)
def test_our_network_defaults_give_way_to_an_override_that_excludes_them(given, gone):
    ours, merged = (
        cluster_inputs("aks", {"networkProfile": each})["networkProfile"] for each in ({}, given)
    )
    assert ours.keys() - merged.keys() == gone


def test_our_upgrade_defaults_give_way_too():
    by_percent = {"nodePool": {"updateConfig": {"maxUnavailablePercentage": 25}}}
    assert pool_inputs("eks", overrides=by_percent)["updateConfig"] == {
        "updateStrategy": "DEFAULT",
        "maxUnavailablePercentage": 25,
    }
    reserved = {"type": "reservation", "id": "held"}
    blue_green = {"upgradeSettings": {"strategy": "BLUE_GREEN"}}
    inputs = pool_inputs("gke", capacity=reserved, overrides={"nodePool": blue_green})
    assert inputs["upgradeSettings"] == blue_green["upgradeSettings"]


def user_data(text):
    given = {"launchTemplate": {"userData": base64.b64encode(text.encode()).decode()}}
    return base64.b64decode(
        pool_inputs("eks", "launchTemplate", overrides=given)["userData"]
    ).decode()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("#!/bin/bash\necho hello\n", "text/x-shellscript"),
        ("#cloud-config\npackages: [jq]\n", "text/cloud-config"),
        ("apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n", "application/node.eks.aws"),
    ],
)
def test_bare_user_data_joins_ours_in_one_mime_document(text, kind):
    document = user_data(text)
    ours, theirs = email.message_from_string(document).get_payload()
    assert ours.get_content_type() == "application/node.eks.aws"
    assert "strategy: RAID0" in ours.get_payload()
    assert (theirs.get_content_type(), theirs.get_payload()) == (kind, text)
    assert user_data(document) == document


def test_a_node_that_never_has_gpus_by_that_name_gets_no_accelerator_label():
    for renamed in (False, True):
        sharing = {"mode": "time-slicing", "replicas": 4, "renameByDefault": renamed}
        labels = pool_inputs("eks", nodes={"max": 8}, sharing=sharing)["labels"]
        assert ("k8s.amazonaws.com/accelerator" in labels) != renamed


def test_a_queued_pool_has_its_taint_tolerated():
    queued = {"nodePool": {"queuedProvisioning": {"enabled": True}}}
    rendered = Rendered(
        stack_with_pool(
            "gke",
            machine="a3-highgpu-8g",
            nodes={"max": 8},
            capacity="flex-start",
            overrides=queued,
        )
    )
    toleration = {
        "key": "cloud.google.com/gke-queued",
        "operator": "Exists",
        "effect": "NoSchedule",
    }
    assert rendered.pool()["inputs"]["queuedProvisioning"] == {"enabled": True}
    assert toleration in rendered.outputs["pools"]["work"]["tolerations"]
    assert toleration in rendered.values["daemonsets"]["tolerations"]


def test_a_pool_without_a_fabric_may_have_a_second_nic():
    network = {"additionalNodeNetworkConfigs": [{"network": "second", "subnetwork": "second"}]}
    config = stack_with_pool(
        "gke", machine="g4-standard-384", overrides={"nodePool": {"networkConfig": network}}
    )
    assert Rendered(config).pool()["inputs"]["networkConfig"] == network | {
        "enablePrivateNodes": True
    }

    nics = {
        "networkInterfaces": [{"deviceIndex": 0}, {"deviceIndex": 1, "securityGroups": ["sg-1"]}]
    }
    template = Rendered(stack_with_pool("eks", overrides={"launchTemplate": nics})).inputs(
        "LaunchTemplate"
    )
    assert "vpcSecurityGroupIds" not in template
    assert [nic["securityGroups"] for nic in template["networkInterfaces"]] == [
        ["sg-cluster"],
        ["sg-cluster", "sg-1"],
    ]


def test_a_group_of_reservations():
    arn = "arn:aws:resource-groups:us-east-1:111122223333:group/held"
    config = stack_with_pool(
        "eks", zones=["us-east-1a"], capacity={"type": "reservation", "id": arn}
    )
    assert Rendered(config).inputs("LaunchTemplate")["capacityReservationSpecification"] == {
        "capacityReservationTarget": {"capacityReservationResourceGroupArn": arn}
    }


def test_azure_linux_comes_with_the_clouds_driver():
    inputs = pool_inputs("aks", machine=A100, os="azurelinux")
    assert (inputs["osSKU"], inputs["gpuProfile"]) == ("AzureLinux", {"driver": "Install"})


def test_the_health_agents_server_follows_our_pools_and_not_a_list_of_machines():
    addon = Rendered(stack("eks", {"work": PLAIN["eks"]})).inputs("Addon", "monitoring-agent")
    affinity = dig(
        json.loads(addon["configurationValues"]), "dcgmAgent", "affinity", "nodeAffinity"
    )
    first = affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"][0]
    assert first["matchExpressions"][:2] == [
        {"key": "gpufleet/pool", "operator": "Exists"},
        {"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]},
    ]
