"""What the preflight asks AWS. The provider has a function for all of it."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from gpufleet.clouds.eks.billing import QUOTAS
from gpufleet.clouds.eks.machines import MACHINES
from gpufleet.cost import facts
from gpufleet.cost.nodes import Nodes, nodes_of
from gpufleet.merging import Json
from gpufleet.plan.billing import Quota
from gpufleet.plan.model import PoolPlan

from ..common.account import Account, Subject
from ..common.asking import NoAnswerError, NotFoundError, filled

_KINDS = {quota: kind for kind, quota in QUOTAS.items()}
# Some accounts are reported to count P5 spot nodes apart, under this code.
P5_SPOT = "L-C4BD4855"
# A shared reservation takes its owner's quota, and we cannot tell whose an instance's is.
_COUNTED_ELSEWHERE = (
    {"instance-lifecycle": ["spot", "capacity-block"]},
    {"capacity-reservation-id": ["cr-*"]},
)
_IN_PROGRESS = ("pending", "payment-pending", "assessing", "delayed")


def _is_near(reservation: Json) -> bool:
    """Whether it may start while the cluster is being built."""
    return datetime.fromisoformat(reservation["startDate"]) < datetime.now(UTC) + timedelta(hours=1)


class AwsAccount(Account):
    package = "aws"
    permissions: ClassVar[Mapping[Subject, str]] = {
        "the cluster's pools": "eks:DescribeCluster, eks:ListNodegroups and eks:DescribeNodegroup",
        "quota": "servicequotas:GetServiceQuota, servicequotas:GetAWSDefaultServiceQuota and "
        "servicequotas:ListAWSDefaultServiceQuotas",
        "quota in use": "ec2:DescribeInstances",
        "zones": "ec2:DescribeInstanceTypeOfferings",
        "reservations": "ec2:DescribeCapacityReservations and ec2:DescribeAvailabilityZones",
        "versions": "eks:DescribeClusterVersions",
    }

    async def cluster(self, name: str) -> facts.ClusterNow:
        cluster = await self.ask.invoke("eks/getCluster:getCluster", name=name)
        version = filled(cluster.get("version"))
        try:
            groups = await self.ask.invoke("eks/getNodeGroups:getNodeGroups", clusterName=name)
            ours = [each.name for each in nodes_of(self.plan) if each.name in groups["names"]]
            pools = await asyncio.gather(*(self._pool(name, pool) for pool in ours))
        except NotFoundError as error:
            raise NoAnswerError(str(error)) from None  # which must not read as "no cluster"
        return facts.ClusterNow("found", version, dict(zip(ours, pools, strict=True)))

    async def _pool(self, cluster: str, name: str) -> facts.PoolNow:
        function = "eks/getNodeGroup:getNodeGroup"
        group = await self.ask.invoke(function, clusterName=cluster, nodeGroupName=name)
        size, is_spot = group["scalingConfigs"][0]["desiredSize"], group["capacityType"] == "SPOT"
        return facts.PoolNow(group.get("instanceTypes") or (), int(size), is_spot, group["version"])

    async def quota(self, quota: Quota) -> facts.QuotaUse:
        limit, used, is_certain = await asyncio.gather(
            self._limit(quota.code),
            self.tried("quota in use", self._vcpus_in_use(*_KINDS[quota])),
            self._is_the_only_one(quota),
        )
        return facts.QuotaUse(self.now, quota, limit, used, is_certain)

    async def _limit(self, code: str) -> int:
        function = "servicequotas/getServiceQuota:getServiceQuota"
        return int((await self.ask.invoke(function, serviceCode="ec2", quotaCode=code))["value"])

    async def _is_the_only_one(self, quota: Quota) -> bool:
        if _KINDS[quota] != ("P", True):
            return True
        try:
            return not await self._limit(P5_SPOT)
        except (NoAnswerError, KeyError):
            return True

    async def _vcpus_in_use(self, family: str, spot: bool) -> int | None:
        """Counts running instances. AWS returns only their IDs, so it asks once for each size."""
        by_size: dict[int, list[str]] = {}
        for machine in MACHINES.values():
            if machine.quota_family == family:
                by_size.setdefault(machine.vcpus, []).append(machine.name)
        if not by_size:
            return None
        types = [name for names in by_size.values() for name in names]
        counted = await self._instances(types, {"instance-lifecycle": ["spot"]} if spot else None)
        for elsewhere in _COUNTED_ELSEWHERE if counted and not spot else ():
            counted -= await self._instances(types, elsewhere)
        if not counted:
            return 0
        found = await asyncio.gather(*map(self._instances, by_size.values()))
        return sum(vcpus * len(ids & counted) for vcpus, ids in zip(by_size, found, strict=True))

    async def _instances(self, types: Sequence[str], only: Json | None = None) -> set[str]:
        filters = {"instance-type": types, **(only or {})}
        found = await self.ask.invoke(
            "ec2/getInstances:getInstances",
            filters=[{"name": name, "values": list(v)} for name, v in filters.items()],
            instanceStateNames=["pending", "running"],
        )
        return set(found["ids"])

    async def offering(self, nodes: Nodes, zones: Sequence[str]) -> facts.Offering | None:
        # The cluster warns of single zones once it knows the pool's subnets. A group that starts
        # empty, or has the machine in one of its zones, may still be created.
        if not (zones and nodes.size.initial):
            return None
        found = await self.ask.invoke(
            "ec2/getInstanceTypeOfferings:getInstanceTypeOfferings",
            filters=[{"name": "instance-type", "values": [each.name for each in nodes.machines]}],
            locationType="availability-zone",
        )
        offered = set(filled(found["locations"]))
        if offered & set(zones):
            return None
        return facts.Offering(self.now, nodes.name, zones, sorted(offered))

    async def reservation(self, id_: str, pools: Sequence[PoolPlan]) -> facts.Reservation | None:
        if id_.startswith("arn:"):
            return None  # a resource group, whose members may come and go
        function = "ec2/getCapacityBlockReservation:getCapacityBlockReservation"
        try:
            found = await self.ask.invoke(function, id=id_)
        except NotFoundError:
            # The function answers for ordinary reservations too, but promises only blocks.
            is_block = pools[0].capacity == "capacity-block"
            return facts.Reservation(self.now, [p.name for p in pools], None, is_certain=is_block)
        state, size = filled(found.get("state")), int(found["instanceCount"])
        places = facts.Places(
            found.get("instanceType", ""),
            await self._zone_called(found.get("availabilityZoneId")),
            size,
            size - int(found["availableInstanceCount"]),
        )
        names = [pool.name for pool in pools]
        if state == "active":
            return facts.Reservation(self.now, names, [places])
        is_certain = state not in _IN_PROGRESS and not (state == "scheduled" and _is_near(found))
        return facts.Reservation(self.now, names, [places], state, is_certain=is_certain)

    async def _zone_called(self, zone_id: str | None) -> str:
        """Returns this account's name for a zone. The owner of a shared reservation has another."""
        if not zone_id:
            return ""
        zones = await self.ask.invoke("index/getAvailabilityZones:getAvailabilityZones")
        return str(dict(zip(zones["zoneIds"], zones["names"], strict=True)).get(zone_id, ""))

    async def versions(self) -> facts.Versions:
        found = await self.ask.invoke("eks/getClusterVersions:getClusterVersions", includeAll=True)
        offered = [
            each["clusterVersion"]
            for each in found["clusterVersions"]
            if each["versionStatus"] != "UNSUPPORTED"
        ]
        return facts.Versions(self.now, filled(offered))


ACCOUNT = AwsAccount
