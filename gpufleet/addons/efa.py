"""EFA on EKS: AWS's device plugin. The node image has the driver."""

from collections.abc import Iterator

from gpufleet.catalog.names import HUGE_PAGES
from gpufleet.catalog.versions import Chart
from gpufleet.merging import Json
from gpufleet.plan.fabric import FabricAddon
from gpufleet.plan.inputs import KubernetesObject
from gpufleet.plan.model import Layer, Plan, PoolPlan, tolerations_of
from gpufleet.plan.objects import release
from gpufleet.plan.pods import PodParts, env
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import Problem

CHART = Chart("aws-efa-k8s-device-plugin", "https://aws.github.io/eks-charts", "v0.5.30")
RESOURCE = "vpc.amazonaws.com/efa"
# The image reserves 5128 pages of 2 MiB on a node with EFA.
NODE_HUGE_PAGES = "10256Mi"


class Efa(FabricAddon):
    name, cloud, chart = "efa", "eks", CHART
    placeable = ("on-demand", "spot")
    takes_fewer_nics = True

    def connect(self, pool: PoolPlan) -> PoolPlan:
        assert pool.fabric
        return pool.with_fabric(resource=RESOURCE, advertised=pool.fabric.nics)

    def chart_values(self, plan: Plan) -> Json | None:
        if not (pools := _served(plan)):
            return None
        shared, distinct = _labels_of(pools)
        # The chart runs wherever one of these keys has one of these values. Its default is a list
        # of machines.
        selection = {
            "keys": sorted({key for labels in distinct for key in labels}),
            "values": sorted({value for labels in distinct for value in labels.values()}),
        }
        values = {"supportedInstanceLabels": selection, "tolerations": tolerations_of(pools)}
        return values | ({"nodeSelector": shared} if shared else {})

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
        if pool.fabric_type == self.name:
            yield Layer(
                "efa-device-plugin",
                f"advertises {RESOURCE}",
                "^aws-efa-k8s-device",
                lambda plan: plan.charts[CHART.name].values,
            )

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if chart := plan.charts.get(CHART.name):
            yield release(plan, CHART, "kube-system", chart.values, after=("pools",))

    def wire_pod(self, pod: PodParts, pool: PoolPlan, plan: Plan) -> None:
        if not pool.fabric or pool.fabric.type != self.name or not pod.uses_fabric:
            return
        resources = pod.main["resources"]
        resources["limits"] |= {
            RESOURCE: pool.fabric.nics if pod.whole_node else 1,
            HUGE_PAGES: "5120Mi",
        }
        # Kubernetes grants huge pages only beside a request for memory or CPU.
        resources["requests"] = {"memory": "8Gi"}
        pod.main["env"] += env({"FI_PROVIDER": "efa"})


def _served(plan: Plan) -> list[PoolPlan]:
    return [pool for pool in plan.with_fabric(Efa.name) if pool.has_software]


def _labels_of(pools: list[PoolPlan]) -> tuple[dict[str, str], list[dict[str, str]]]:
    """Splits the selectors into the labels that all have, and at least one more for each pool."""
    first, *others = (pool.node_selector for pool in pools)
    common = [pair for pair in first.items() if all(pair in other.items() for other in others)]
    shared = dict(common[: min(map(len, (first, *others))) - 1])
    return shared, [
        {key: value for key, value in pool.node_selector.items() if key not in shared}
        for pool in pools
    ]


@fleet_rule()
def efa_plugin_keeps_to_its_pools(plan: Plan) -> Problems:
    if not (pools := _served(plan)):
        return
    shared, distinct = _labels_of(pools)
    fix = "Use one label that only these nodes have, with a value that no other pool has."
    for pool, labels in zip(pools, distinct, strict=True):
        if len(labels) > 1:
            cause = "AWS's EFA plugin would run on every node that has any one of these labels."
            yield Problem(f"{pool.key}.selector", cause, fix)
    keys = {key for labels in distinct for key in labels}
    values = {value for labels in distinct for value in labels.values()}
    theirs = next((pool for pool in pools if not pool.created), None)
    for other in plan.pools:
        labels = other.labels | other.node_selector
        reached = shared.items() <= labels.items() and any(labels.get(k) in values for k in keys)
        if theirs and reached and other not in pools:
            cause = (
                f"AWS's EFA plugin mixes the pools' keys and values, and would run on {other.name}."
            )
            yield Problem(f"{theirs.key}.selector", cause, fix)
