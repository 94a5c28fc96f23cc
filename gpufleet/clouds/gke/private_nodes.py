"""Keeps a pool that has its own network settings as private as its cluster."""

from collections.abc import Mapping
from typing import NamedTuple

from gpufleet.clouds.gke.inputs import needs_private_flag
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, facts_rule
from gpufleet.problems import warning


class NodePrivacy(NamedTuple):
    cluster_is_private: bool
    # For each pool that exists, whether its nodes are private.
    by_pool: Mapping[str, bool]

    def flag_for(self, pool: PoolPlan) -> bool | None:
        """Returns the input to send. A pool that exists stays as it is, as a change rolls it."""
        return self.by_pool.get(pool.name, self.cluster_is_private) or None


@facts_rule(NodePrivacy)
def pools_are_as_private_as_the_cluster(found: NodePrivacy, plan: Plan) -> Problems:
    for pool in filter(needs_private_flag, plan.created_pools):
        if found.cluster_is_private and not found.flag_for(pool):
            yield warning(
                f"{pool.key}.overrides.nodePool.networkConfig.enablePrivateNodes",
                "is absent, and the pool's nodes have public addresses in a private cluster.",
                "Set it to true, which recreates them, or to false to keep them.",
            )
