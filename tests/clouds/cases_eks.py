"""Cases for the rules of EKS."""

from gpufleet.clouds.eks import account
from tests.rules.advice import (
    ELSEWHERE,
    keys,
    pool,
    set_it,
)
from tests.rules.stacks import AUTOSCALED, BLOCK, WARNS, Case
from tests.support import (
    EXISTING,
    FAST,
    PLAIN,
    stack,
    stack_with_pool,
)

ONE_ZONE = pool(zones=["us-east-1a"])


def offerings(plan):
    zones = plan.pool("work").spec.zones or ["us-east-1a"]
    return account.Offerings({"work": zones}, {"g6.xlarge": ["us-east-1b"]})


SUBNETS = [
    account.Subnet("subnet-a", "us-east-1a", vpc_id="vpc-1"),
    account.Subnet("subnet-b", "us-east-1b", vpc_id="vpc-1"),
    account.Subnet("subnet-b2", "us-east-1b", vpc_id="vpc-1"),
    account.Subnet("subnet-public", "us-east-1a", vpc_id="vpc-1", is_public=True),
    account.Subnet("subnet-far", "us-east-1a", vpc_id="vpc-2"),
]


def in_our_vpc(words, subnet, **given):
    """A pool that is refused, until it names the subnet."""
    config = stack("eks", {"a": PLAIN["eks"] | given}, cluster=EXISTING["eks"])
    network = account.Network(SUBNETS[:4], {each.id: each for each in SUBNETS})
    return Case(config, words, followed=pool(subnets=[subnet]), facts=network)


def with_addon(name, version="v1.20.0"):
    return account.ExistingCluster("1.35", {name: account.InstalledAddon(version, {})})


def disks(*entries):
    return {"overrides": {"launchTemplate": {"blockDeviceMappings": entries}}}


# fmt: off
CASES = {
    "eks_labels_and_taints_fit": [
        (stack_with_pool("eks", labels={"empty": ""}), "labels.empty: EKS takes", set_it("x")),
        (stack_with_pool("eks", taints=[f"t{i}:NoSchedule" for i in range(50)]), "50 at most", set_it([f"t{i}:NoSchedule" for i in range(49)])),
        (stack_with_pool("eks", taints=[f"example.com/{'k' * 60}:NoSchedule"]), "63 characters", set_it([f"example.com/{'k' * 51}:NoSchedule"])),
    ],
    "eks_pool_names_its_zone": [
        (stack_with_pool("eks", **BLOCK), "pools.work.zones: must name the one zone", ONE_ZONE),
        (stack_with_pool("eks", zones=["us-east-1-atl-2a"]), "cluster.network", keys(cluster={"network": "vpc-1"})),
        (stack_with_pool("eks", **FAST["eks"] | {"zones": []}), "pools.work.zones: efa does not cross", ONE_ZONE),
    ],
    "capacity_block_is_usable": [
        (stack_with_pool("eks", **FAST["eks"], **BLOCK), "0 until", WARNS, set_it(0)),
        (stack_with_pool("eks", **FAST["eks"] | BLOCK | {"fabric": {"type": "efa", "placement": "g"}}), "no placement group"),
    ],
    "operator_has_a_driver_for_it": [
        (stack_with_pool("eks", driver="operator"), "Amazon Linux"),
    ],
    "eks_network_is_complete": [
        (stack("eks", cluster={"network": {"subnets": ["subnet-1"]}}), "two zones", set_it(["subnet-1", "subnet-2"])),
        (stack("eks", cluster={"network": "mine"}), "must be a VPC ID", set_it("vpc-1")),
    ],
    "account_has_the_zones": [
        Case(stack_with_pool("eks", zones="us-east-1f"), "has no us-east-1f", followed=ONE_ZONE, facts=account.AccountZones(["us-east-1a"])),
    ],
    "subnets_can_hold_the_pools": [
        in_our_vpc("differ from those of the subnets", "subnet-a", zones=["us-east-1a"], subnets=["subnet-b"]),
        in_our_vpc("any of subnet-b, subnet-b2", "subnet-b2", zones=["us-east-1b"]),
        in_our_vpc("subnet-far is not in vpc-1", "subnet-a", subnets=["subnet-far"]),
        in_our_vpc("is public", "subnet-a", machine="p5.48xlarge", fabric="efa", subnets=["subnet-public"]),
        Case(stack("eks", cluster={"network": "vpc-1"}), "two zones", followed=ELSEWHERE, facts=account.Network([account.Subnet("subnet-1", "us-east-1a")], {})),
    ],
    "zones_have_the_machine": [
        Case(stack("eks"), "us-east-1a has no g6.xlarge. Use us-east-1b", WARNS, followed=pool(zones=["us-east-1b"]), facts=offerings),
    ],
    "eks_cluster_has_the_addons": [
        Case(stack("eks", {"a": FAST["eks"]}, cluster=EXISTING["eks"]), "needs vpc-cni 1.18.5", followed=ELSEWHERE, facts=with_addon(account.CNI_ADDON, "v1.18.4")),
        Case(stack("eks", cluster=EXISTING["eks"]), "tolerates no taint", WARNS, ELSEWHERE, with_addon(account.MONITORING_ADDON)),
        Case(stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, cluster=EXISTING["eks"]), "pod-identity-agent, which the cluster lacks", followed=keys(cluster={"autoscaler": "external"}), facts=account.ExistingCluster("1.35", {account.POD_IDENTITY_ADDON: None})),
        Case(stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, cluster=EXISTING["eks"]), "eks:DescribeAddon", WARNS, followed=ELSEWHERE, facts=account.ExistingCluster("1.35", {})),
    ],
    "eks_cluster_is_at_the_version": [
        Case(stack("eks", cluster=EXISTING["eks"] | {"version": "1.36"}), "is at 1.35", WARNS, followed=ELSEWHERE, facts=account.ExistingCluster("1.35", {})),
    ],
    "disks_are_named_and_sized_once": [
        (stack_with_pool("eks", **disks({"ebs": {"volumeSize": 90}})), "deviceName", pool(**disks({"deviceName": "/dev/xvdb", "ebs": {"volumeSize": 90}}))),
        (stack_with_pool("eks", **disks({"deviceName": "/dev/xvda", "ebs": {"volumeSize": 90}})), "diskGb", pool(**disks({"deviceName": "/dev/xvda", "ebs": {}}), diskGb=90)),
    ],
}
