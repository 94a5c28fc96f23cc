"""A GPU pool on GKE."""

from dataclasses import replace
from typing import Any, overload

import pulumi
from pulumi_gcp import container

from gpufleet.clouds.gke.private_nodes import NodePrivacy
from gpufleet.components.common import Pool, Steps, check, send
from gpufleet.plan.model import PoolPlan

from .args import GkeGpuPoolArgs
from .cluster import GkeCluster
from .networks import TcpxoNetworks


class GkeGpuPool(Pool):
    """A NodePool of GPU machines."""

    kind, cluster_type = "GkeGpuPool", GkeCluster

    node_pool: container.NodePool
    """The pool's resource."""
    cluster: GkeCluster
    _tcpxo: TcpxoNetworks | None = None

    @overload
    def __init__(
        self, name: str, args: GkeGpuPoolArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        pool: PoolPlan,
        cluster: GkeCluster,
        tcpxo: TcpxoNetworks | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(GkeGpuPoolArgs, name, given, named)

    def _from_plan(  # type: ignore[override]
        self,
        name: str,
        pool: PoolPlan,
        cluster: GkeCluster,
        tcpxo: TcpxoNetworks | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        self._tcpxo = tcpxo
        super()._from_plan(name, pool, cluster, opts)

    def _declare(self, after: Steps) -> pulumi.CustomResource:
        pool, plan, cluster = self.plan, self.made_from, self.cluster

        def private_flag(found: NodePrivacy) -> bool | None:
            check(replace(plan, pools=(pool,)), found)
            return found.flag_for(pool)

        ready = [*cluster.ready, *after]
        late = cluster.late | {"privateNodes": lambda: cluster.privacy.apply(private_flag)}
        if pool.fabric_type == "tcpxo":
            networks = self._tcpxo or cluster.tcpxo_networks
            late["tcpxoNetworks"] = networks.interfaces
            ready.append(networks)
        self.node_pool = send(
            container.NodePool,
            container.NodePoolArgs,
            self.prefix,
            plan.platform.pool_resources(pool, plan)["nodePool"],
            late,
            self.child(ready, delete_before_replace=True),
        )
        return self.node_pool
