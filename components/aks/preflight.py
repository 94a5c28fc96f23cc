"""What the preflight asks Azure. The provider has no function for quota, sizes or versions."""

from collections.abc import Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote, urlsplit

from gpufleet.cost import facts
from gpufleet.cost.nodes import Nodes
from gpufleet.cost.prices import region_key
from gpufleet.merging import Json, dig
from gpufleet.plan.billing import Quota
from gpufleet.plan.model import PoolPlan
from gpufleet.spec.fields import is_opaque

from ..common.account import Account, Subject
from ..common.asking import NoAnswerError, NotFoundError, filled

# By how a region's name starts. A token must go to no other cloud than its own.
HOSTS = {
    "usgov": "https://management.usgovcloudapi.net",
    "usdod": "https://management.usgovcloudapi.net",
    "china": "https://management.chinacloudapi.cn",
    "": "https://management.azure.com",
}
MAX_PAGES = 100


def _squashed(name: str) -> str:
    return name.lower().replace(" ", "")


class AzureAccount(Account):
    package = "azure-native"
    permissions: ClassVar[Mapping[Subject, str]] = {
        "the cluster's pools": "Microsoft.ContainerService/managedClusters/read",
        "quota": "Microsoft.Compute/locations/usages/read",
        "zones": "Microsoft.Compute/skus/read",
        "reservations": "Reader on the capacity reservation group",
        "versions": "Reader on the subscription",
    }
    # An existing cluster is wherever it is, whatever the provider's location.
    _cluster_location = ""

    @property
    def _region(self) -> str:
        return region_key(self._cluster_location or self.plan.location)

    async def _list(self, path: str, field: str = "value") -> list[Json]:
        """Returns the entries of every page. A relative path is below the subscription."""
        if not self._region:
            raise NoAnswerError("the cluster's region is unknown")  # and with it the host
        try:
            token = filled((await self.ask.invoke("authorization:getClientToken")).get("token"))
            client = await self.ask.invoke("authorization:getClientConfig")
        except NotFoundError:
            raise NoAnswerError("no login") from None
        if not path.startswith("/"):
            path = f"/subscriptions/{client['subscriptionId']}/providers/{path}"
        host = next(host for start, host in HOSTS.items() if self._region.startswith(start))
        entries: list[Json] = []
        for _ in range(MAX_PAGES):
            page = await self.ask.get(host + path, token)
            entries += page.get(field) or []
            if not page.get("nextLink"):
                return list(filled(entries))
            link = urlsplit(page["nextLink"])
            path = f"/{link.path.lstrip('/')}?{link.query}"  # whichever host the link names
        raise NoAnswerError("too many pages")

    async def cluster(self, name: str) -> facts.ClusterNow:
        group = self.plan.spec.cluster.resource_group or f"{name}-gpufleet"
        if is_opaque(group):
            return self.now
        function = "containerservice:getManagedCluster"
        cluster = await self.ask.invoke(function, resourceGroupName=group, resourceName=name)
        location = cluster.get("location", "")
        if self.plan.creates_cluster and location and region_key(location) != self._region:
            return facts.ClusterNow("absent")  # it moves
        self._cluster_location = location
        pools = {
            pool["name"]: facts.PoolNow(
                [pool["vmSize"]] if pool.get("vmSize") else (),
                int(pool.get("count") or 0),
                pool.get("scaleSetPriority") == "Spot",
                pool.get("currentOrchestratorVersion") or "",
                pool.get("availabilityZones") or (),
            )
            for pool in filled(cluster.get("agentPoolProfiles"))
        }
        return facts.ClusterNow("found", cluster["currentKubernetesVersion"], pools)

    async def quota(self, quota: Quota) -> facts.QuotaUse:
        path = f"Microsoft.Compute/locations/{quote(self._region)}/usages?api-version=2024-07-01"
        usages = {_squashed(each["name"]["value"]): each for each in await self._list(path)}
        found = filled(usages.get(_squashed(quota.code)))
        return facts.QuotaUse(self.now, quota, int(found["limit"]), int(found["currentValue"]))

    async def offering(self, nodes: Nodes, zones: Sequence[str]) -> facts.Offering | None:
        (machine,), in_region = nodes.machines, quote(f"location eq '{self._region}'")
        skus = await self._list(
            f"Microsoft.Compute/skus?api-version=2021-07-01&$filter={in_region}"
        )
        sizes = {s["name"].lower(): s for s in skus if s["resourceType"] == "virtualMachines"}
        if not (size := filled(sizes).get(machine.name.lower())):
            # One that the catalog lacks too may be a private preview.
            absent = facts.Offering(self.now, nodes.name, zones, (), in_region=False)
            return absent if machine.known else None
        restrictions = size.get("restrictions") or []
        offered = {
            zone for each in size.get("locationInfo") or () for zone in each.get("zones") or ()
        }
        for each in restrictions:
            offered -= set(dig(each, "restrictionInfo", "zones", default=()))
        is_spot = nodes.capacity == "spot"
        has_no_spot = {"name": "LowPriorityCapable", "value": "False"} in size.get(
            "capabilities", ()
        )
        is_barred = any(each["type"] == "Location" for each in restrictions)
        return facts.Offering(
            self.now,
            nodes.name,
            zones,
            sorted(offered),
            in_region=not (is_barred or (is_spot and has_no_spot)),
            # The restrictions are those of on-demand machines.
            is_certain=not is_spot,
        )

    async def reservation(self, id_: str, pools: Sequence[PoolPlan]) -> facts.Reservation:
        # The provider's functions read its own subscription only, and a group may be shared.
        found = await self._list(f"{quote(id_)}/capacityReservations?api-version=2024-07-01")
        usable = [each for each in found if each["properties"]["provisioningState"] != "Failed"]
        places = [
            facts.Places(
                each["sku"].get("name", ""),
                next(iter(each.get("zones") or ()), ""),
                int(each["sku"]["capacity"]),
                len(each["properties"].get("virtualMachinesAssociated") or ()),
            )
            for each in usable
        ]
        names = [pool.name for pool in pools]
        return facts.Reservation(
            self.now, names, places, "" if usable else "failed", overflows=True
        )

    async def versions(self) -> facts.Versions:
        location = f"Microsoft.ContainerService/locations/{quote(self._region)}"
        minors = await self._list(f"{location}/kubernetesVersions?api-version=2026-09-01", "values")
        offered = [
            v for each in minors for v in (each["version"], *(each.get("patchVersions") or ()))
        ]
        return facts.Versions(self.now, offered)


ACCOUNT = AzureAccount
