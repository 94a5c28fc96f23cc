"""What the preflight asks Google. The provider has no function for the quota in use."""

import asyncio
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from gpufleet.catalog.gpus import GPUS
from gpufleet.clouds.gke import billing
from gpufleet.cost import facts
from gpufleet.cost.nodes import Nodes
from gpufleet.merging import Json, dig, overridden
from gpufleet.plan.billing import Quota
from gpufleet.plan.model import PoolPlan

from ..common.account import Account, Subject
from ..common.asking import NoAnswerError, NotFoundError, filled

COMPUTE = "https://compute.googleapis.com/compute/v1"
MAX_PAGES = 100


def _only(answer: Json, field: str) -> Json:
    """Returns a nested object, which the provider gives as a list of one or none."""
    entries: list[Json] = answer.get(field) or [{}]
    return entries[0]


class GoogleAccount(Account):
    package = "gcp"
    permissions: ClassVar[Mapping[Subject, str]] = {
        "the cluster's pools": "container.clusters.get and compute.instanceGroupManagers.get",
        "quota": "compute.regions.get, compute.projects.get and, with cloudquotas.googleapis.com "
        "enabled, cloudquotas.quotas.get",
        "quota in use": "compute.reservations.list",
        "zones": "compute.machineTypes.list and compute.acceleratorTypes.list",
        "reservations": "compute.reservations.get",
        "versions": "container.clusters.list",
    }

    async def _get(self, path: str, project: str | None = None) -> Json:
        try:
            client = await self.ask.invoke("organizations/getClientConfig:getClientConfig")
        except NotFoundError:
            raise NoAnswerError("no login") from None
        url = f"{COMPUTE}/projects/{quote(project or self.plan.project, safe='')}{path}"
        return await self.ask.get(url, filled(client.get("accessToken")))

    async def _pages(self, path: str) -> list[Json]:
        pages = [await self._get(path)]
        while token := pages[-1].get("nextPageToken"):
            if len(pages) == MAX_PAGES:
                raise NoAnswerError("too many pages")
            pages.append(await self._get(f"{path}?pageToken={quote(token, safe='')}"))
        return pages

    def _zones_of(self, zones: Sequence[str]) -> Sequence[str]:
        plan = self.plan
        return zones or ([plan.location] if plan.location != plan.region else [])

    async def cluster(self, name: str) -> facts.ClusterNow:
        function, plan = "container/getCluster:getCluster", self.plan
        cluster = await self.ask.invoke(function, name=name, location=plan.location)
        pools = {}
        for pool in cluster.get("nodePools") or ():
            config, zones = pool["nodeConfigs"][0], pool.get("nodeLocations") or ()
            nodes = int(pool["nodeCount"]) * max(1, len(zones))
            pools[pool["name"]] = facts.PoolNow(
                [config["machineType"]], nodes, bool(config.get("spot")), pool["version"], zones
            )
        return facts.ClusterNow("found", filled(cluster.get("masterVersion")), pools)

    async def quota(self, quota: Quota) -> facts.QuotaUse | None:
        use = await self._use(quota)
        if not use or use.limit or not quota.code.startswith("PREEMPTIBLE_"):
            return use
        if not (standard := billing.STANDARD_FOR.get(quota)):
            return use._replace(is_certain=False)
        use = await self._use(standard)
        return use and use._replace(quota=quota, instead=standard)

    async def _use(self, quota: Quota) -> facts.QuotaUse | None:
        if quota.name == billing.PER_FAMILY:
            return await self._limit_alone(quota)
        is_global = quota == billing.ALL_REGIONS
        place = await self._get("" if is_global else f"/regions/{quote(self.plan.region)}")
        listed = {each["metric"]: each for each in filled(place.get("quotas"))}.get(quota.code)
        if not listed:
            # The list ends at L4 and A100. A project without the global quota has no such cap.
            return None if is_global else await self._limit_alone(quota)
        if listed["limit"] < 0:
            return None
        use = facts.QuotaUse(self.now, quota, int(listed["limit"]), int(listed["usage"]))
        if use.used and not await self.tried("quota in use", self._none_is_open()):
            use = use._replace(used=None)
        return await self._with_family(use) if quota == billing.ON_DEMAND["L4"] else use

    async def _none_is_open(self) -> bool:
        """Whether no open reservation holds quota for machines that the pools would then use."""
        ours = {pool.machine.name for pool in self.plan.created_pools}
        return not any(
            dig(each, "specificReservation", "instanceProperties", "machineType") in ours
            and not each.get("specificReservationRequired")
            for page in await self._pages("/aggregated/reservations")
            for zone in (page.get("items") or {}).values()
            for each in zone.get("reservations") or ()
        )

    async def _with_family(self, use: facts.QuotaUse) -> facts.QuotaUse | None:
        """Google lists L4 under its own quota and as a family, so the higher limit counts."""
        try:
            family = await self._limit_alone(billing.per_family("L4"))
        except (NoAnswerError, LookupError):
            return use._replace(is_certain=False)
        if family and family.limit <= use.limit:
            return use
        return family and family._replace(quota=use.quota, instead=family.quota)

    async def _limit_alone(self, quota: Quota) -> facts.QuotaUse | None:
        region = self.plan.region
        info = await self.ask.invoke(
            "cloudquota/getSQuotaInfo:getSQuotaInfo",
            parent=f"projects/{self.plan.project}",
            service="compute.googleapis.com",
            quotaId=f"{quota.name.replace('_', '-')}-per-project-region",
        )
        ours = {"region": region, "gpu_family": quota.code}
        # They run from the specific to the general.
        values = [
            _only(each, "details").get("value")
            for each in filled(info.get("dimensionsInfos"))
            if (each.get("dimensions") or {}).items() <= ours.items()
            and region in (each.get("applicableLocations") or [region])
        ]
        # No value is how a limit of 0 seems to arrive, and -1 is no limit.
        value = next(iter(values), None)
        limit = int(value or 0)
        return facts.QuotaUse(self.now, quota, limit, None, bool(value)) if limit >= 0 else None

    async def offering(self, nodes: Nodes, zones: Sequence[str]) -> facts.Offering | None:
        (machine,), zones = nodes.machines, self._zones_of(zones)
        if machine.known:
            kind, name, listing = "machine-types", machine.name, self._machine_types
        elif machine.gpu.model in GPUS and self.plan.platform.takes_attached_gpus(machine.name):
            kind, name = "accelerator-types", machine.gpu.gke_accelerator or ""
            listing = self._accelerator_types
        else:
            return None  # a custom machine type is in no list
        names = await asyncio.gather(*map(listing, zones))
        offered = [zone for zone, has in zip(zones, names, strict=True) if name in filled(has)]
        command = f"gcloud compute {kind} list --filter={shlex.quote(f'name={name}')}"
        return facts.Offering(self.now, nodes.name, zones, offered, how_to_list=command)

    async def _machine_types(self, zone: str) -> list[str]:
        # Unfiltered, so that an empty answer can be told from a zone without the machine.
        found = await self.ask.invoke("compute/getMachineTypes:getMachineTypes", zone=zone)
        return [each["name"] for each in found["machineTypes"]]

    async def _accelerator_types(self, zone: str) -> list[str]:
        pages = await self._pages(f"/zones/{quote(zone)}/acceleratorTypes")
        return [each["name"] for page in pages for each in page.get("items") or ()]

    async def reservation(self, id_: str, pools: Sequence[PoolPlan]) -> facts.Reservation | None:
        zones = self._zones_of(pools[0].spec.zones)
        path = re.match(r"(?:projects/([^/]+)/)?(?:zones/[^/]+/)?(?:reservations/)?([^/]+)", id_)
        if len(zones) != 1 or not path:
            return None
        # The provider's function answers for a missing reservation as for an empty one.
        found = await self._get(f"/zones/{quote(zones[0])}/reservations/{quote(path[2])}", path[1])
        status, held = filled(found.get("status")), found["specificReservation"]
        machine = dig(held, "instanceProperties", "machineType", default="")
        places = facts.Places(machine, zones[0], int(held["count"]), int(held.get("inUseCount", 0)))
        return facts.Reservation(
            self.now,
            [pool.name for pool in pools],
            [places],
            "" if status in ("READY", "UPDATING") else status.lower(),
            # These may have ended by the time that the pool is created.
            is_certain=status not in ("CREATING", "UPDATING"),
        )

    async def versions(self) -> facts.Versions:
        function = "container/getEngineVersions:getEngineVersions"
        found = await self.ask.invoke(function, location=self.plan.location)
        by_channel = ("releaseChannelDefaultVersion", "releaseChannelLatestVersion")
        offered = [v for key in by_channel for v in (found.get(key) or {}).values()]
        offered += filled(found.get("validMasterVersions"))
        # Another channel than ours has versions that this answer does not list.
        channel = overridden(self.plan.spec.cluster.overrides, "releaseChannel")
        return facts.Versions(
            self.now, offered, channel is None, found.get("validNodeVersions") or ()
        )


ACCOUNT = GoogleAccount
