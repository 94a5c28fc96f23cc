"""One made-up account, answered in each cloud's own terms.

Invokes go to mocks, and REST calls to a server on loopback. Every answer is checked against the
cloud's description as it is given. A REST list comes one entry to a page.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from gpufleet.testing import FleetMocks
from tests.components.preflight import descriptions
from tests.support import MACHINES, PLAIN, RESERVATION_GROUP

TOKEN = "hunter2-bearer"
AMPLE = 10_000
# The SDKs load their parts on first use, which is not safe in several threads.
_LAZY_IMPORTS = threading.Lock()
ZONES = {
    "aks": ("1", "2"),
    "gke": ("us-central1-a", "us-central1-b"),
    "eks": ("us-east-1c", "us-east-1d"),
}
OTHER_MACHINE = {"aks": "Standard_NC24ads_A100_v4", "gke": "a2-highgpu-1g", "eks": "p4d.24xlarge"}


class Held(NamedTuple):
    """A reservation."""

    size: int = 4
    used: int = 0
    machine: str | None = None
    zone: int = 0
    is_active: bool = True


class FailureError(Exception):
    pass


@dataclass
class Account:
    cloud: str
    # The quota of the ordinary pool's machine, counted in its nodes. The others are ample.
    limit: int = AMPLE
    used: int = 0
    # By name, the size of each pool. None: there is no cluster yet.
    pools: dict[str, int] | None = None
    pool_machine: str | None = None
    running: str = "1.35"
    # Which of ZONES sell the machine.
    sold_in: tuple[int, ...] = (0, 1)
    reservation: Held | None = field(default_factory=Held)
    versions: tuple[str, ...] = ("1.35", "1.36")
    # The subjects that get no proper answer.
    denied: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()
    slow: tuple[str, ...] = ()
    # What else an answer holds, by the name of a function or the end of a path.
    changed: dict = field(default_factory=dict)

    def __post_init__(self):
        self.machine = PLAIN[self.cloud]["machine"]
        self.zones = [ZONES[self.cloud][index] for index in self.sold_in]
        self.requests, self.faults = [], []
        self.may_answer = threading.Event()

    def _about(self, subject):
        """Returns whether there is anything to say."""
        if subject in self.slow:
            self.may_answer.wait(20)
        if subject in self.denied:
            raise FailureError(403, f"AccessDenied: not authorized to read gpu-404 with {TOKEN}")
        return subject not in self.empty

    def _cluster(self):
        if self._about("cluster") and self.pools is None:
            raise FailureError(404, "ResourceNotFound")
        return "cluster" not in self.empty

    def _held(self):
        if self._about("reservations") and not self.reservation:
            raise FailureError(404, "NotFound")
        return "reservations" not in self.empty and self.reservation


class Aws(Account):
    def invoke(self, function, args):
        match function:
            case "getCluster":
                return {"version": self.running} if self._cluster() else {}
            case "getNodeGroups":
                return {"names": ["theirs", *self.pools]}
            case "getNodeGroup":
                name = args["nodeGroupName"]
                machine = "m6i.xlarge" if name == "system" else self.pool_machine or self.machine
                return {
                    "instanceTypes": [machine],
                    "capacityType": descriptions.check_aws_word(
                        "ON_DEMAND", "eks", "CapacityTypes"
                    ),
                    "scalingConfigs": [{"desiredSize": self.pools[name]}],
                    "version": self.running,
                }
            case "getServiceQuota":
                is_ours = args["quotaCode"] == "L-DB2E81BA"
                return (
                    {"value": 4.0 * (self.limit if is_ours else AMPLE)}
                    if self._about("quota")
                    else {}
                )
            case "getInstances":
                self._about("usage")
                return {"ids": self._instances({f["name"]: f["values"] for f in args["filters"]})}
            case "getInstanceTypeOfferings":
                return {"locations": self.zones if self._about("zones") else []}
            case "getAvailabilityZones":
                return {"names": list(ZONES["eks"]), "zoneIds": ["use1-az0", "use1-az1"]}
            case "getCapacityBlockReservation":
                return self._reservation(held) if (held := self._held()) else {}
            case "getClusterVersions":
                known = {"1.29": "UNSUPPORTED"} | dict.fromkeys(self.versions, "STANDARD_SUPPORT")
                listed = [
                    {
                        "clusterVersion": version,
                        "versionStatus": descriptions.check_aws_word(word, "eks", "VersionStatus"),
                    }
                    for version, word in known.items()
                ]
                return {"clusterVersions": listed if self._about("versions") else []}

    def _instances(self, filters):
        """`used` on-demand instances, and others that take other quotas."""
        kinds = [None] * self.used + ["spot", "capacity-block"]
        kinds += ["reserved"] * self.changed.get("reserved", 0)
        descriptions.check_ec2_filters(filters)
        for kind in filters.get("instance-lifecycle", ()):
            descriptions.check_aws_word(kind, "ec2", "InstanceLifecycleType")
        return [
            f"i-{index}"
            for index, kind in enumerate(kinds)
            if self.machine in filters["instance-type"]
            and kind in filters.get("instance-lifecycle", [kind])
            and (kind == "reserved" or "capacity-reservation-id" not in filters)
        ]

    def _reservation(self, held):
        state = self.changed.get("state", "active" if held.is_active else "expired")
        return {
            "state": descriptions.check_aws_word(state, "ec2", "CapacityReservationState"),
            "instanceType": held.machine or self.machine,
            "startDate": self.changed.get("start", "2020-01-01T00:00:00Z"),
            # As its owner calls it.
            "availabilityZone": "us-east-1f",
            "availabilityZoneId": f"use1-az{held.zone}",
            "instanceCount": held.size,
            "availableInstanceCount": held.size - held.used,
        }


class Azure(Account):
    def invoke(self, function, args):
        if function == "getManagedCluster":
            sizes = {"system": "Standard_D4s_v5", "theirs": "Standard_D4s_v5"}
            pools = [
                {
                    "name": name,
                    "vmSize": sizes.get(name, self.pool_machine or self.machine),
                    "count": count,
                    "scaleSetPriority": "Regular",
                    "currentOrchestratorVersion": f"{self.running}.1",
                    "availabilityZones": [ZONES["aks"][0]],
                }
                for name, count in {"theirs": 2, **(self.pools or {})}.items()
            ]
            found = {"location": "westeurope", "currentKubernetesVersion": f"{self.running}.1"}
            return found | {"agentPoolProfiles": pools} if self._cluster() else {}
        return {"token": TOKEN} if function == "getClientToken" else {"subscriptionId": "ours"}

    def get(self, path, query):
        kind = path.rpartition("/")[2]
        if kind == "kubernetesVersions":
            minors = [{"version": v, "patchVersions": {f"{v}.1": {}}} for v in self.versions]
            answer = {"values": minors if self._about("versions") else []}
        else:
            entries, page = getattr(self, f"_{kind.lower()}")(), int(query.get("page", 0))
            answer = {"value": entries[page : page + 1]}
            if entries[page + 1 :]:
                # Another host, which must not get the token.
                answer["nextLink"] = f"http://127.0.0.1:1{path}?page={page + 1}"
        with _LAZY_IMPORTS:
            descriptions.check_azure(path, answer)
        return answer

    def _usages(self):
        ample = ("cores", "lowPriorityCores", "standardDSv5Family", "StandardNCADSA100v4Family")
        rows = [(name, 0, AMPLE) for name in ample]
        rows.append(("standard NCASv3_T4 family", 4 * self.used, 4 * self.limit))
        return [
            {"name": {"value": name}, "currentValue": used, "limit": limit, "unit": "Count"}
            for name, used, limit in rows
            if self._about("quota")
        ]

    def _skus(self):
        barred = [zone for zone in ZONES["aks"] if zone not in self.zones]
        restriction = {
            "type": "Zone" if self.zones else "Location",
            "reasonCode": "NotAvailableForSubscription",
            "restrictionInfo": {"zones": barred},
        }
        size = {
            "resourceType": "virtualMachines",
            "name": self.machine,
            "capabilities": [{"name": "LowPriorityCapable", "value": "True"}],
            "locationInfo": [{"zones": list(ZONES["aks"])}],
            "restrictions": [restriction] if barred else [],
        }
        disk = {"resourceType": "disks", "name": "Premium_LRS"}
        return [disk, size | self.changed.get("sku", {})] if self._about("zones") else []

    def _capacityreservations(self):
        if not (held := self._held()):
            return []
        properties = {
            "provisioningState": "Succeeded" if held.is_active else "Failed",
            "virtualMachinesAssociated": [{"id": RESERVATION_GROUP}] * held.used,
        }
        return [
            {
                "sku": {"name": name, "capacity": held.size},
                "zones": [ZONES["aks"][held.zone]],
                "properties": properties,
            }
            for name in ("Standard_D4s_v5", held.machine or self.machine)
        ]


class Google(Account):
    def invoke(self, function, args):
        match function:
            case "getClientConfig":
                return {"accessToken": TOKEN}
            case "getCluster":
                version = f"{self.running}.1-gke.1"
                pools = [
                    {
                        "name": name,
                        "nodeCount": count,
                        "nodeLocations": [ZONES["gke"][0]],
                        "nodeConfigs": [
                            {
                                "machineType": self.pool_machine or self.machine,
                                "spot": self.changed.get("spot", False),
                            }
                        ],
                        "version": version,
                    }
                    for name, count in (self.pools or {}).items()
                ]
                return {"masterVersion": version, "nodePools": pools} if self._cluster() else {}
            case "getSQuotaInfo":
                self._about("family")
                infos = [
                    {
                        "dimensions": {"gpu_family": family, "region": region},
                        "applicableLocations": [region],
                        "details": [{"value": str(limit)}],
                    }
                    for (family, region), limit in self.changed.get("families", {}).items()
                ]
                general = {
                    "dimensions": {},
                    "applicableLocations": ["us-central1"],
                    "details": [{"value": ""}],
                }
                return {"dimensionsInfos": [*infos, general]}
            case "getMachineTypes":
                names = ["e2-standard-4", *(MACHINES["gke"] if args["zone"] in self.zones else ())]
                return {"machineTypes": [{"name": name} for name in names if self._about("zones")]}
            case "getEngineVersions":
                listed = [f"{v}.1-gke.1" for v in self.versions if self._about("versions")]
                return {
                    "validMasterVersions": listed,
                    "validNodeVersions": [*listed, "1.34.9-gke.1"],
                    "releaseChannelLatestVersion": {"RAPID": "1.36.1-gke.1"},
                    "releaseChannelDefaultVersion": {},
                }

    def _reservation(self, held, zone):
        if zone != ZONES["gke"][held.zone]:
            raise FailureError(404, "notFound")
        machines = {
            "count": str(held.size),
            "inUseCount": str(held.used),
            "instanceProperties": {"machineType": held.machine or self.machine},
        }
        return {"status": "READY" if held.is_active else "INVALID", "specificReservation": machines}

    def get(self, path, query):
        is_last = "pageToken" in query
        if "/reservations/" in path:
            answer = self._reservation(held, path.split("/")[-3]) if (held := self._held()) else {}
        elif path.endswith("/reservations"):
            self._about("usage")
            found = {"reservations": self.changed.get("reservations", []) if is_last else []}
            answer = {"items": {"zones/us-central1-a": found}}
        elif path.endswith("/acceleratorTypes"):
            has = is_last and path.split("/")[-2] in self.zones
            answer = {"items": [{"name": "nvidia-tesla-t4" if has else "nvidia-l4"}]}
        else:
            rows = {"NETWORKS": (5, 1), "NVIDIA_A100_GPUS": (AMPLE, 0), "CPUS": (AMPLE, 0)}
            rows |= {"NVIDIA_L4_GPUS": (self.limit, self.used), **self.changed.get("quotas", {})}
            listed = [
                {"metric": m, "limit": limit, "usage": used} for m, (limit, used) in rows.items()
            ]
            answer = {"quotas": listed} if self._about("quota") else {}
        if "items" in answer and not is_last:
            answer["nextPageToken"] = "a+b="
        assert query.get("pageToken", "a+b=") == "a+b="
        descriptions.check_google(path, query, answer)
        return answer


ACCOUNTS = {"aks": Azure, "gke": Google, "eks": Aws}


class AccountMocks(FleetMocks):
    def __init__(self, account):
        super().__init__()
        self._account = account

    def call(self, args):
        self.calls.append(args)
        try:
            answer = self._account.invoke(args.token.rpartition(":")[2], args.args)
            with _LAZY_IMPORTS:
                descriptions.check_invoke(args.token, args.args, answer)
        except FailureError as failure:
            return {}, [("", failure.args[1])]
        return answer, []


class RestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        account, url = self.server.account, urlsplit(self.path)
        account.requests.append(self.path)
        query = {name: value for name, (value,) in parse_qs(url.query).items()}
        try:
            assert self.headers["Authorization"] == f"Bearer {TOKEN}"
            status, answer = 200, account.get(url.path, query)
        except FailureError as failure:
            status, answer = failure.args
        except Exception as fault:  # the preflight would take it for the cloud's
            account.faults.append(fault)
            status, answer = 500, {}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass
