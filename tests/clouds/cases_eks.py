"""Cases for the rules of EKS."""

from gpufleet.clouds.eks import account
from tests.rules.advice import (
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
        Case(stack_with_pool("eks", zones="us-east-1f"), "has no us-east-1f", facts=account.AccountZones(["us-east-1a"])),
    ],
    "subnets_can_hold_the_pools": [
        Case(stack("eks", cluster={"network": "vpc-1"}), "two zones", facts=account.Network([account.Subnet("subnet-1", "us-east-1a")], {})),
    ],
    "zones_have_the_machine": [
        Case(stack("eks"), "us-east-1a has no g6.xlarge. Use us-east-1b", WARNS, facts=account.Offerings({"work": ["us-east-1a"]}, {"g6.xlarge": ["us-east-1b"]})),
    ],
    "eks_cluster_has_the_addons": [
        Case(stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, cluster=EXISTING["eks"]), "pod-identity-agent, which the cluster lacks", facts=account.ExistingCluster("1.35", {account.POD_IDENTITY_ADDON: None})),
        Case(stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, cluster=EXISTING["eks"]), "eks:DescribeAddon", WARNS, facts=account.ExistingCluster("1.35", {})),
    ],
    "eks_cluster_is_at_the_version": [
        Case(stack("eks", cluster=EXISTING["eks"] | {"version": "1.36"}), "is at 1.35", WARNS, facts=account.ExistingCluster("1.35", {})),
    ],
    "disks_are_named_and_sized_once": [
        (stack_with_pool("eks", **disks({"ebs": {"volumeSize": 90}})), "deviceName", pool(**disks({"deviceName": "/dev/xvdb", "ebs": {"volumeSize": 90}}))),
        (stack_with_pool("eks", **disks({"deviceName": "/dev/xvda", "ebs": {"volumeSize": 90}})), "diskGb", pool(**disks({"deviceName": "/dev/xvda", "ebs": {}}), diskGb=90)),
    ],
}
