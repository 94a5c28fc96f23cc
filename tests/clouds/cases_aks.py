"""Cases for the rules of AKS."""

from functools import reduce

from gpufleet.clouds.aks import account
from gpufleet.merging import merge, nest
from gpufleet.plan.model import Taint
from tests.rules.advice import (
    ELSEWHERE,
    keys,
    pool,
    remove_it,
    set_it,
)
from tests.rules.stacks import WARNS, Case, fabric
from tests.support import (
    AKS_SUBNET,
    EXISTING,
    FAST,
    H100,
    PLAIN,
    RESERVED,
    SUBSCRIPTION,
    stack,
    stack_with_pool,
)

TOLERATIONS = {"tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}]}
TOLERANT = reduce(merge, (nest(path, TOLERATIONS) for path in account.CONTROLLERS))

# fmt: off
CASES = {
    "aks_pool_is_usable": [
        (stack_with_pool("aks", taints=["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]), "capacity: spot", pool(taints=None, capacity="spot")),
        (stack_with_pool("aks", nodes=1001), "1,000", keys(pools={name: PLAIN["aks"] | {"nodes": 501} for name in ("work", "more")})),
        (fabric("aks", placement="near"), "AKS places the pool", set_it(f"{SUBSCRIPTION}/resourceGroups/a/providers/Microsoft.Compute/proximityPlacementGroups/near")),
        (stack("aks", {"a": PLAIN["aks"] | {"subnets": [AKS_SUBNET, f"{AKS_SUBNET}2"]}}, cluster=EXISTING["aks"]), "one subnet", set_it([AKS_SUBNET])),
    ],
    "aks_may_not_reserve": [
        (stack_with_pool("aks", machine=H100, **RESERVED["aks"]), "not reservable", WARNS),
    ],
    "aks_has_a_driver_for_it": [
        (stack_with_pool("aks", machine="Standard_NV6ads_A10_v5", driver="operator"), "pools.work.driver: .*GRID", remove_it),
        (stack_with_pool("aks", machine="Standard_N9", gpu="T4"), "operator", WARNS, pool(driver="operator")),
    ],
    "aks_cluster_is_usable": [
        (stack("aks", cluster={"create": False}), "cluster.resourceGroup: is required", keys(cluster={"resourceGroup": "rg"})),
        (stack("aks", cluster={"network": "vnet"}), "subnet's resource ID", set_it(AKS_SUBNET)),
        (stack("aks", cluster={"network": {"id": "vnet", "subnets": AKS_SUBNET}}), "only one", set_it(AKS_SUBNET)),
        (stack("aks", cluster={"systemPool": {"nodes": 1}}), "below the 2", WARNS),
    ],
    "spot_pools_do_not_surge": [
        (stack_with_pool("aks", capacity="spot", overrides={"nodePool": {"upgradeSettings": {"maxSurge": "1"}}}), "spot pool"),
    ],
    "subscription_has_infiniband": [
        Case(stack("aks", {"a": FAST["aks"]}), "is Pending.*az feature register", followed=ELSEWHERE, facts=account.InfiniBandFeature("Pending")),
        Case(stack("aks", {"a": FAST["aks"]}), "unknown to us", WARNS, followed=ELSEWHERE, facts=account.InfiniBandFeature(None)),
    ],
    "aks_cluster_can_reserve": [
        Case(stack("aks", {"a": PLAIN["aks"] | RESERVED["aks"]}, cluster=EXISTING["aks"]), "user-assigned", followed=ELSEWHERE, facts=account.ExistingCluster(False, {})),
    ],
    "controllers_have_a_node": [
        Case(stack("aks", cluster=EXISTING["aks"]), "CriticalAddonsOnly", followed=keys(operator={"values": TOLERANT}), facts=account.ExistingCluster(True, {"system": [Taint("CriticalAddonsOnly", "true", "NoSchedule")]})),
    ],
}
