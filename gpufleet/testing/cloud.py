"""What the stand-in clouds answer, for the sandbox and for `render` alike."""

import re
from dataclasses import dataclass, field

from gpufleet.catalog.versions import KUBERNETES
from gpufleet.merging import Json, digest
from gpufleet.spec.config import StackConfig
from gpufleet.spec.fleet import FleetSpec
from gpufleet.testing.answers import every_answer

ACCOUNT = "123456789012"
ZERO_ID = "00000000-0000-0000-0000-000000000000"
DEPLOYER = f"arn:aws:iam::{ACCOUNT}:role/deployer"
AKS_CLUSTER = "azure-native:containerservice:ManagedCluster"
GKE_CLUSTER = "gcp:container/cluster:Cluster"
EKS_CLUSTER = "aws:eks/cluster:Cluster"


@dataclass
class StandInCloud:
    """An account in which whatever a stack looks up exists, and can carry every feature."""

    server: str = "https://cluster.invalid"
    certificate: str = "bm9uZQ=="
    region: str = "us-east-1"
    vpc: str = "vpc-existing"
    # The zones that the stack file asks for, and those in which it says that its subnets lie.
    zones: list[str] = field(default_factory=list)
    subnet_zones: dict[str, str] = field(default_factory=dict)
    # The limit of every quota.
    quota: int = 1_000_000

    @classmethod
    def for_stack(cls, config: StackConfig, spec: FleetSpec) -> "StandInCloud":
        cloud = cls(region=config.values.get("aws:region", cls.region))
        network = spec.cluster.network
        cloud.vpc = (network and network.id) or cloud.vpc
        cloud.zones = sorted({zone for pool in spec.pools.values() for zone in pool.zones})
        spread = [(network.subnets, cloud.zones + cloud.aws_zones)] if network else []
        spread += [(pool.subnets, list(pool.zones)) for pool in spec.pools.values() if pool.zones]
        for subnets, zones in spread:
            distinct = list(dict.fromkeys(zones))
            cloud.subnet_zones |= {s: distinct[i % len(distinct)] for i, s in enumerate(subnets)}
        return cloud

    def create(self, kind: str, name: str, inputs: Json) -> tuple[str, Json]:
        """A resource's ID and outputs. They depend on nothing else, so they never drift."""
        id_ = f"{name}-{digest(kind)[:4]}"
        if kind.startswith(("kubernetes:", "pulumi:", "gpufleet:")):
            return id_, inputs
        outputs: Json = {"name": name, "arn": f"arn:aws:sandbox::{ACCOUNT}:{id_}"}
        if kind == AKS_CLUSTER:
            outputs |= self.aks_cluster({"resourceName": name} | inputs)
            inputs = inputs | {"identity": outputs["identity"]}  # a list goes in, a map comes out
        elif kind == GKE_CLUSTER:
            outputs |= self.gke_cluster(outputs | inputs)
        elif kind == EKS_CLUSTER:
            outputs |= self.eks_cluster(outputs | inputs)
            inputs = inputs | {"vpcConfig": inputs["vpcConfig"] | outputs["vpcConfig"]}
        elif kind.endswith(":UserAssignedIdentity"):
            outputs["principalId"] = ZERO_ID.replace("0", "1")
        elif kind.endswith(":Account"):
            outputs["email"] = f"{inputs['accountId']}@sandbox.iam.gserviceaccount.com"
        elif kind.endswith(":LaunchTemplate"):
            outputs["latestVersion"] = 1
        if not name.startswith("gpufleet-"):  # released renderings hold the IDs of our own
            outputs |= _well_formed(kind, name, id_, inputs)
        return outputs.pop("id", id_), outputs | inputs

    def look_up(self, token: str, args: Json) -> Json:
        """Answers a lookup. Raises KeyError for one that no module of `answers` knows."""
        package, _, function = token.split(":")
        return every_answer()[f"{package}:{function}"](self, args)

    def zone_of(self, subnet: str) -> str:
        named = re.search(r"\b[a-z]{2}(-gov)?-[a-z]+-\d[a-z]\b", subnet)
        return self.subnet_zones.get(subnet, named[0] if named else self.aws_zones[0])

    def aks_cluster(self, args: Json) -> Json:
        group = f"/subscriptions/{ZERO_ID}/resourceGroups/{args['resourceGroupName']}"
        name = args["resourceName"]
        return {
            "id": f"{group}/providers/Microsoft.ContainerService/managedClusters/{name}",
            "name": name,
            "location": args.get("location", "eastus"),
            "currentKubernetesVersion": args.get("kubernetesVersion", KUBERNETES),
            "identity": {"type": "UserAssigned"},
            "identityProfile": {"kubeletidentity": {"objectId": ZERO_ID.replace("0", "2")}},
            "agentPoolProfiles": [{"name": "existing", "mode": "System", "osType": "Linux"}],
        }

    def gke_cluster(self, args: Json) -> Json:
        location, name = args.get("location") or "us-central1", args["name"]
        is_zonal = location.count("-") > 1
        return {
            "id": f"projects/sandbox/locations/{location}/clusters/{name}",
            "name": name,
            "endpoint": self.server.removeprefix("https://"),
            "masterVersion": args.get("minMasterVersion", KUBERNETES),
            # The resource has one, and the lookup a list.
            "masterAuth": {"clusterCaCertificate": self.certificate},
            "masterAuths": [{"clusterCaCertificate": self.certificate}],
            "nodeLocations": [] if is_zonal else [f"{location}-{letter}" for letter in "abc"],
            "privateClusterConfigs": [{"enablePrivateNodes": True}],
            "controlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enabled": True}},
            "datapathProvider": "ADVANCED_DATAPATH",
            "enableMultiNetworking": True,
            "workloadIdentityConfigs": [{"workloadPool": "sandbox.svc.id.goog"}],
        }

    @property
    def aws_zones(self) -> list[str]:
        return sorted({*self.zones, *(self.region + letter for letter in "abc")})

    def eks_cluster(self, args: Json) -> Json:
        network: Json = {"clusterSecurityGroupId": "sg-cluster", "vpcId": self.vpc}
        if "vpcConfig" not in args:
            network["subnetIds"] = [f"subnet-{zone}" for zone in self.aws_zones]
        return {
            "id": args["name"],
            "name": args["name"],
            "version": args.get("version", KUBERNETES),
            "endpoint": self.server,
            "certificateAuthority": {"data": self.certificate},
            "certificateAuthorities": [{"data": self.certificate}],
            "vpcConfig": network,
        }


def _well_formed(kind: str, name: str, id_: str, inputs: Json) -> Json:
    """Returns identifiers that look like the cloud's, for what a program may hand to a pool."""
    group = f"/subscriptions/{ZERO_ID}/resourceGroups/{inputs.get('resourceGroupName')}/providers"
    network = f"{group}/Microsoft.Network/virtualNetworks/{inputs.get('virtualNetworkName')}"
    ids = {
        "aws:ec2/vpc:Vpc": f"vpc-{id_}",
        # With its zone, which a lookup reads back.
        "aws:ec2/subnet:Subnet": f"subnet-{inputs.get('availabilityZone')}-{digest(name)}",
        "aws:ec2/capacityReservation:CapacityReservation": f"cr-{digest(name)}",
        "azure-native:network:Subnet": f"{network}/subnets/{name}",
        "azure-native:compute:CapacityReservationGroup": (
            f"{group}/Microsoft.Compute/capacityReservationGroups/{name}"
        ),
    }
    if kind == "aws:iam/role:Role":
        return {"arn": f"arn:aws:iam::{ACCOUNT}:role/{name}"}
    return {"id": ids[kind]} if kind in ids else {}
