"""The lookups of clusters, networks and identities."""

import base64
import json

from gpufleet.merging import Json
from gpufleet.testing.answers import Answers
from gpufleet.testing.cloud import ACCOUNT, DEPLOYER, ZERO_ID, StandInCloud

ADDON_VERSION = "v1.99.0-sandbox"


def _aks_credentials(cloud: StandInCloud, args: Json) -> Json:
    login = {"command": "kubelogin", "args": ["get-token", "--login", "devicecode"]}
    cluster = {"server": cloud.server, "certificate-authority-data": cloud.certificate}
    kubeconfig = {
        "clusters": [{"name": args.get("resourceName"), "cluster": cluster}],
        "users": [{"name": "user", "user": {"exec": login}}],
    }
    encoded = base64.b64encode(json.dumps(kubeconfig).encode()).decode()
    return {"kubeconfigs": [{"name": "", "value": encoded}]}


def _subnet(cloud: StandInCloud, args: Json) -> Json:
    return {"id": args["id"], "availabilityZone": cloud.zone_of(args["id"]), "vpcId": cloud.vpc}


ANSWERS: Answers = {
    "azure-native:getManagedCluster": StandInCloud.aks_cluster,
    "azure-native:getClientConfig": lambda *_: {"objectId": ZERO_ID, "subscriptionId": ZERO_ID},
    "azure-native:getSubscriptionFeatureRegistration": lambda *_: {
        "properties": {"state": "Registered"}
    },
    "azure-native:listManagedClusterUserCredentials": _aks_credentials,
    "gcp:getCluster": StandInCloud.gke_cluster,
    "aws:getCluster": StandInCloud.eks_cluster,
    "aws:getSubnet": _subnet,
    "aws:getSubnets": lambda cloud, _: {"ids": [f"subnet-{zone}" for zone in cloud.aws_zones]},
    "aws:getAvailabilityZones": lambda cloud, _: {
        "names": cloud.aws_zones,
        "zoneIds": [f"id-{zone}" for zone in cloud.aws_zones],
    },
    "aws:getCallerIdentity": lambda *_: {
        "arn": f"arn:aws:sts::{ACCOUNT}:assumed-role/deployer/session"
    },
    "aws:getSessionContext": lambda *_: {"issuerArn": DEPLOYER},
    "aws:getAddon": lambda *_: {
        "addonVersion": ADDON_VERSION,
        "configurationValues": json.dumps({"dcgmAgent": {"tolerations": [{"operator": "Exists"}]}}),
    },
    "aws:getAddonVersion": lambda *_: {"version": ADDON_VERSION},
    "aws:getInstanceTypeOfferings": lambda cloud, _: {"locations": cloud.aws_zones},
}
