"""`cloud: none`: any cluster that a kubeconfig leads to. gpufleet creates no nodes there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpufleet.clouds.own.distributions import TALOS_VALUES, toolkit_values
from gpufleet.merging import Json
from gpufleet.plan.addon import SideEffect
from gpufleet.plan.cloud import Cloud, Limits
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.nvidia_driver import plan_driver
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import Problem, warning
from gpufleet.spec.fleet import FleetSpec

# How the labels of each cloud's nodes start, or the contexts that its CLI writes.
_MANAGED = {
    "aks": r"kubernetes\.azure\.com/|karpenter\.azure\.com/",
    "gke": r"cloud\.google\.com/gke-|gke_",
    "eks": r"(eks\.amazonaws\.com|alpha\.eksctl\.io|karpenter\.k8s\.aws)/|arn:[-\w]+:eks:",
}


class OwnCluster(Cloud):
    name, title = "none", "cloud: none"
    limits = Limits(cluster_keys=("name", "kubeconfig", "context", "openshift", "distribution"))

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        if fleet.cluster.distribution != "talos":
            return pool
        return replace(pool, driver=plan_driver(pool.spec, pool.machine.gpu, "cloud"))

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        return TALOS_VALUES if fleet.cluster.distribution == "talos" else {}

    def operator_defaults(self, fleet: FleetSpec) -> Json:
        values: Json = {"platform": {"openshift": True}} if fleet.cluster.openshift else {}
        if fleet.operator.delivery != "preinstalled":
            # Only defaults: the hosts may have a toolkit, or keep containerd elsewhere.
            values |= toolkit_values(fleet.cluster.distribution)
        return values

    def side_effects(self, old: Plan, new: Plan) -> Iterator[SideEffect]:
        was, now = old.spec.cluster, new.spec.cluster
        if (was.kubeconfig, was.context) != (now.kubeconfig, now.context):
            yield SideEffect(
                "It must lead to the same cluster. For another one, start another stack."
            )


CLOUD = OwnCluster()


@fleet_rule(reads=("cluster.context",))
def cluster_is_named(plan: Plan) -> Problems:
    if not (plan.spec.cluster.kubeconfig or plan.spec.cluster.context):
        cause = "or cluster.context is required, so that no cluster is changed by accident."
        yield Problem("cluster.kubeconfig", cause)


@fleet_rule()
def nothing_to_tag(plan: Plan) -> Problems:
    for key in plan.spec.tags:
        yield Problem(f"tags.{key}", "has no effect: cloud: none has nothing to tag.", "Remove it.")


@fleet_rule()
def distribution_fits(plan: Plan) -> Problems:
    cluster = plan.spec.cluster
    if cluster.distribution and cluster.openshift:
        yield Problem("cluster.distribution", "contradicts cluster.openshift.", "Remove one.")
    for pool in plan.software_pools if cluster.distribution == "talos" else ():
        if pool.driver.source == "operator":
            cause = "operator cannot work on Talos, whose driver is a system extension."
            yield Problem(f"{pool.key}.driver", cause, "Remove it.")


@fleet_rule()
def nodes_are_not_a_clouds(plan: Plan) -> Problems:
    pools = plan.software_pools if plan.operator.delivery != "preinstalled" else []
    clues = {f"{pool.key}.selector.{key}": key for pool in pools for key in pool.selector}
    clues["cluster.context"] = plan.spec.cluster.context or "" if pools else ""
    for cloud, pattern in _MANAGED.items():
        if key := next((key for key, clue in clues.items() if re.match(pattern, clue)), None):
            yield warning(
                key,
                f"looks like {cloud.upper()}, whose nodes need other driver and toolkit settings "
                "than cloud: none gives.",
                f"Use cloud: {cloud}, with create: false on the cluster and on each pool.",
            )
