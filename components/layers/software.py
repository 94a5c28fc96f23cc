"""Everything that a plan puts in the cluster, in order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, overload
from weakref import WeakKeyDictionary

import pulumi

from gpufleet.components.common import DEFAULT_NAME, Cluster, Component, Pool, recorded
from gpufleet.merging import Json
from gpufleet.plan.inputs import Group
from gpufleet.plan.model import Plan, PoolOutputs
from gpufleet.plan.software import addon_objects

from .args import GpuSoftwareArgs
from .connection import record
from .gathering import gather
from .objects import declare_all
from .operator import GpuOperator

# For each running program, the groups whose unprefixed name a fleet has taken.
_CLAIMED: WeakKeyDictionary[pulumi.Resource, set[Group]] = WeakKeyDictionary()


class GpuSoftware(Component):
    """The GPU Operator and every add-on that the pools need."""

    plan: Plan
    operator: GpuOperator
    """The operator's component, which has the Helm `release`."""
    provider: pulumi.ProviderResource | None
    """The Kubernetes provider that reaches the cluster."""
    kubeconfig: pulumi.Output[str] | None
    """A secret. None where you gave only a provider or a context."""
    pools: dict[str, PoolOutputs]
    """By name, each pool's `nodeSelector`, `tolerations` and `resourceName`."""
    groups: dict[str, PoolOutputs]
    """The same for each group."""

    @overload
    def __init__(
        self, name: str, args: GpuSoftwareArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        plan: Plan,
        pools: Sequence[pulumi.Resource] = (),
        cluster: Cluster | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(GpuSoftwareArgs, name, given, named)

    @property
    def record(self) -> pulumi.Output[Json]:
        """A secret. Export it, and `gpufleet verify`, `workload` and `drain` work on this stack."""
        return record(self.plan, self.kubeconfig)

    def _from_args(
        self, name: str, args: GpuSoftwareArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        fleet = gather(name, args, opts)
        connection = fleet.connect(name, opts, with_add_ons=True)
        self._from_plan(name, fleet.plan, connection.needed, fleet.cluster, connection.opts)
        self.kubeconfig = connection.kubeconfig

    def _from_plan(
        self,
        name: str,
        plan: Plan,
        pools: Sequence[pulumi.Resource] = (),
        cluster: Cluster | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        # A pool may have its protection from its options, which no plan shows.
        protected = {
            pool.plan.name for pool in pools if isinstance(pool, Pool) and pool.plan.protect
        }
        marked = (
            replace(pool, protect=pool.protect or pool.name in protected) for pool in plan.pools
        )
        self.plan = plan = replace(plan, pools=tuple(marked))
        Component.__init__(self, "GpuSoftware", name, opts, _inputs(plan))
        self.operator = GpuOperator(f"{name}-operator", plan, pools, self.child())
        self.provider = self.operator.provider
        self.kubeconfig = cluster.kubeconfig if cluster else None
        self.pools = {pool.name: pool.outputs for pool in plan.pools}
        self.groups = {group: plan.target(group).outputs for group in plan.groups}
        if cluster:
            cluster.has_software = True
        self._declare_add_ons(pools, cluster)
        self.register_outputs({"pools": self.pools, "groups": self.groups})

    def _declare_add_ons(self, pools: Sequence[pulumi.Resource], cluster: Cluster | None) -> None:
        plan = self.plan
        late = {
            "runtimeClass": self.operator.runtime_class,
            "clusterName": cluster.name if cluster else plan.cluster_name,
            "clusterVersion": cluster.version if cluster else plan.spec.cluster.version,
            "createdCluster": cluster if plan.creates_cluster else None,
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
        for group, owner in owners.items():
            owner.register_outputs(
                {"objects": [item.name for item in items if item.group == group]}
            )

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


def _inputs(plan: Plan) -> Json:
    """Returns what the component was told. The operator's settings are its child's inputs."""
    keys = plan.spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    own = ("agents", "charts", "monitoring", "registry", "queues")
    inputs = {key: plan.secret(key, keys[key]) for key in own if key in keys}
    existing = {
        p.name: recorded(plan, "pools", p.spec, "create") for p in plan.pools if not p.created
    }
    return inputs | {"poolNames": [pool.name for pool in plan.pools], "existing": existing or None}
