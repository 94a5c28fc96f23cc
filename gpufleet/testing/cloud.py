"""What the stand-in clouds answer, for the sandbox and for `render` alike."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any

from gpufleet.catalog.versions import KUBERNETES
from gpufleet.merging import Json, digest
from gpufleet.spec.config import StackConfig
from gpufleet.spec.fleet import FleetSpec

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

    @classmethod
    def for_stack(cls, config: StackConfig, spec: FleetSpec) -> "StandInCloud":
        cloud = cls(region=config.values.get("aws:region", cls.region))
        network = spec.cluster.network
        cloud.vpc = (network and network.id) or cloud.vpc
        cloud.zones = sorted({zone for pool in spec.pools.values() for zone in pool.zones})
        spread = [(network.subnets, cloud.zones + cloud._aws_zones())] if network else []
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
            outputs |= self._aks_cluster(inputs)
            inputs = inputs | {"identity": outputs["identity"]}  # a list goes in, a map comes out
        elif kind == GKE_CLUSTER:
            outputs |= self._gke_cluster(outputs | inputs)
        elif kind == EKS_CLUSTER:
            outputs |= self._eks_cluster(inputs)
            inputs = inputs | {"vpcConfig": inputs["vpcConfig"] | outputs["vpcConfig"]}
        elif kind.endswith(":UserAssignedIdentity"):
            outputs["principalId"] = ZERO_ID.replace("0", "1")
        elif kind.endswith(":Account"):
            outputs["email"] = f"{inputs['accountId']}@sandbox.iam.gserviceaccount.com"
        elif kind.endswith(":LaunchTemplate"):
            outputs["latestVersion"] = 1
        return outputs.pop("id", id_), outputs | inputs

    def look_up(self, token: str, args: Json) -> Json:
        call = token.rpartition(":")[2]
        answers: dict[str, Any] = {
            "azure-native": self._azure_answer,
            "gcp": lambda _, query: self._gke_cluster(query),
            "aws": self._aws_answer,
        }
        answer: Json = answers[token.partition(":")[0]](call, args)
        return answer

    def _aks_cluster(self, args: Json) -> Json:
        group = f"/subscriptions/{ZERO_ID}/resourceGroups/{args['resourceGroupName']}"
        name = args["resourceName"]
        return {
            "id": f"{group}/providers/Microsoft.ContainerService/managedClusters/{name}",
            "name": name,
            "currentKubernetesVersion": args.get("kubernetesVersion", KUBERNETES),
            "identity": {"type": "UserAssigned"},
            "agentPoolProfiles": [{"name": "existing", "mode": "System", "osType": "Linux"}],
        }

    def _azure_answer(self, call: str, args: Json) -> Json:
        if call == "getManagedCluster":
            return self._aks_cluster(args)
        login = {"command": "kubelogin", "args": ["get-token", "--login", "devicecode"]}
        cluster = {"server": self.server, "certificate-authority-data": self.certificate}
        kubeconfig = {
            "clusters": [{"name": args.get("resourceName"), "cluster": cluster}],
            "users": [{"name": "user", "user": {"exec": login}}],
        }
        encoded = base64.b64encode(json.dumps(kubeconfig).encode()).decode()
        answers: dict[str, Json] = {
            "getClientConfig": {"objectId": ZERO_ID, "subscriptionId": ZERO_ID},
            "getSubscriptionFeatureRegistration": {"properties": {"state": "Registered"}},
            "listManagedClusterUserCredentials": {"kubeconfigs": [{"name": "", "value": encoded}]},
        }
        return answers[call]

    def _gke_cluster(self, args: Json) -> Json:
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
            "datapathProvider": "ADVANCED_DATAPATH",
            "enableMultiNetworking": True,
            "workloadIdentityConfigs": [{"workloadPool": "sandbox.svc.id.goog"}],
        }

    def _aws_zones(self) -> list[str]:
        return sorted({*self.zones, *(self.region + letter for letter in "abc")})

    def _eks_cluster(self, args: Json) -> Json:
        network: Json = {"clusterSecurityGroupId": "sg-cluster", "vpcId": self.vpc}
        if "vpcConfig" not in args:
            network["subnetIds"] = [f"subnet-{zone}" for zone in self._aws_zones()]
        return {
            "id": args["name"],
            "name": args["name"],
            "version": args.get("version", KUBERNETES),
            "endpoint": self.server,
            "certificateAuthority": {"data": self.certificate},
            "certificateAuthorities": [{"data": self.certificate}],
            "vpcConfig": network,
        }

    def _aws_answer(self, call: str, args: Json) -> Json:
        zones = self._aws_zones()
        if call == "getCluster":
            return self._eks_cluster(args)
        if call == "getSubnet":
            named = args["id"].removeprefix("subnet-")
            zone = self.subnet_zones.get(args["id"], named if named in zones else zones[0])
            return {"id": args["id"], "availabilityZone": zone, "vpcId": self.vpc}
        answers: dict[str, Json] = {
            "getSubnets": {"ids": [f"subnet-{zone}" for zone in zones]},
            "getAvailabilityZones": {"names": zones, "zoneIds": [f"id-{zone}" for zone in zones]},
            "getCallerIdentity": {"arn": f"arn:aws:sts::{ACCOUNT}:assumed-role/deployer/session"},
            "getSessionContext": {"issuerArn": DEPLOYER},
            "getAddon": {
                "addonVersion": "v1.99.0-sandbox",
                "configurationValues": json.dumps(
                    {"dcgmAgent": {"tolerations": [{"operator": "Exists"}]}}
                ),
            },
            "getAddonVersion": {"version": "v1.99.0-sandbox"},
            "getInstanceTypeOfferings": {"locations": zones},
        }
        return answers[call]
