"""`cloud: none`: any cluster that a kubeconfig leads to. gpufleet creates no nodes there."""

from collections.abc import Iterator

from gpufleet.merging import Json
from gpufleet.plan.addon import SideEffect
from gpufleet.plan.cloud import Cloud, Limits
from gpufleet.plan.model import Plan
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import Problem
from gpufleet.spec.fleet import FleetSpec


class OwnCluster(Cloud):
    name, title = "none", "cloud: none"
    limits = Limits(cluster_keys=("name", "kubeconfig", "context", "openshift"))

    def operator_defaults(self, fleet: FleetSpec) -> Json:
        values: Json = {"platform": {"openshift": True}} if fleet.cluster.openshift else {}
        if fleet.operator.delivery != "preinstalled":
            values["toolkit"] = {"enabled": True}  # unless the user knows that the hosts have one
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
