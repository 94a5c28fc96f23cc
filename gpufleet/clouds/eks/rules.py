"""What only EKS refuses."""

import re

from gpufleet.clouds.eks.launch_template import ROOT_DISK, given_disks
from gpufleet.clouds.eks.limits import LIMITS, MAX_KEY_LENGTH, MAX_TAINTS
from gpufleet.merging import overridden
from gpufleet.plan.cloud import Form
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning


@fleet_rule()
def eks_network_is_complete(plan: Plan) -> Problems:
    network = plan.spec.cluster.network
    if network and not network.subnets and not Form("vpc-.*").fits(network.id or ""):
        yield Problem("cluster.network", "must be a VPC ID, vpc-..., or list subnets.")
    subnets = network.subnets if network else ()
    if len(subnets) == 1 or not all(map(LIMITS.subnet.fits, subnets)):
        yield Problem("cluster.network.subnets", "EKS needs subnet IDs in two zones or more.")


@pool_rule(created=True, reads=("subnets",))
def eks_pool_names_its_zone(pool: PoolPlan, plan: Plan) -> Problems:
    places = len(pool.spec.subnets or pool.spec.zones)
    if pool.reserved and places != 1:
        yield Problem("zones", "must name the one zone that the reservation is in.")
    elif pool.fabric and not places:
        yield Problem("zones", f"{pool.fabric.type} does not cross zones.", "Name exactly one.")
    for zone in pool.spec.zones if plan.creates_network else ():
        if zone.startswith(plan.region) and not re.fullmatch(r"\D+\d+[a-g]", zone):
            yield Problem(
                "zones", f"Our VPC has no room for {zone}.", "Bring one: cluster.network."
            )


@pool_rule(created=True)
def capacity_block_is_usable(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.capacity != "capacity-block":
        return
    if pool.size.initial:
        yield warning(
            "nodes", "must be 0 until the Capacity Block starts, and while the pool is upgraded."
        )
    if pool.fabric and isinstance(pool.fabric.placement, str):
        yield Problem(
            "fabric.placement", "A Capacity Block takes no placement group.", "Remove it."
        )


@pool_rule(created=True)
def operator_has_a_driver_for_it(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.driver.source == "operator":
        yield Problem("driver", "NVIDIA has no driver image for Amazon Linux.", "Use cloud.")


@pool_rule(created=True)
def eks_labels_and_taints_fit(pool: PoolPlan, plan: Plan) -> Problems:
    for key, value in pool.spec.labels.items():
        if len(key) > MAX_KEY_LENGTH or not value:
            yield Problem(f"labels.{key}", "EKS takes a key and a value of 1 to 63 characters.")
    if len(pool.taints) > MAX_TAINTS:
        yield Problem("taints", "EKS takes 50 at most, ours included.", "Remove some.")
    for taint in pool.taints:
        if len(taint.key) > MAX_KEY_LENGTH:
            yield Problem(
                "taints", "EKS takes keys of up to 63 characters.", f"Shorten {taint.key}."
            )


@pool_rule(created=True)
def disks_are_named_and_sized_once(pool: PoolPlan, plan: Plan) -> Problems:
    key = "overrides.launchTemplate.blockDeviceMappings"
    for disk in given_disks(pool):
        if not isinstance(name := overridden(disk, "deviceName"), str):
            yield Problem(key, "has an entry without a deviceName.", "Give it one.")
        elif name == ROOT_DISK and overridden(disk, "ebs.volumeSize") is not None:
            yield Problem(key, f"sizes the root disk, {name}.", "Use diskGb.")
