"""The inputs of a GKE cluster and of its pools."""

from gpufleet.catalog.names import GKE_NETWORK_PROFILE_LABEL, SYSTEM_POOL
from gpufleet.clouds.gke.effects import NODE_POOL
from gpufleet.clouds.managed import Exclusion, with_overrides
from gpufleet.merging import Json, digest, overlay, overridden
from gpufleet.plan.inputs import CloudResource, Late, Role
from gpufleet.plan.model import Plan, PoolPlan

# The service account's roles are what limits a node.
NODE_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
RESERVATION_KEY = "compute.googleapis.com/reservation-name"
# GKE then leaves the pool alone until the support of its minor version ends.
_HOLD = [{"exclusionUntilEndOfSupports": [{"enabled": True}]}]
_WITHOUT_SURGE = Exclusion(
    "upgradeSettings.strategy",
    ("blue_green", "short_lived"),
    ("upgradeSettings.maxSurge", "upgradeSettings.maxUnavailable"),
)


def is_queued(pool: PoolPlan) -> bool:
    """Whether the pool gets its nodes through ProvisioningRequests only."""
    return overridden(pool.spec.overrides.node_pool, "queuedProvisioning.enabled") is True


def needs_private_flag(pool: PoolPlan) -> bool:
    """Whether the provider would ask for public nodes, as it does with any networkConfig."""
    given = overridden(pool.spec.overrides.node_pool, "networkConfig")
    return bool(pool.fabric or given) and overridden(given, "enablePrivateNodes") is None


def node_account_name(cluster_name: str, location: str) -> str:
    return f"gpufleet-{digest([cluster_name, location])}"


def _node_account(plan: Plan) -> Json:
    account = Late("nodeIdentity", plan.spec.cluster.node_identity)
    return {"serviceAccount": account, "oauthScopes": NODE_SCOPES}


def _any_pool(name: str, plan: Plan) -> Json:
    node_config = {
        "workloadMetadataConfig": {"mode": Late("metadataMode")},
        "resourceLabels": plan.tags,
    }
    return {
        "name": name,
        "cluster": Late("clusterName", (plan.project, plan.cluster_name)),
        "location": plan.location,
        "management": {"autoRepair": True, "autoUpgrade": True},
        "nodeConfig": _node_account(plan) | node_config,
    }


def cluster_resources(plan: Plan) -> dict[Role, CloudResource]:
    spec, network = plan.spec.cluster, plan.spec.cluster.network
    cluster = {
        "name": plan.cluster_name,
        "location": plan.location,
        "minMasterVersion": spec.version,
        "releaseChannel": {"channel": "REGULAR"},
        "network": network.id if network else Late("network", plan.project),
        "subnetwork": next(iter(network.subnets), None) if network else Late("subnet"),
        "networkingMode": "VPC_NATIVE",
        "ipAllocationPolicy": {"stackType": "IPV4"},
        # Both are fixed at creation, and a fabric may be wanted later.
        "datapathProvider": "ADVANCED_DATAPATH",
        "enableMultiNetworking": True,
        "privateClusterConfig": {"enablePrivateNodes": True},
        # Always sent: the provider would keep an old list that is merely left out.
        "masterAuthorizedNetworksConfig": {
            "cidrBlocks": [{"cidrBlock": cidr} for cidr in spec.api_allow_list or ["0.0.0.0/0"]],
            "gcpPublicCidrsAccessEnabled": not spec.api_allow_list,
        }
        if not spec.private
        else None,
        # The provider keeps what is merely left out, so a written false is sent too.
        "controlPlaneEndpointsConfig": {
            "dnsEndpointConfig": {"allowExternalTraffic": spec.private},
            "ipEndpointsConfig": {"enabled": not spec.private},
        }
        if "private" in spec.given()
        else None,
        "workloadIdentityConfig": {"workloadPool": f"{plan.project}.svc.id.goog"},
        "removeDefaultNodePool": True,
        "initialNodeCount": 1,
        "nodeConfig": _node_account(plan),
        "resourceLabels": plan.tags or None,
        "deletionProtection": spec.protect,
    }
    total = spec.system_pool.nodes

    def spread(zones: list[str]) -> list[str]:
        # GKE counts per zone, so take as many zones as divide the total.
        return zones[: max(n for n in range(1, len(zones) + 1) if total % n == 0)]

    system_pool = {
        "nodeLocations": Late("zones", total, spread),
        "nodeCount": Late("zones", total, lambda zones: total // len(spread(zones))),
        "nodeConfig": {"machineType": plan.system_machine},
    }
    cluster = with_overrides(plan, "cluster", cluster, spec.overrides)
    system_pool = overlay(_any_pool(SYSTEM_POOL, plan), system_pool)
    # nodeConfig describes the default pool, which is gone once the cluster is up.
    ignored = ["nodeConfig"]
    if spec.private:
        # The provider reads "no public IP endpoint" as this flag, and would turn it off again.
        ignored.append("privateClusterConfig.enablePrivateEndpoint")
    return {
        "cluster": CloudResource(cluster, spec.protect, tuple(ignored)),
        "systemPool": CloudResource(system_pool, None, (), NODE_POOL.create_only),
    }


def pool_resources(pool: PoolPlan, plan: Plan) -> dict[Role, CloudResource]:
    size = pool.size
    per_zone = size.initial // max(1, len(pool.spec.zones))
    autoscaling = {
        "totalMinNodeCount": size.min,
        "totalMaxNodeCount": size.max,
        # Scarce capacity is taken in whichever zone has it.
        "locationPolicy": "BALANCED" if pool.capacity == "on-demand" else "ANY",
    }
    network = dict(_FABRIC_NETWORKS.get(pool.fabric_type, {}))
    if needs_private_flag(pool):
        network["enablePrivateNodes"] = Late("privateNodes")
    placement = pool.fabric and pool.fabric.placement
    policy = {"type": "COMPACT", "policyName": None if placement is True else placement}
    inputs = {
        # Left out, the count would be multiplied by the cluster's zones.
        "nodeLocations": list(pool.spec.zones) or Late("zones", None, lambda zones: zones[:1]),
        "nodeCount": None if size.autoscaled else per_zone,
        "initialNodeCount": per_zone if size.autoscaled else None,
        "autoscaling": autoscaling if size.autoscaled else None,
        "management": {"autoRepair": pool.capacity != "flex-start"},
        # A full reservation has no machine to surge into.
        "upgradeSettings": {"maxSurge": 0, "maxUnavailable": 1} if pool.reserved else None,
        "version": pool.spec.version,
        "maintenancePolicies": _HOLD if pool.spec.version else None,
        "nodeDrainConfigs": [{"respectPdbDuringNodePoolDeletion": True}],
        "networkConfig": network or None,
        "placementPolicy": policy if placement else None,
        "nodeConfig": _node_config(pool, plan),
    }
    inputs = overlay(_any_pool(pool.name, plan), inputs)
    inputs = with_overrides(plan, "pools", inputs, pool.spec.overrides.node_pool, _WITHOUT_SURGE)

    # A resize by hand can alter it, and a change to it replaces the pool.
    ignored = ["initialNodeCount"] if size.autoscaled else []
    if pool.fabric_type == "roce":
        ignored.append(f'nodeConfig.labels["{GKE_NETWORK_PROFILE_LABEL}"]')  # GKE adds it
    # A fabric's networks and placement belong to one zone.
    replacing = (*NODE_POOL.create_only, *(["nodeLocations"] if pool.fabric else []))
    return {"nodePool": CloudResource(inputs, pool.protect_option, tuple(ignored), replacing)}


_FABRIC_NETWORKS: dict[str | None, Json] = {
    "roce": {"acceleratorNetworkProfile": "auto"},
    "tcpxo": {"additionalNodeNetworkConfigs": Late("tcpxoNetworks")},
}


def _node_config(pool: PoolPlan, plan: Plan) -> Json:
    machine = pool.machine
    config: Json = {
        "machineType": machine.name,
        "imageType": "COS_CONTAINERD" if pool.os == "cos" else "UBUNTU_CONTAINERD",
        "guestAccelerators": [
            {
                "type": machine.gpu.gke_accelerator or "",
                "count": machine.count,
                # GKE's own install is finished by its device plugin, which we turn off.
                "gpuDriverInstallationConfig": {"gpuDriverVersion": "INSTALLATION_DISABLED"},
            }
        ],
        "labels": pool.labels,
        "taints": [
            {"key": taint.key, "value": taint.value, "effect": taint.upper_case_effect}
            for taint in pool.taints
        ],
        "diskSizeGb": pool.disk_gb,
        "gvnic": {"enabled": True} if pool.fabric else None,
    }
    if machine.local_ssds:
        # GKE attaches them anyway, and the next preview would replace a pool that says otherwise.
        config["ephemeralStorageLocalSsdConfig"] = {"localSsdCount": machine.local_ssds}
    if pool.reserved:
        config["reservationAffinity"] = {
            "consumeReservationType": "SPECIFIC_RESERVATION",
            "key": RESERVATION_KEY,
            "values": [plan.secret("pools", pool.spec.capacity.id)],
        }
    elif pool.capacity != "on-demand":
        config["reservationAffinity"] = {"consumeReservationType": "NO_RESERVATION"}
        config["spot" if pool.capacity == "spot" else "flexStart"] = True
    return config
