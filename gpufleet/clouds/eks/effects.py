"""What a change to each provider input does on EKS."""

from gpufleet.plan.inputs import Effects, Role

_IMAGE = "Images other than EKS's AL2023 for NVIDIA are not supported. nodeImage pins its release."

NODE_POOL = Effects(
    create_only=(
        "amiType",
        "capacityType",
        "instanceTypes",
        "nodeRoleArn",
        "subnetIds",
    ),
    provider_replaces=(
        "clusterName",
        "region",
    ),
    rolling=(
        "releaseVersion",
        "version",
    ),
    kept_if_removed=(
        "releaseVersion",
        "version",
    ),
    derived={
        "nodeGroupName": "the pool's name",
        "nodeGroupNamePrefix": "the pool's name",
        "clusterName": "cluster.name",
        "instanceTypes": "machine",
        "amiType": _IMAGE,
        "scalingConfig": "nodes",
        "subnetIds": "subnets",
        "labels": "labels",
        "taints": "taints",
        "capacityType": "capacity",
        "diskSize": "diskGb",
        "launchTemplate": (
            "A template of your own is not supported. overrides.launchTemplate changes ours."
        ),
        "remoteAccess": "overrides.launchTemplate.keyName",
    },
)
# Each new version of a template rolls the nodes.
LAUNCH_TEMPLATE = Effects(
    provider_replaces=("region",),
    rolling=("*",),
    in_place=("tags",),
    derived={
        # Another name is another template, which replaces the node group.
        "name": "the pool's name",
        "namePrefix": "the pool's name",
        "instanceType": "machine",
        "instanceRequirements": (
            "Choosing machines by attributes is not supported. machine takes a list."
        ),
        "imageId": _IMAGE,
        "capacityReservationSpecification": "capacity",
        "instanceMarketOptions": "capacity",
        "networkInterfaces": "fabric",
        "placement.groupName": "fabric.placement",
        "iamInstanceProfile": (
            "An instance profile is not supported. cluster.nodeIdentity sets the role of all nodes."
        ),
    },
)
CLUSTER = Effects(
    provider_replaces=(
        "bootstrapSelfManagedAddons",
        "kubernetesNetworkConfig.ipFamily",
        "kubernetesNetworkConfig.serviceIpv4Cidr",
        "name",
        "outpostConfig",
        "region",
        "roleArn",
    ),
    kept_if_removed=("version",),
    derived={
        "name": "cluster.name",
        "version": "cluster.version",
        "vpcConfig.subnetIds": "cluster.network",
        "vpcConfig.publicAccessCidrs": "cluster.apiAllowList",
        "accessConfig": (
            "Other ways to authenticate are not supported. cluster.admins grants access."
        ),
    },
)
EFFECTS: dict[Role, Effects] = {
    "cluster": CLUSTER,
    "systemPool": NODE_POOL,
    "nodePool": NODE_POOL,
    "launchTemplate": LAUNCH_TEMPLATE,
}
