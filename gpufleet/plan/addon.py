"""What the plan asks of a piece of software. Each method's default is to add nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gpufleet.catalog.versions import Chart
from gpufleet.merging import Json
from gpufleet.plan.inputs import KubernetesObject
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.pods import PodParts
from gpufleet.plan.rule import Rule, rules_in
from gpufleet.spec.fleet import FleetSpec


class PoolEdit(NamedTuple):
    """One pool before and after an edit."""

    old: Plan
    was: PoolPlan
    new: Plan
    now: PoolPlan
    # The keys that change its inputs.
    causes: Sequence[str]


class SideEffect(NamedTuple):
    text: str
    # A caution is shown first. So is a loss of nodes, which `--fail-on` also counts.
    is_caution: bool = False
    loses_nodes: bool = False


class Addon:
    name: str
    # The Helm chart that it may install.
    chart: Chart | None = None
    # How the names of its own DaemonSets start, so that no agent takes one.
    daemon_set_names: tuple[str, ...] = ()

    @property
    def rules(self) -> Sequence[Rule]:
        """The rules that stand in the module, or the folder, that defines its class."""
        return rules_in(type(self).__module__)

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        """Returns the pool with what this adds to it, such as labels or a resource name."""
        return pool

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        """Returns the values that it needs in the GPU Operator's chart."""
        return {}

    def chart_values(self, plan: Plan) -> Json | None:
        """Returns the values that its own chart needs, or None where the stack needs no chart."""
        return None

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterable[Layer]:
        """Returns the DaemonSets that belong on the pool's nodes."""
        return ()

    def objects(self, plan: Plan) -> Iterable[KubernetesObject]:
        """Returns what it puts in the cluster, besides the DaemonSets of its `own_layer`s."""
        return ()

    def expected_objects(self, plan: Plan) -> Iterable[KubernetesObject]:
        """Returns what a controller should create for it. `verify` looks for these too."""
        return ()

    def wire_pod(self, pod: PodParts, pool: PoolPlan, plan: Plan) -> None:
        """Gives a workload's pod what it needs in order to use this."""

    def pool_side_effects(self, edit: PoolEdit) -> Iterable[SideEffect]:
        """Says what an edit does to a pool that stays, beyond its verdict."""
        return ()

    def side_effects(self, old: Plan, new: Plan) -> Iterable[SideEffect]:
        """Says what an edit does that belongs to no one pool."""
        return ()
