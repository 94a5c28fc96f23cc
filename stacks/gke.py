"""GKE: the cluster and any TCPXO networks, then the pools side by side."""

import pulumi

from gpufleet.components.gke import GkeCluster, GkeGpuPool, TcpxoNetworks
from gpufleet.plan.model import Plan

from .fleet import Infrastructure


def build(
    name: str, plan: Plan, cluster_name: pulumi.Input[str] | None, opts: pulumi.ResourceOptions
) -> Infrastructure:
    cluster = GkeCluster(name, plan, cluster_name, opts)
    tcpxo = TcpxoNetworks(f"{name}-tcpxo", plan, opts) if plan.with_fabric("tcpxo") else None
    pools = {
        pool.name: GkeGpuPool(f"{name}-{pool.name}", pool, cluster, tcpxo, opts)
        for pool in plan.created_pools
    }
    return Infrastructure(cluster, pools)
