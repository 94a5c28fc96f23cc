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
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import warning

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
        if not (pools := [pool for pool in plan.with_fabric(self.name) if pool.has_software]):
            return None
        # The chart runs wherever one of these keys has one of these values. Its default is a list
        # of machines.
        selection = {
            "keys": sorted({key for pool in pools for key in pool.node_selector}),
            "values": sorted({value for pool in pools for value in pool.node_selector.values()}),
        }
        return {"supportedInstanceLabels": selection, "tolerations": tolerations_of(pools)}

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


@pool_rule(created=False)
def efa_plugin_selects_by_one_label(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.fabric_type == Efa.name and pool.has_software and len(pool.node_selector) > 1:
        cause = "AWS's EFA plugin will run on every node that has any one of these labels."
        yield warning("selector", cause, "Use one label that only these nodes have.")
