"""The answers to the preflight: an account that sells everything, up to the cloud's `quota`."""

from urllib.parse import urlsplit

from gpufleet.catalog.gpus import GPUS
from gpufleet.clouds import find_cloud
from gpufleet.cost.facts import STAND_IN_TOKEN
from gpufleet.merging import Json
from gpufleet.plan.billing import Quota
from gpufleet.spec.fleet import CloudName
from gpufleet.testing.answers import Answers
from gpufleet.testing.cloud import StandInCloud

MINORS = [f"1.{minor}" for minor in range(20, 100)]
# A reservation here names no machine and no zone, and so fits every pool.
RESERVED = 100_000


def _quotas(name: CloudName) -> set[Quota]:
    cloud = find_cloud(name)
    machines = [*cloud.machines.values(), cloud.billing.system_machine(cloud.system_machine)]
    kinds = cloud.limits.capacities
    return {
        quota for each in machines for kind in kinds for quota in cloud.billing.quotas(each, kind)
    }


def _azure_rest(cloud: StandInCloud, args: Json) -> Json:
    usages = [
        {"name": {"value": quota.code}, "currentValue": 0, "limit": cloud.quota}
        for quota in sorted(_quotas("aks"))
    ]
    everywhere = {"resourceType": "virtualMachines", "locationInfo": [{"zones": list("123456789")}]}
    sizes = [{"name": each.name, **everywhere} for each in find_cloud("aks").machines.values()]
    reservation = {"sku": {"capacity": RESERVED}, "properties": {"provisioningState": "Succeeded"}}
    answers: dict[str, Json] = {
        "capacityReservations": {"value": [reservation]},
        "usages": {"value": usages},
        "skus": {"value": sizes},
        "kubernetesVersions": {"values": [{"version": minor} for minor in MINORS]},
    }
    return answers[urlsplit(args["url"]).path.rpartition("/")[2]]


def _google_rest(cloud: StandInCloud, args: Json) -> Json:
    if args["url"].endswith("/acceleratorTypes"):
        return {"items": [{"name": g.gke_accelerator} for g in GPUS.values() if g.gke_accelerator]}
    if "/reservations/" in args["url"]:
        return {"status": "READY", "specificReservation": {"count": str(RESERVED)}}
    # Any other quota is then read through getSQuotaInfo.
    return {"quotas": [{"metric": "GPUS_ALL_REGIONS", "limit": cloud.quota, "usage": 0}]}


ANSWERS: Answers = {
    "aws:getNodeGroups": lambda *_: {"names": []},
    "aws:getServiceQuota": lambda cloud, _: {"value": float(cloud.quota)},
    "aws:getInstances": lambda *_: {"ids": []},
    "aws:getCapacityBlockReservation": lambda *_: {
        "state": "active",
        "instanceCount": RESERVED,
        "availableInstanceCount": RESERVED,
    },
    "aws:getClusterVersions": lambda *_: {
        "clusterVersions": [
            {"clusterVersion": minor, "versionStatus": "STANDARD_SUPPORT"} for minor in MINORS
        ]
    },
    "azure-native:getClientToken": lambda *_: {"token": STAND_IN_TOKEN},
    "azure-native:get": _azure_rest,
    "gcp:getClientConfig": lambda *_: {"accessToken": STAND_IN_TOKEN},
    "gcp:get": _google_rest,
    "gcp:getSQuotaInfo": lambda cloud, _: {
        "dimensionsInfos": [{"details": [{"value": str(cloud.quota)}]}]
    },
    "gcp:getMachineTypes": lambda *_: {
        "machineTypes": [{"name": name} for name in find_cloud("gke").machines]
    },
    "gcp:getEngineVersions": lambda *_: {"validMasterVersions": MINORS},
}
