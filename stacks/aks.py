"""AKS: the cluster, then the pools side by side."""

import pulumi

from gpufleet.components.aks import AksCluster, AksGpuPool
from gpufleet.plan.model import Plan

from .fleet import Infrastructure


def build(
    name: str, plan: Plan, cluster_name: pulumi.Input[str] | None, opts: pulumi.ResourceOptions
) -> Infrastructure:
    cluster = AksCluster(name, plan, cluster_name, opts)
    pools = {
        pool.name: AksGpuPool(f"{name}-{pool.name}", pool, cluster, opts)
        for pool in plan.created_pools
    }
    return Infrastructure(cluster, pools)
