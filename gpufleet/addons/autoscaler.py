"""cluster-autoscaler, which only EKS leaves to its user, and the order in which pools grow."""

import json
from collections.abc import Iterator

from gpufleet.catalog.versions import Chart, numbers
from gpufleet.merging import Json, dig, merge
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import KubernetesObject, Late, manifest
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.objects import release
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning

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
PRIORITIES = "cluster-autoscaler-priority-expander"


def has_priorities(plan: Plan) -> bool:
    return any(pool.spec.priority is not None for pool in plan.created_pools)


def _priorities(plan: Plan) -> list[str]:
    """Returns the lines of the priority expander's settings. None of them, if it has no use."""
    ranks: dict[int, list[str]] = {}
    for pool in plan.created_pools:
        if pool.spec.priority is not None and (pattern := plan.platform.scaling_group(pool)):
            ranks.setdefault(pool.spec.priority + 1, []).append(pattern)
    # The expander passes over a pool that no pattern matches.
    ranks |= {0: [".*"]} if ranks else {}
    return [f"{rank}: {json.dumps(ranks[rank])}" for rank in sorted(ranks, reverse=True)]


def _sets_the_expander(plan: Plan) -> bool:
    return CHART.name in plan.charts or (plan.platform.runs_autoscaler and plan.creates_cluster)


def autoscaler_tag(cluster_version: str) -> str:
    minor = numbers(cluster_version)[:2]
    return TAGS[max((known for known in TAGS if known <= minor), default=min(TAGS))]


class Autoscaler(Addon):
    name, chart = "autoscaler", CHART

    def chart_values(self, plan: Plan) -> Json | None:
        managed = plan.cloud == "eks" and plan.spec.cluster.autoscaler == "managed"
        if not managed or not any(pool.size.autoscaled for pool in plan.created_pools):
            return None
        order = {"extraArgs": {"expander": "priority,least-waste"}} if has_priorities(plan) else {}
        return {
            **order,
            "cloudProvider": "aws",
            "awsRegion": plan.location,
            "autoDiscovery": {"clusterName": plan.cluster_name},
            "rbac": {"serviceAccount": {"name": CHART.name}},
        }

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if (lines := _priorities(plan)) and _sets_the_expander(plan):
            data = {"priorities": "\n".join(lines) + "\n"}
            body = manifest("v1", "ConfigMap", PRIORITIES, "kube-system", data=data)
            missing = "Pools grow in any order."
            yield KubernetesObject("priorities", body, after=("pools",), if_missing=missing)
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
        cause = "EKS needs a maximum of 1, so the autoscaler may start one node."
        yield warning("nodes", cause, "Write {min: 0, max: 1} to say that this is meant.")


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


@fleet_rule()
def priorities_reach_the_autoscaler(plan: Plan) -> Problems:
    if not (lines := _priorities(plan)):
        return
    chart = plan.charts.get(CHART.name)
    if chart and chart.values.get("expanderPriorities"):
        key = f"charts.{CHART.name}.values.expanderPriorities"
        yield Problem(key, "follows from the pools' priority.", "Remove it.")
    if not _sets_the_expander(plan):
        first = next(pool for pool in plan.created_pools if pool.spec.priority is not None)
        cause = "has no effect by itself, as gpufleet does not run this cluster's autoscaler."
        fix = f"Turn on its priority expander, and put this in kube-system/{PRIORITIES}:"
        yield Problem(f"{first.key}.priority", cause, fix, is_warning=True, lines=tuple(lines))
