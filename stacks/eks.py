"""EKS: the cluster, then the pools side by side."""

import pulumi

from gpufleet.components.eks import EksCluster, EksGpuPool
from gpufleet.plan.model import Plan

from .fleet import Infrastructure


def build(
    name: str, plan: Plan, cluster_name: pulumi.Input[str] | None, opts: pulumi.ResourceOptions
) -> Infrastructure:
    cluster = EksCluster(name, plan, cluster_name, opts)
    pools = {
        pool.name: EksGpuPool(f"{name}-{pool.name}", pool, cluster, opts)
        for pool in plan.created_pools
    }
    return Infrastructure(cluster, pools)
