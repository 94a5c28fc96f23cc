"""The inputs of an AKS cluster and of its pools."""

from ipaddress import IPv4Address, IPv4Network

from gpufleet.addons.autoscaler import RESOURCE_TAG, has_priorities
from gpufleet.catalog.names import SYSTEM_POOL
from gpufleet.clouds.aks.effects import CLUSTER, NODE_POOL
from gpufleet.clouds.managed import Exclusion, with_overrides
from gpufleet.merging import digest, overridden
from gpufleet.plan.inputs import CloudResource, Late, Role
from gpufleet.plan.model import Plan, PoolPlan

# AKS's default, 10.0.0.0/16, overlaps the commonest virtual network.
SERVICE_RANGE, DNS_ADDRESS = "172.20.0.0/16", "172.20.0.10"

_MODE, _DATAPLANE, _POLICY = (
    f"networkProfile.network{name}" for name in ("PluginMode", "Dataplane", "Policy")
)
_NETWORK_EXCLUSIONS = (
    Exclusion("networkProfile.networkPlugin", ("kubenet", "none"), (_MODE, _DATAPLANE, _POLICY)),
    Exclusion(_POLICY, ("calico", "azure"), (_DATAPLANE,)),
    Exclusion(_DATAPLANE, ("azure",), (_POLICY,)),
)


def service_range(plan: Plan) -> IPv4Network | None:
    """Returns the range of the cluster's Services, unless an override of it cannot be read."""
    given = overridden(plan.spec.cluster.overrides, "networkProfile.serviceCidr", SERVICE_RANGE)
    try:
        return IPv4Network(str(given), strict=False)
    except ValueError:
        return None


def _dns_address(plan: Plan) -> str:
    services = service_range(plan)
    if not services or IPv4Address(DNS_ADDRESS) in services:
        return DNS_ADDRESS
    return str(services.network_address + 10)


def cluster_subnet(plan: Plan) -> str | None:
    network = plan.spec.cluster.network
    return next(iter(network.subnets), network.id) if network else None


def _resource_group(plan: Plan) -> Late:
    return Late("resourceGroup", plan.spec.cluster.resource_group)


def cluster_resources(plan: Plan) -> dict[Role, CloudResource]:
    spec, machine, subnet = plan.spec.cluster, plan.system_machine, cluster_subnet(plan)
    place = digest([spec.resource_group, plan.location])
    system_pool = {
        "name": SYSTEM_POOL,
        "mode": "System",
        "type": "VirtualMachineScaleSets",
        "osType": "Linux",
        "vmSize": machine,
        "count": spec.system_pool.nodes,
        "orchestratorVersion": spec.version,
        "vnetSubnetID": subnet,
        "enableNodePublicIP": False,
    }
    inputs = {
        "resourceName": plan.cluster_name,
        "resourceGroupName": _resource_group(plan),
        "location": plan.location,
        "kubernetesVersion": spec.version,
        # The first pool's machine and subnet cannot change, so the prefix follows them. Watching
        # the pool list instead would replace the cluster after a refresh, which adds the GPU
        # pools to that list.
        "dnsPrefix": f"gpufleet-{digest([plan.cluster_name, machine.lower(), subnet])}",
        # The default name is too long for a cluster name of over 28 characters.
        "nodeResourceGroup": f"{plan.cluster_name}-nodes-{place}",
        "sku": {"name": "Base", "tier": "Standard"},
        "identity": {"type": "UserAssigned", "userAssignedIdentities": [Late("identity")]},
        "enableRBAC": True,
        "aadProfile": {"managed": True, "enableAzureRBAC": True},
        "disableLocalAccounts": True,
        "oidcIssuerProfile": {"enabled": True},
        "securityProfile": {"workloadIdentity": {"enabled": True}},
        "networkProfile": {
            "networkPlugin": "azure",
            "networkPluginMode": "overlay",
            "networkDataplane": "cilium",
            "networkPolicy": "cilium",
            "serviceCidr": SERVICE_RANGE,
            "dnsServiceIP": _dns_address(plan),
        },
        "apiServerAccessProfile": {
            "authorizedIPRanges": list(spec.api_allow_list),
            "enablePrivateCluster": spec.private or None,
        },
        "autoScalerProfile": {"expander": "priority"} if has_priorities(plan) else None,
        # The default reimages every GPU node about once a week.
        "autoUpgradeProfile": {"nodeOSUpgradeChannel": "None"},
        "agentPoolProfiles": [system_pool],
        "tags": plan.tags or None,
    }
    inputs = with_overrides(plan, "cluster", inputs, spec.overrides, *_NETWORK_EXCLUSIONS)
    return {"cluster": CloudResource(inputs, spec.protect, (), CLUSTER.create_only)}


def pool_resources(pool: PoolPlan, plan: Plan) -> dict[Role, CloudResource]:
    size, spot = pool.size, pool.capacity == "spot"
    placement = pool.fabric and pool.fabric.placement
    ignored = ["count"] if size.autoscaled else []
    subnet: object = cluster_subnet(plan)
    pod_subnet = None
    if not plan.creates_cluster:
        # They come from the owner's system pool, and a new one must not replace ours.
        subnet, pod_subnet = Late("subnet"), Late("podSubnet")
        ignored += ["podSubnetID"] if pool.spec.subnets else ["podSubnetID", "vnetSubnetID"]
    inputs = {
        "agentPoolName": pool.name,
        "resourceName": Late("clusterName", plan.cluster_name),
        "resourceGroupName": _resource_group(plan),
        "mode": "User",
        "type": "VirtualMachineScaleSets",
        "vmSize": pool.machine.name,
        "orchestratorVersion": pool.version,
        "creationData": {"sourceResourceId": image} if (image := pool.spec.node_image) else None,
        "osType": "Linux",
        "osSKU": "AzureLinux" if pool.os == "azurelinux" else "Ubuntu",
        "osDiskSizeGB": pool.disk_gb,
        "gpuProfile": {"driver": "Install" if pool.driver.source == "cloud" else "None"},
        "count": size.initial,
        "enableAutoScaling": size.autoscaled,
        "minCount": size.min if size.autoscaled else None,
        "maxCount": size.max if size.autoscaled else None,
        "availabilityZones": list(pool.spec.zones) or None,
        "vnetSubnetID": next(iter(pool.spec.subnets), subnet),
        "podSubnetID": pod_subnet,
        "nodeLabels": pool.labels,
        "nodeTaints": [f"{taint.key}={taint.value}:{taint.effect}" for taint in pool.taints],
        "scaleSetPriority": "Spot" if spot else None,
        "scaleSetEvictionPolicy": "Delete" if spot else None,
        "spotMaxPrice": -1 if spot else None,
        "capacityReservationGroupID": plan.secret("pools", pool.spec.capacity.id),
        "proximityPlacementGroupID": placement if isinstance(placement, str) else None,
        # A full reservation has no machine to surge into.
        "upgradeSettings": {"maxSurge": "0", "maxUnavailable": "1"} if pool.reserved else None,
        "tags": plan.tags | _autoscaler_tags(pool) or None,
    }
    inputs = with_overrides(plan, "pools", inputs, pool.spec.overrides.node_pool)
    return {
        "nodePool": CloudResource(
            inputs, pool.protect_option, tuple(ignored), NODE_POOL.create_only
        )
    }


def _autoscaler_tags(pool: PoolPlan) -> dict[str, str]:
    # Azure has no '/' in tags and reads '_' as one, so a name with its own '_' cannot be told.
    return {
        (RESOURCE_TAG + name).replace("/", "_"): str(count)
        for name, count in pool.advertised.items()
        if pool.size.autoscaled and "_" not in name
    }
