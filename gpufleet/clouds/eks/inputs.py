"""The inputs of an EKS cluster and of its node groups."""

import re

from gpufleet.addons.autoscaler import RESOURCE_TAG
from gpufleet.addons.efa import NODE_HUGE_PAGES
from gpufleet.catalog.names import HUGE_PAGES, SYSTEM_POOL
from gpufleet.clouds.eks.effects import NODE_POOL
from gpufleet.clouds.eks.launch_template import launch_template
from gpufleet.clouds.managed import Exclusion, with_overrides
from gpufleet.merging import Json
from gpufleet.plan.inputs import CloudResource, Late, Role
from gpufleet.plan.model import Plan, PoolPlan

CAPACITY_TYPES = {"spot": "SPOT", "capacity-block": "CAPACITY_BLOCK"}
_BY_PERCENT = Exclusion(
    "updateConfig.maxUnavailablePercentage", (), ("updateConfig.maxUnavailable",)
)


def _cluster_subnets(plan: Plan) -> Late:
    network = plan.spec.cluster.network
    return Late("clusterSubnets", network and (network.subnets or network.id))


def _any_group(name: str, plan: Plan) -> Json:
    return {
        "nodeGroupName": name,
        "clusterName": Late("clusterName", (plan.location, plan.cluster_name)),
        "version": plan.spec.cluster.version,
        "nodeRoleArn": Late("nodeIdentity", plan.spec.cluster.node_identity),
        "nodeRepairConfig": {"enabled": True},
        "tags": plan.tags,
    }


def cluster_resources(plan: Plan) -> dict[Role, CloudResource]:
    spec = plan.spec.cluster
    cluster = {
        "name": plan.cluster_name,
        "version": spec.version,
        "roleArn": Late("clusterRole", plan.location),
        "vpcConfig": {
            "subnetIds": _cluster_subnets(plan),
            "endpointPrivateAccess": True,
            "endpointPublicAccess": not spec.private,
            "publicAccessCidrs": None
            if spec.private
            else list(spec.api_allow_list) or ["0.0.0.0/0"],
        },
        # The deployer gets an entry like any admin's; EKS's own would clash with it.
        "accessConfig": {
            "authenticationMode": "API",
            "bootstrapClusterCreatorAdminPermissions": False,
        },
        "bootstrapSelfManagedAddons": False,
        "enabledClusterLogTypes": ["api", "audit", "authenticator"],
        "tags": plan.tags,
    }
    machine, size = plan.system_machine, spec.system_pool.nodes
    is_graviton = re.match(r"[a-z]+\d+g", machine)
    system_pool = _any_group(SYSTEM_POOL, plan) | {
        "subnetIds": _cluster_subnets(plan),
        "instanceTypes": [machine],
        "amiType": "AL2023_ARM_64_STANDARD" if is_graviton else "AL2023_x86_64_STANDARD",
        "scalingConfig": {"minSize": size, "maxSize": size, "desiredSize": size},
    }
    looked_up = ("subnetIds",) if spec.network and not spec.network.subnets else ()
    cluster = with_overrides(plan, "cluster", cluster, spec.overrides)
    return {
        "cluster": CloudResource(cluster, spec.protect),
        "systemPool": CloudResource(system_pool, None, looked_up, NODE_POOL.create_only),
    }


def pool_resources(pool: PoolPlan, plan: Plan) -> dict[Role, CloudResource]:
    size, spec = pool.size, pool.spec
    inputs = _any_group(pool.name, plan) | {
        "version": pool.version,
        "releaseVersion": spec.node_image,
        "subnetIds": list(spec.subnets)
        or Late("poolSubnets", (_cluster_subnets(plan), spec.zones)),
        "amiType": f"AL2023_{'ARM_64' if pool.machine.arch == 'arm64' else 'x86_64'}_NVIDIA",
        # A Capacity Block's machine is in the launch template.
        "instanceTypes": None
        if pool.capacity == "capacity-block"
        else [machine.name for machine in pool.machines],
        "capacityType": CAPACITY_TYPES.get(pool.capacity, "ON_DEMAND"),
        "launchTemplate": {"id": Late("templateId"), "version": Late("templateVersion")},
        "scalingConfig": {
            "minSize": size.min,
            "maxSize": max(1, size.max),
            "desiredSize": size.initial,
        },
        # The default strategy adds nodes first, for which a full reservation has no room.
        "updateConfig": {
            "maxUnavailable": 1,
            "updateStrategy": "MINIMAL" if pool.reserved else "DEFAULT",
        },
        "labels": pool.labels,
        "taints": [
            {"key": taint.key, "value": taint.value or None, "effect": taint.upper_case_effect}
            for taint in pool.taints
        ],
        "tags": plan.tags | _autoscaler_tags(pool),
    }
    inputs = with_overrides(plan, "pools", inputs, spec.overrides.node_pool, _BY_PERCENT)

    ignored = ["scalingConfig.desiredSize"] if size.autoscaled else []
    if not (plan.creates_network or spec.zones or spec.subnets):
        # They are looked up. A subnet that someone adds later must not replace the pool.
        ignored.append("subnetIds")
    return {
        "launchTemplate": CloudResource(launch_template(pool, plan)),
        "nodePool": CloudResource(
            inputs, pool.protect_option, tuple(ignored), NODE_POOL.create_only
        ),
    }


def _autoscaler_tags(pool: PoolPlan) -> dict[str, str]:
    resources = {**pool.advertised, **({HUGE_PAGES: NODE_HUGE_PAGES} if pool.fabric else {})}
    return {
        RESOURCE_TAG + name: str(count) for name, count in resources.items() if pool.size.autoscaled
    }
