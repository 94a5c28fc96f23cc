import base64
import email
import json

import pytest
import yaml

from tests.support import (
    EXISTING,
    FAST,
    PLAIN,
    RESERVED,
    SLICED,
    Altered,
    Rendered,
    kubeconfig_of,
    refusal_on,
    stack,
    stack_with_pool,
)

AUTOSCALED = {"nodes": {"min": 0, "max": 4}}
TAG = "k8s.io/cluster-autoscaler/node-template/resources/"


def test_pool():
    rendered = Rendered(stack_with_pool("eks", nodes=0, taints=["nvidia.com/gpu=true:NoSchedule"]))
    inputs, template = rendered.pool()["inputs"], rendered.inputs("LaunchTemplate")
    assert inputs["taints"] == [{"key": "nvidia.com/gpu", "value": "true", "effect": "NO_SCHEDULE"}]
    assert inputs["scalingConfig"] == {"minSize": 0, "maxSize": 1, "desiredSize": 0}
    assert (inputs["amiType"], inputs["instanceTypes"]) == ("AL2023_x86_64_NVIDIA", ["g6.xlarge"])
    assert inputs["launchTemplate"]["version"] == "1"
    assert inputs["nodeRepairConfig"] == {"enabled": True}
    assert template["metadataOptions"] == {"httpTokens": "required", "httpPutResponseHopLimit": 1}
    (part,) = email.message_from_bytes(base64.b64decode(template["userData"])).get_payload()
    assert part.get_content_type() == "application/node.eks.aws"
    assert (
        yaml.safe_load(part.get_payload())["spec"]["instance"]["localStorage"]["strategy"]
        == "RAID0"
    )
    assert (rendered.values["driver"], rendered.values["toolkit"]) == ({"enabled": False},) * 2


@pytest.mark.parametrize("groups", [["sg-1"], "sg-1"])
def test_the_users_security_groups_join_the_clusters(groups):
    rendered = Rendered(
        stack_with_pool("eks", overrides={"launchTemplate": {"vpcSecurityGroupIds": groups}})
    )
    assert rendered.inputs("LaunchTemplate")["vpcSecurityGroupIds"] == ["sg-cluster", "sg-1"]


def test_the_users_disks_join_the_root_disk():
    second = {"deviceName": "/dev/xvdb", "ebs": {"volumeSize": 50}}
    given = [second, {"deviceName": "/dev/xvda", "ebs": {"iops": 6000}}]
    config = stack_with_pool(
        "eks", diskGb=500, overrides={"launchTemplate": {"blockDeviceMappings": given}}
    )
    root, other = Rendered(config).inputs("LaunchTemplate")["blockDeviceMappings"]
    assert root["ebs"].items() >= {"volumeSize": 500, "encrypted": "true", "iops": 6000}.items()
    assert other == second


@pytest.mark.parametrize("kind", ["reservation", "capacity-block"])
def test_reserved_capacity(kind):
    rendered = Rendered(
        stack_with_pool("eks", **FAST["eks"], capacity={"type": kind, "id": "cr-1"})
    )
    inputs, template = rendered.pool()["inputs"], rendered.inputs("LaunchTemplate")
    target = template["capacityReservationSpecification"]["capacityReservationTarget"]
    assert target == {"capacityReservationId": "cr-1"}
    assert inputs["updateConfig"] == {"maxUnavailable": 1, "updateStrategy": "MINIMAL"}
    assert len(inputs["subnetIds"]) == 1
    assert not rendered.of("PlacementGroup")
    is_block = kind == "capacity-block"
    assert inputs["capacityType"] == ("CAPACITY_BLOCK" if is_block else "ON_DEMAND")
    assert ("instanceType" in template, "instanceMarketOptions" in template) == (is_block,) * 2
    assert ("instanceTypes" in inputs) != is_block


@pytest.mark.parametrize(
    ("machine", "efa"),
    [
        ("g6.8xlarge", [(0, 1)]),
        ("p5.48xlarge", [(0, 1), *((card, 0) for card in range(1, 32))]),
        ("p6-b300.48xlarge", [(card, 0) for card in range(1, 17)]),
    ],
)
def test_efa(machine, efa):
    rendered = Rendered(stack_with_pool("eks", **FAST["eks"] | {"machine": machine}))
    template, group = rendered.inputs("LaunchTemplate"), rendered.one("SecurityGroup")
    nics = template["networkInterfaces"]
    layout = [(nic["networkCardIndex"], nic["deviceIndex"], nic["interfaceType"]) for nic in nics]
    assert layout == [(0, 0, "interface"), *((*place, "efa-only") for place in efa)]
    assert "vpcSecurityGroupIds" not in template
    rules = [rendered.one(f"SecurityGroup{way}Rule") for way in ("Ingress", "Egress")]
    for rule in (found["inputs"] for found in rules):
        assert rule["ipProtocol"] == "-1"
        assert rule["securityGroupId"] == rule["referencedSecurityGroupId"]
        assert all(nic["securityGroups"] == ["sg-cluster", rule["securityGroupId"]] for nic in nics)
    assert rendered.follows(rendered.pool(), group, *rules)
    assert template["placement"] == {"groupName": rendered.one("PlacementGroup")["name"]}
    assert not rendered.of("DaemonSet")  # no peermem


def test_the_autoscaler_comes_with_its_identity_and_knows_what_nodes_will_offer():
    renamed = {"sharing": SLICED["sharing"] | {"renameByDefault": True}}
    pools = {"a": PLAIN["eks"] | AUTOSCALED | renamed, "b": FAST["eks"] | AUTOSCALED}
    rendered = Rendered(stack("eks", pools, cluster={"version": "1.36"}))
    assert rendered.pool("a")["inputs"]["tags"] == {f"{TAG}nvidia.com/gpu.shared": "4"}
    assert rendered.pool("b")["inputs"]["tags"] == {
        f"{TAG}nvidia.com/gpu": "8",
        f"{TAG}vpc.amazonaws.com/efa": "32",
        f"{TAG}hugepages-2Mi": "10256Mi",
    }
    release, identity = (
        rendered.one("Release", "autoscaler"),
        rendered.one("PodIdentityAssociation"),
    )
    values = release["inputs"]["values"]
    assert (values["image"], values["autoDiscovery"]) == (
        {"tag": "v1.36.1"},
        {"clusterName": "test"},
    )
    assert values["rbac"]["serviceAccount"]["name"] == identity["inputs"]["serviceAccount"]
    assert release["inputs"]["namespace"] == identity["inputs"]["namespace"]
    assert rendered.follows(release, identity, rendered.one("RolePolicy"))
    writes = json.loads(rendered.inputs("RolePolicy")["policy"])["Statement"][1]
    assert "cluster-autoscaler/test" in str(writes["Condition"])


@pytest.mark.parametrize(("pool", "cluster"), [({}, {}), (AUTOSCALED, {"autoscaler": "external"})])
def test_no_autoscaler_unless_needed(pool, cluster):
    rendered = Rendered(stack("eks", {"a": PLAIN["eks"] | pool}, cluster=cluster))
    assert (len(rendered.of("Release")), rendered.of("PodIdentityAssociation")) == (1, [])


def test_cluster_defaults():
    deployer, team = "arn:aws:iam::123456789012:role/deployer", "arn:aws:iam::1:role/team"
    rendered = Rendered(stack("eks", cluster={"admins": [deployer, team]}))
    access = {"authenticationMode": "API", "bootstrapClusterCreatorAdminPermissions": False}
    assert rendered.inputs("Cluster")["accessConfig"] == access
    assert sorted(e["inputs"]["principalArn"] for e in rendered.of("AccessEntry")) == [
        deployer,
        team,
    ]
    assert all("private" in subnet for subnet in rendered.pool()["inputs"]["subnetIds"])
    system, dns = rendered.one("NodeGroup", "system"), rendered.one("Addon", "coredns")
    early = [addon for addon in rendered.of("Addon") if addon is not dns]
    assert rendered.follows(
        system, *early, *rendered.of("Route"), *rendered.of("RolePolicyAttachment")
    )
    assert rendered.follows(dns, system)
    assert rendered.follows(rendered.pool(), dns)
    monitoring = json.loads(rendered.inputs("Addon", "monitoring-agent")["configurationValues"])
    assert monitoring["dcgmAgent"]["tolerations"]


def test_kubeconfig_mirrors_the_providers_identity():
    keys = {"aws:profile": "ops", "aws:assumeRoles": [{"roleArn": "arn:aws:iam::1:role/r"}]}
    login = kubeconfig_of(stack("eks", **keys))["users"][0]["user"]["exec"]
    assert " ".join([login["command"], *login["args"]]) == (
        "aws --region us-east-1 eks get-token --cluster-name test --output json "
        "--profile ops --role-arn arn:aws:iam::1:role/r"
    )


@pytest.mark.parametrize("cluster", [EXISTING["eks"], {"network": "vpc-existing"}])
def test_private_subnets_are_looked_up(cluster):
    cloud = Altered(getSubnet=lambda args: {"mapPublicIpOnLaunch": args["id"].endswith("a")})
    pools = {"any": PLAIN["eks"], "held": PLAIN["eks"] | RESERVED["eks"]}
    rendered = Rendered(stack("eks", pools, cluster=cluster), cloud=cloud)
    assert rendered.pool("any")["inputs"]["subnetIds"] == ["subnet-us-east-1b", "subnet-us-east-1c"]
    assert rendered.pool("any")["options"]["ignoreChanges"] == ["subnetIds"]
    assert rendered.pool("held")["inputs"]["subnetIds"] == ["subnet-us-east-1c"]
    assert not rendered.of("Vpc")


@pytest.mark.parametrize(
    ("pool", "answers", "words"),
    [
        ({"zones": ["us-east-1f"]}, {}, "pools.a.zones: differ from those of the subnets"),
        (
            AUTOSCALED,
            {"getAddon": LookupError("ResourceNotFoundException")},
            "needs the add-on eks-pod-identity",
        ),
        (FAST["eks"], {"getAddon": {"addonVersion": "v1.18.1-eksbuild.3"}}, "needs vpc-cni 1.18.5"),
        (FAST["eks"], {"getSubnet": {"mapPublicIpOnLaunch": True}}, "is public"),
        (
            FAST["eks"],
            {"getSubnet": {"availabilityZone": "us-east-1c"}},
            "subnets: could be any of",
        ),
    ],
)
def test_existing_cluster_that_cannot_carry_the_stack(pool, answers, words):
    config = stack("eks", {"a": PLAIN["eks"] | pool}, cluster=EXISTING["eks"], preflight="off")
    assert words in refusal_on(config, **answers)


def test_a_zone_that_lacks_the_machine_draws_a_warning(capsys):
    Rendered(
        stack_with_pool("eks"),
        cloud=Altered(getInstanceTypeOfferings={"locations": ["us-east-1b"]}),
    )
    assert "pools.work.zones: us-east-1a has no g6.xlarge" in capsys.readouterr().err


def test_an_upgrade_leaves_the_monitoring_add_ons_settings_alone():
    add_ons = Rendered(stack("eks")).of("Addon")
    held = {a["inputs"]["addonName"]: o for a in add_ons if (o := a["options"]["ignoreChanges"])}
    assert held == {"eks-node-monitoring-agent": ["configurationValues"]}
