"""What a change to each provider input does on AKS."""

from gpufleet.plan.inputs import Effects, Role

NODE_POOL = Effects(
    create_only=(
        "availabilityZones",
        "capacityReservationGroupID",
        "enableEncryptionAtHost",
        "enableNodePublicIP",
        "enableUltraSSD",
        "gpuProfile",
        "hostGroupID",
        "kubeletConfig",
        "kubeletDiskType",
        "linuxOSConfig",
        "maxPods",
        "osDiskSizeGB",
        "osDiskType",
        "podSubnetID",
        "proximityPlacementGroupID",
        "scaleSetEvictionPolicy",
        "scaleSetPriority",
        "spotMaxPrice",
        "vmSize",
        "vnetSubnetID",
    ),
    provider_replaces=(
        "resourceGroupName",
        "resourceName",
    ),
    rolling=(
        "creationData",
        "enableFIPS",
        "orchestratorVersion",
        "osSKU",
    ),
    kept_if_removed=("orchestratorVersion",),
    derived={
        "agentPoolName": "the pool's name",
        "resourceName": "cluster.name",
        "resourceGroupName": "cluster.resourceGroup",
        "vmSize": "machine",
        "count": "nodes",
        "enableAutoScaling": "nodes",
        "minCount": "nodes",
        "maxCount": "nodes",
        "availabilityZones": "zones",
        "vnetSubnetID": "subnets",
        "nodeLabels": "labels",
        "nodeTaints": "taints",
        "scaleSetPriority": "capacity",
        "capacityReservationGroupID": "capacity",
        "gpuProfile": "driver",
        "gpuInstanceProfile": "mig",
        "proximityPlacementGroupID": "fabric.placement",
        "osType": "Windows nodes are not supported.",
        "osSKU": "The key os takes ubuntu or azurelinux, and others are not supported.",
        "osDiskSizeGB": "diskGb",
        "mode": "A GPU pool is not supported as a system pool.",
    },
)
CLUSTER = Effects(
    create_only=("apiServerAccessProfile.enablePrivateCluster", "dnsPrefix"),
    provider_replaces=(
        "linuxProfile",
        "location",
        "networkProfile.dnsServiceIP",
        "networkProfile.networkDataplane",
        "networkProfile.networkPlugin",
        "networkProfile.outboundType",
        "networkProfile.podCidr",
        "networkProfile.serviceCidr",
        "resourceGroupName",
        "resourceName",
    ),
    derived={
        "resourceName": "cluster.name",
        "resourceGroupName": "cluster.resourceGroup",
        "location": "cluster.location",
        "kubernetesVersion": "cluster.version",
        "agentPoolProfiles": (
            "cluster.systemPool sets the CPU pool's machine and size, and more is not supported."
        ),
        "identity": "An identity of your own is not supported on a new cluster.",
        "apiServerAccessProfile.authorizedIPRanges": "cluster.apiAllowList",
    },
)
EFFECTS: dict[Role, Effects] = {"cluster": CLUSTER, "nodePool": NODE_POOL}
