"""A GPU pool on AKS."""

from typing import Any, overload

import pulumi
from pulumi_azure_native import containerservice

from gpufleet.components.common import Pool, Steps, send
from gpufleet.plan.model import PoolPlan

from .aliases import without_dated_aliases
from .args import AksGpuPoolArgs
from .cluster import AksCluster


class AksGpuPool(Pool):
    """An AgentPool of GPU machines."""

    kind, cluster_type = "AksGpuPool", AksCluster

    agent_pool: containerservice.AgentPool
    """The pool's resource."""
    cluster: AksCluster

    @overload
    def __init__(
        self, name: str, args: AksGpuPoolArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        pool: PoolPlan,
        cluster: AksCluster,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(AksGpuPoolArgs, name, given, named)

    def _own_options(self, opts: pulumi.ResourceOptions) -> pulumi.ResourceOptions:
        return without_dated_aliases(opts)

    def _declare(self, after: Steps) -> pulumi.CustomResource:
        pool, plan = self.plan, self.made_from
        self.agent_pool = send(
            containerservice.AgentPool,
            containerservice.AgentPoolArgs,
            self.prefix,
            plan.platform.pool_resources(pool, plan)["nodePool"],
            self.cluster.late,
            self.child([*self.cluster.ready_for(pool), *after], delete_before_replace=True),
        )
        return self.agent_pool
