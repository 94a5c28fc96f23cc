"""A GPU pool on AKS."""

import pulumi
from pulumi_azure_native import containerservice

from gpufleet.components.common import Pool, known_after, send
from gpufleet.plan.model import PoolPlan

from .aliases import without_dated_aliases
from .cluster import AksCluster


class AksGpuPool(Pool):
    """An AgentPool of GPU machines."""

    agent_pool: containerservice.AgentPool

    def __init__(
        self,
        name: str,
        pool: PoolPlan,
        cluster: AksCluster,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("AksGpuPool", name, without_dated_aliases(opts))
        self.agent_pool = send(
            containerservice.AgentPool,
            containerservice.AgentPoolArgs,
            name,
            cluster.plan.platform.pool_resources(pool, cluster.plan)["nodePool"],
            cluster.late,
            self.child(cluster.ready_for(pool), delete_before_replace=True),
        )
        self.plan, self.name = pool, known_after(self.agent_pool, pool.name)
        self.register_outputs({})
