"""What only EKS refuses."""

import re

from gpufleet.catalog.names import GPU
from gpufleet.catalog.versions import numbers
from gpufleet.clouds.eks.launch_template import ROOT_DISK, given_disks
from gpufleet.clouds.eks.limits import (
    ACCELERATOR_LABEL,
    FIRST_G7_IMAGE,
    LIMITS,
    MAX_KEY_LENGTH,
    MAX_TAINTS,
)
from gpufleet.clouds.eks.user_data import decoded
from gpufleet.clouds.managed import private_cluster_problems
from gpufleet.merging import overridden
from gpufleet.plan.cloud import Form
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning
from gpufleet.spec.fields import is_opaque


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
                "zones",
                f"The VPC that gpufleet creates has no room for {zone}.",
                "Name a VPC of your own as cluster.network.",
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
        yield Problem("driver", "NVIDIA has no driver image for Amazon Linux.", "Remove it.")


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
            yield Problem(
                key, f"sizes the root disk, {name}.", "Remove its volumeSize, and set diskGb."
            )


@pool_rule(created=True)
def user_data_is_encoded(pool: PoolPlan, plan: Plan) -> Problems:
    given = overridden(pool.spec.overrides.launch_template, "userData")
    is_text = isinstance(given, str) and given.startswith(("#", "MIME-", "Content-", "apiVersion"))
    if is_text and not is_opaque(given) and decoded(given) is None:
        fix = "Write what this prints: base64 -w0 FILE"
        yield Problem("overrides.launchTemplate.userData", "must be in base64.", fix)


@pool_rule(created=True)
def accelerator_label_needs_gpus(pool: PoolPlan, plan: Plan) -> Problems:
    if ACCELERATOR_LABEL in pool.spec.labels and GPU not in (pool.resource_name, *pool.advertised):
        cause = f"makes the autoscaler wait for {GPU}, which these nodes never advertise."
        yield warning(f"labels.{ACCELERATOR_LABEL}", cause, "Remove it.")


@pool_rule(created=True)
def pinned_image_fits_the_pool(pool: PoolPlan, plan: Plan) -> Problems:
    image = str(pool.spec.node_image or overridden(pool.spec.overrides.node_pool, "releaseVersion"))
    if not (match := re.fullmatch(r"(1\.\d+)\.\d+-(\d{8})", image)):
        return
    minor, date = match.groups()
    if pool.spec.node_image and pool.version and numbers(pool.version)[:2] != numbers(minor):
        fix = f'Name an image of {pool.version}, or hold the pool with version: "{minor}".'
        yield Problem("nodeImage", f"is for Kubernetes {minor}, not {pool.version}.", fix)
    if date < FIRST_G7_IMAGE and any(each.name.startswith("g7.") for each in pool.machines):
        fix = f"Name a release of {FIRST_G7_IMAGE} or later."
        yield warning("nodeImage", f"{image} has no driver for a G7.", fix)


@pool_rule(created=True)
def held_pool_cannot_be_made_anew(pool: PoolPlan, plan: Plan) -> Problems:
    held, cluster = pool.spec.version, plan.spec.cluster.version
    if held and cluster and plan.creates_cluster and numbers(held) < numbers(cluster):
        yield warning(
            "version",
            f"holds a pool that exists, but EKS creates a node group only at {cluster}.",
            "Raise it before you add or replace this pool, and before the next cluster upgrade.",
        )


@fleet_rule(reads=("cluster.network", "cluster.apiAllowList"))
def private_eks_is_reachable(plan: Plan) -> Problems:
    cluster = plan.spec.cluster
    yield from private_cluster_problems(plan)
    if cluster.private and cluster.network and not cluster.api_allow_list:
        yield warning(
            "cluster.apiAllowList",
            "is absent, so only the cluster's own security group can reach the private endpoint.",
            "List the private range that Pulumi runs in.",
        )
