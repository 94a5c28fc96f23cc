"""cluster-autoscaler, which only EKS leaves to its user."""

from collections.abc import Iterator

from gpufleet.catalog.versions import Chart, numbers
from gpufleet.merging import Json, dig, merge
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import KubernetesObject, Late
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.objects import release
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import warning

CHART = Chart("cluster-autoscaler", "https://kubernetes.github.io/autoscaler", "9.59.0")
# The autoscaler embeds the scheduler, so it must match the cluster's minor version.
TAGS = {
    (1, 30): "v1.30.7",
    (1, 31): "v1.31.5",
    (1, 32): "v1.32.7",
    (1, 33): "v1.33.6",
    (1, 34): "v1.34.5",
    (1, 35): "v1.35.2",
    (1, 36): "v1.36.1",
}
# A cloud tag with this prefix says what a node will advertise while its pool has none to look at.
RESOURCE_TAG = "k8s.io/cluster-autoscaler/node-template/resources/"


def autoscaler_tag(cluster_version: str) -> str:
    minor = numbers(cluster_version)[:2]
    return TAGS[max((known for known in TAGS if known <= minor), default=min(TAGS))]


class Autoscaler(Addon):
    name, chart = "autoscaler", CHART

    def chart_values(self, plan: Plan) -> Json | None:
        managed = plan.cloud == "eks" and plan.spec.cluster.autoscaler == "managed"
        if not managed or not any(pool.size.autoscaled for pool in plan.pools):
            return None
        return {
            "cloudProvider": "aws",
            "awsRegion": plan.location,
            "autoDiscovery": {"clusterName": plan.cluster_name},
            "rbac": {"serviceAccount": {"name": CHART.name}},
        }

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if chart := plan.charts.get(CHART.name):
            # Only the cluster knows these where it is the user's, or where no version is pinned.
            tag = Late("clusterVersion", plan.spec.cluster.version, autoscaler_tag)
            name = Late("clusterName", plan.cluster_name)
            values = merge({"image": {"tag": tag}}, chart.values)
            values = merge(values, {"autoDiscovery": {"clusterName": name}})
            yield release(plan, CHART, "kube-system", values, after=("pools",))


@pool_rule(created=True)
def empty_pool_may_grow(pool: PoolPlan, plan: Plan) -> Problems:
    if CHART.name in plan.charts and pool.size.max == 0:
        yield warning("nodes", "EKS needs a maximum of 1, so the autoscaler may start one node.")


@fleet_rule()
def autoscaler_fits_version(plan: Plan) -> Problems:
    version, chart = plan.spec.cluster.version, plan.charts.get(CHART.name)
    if (
        chart
        and version
        and numbers(version)[:2] not in TAGS
        and not dig(chart.values, "image", "tag")
    ):
        fix = f"Set charts.{CHART.name}.values.image.tag."
        yield warning("cluster.version", "has no autoscaler that we know of.", fix)


@fleet_rule()
def autoscaler_may_be_the_second(plan: Plan) -> Problems:
    cluster = plan.spec.cluster
    if CHART.name in plan.charts and not cluster.create and "autoscaler" not in cluster.given():
        yield warning(
            "cluster.autoscaler",
            "gpufleet installs cluster-autoscaler, which scales every managed node group of the "
            "cluster.",
            "Set external if it has one already, or managed to confirm.",
        )
