"""Cases for the rules of AKS."""

from gpufleet.clouds.aks import account
from gpufleet.plan.model import Taint
from tests.rules.stacks import WARNS, Case, fabric
from tests.support import (
    AKS_SUBNET,
    EXISTING,
    FAST,
    H100,
    PLAIN,
    RESERVED,
    stack,
    stack_with_pool,
)

# fmt: off
CASES = {
    "aks_pool_is_usable": [
        (stack_with_pool("aks", taints=["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]), "capacity: spot"),
        (stack_with_pool("aks", nodes=1001), "1,000"),
        (fabric("aks", placement="near"), "AKS places the pool"),
    ],
    "aks_may_not_reserve": [
        (stack_with_pool("aks", machine=H100, **RESERVED["aks"]), "not reservable", WARNS),
    ],
    "aks_has_a_driver_for_it": [
        (stack_with_pool("aks", machine="Standard_NV6ads_A10_v5", driver="operator"), "pools.work.driver: .*GRID"),
        (stack_with_pool("aks", machine="Standard_N9", gpu="T4"), "operator", WARNS),
    ],
    "aks_cluster_is_usable": [
        (stack("aks", cluster={"create": False}), "cluster.resourceGroup: is required"),
        (stack("aks", cluster={"network": "vnet"}), "subnet's resource ID"),
        (stack("aks", cluster={"network": {"id": "vnet", "subnets": AKS_SUBNET}}), "only one"),
    ],
    "spot_pools_do_not_surge": [
        (stack_with_pool("aks", capacity="spot", overrides={"nodePool": {"upgradeSettings": {"maxSurge": "1"}}}), "spot pool"),
    ],
    "subscription_has_infiniband": [
        Case(stack("aks", {"a": FAST["aks"]}), "is Pending.*az feature register", facts=account.InfiniBandFeature("Pending")),
        Case(stack("aks", {"a": FAST["aks"]}), "unknown to us", WARNS, facts=account.InfiniBandFeature(None)),
    ],
    "aks_cluster_can_reserve": [
        Case(stack("aks", {"a": PLAIN["aks"] | RESERVED["aks"]}, cluster=EXISTING["aks"]), "user-assigned", facts=account.ExistingCluster(False, {})),
    ],
    "controllers_have_a_node": [
        Case(stack("aks", cluster=EXISTING["aks"]), "CriticalAddonsOnly", facts=account.ExistingCluster(True, {"system": [Taint("CriticalAddonsOnly", "true", "NoSchedule")]})),
    ],
}
