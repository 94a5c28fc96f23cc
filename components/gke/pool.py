"""A GPU pool on GKE."""

import pulumi
from pulumi_gcp import container

from gpufleet.components.common import Pool, known_after, send
from gpufleet.plan.model import PoolPlan

from .cluster import GkeCluster
from .networks import TcpxoNetworks


class GkeGpuPool(Pool):
    """A NodePool of GPU machines."""

    node_pool: container.NodePool

    def __init__(
        self,
        name: str,
        pool: PoolPlan,
        cluster: GkeCluster,
        tcpxo: TcpxoNetworks | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("GkeGpuPool", name, opts)
        ready, late = list(cluster.ready), dict(cluster.late)
        late["privateNodes"] = lambda: cluster.privacy.apply(lambda found: found.flag_for(pool))
        if pool.fabric_type == "tcpxo":
            if tcpxo is None:
                raise ValueError(f"The tcpxo pool {pool.name} needs the cluster's TcpxoNetworks.")
            late["tcpxoNetworks"] = tcpxo.interfaces
            ready.append(tcpxo)
        self.node_pool = send(
            container.NodePool,
            container.NodePoolArgs,
            name,
            cluster.plan.platform.pool_resources(pool, cluster.plan)["nodePool"],
            late,
            self.child(ready, delete_before_replace=True),
        )
        self.plan, self.name = pool, known_after(self.node_pool, pool.name)
        self.register_outputs({})
