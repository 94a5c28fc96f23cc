"""What only Azure can tell about a stack, and the rules that judge it in a preview."""

from typing import NamedTuple

from gpufleet.merging import dig
from gpufleet.plan.model import Plan, Taint
from gpufleet.plan.operator import CONTROLLERS
from gpufleet.plan.rule import Problems, facts_rule
from gpufleet.problems import Problem

NAMESPACE = "Microsoft.ContainerService"
INFINIBAND_FEATURE = "AKSInfinibandSupport"


class InfiniBandFeature(NamedTuple):
    """The subscription's registration. A stack checks it, and does not own it."""

    # None where we may not read it.
    state: str | None


class ExistingCluster(NamedTuple):
    has_user_assigned_identity: bool
    # The taints of each Linux pool, by its name.
    taints_by_pool: dict[str, list[Taint]]


@facts_rule(InfiniBandFeature)
def subscription_has_infiniband(feature: InfiniBandFeature, plan: Plan) -> Problems:
    ours = [pool for pool in plan.with_fabric("infiniband") if pool.created]
    if ours and feature.state != "Registered":
        yield Problem(
            f"{ours[0].key}.fabric",
            f"The subscription's {INFINIBAND_FEATURE} is {feature.state or 'unknown to us'}. "
            "Unless it is Registered, nodes do not share a fabric.",
            f"Run: az feature register --namespace {NAMESPACE} --name {INFINIBAND_FEATURE}",
            is_warning=feature.state is None,
        )


@facts_rule(ExistingCluster)
def aks_cluster_can_reserve(cluster: ExistingCluster, plan: Plan) -> Problems:
    for pool in plan.created_pools:
        if pool.reserved and not cluster.has_user_assigned_identity:
            yield Problem(
                f"{pool.key}.capacity",
                "A reservation needs a cluster with a user-assigned identity that is Contributor "
                "on the reservation's resource group.",
                "Give the cluster one.",
            )


@facts_rule(ExistingCluster)
def controllers_have_a_node(cluster: ExistingCluster, plan: Plan) -> Problems:
    hosts = [
        [taint for taint in taints if taint.effect != "PreferNoSchedule"]
        for name, taints in cluster.taints_by_pool.items()
        if name not in plan.spec.pools
    ]
    for path in CONTROLLERS if hosts and plan.operator.delivery != "preinstalled" else ():
        tolerations = dig(plan.operator.values, *path, "tolerations", default=[])
        if not any(all(taint.is_tolerated_by(tolerations) for taint in host) for host in hosts):
            yield Problem(
                f"operator.values.{'.'.join(path)}.tolerations",
                f"Every pool of the cluster is tainted, such as with {hosts[0][0]}, so this "
                "controller cannot run.",
                "Tolerate that here, or add an untainted CPU pool.",
            )
