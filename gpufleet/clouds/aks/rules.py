"""What only AKS refuses."""

import re
from contextlib import suppress
from ipaddress import IPv4Address

from gpufleet.clouds.aks.inputs import service_range
from gpufleet.clouds.aks.limits import LIMITS, MAX_NODES_PER_POOL, SPOT_TAINT
from gpufleet.clouds.managed import private_cluster_problems
from gpufleet.merging import overridden
from gpufleet.plan.cloud import Form
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning


@fleet_rule()
def aks_cluster_is_usable(plan: Plan) -> Problems:
    cluster = plan.spec.cluster
    if not cluster.create and not cluster.resource_group:
        yield Problem("cluster.resourceGroup", "is required to find an existing AKS cluster.")
    if cluster.system_pool.nodes < 2:
        yield warning("cluster.systemPool.nodes", "is below the 2 that AKS asks for.", "Remove it.")
    if network := cluster.network:
        subnets = set(filter(None, (network.id, *network.subnets)))
        if len(subnets) != 1 or not LIMITS.subnet.fits(subnets.pop()):
            yield Problem("cluster.network", f"must be {LIMITS.subnet.expected}, and only one.")


@pool_rule(created=True)
def aks_pool_is_usable(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.size.max > MAX_NODES_PER_POOL:
        yield Problem("nodes", "AKS takes 1,000 nodes per pool at most.", "Split the pool.")
    if len(pool.spec.subnets) > 1:
        yield Problem("subnets", "An AKS pool has one subnet.", "Keep one.")
    placement = pool.fabric and pool.fabric.placement
    if isinstance(placement, str) and (not Form("(?i)/subscriptions/.*").fits(placement)):
        fix = "Remove it, or give a placement group's ID."
        yield Problem("fabric.placement", "AKS places the pool itself.", fix)
    for taint in pool.taints:
        is_spot = taint == SPOT_TAINT and pool.capacity == "spot"
        if taint.key.startswith("kubernetes.azure.com/") and not is_spot:
            fix = "Remove it. For its spot taint use capacity: spot."
            yield Problem("taints", f"{taint.key} is AKS's.", fix)


@pool_rule(created=True)
def aks_may_not_reserve(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.reserved and re.match(r"Standard_(ND|NC.*_H100)", pool.machine.name):
        yield warning("capacity", "Azure has listed this series as not reservable. Check first.")


@pool_rule(created=True)
def aks_has_a_driver_for_it(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.driver.source == "cloud" and pool.spec.gpu and not pool.machine.known:
        cause = "AKS installs none on a size it does not support."
        yield warning("driver", cause, "If it lacks this one, set driver: operator on every pool.")
    if pool.driver.source == "operator" and pool.machine.grid:
        cause = f"{pool.machine.name} needs the GRID driver, which only AKS has."
        yield Problem("driver", cause, "Remove driver from every pool.")


@pool_rule(created=True)
def spot_pools_do_not_surge(pool: PoolPlan, plan: Plan) -> Problems:
    for path in ("upgradeSettings.maxSurge", "upgradeSettings.maxUnavailable"):
        if pool.capacity == "spot" and overridden(pool.spec.overrides.node_pool, path) is not None:
            yield Problem(
                f"overrides.nodePool.{path}", "AKS rejects it on a spot pool.", "Remove it."
            )


@fleet_rule()
def dns_address_is_in_service_range(plan: Plan) -> Problems:
    path, services = "networkProfile.dnsServiceIP", service_range(plan)
    with suppress(ValueError):  # the provider reports what is no address
        address = IPv4Address(str(overridden(plan.spec.cluster.overrides, path)))
        if services and address not in services:
            cause = f"lies outside the Services' range, {services}."
            yield Problem(f"cluster.overrides.{path}", cause, "Remove it.")


@fleet_rule(reads=("cluster.network",))
def private_aks_is_reachable(plan: Plan) -> Problems:
    cluster = plan.spec.cluster
    override = overridden(cluster.overrides, "apiServerAccessProfile.enablePrivateCluster")
    if (cluster.private or override is True) and cluster.api_allow_list:
        yield Problem("cluster.apiAllowList", "AKS takes none on a private cluster.", "Remove it.")
    yield from private_cluster_problems(plan)


@pool_rule()
def infiniband_needs_ubuntu(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.os == "azurelinux" and pool.fabric:
        cause = "gpufleet supports InfiniBand on Ubuntu only."
        yield Problem("os", cause, "Remove it.")


@fleet_rule(reads=("registry.id",))
def nodes_may_pull_from_the_mirror(plan: Plan) -> Problems:
    registry = plan.spec.registry
    is_acr = re.match(r"(?i)[^/]+\.azurecr\.(io|cn|us)(/|$)", registry.host or "")
    if is_acr and not (registry.id or registry.pull_secrets):
        yield warning(
            "registry.id",
            "is absent, so the nodes can pull from this registry only if it is attached already.",
            "If it is not, set this to the registry's resource ID, and gpufleet grants them "
            "AcrPull. Azure rejects a second grant, so leave it out otherwise.",
        )
