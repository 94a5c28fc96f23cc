"""Everything that a plan puts in the cluster, in order."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import pulumi

from gpufleet.components.common import Cluster, Component, Pool
from gpufleet.plan.inputs import Group
from gpufleet.plan.model import Plan
from gpufleet.plan.software import addon_objects

from .objects import declare_all
from .operator import GpuOperator

DEFAULT_NAME = "gpufleet"
# For each running program, the groups whose unprefixed name a fleet has taken.
_CLAIMED: WeakKeyDictionary[pulumi.Resource, set[Group]] = WeakKeyDictionary()


class GpuSoftware(Component):
    """The operator and every add-on. Give it the cluster's Kubernetes provider in `opts`."""

    operator: GpuOperator

    def __init__(
        self,
        name: str,
        plan: Plan,
        pools: Sequence[pulumi.Resource] = (),
        cluster: Cluster | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("GpuSoftware", name, opts)
        self.operator = GpuOperator(f"{name}-operator", plan, pools, self.child())
        late = {
            "runtimeClass": self.operator.runtime_class,
            "clusterName": cluster.name if cluster else plan.cluster_name,
            "clusterVersion": cluster.version if cluster else plan.spec.cluster.version,
            # What the protection markers are made from.
            "cluster": cluster.name if cluster else plan.cluster_name,
            **{pool.key: pool.name for pool in plan.pools},
            **{pool.plan.key: pool.name for pool in pools if isinstance(pool, Pool)},
        }
        items = [item for part in addon_objects(plan).values() for item in part]
        groups = dict.fromkeys(item.group for item in items if item.group)
        owners = {group: self._owner(group) for group in groups}
        declare_all(
            {None: self, **owners}, items, late, {"pools": pools, "operator": self.operator.ready}
        )
        for component in (*owners.values(), self):
            component.register_outputs({})

    def _owner(self, group: Group) -> Component:
        name, aliases = f"{self.prefix}-{group.name}", []
        if group.was_unprefixed:
            # Two fleets could never both have that name, and the engine lets only one alias it.
            claimed = _CLAIMED.setdefault(pulumi.runtime.get_root_resource() or self, set())
            if self.prefix == DEFAULT_NAME:
                name = group.name
            elif group not in claimed:
                aliases = [pulumi.Alias(name=group.name)]
            claimed.add(group)
        return Component(group.kind, name, self.child(aliases=aliases))
