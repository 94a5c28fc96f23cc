"""The inputs of a pool's launch template."""

from typing import Any

from gpufleet.clouds.eks.user_data import user_data
from gpufleet.merging import Json, as_list, normalize_key, overlay, overridden
from gpufleet.plan.inputs import Late
from gpufleet.plan.model import Plan, PoolPlan

ROOT_DISK = "/dev/xvda"
# The overrides that are added to ours, and do not take their place.
_ADDED = ("vpcsecuritygroupids", "blockdevicemappings", "networkinterfaces", "userdata")


def launch_template(pool: PoolPlan, plan: Plan) -> Json:
    given, is_block = pool.spec.overrides.launch_template, pool.capacity == "capacity-block"
    # Any group in the template stops EKS from adding the cluster's, so we add it.
    theirs = as_list(overridden(given, "vpcSecurityGroupIds", []))
    groups = [Late("clusterSecurityGroup"), *(plan.secret("pools", group) for group in theirs)]
    is_group = (pool.spec.capacity.id or "").startswith("arn:")
    target = "capacityReservationResourceGroupArn" if is_group else "capacityReservationId"
    reservation = {target: plan.secret("pools", pool.spec.capacity.id)}
    interfaces: list[Any] = _efa_interfaces(pool, [*groups, Late("efaSecurityGroup")]) or [
        _with_groups(interface, groups, plan)
        for interface in as_list(overridden(given, "networkInterfaces", []))
    ]
    script = overridden(given, "userData")
    placement = pool.fabric and pool.fabric.placement
    inputs = {
        "instanceType": pool.machine.name if is_block else None,
        "instanceMarketOptions": {"marketType": "capacity-block"} if is_block else None,
        "capacityReservationSpecification": {"capacityReservationTarget": reservation}
        if pool.reserved
        else None,
        # EC2 takes the groups here or on the interfaces, and not in both places.
        "vpcSecurityGroupIds": None if interfaces else groups,
        "networkInterfaces": interfaces or None,
        "placement": {"groupName": Late("placementGroup") if placement is True else placement}
        if placement
        else None,
        "blockDeviceMappings": _disks(pool, plan),
        # One hop keeps pods away from the node's role.
        "metadataOptions": {"httpTokens": "required", "httpPutResponseHopLimit": 1},
        "userData": plan.secret("pools", user_data(script)) if script else user_data(None),
        "tagSpecifications": [
            {"resourceType": kind, "tags": plan.tags}
            for kind in ("instance", "volume")
            if plan.tags
        ],
        "tags": plan.tags,
        "updateDefaultVersion": True,
    }
    others = {key: value for key, value in given.items() if normalize_key(key) not in _ADDED}
    return overlay(inputs, plan.secret("pools", others))


def _with_groups(interface: object, groups: list[object], plan: Plan) -> object:
    if not isinstance(interface, dict):
        return interface  # the check against the provider's types reports it
    theirs = as_list(overridden(interface, "securityGroups", []))
    ours = {"securityGroups": [*groups, *(plan.secret("pools", group) for group in theirs)]}
    rest = {key: item for key, item in interface.items() if normalize_key(key) != "securitygroups"}
    return overlay(ours, plan.secret("pools", rest))


def given_disks(pool: PoolPlan) -> list[Json]:
    return as_list(overridden(pool.spec.overrides.launch_template, "blockDeviceMappings", []))


def _disks(pool: PoolPlan, plan: Plan) -> list[Json]:
    """Returns the root disk, with the user's disks added to it or merged over it."""
    ebs = {
        "volumeSize": pool.disk_gb,
        "volumeType": "gp3",
        "encrypted": "true",
        "deleteOnTermination": "true",
    }
    disks: Json = {ROOT_DISK: {"deviceName": ROOT_DISK, "ebs": ebs}}
    for disk in given_disks(pool):
        name = overridden(disk, "deviceName")
        disks[name] = overlay(disks.get(name, {}), plan.secret("pools", disk))
    return list(disks.values())


def _efa_interfaces(pool: PoolPlan, groups: list[object]) -> list[Json] | None:
    if not pool.fabric:
        return None
    cards = (pool.machine.efa_cards or range(pool.fabric.nics))[: pool.fabric.nics]
    # An efa-only interface has no address, so card 0 starts with an ordinary one.
    layout = [(0, 0, "interface"), *((card, int(card == 0), "efa-only") for card in cards)]
    return [
        {
            "networkCardIndex": card,
            "deviceIndex": device,
            "interfaceType": kind,
            "securityGroups": groups,
            "deleteOnTermination": "true",
        }
        for card, device, kind in layout
    ]
