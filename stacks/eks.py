"""EKS: the cluster, then the pools and the autoscaler's identity side by side."""

import pulumi

from gpufleet.addons.autoscaler import CHART as AUTOSCALER
from gpufleet.components.eks import EksAutoscalerIdentity, EksCluster, EksGpuPool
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
    if AUTOSCALER.name not in plan.charts:
        return Infrastructure(cluster, pools)
    return Infrastructure(
        cluster, pools, [EksAutoscalerIdentity(f"{name}-autoscaler", cluster, opts)]
    )
