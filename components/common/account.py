"""The questions that the preflight has for every cloud."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, TypeVar

from gpufleet.cost import facts
from gpufleet.cost.increase import new_versions
from gpufleet.cost.nodes import Nodes, nodes_of
from gpufleet.cost.quota import largest_needs
from gpufleet.plan.billing import Quota
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.spec.fields import is_opaque

from .asking import Asker, NoAnswerError, NotFoundError

T = TypeVar("T")
Subject = Literal[
    "the cluster's pools", "quota", "quota in use", "zones", "reservations", "versions"
]


class Account(ABC):
    """A cloud account. Its methods return plain facts, or raise NoAnswerError."""

    # The provider's name in a token.
    package: ClassVar[str]
    permissions: ClassVar[Mapping[Subject, str]]

    def __init__(self, plan: Plan, ask: Asker) -> None:
        self.plan, self.ask = plan, ask
        self.now = facts.ClusterNow("unknown")
        self._silences: list[facts.Silence] = []

    @abstractmethod
    async def cluster(self, name: str) -> facts.ClusterNow:
        """Raises NotFoundError where there is none yet."""

    @abstractmethod
    async def quota(self, quota: Quota) -> facts.QuotaUse | None:
        """None where the account has no such limit."""

    @abstractmethod
    async def offering(self, nodes: Nodes, zones: Sequence[str]) -> facts.Offering | None:
        """Says where the pool's machine is sold. `zones` are those that the pool enters."""

    @abstractmethod
    async def reservation(self, id_: str, pools: Sequence[PoolPlan]) -> facts.Reservation | None:
        """Raises NotFoundError where it does not exist."""

    @abstractmethod
    async def versions(self) -> facts.Versions: ...

    async def gather(self, cluster_name: str | None) -> list[object]:
        """Returns all the facts. Without the cluster's name, its pools stay unknown."""
        if cluster_name:
            found = await self.tried("the cluster's pools", self._cluster_if_any(cluster_name))
            self.now = found or self.now
        answers = await asyncio.gather(*self._questions())
        return [*filter(None, answers), facts.Unanswered(self._silences)]

    async def tried(self, subject: Subject, question: Awaitable[T]) -> T | None:
        """Returns the answer, or None after noting why there is none."""
        try:
            return await question
        except NoAnswerError as error:
            reason = str(error)
        except (LookupError, TypeError, ValueError, AttributeError):
            # An odd answer is no reason to stop an update that may well succeed.
            reason = "an incomplete answer"
        self._silences.append(facts.Silence(subject, reason, self.permissions[subject]))
        return None

    def _questions(self) -> Iterator[Awaitable[object]]:
        plan = self.plan
        for quota in largest_needs(plan):
            yield self.tried("quota", self.quota(quota))
        for nodes in nodes_of(plan):
            if not nodes.reserved and (zones := self.now.new_zones(nodes)) is not None:
                yield self.tried("zones", self.offering(nodes, zones))
        # A name on GKE is unique only within its zone.
        by_reservation: dict[tuple[str, tuple[str, ...]], list[PoolPlan]] = {}
        for pool in plan.created_pools:
            if pool.reserved and not is_opaque(id_ := pool.spec.capacity.id or ""):
                by_reservation.setdefault((id_, pool.spec.zones), []).append(pool)
        for (id_, _), pools in by_reservation.items():
            yield self.tried("reservations", self._reservation_if_any(id_, pools))
        if new_versions(self.now, plan):
            yield self.tried("versions", self.versions())

    async def _cluster_if_any(self, name: str) -> facts.ClusterNow:
        try:
            return await self.cluster(name)
        except NotFoundError:
            return facts.ClusterNow("absent")

    async def _reservation_if_any(
        self, id_: str, pools: Sequence[PoolPlan]
    ) -> facts.Reservation | None:
        try:
            return await self.reservation(id_, pools)
        except NotFoundError:
            return facts.Reservation(self.now, [pool.name for pool in pools], None)
