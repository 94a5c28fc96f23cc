"""What a stack costs in a month, and by how much an edit changes that."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gpufleet.cost.nodes import Nodes, nodes_of
from gpufleet.cost.prices import ListPrice, list_price, price_date, region_key
from gpufleet.merging import Json
from gpufleet.plan.model import Plan, PoolPlan

HOURS_A_MONTH = 730
CONTROL_PLANE = "the control plane"
NEVER_COUNTED = "disks, NAT, load balancers, traffic and tax"


class Span(NamedTuple):
    """US dollars a month, with the fewest nodes and with the most."""

    least: float = 0
    most: float = 0

    def __str__(self) -> str:
        return _from_to(f"${amount:,.0f}" for amount in self)

    def minus(self, other: "Span") -> "Span":
        return Span(self.least - other.least, self.most - other.most)

    def as_change(self, period: str = "") -> str:
        least, most = (
            f"{'-' if n < 0 else '+'}${abs(n):,.0f}{period}" if round(n) else "no change"
            for n in self
        )
        return least if least == most else f"{least} at the smallest size, {most} at the largest"

    @property
    def json(self) -> Json:
        return {"min": round(self.least, 2), "max": round(self.most, 2)}


class Part(NamedTuple):
    """The cost of a pool, or of the control plane."""

    # None where it is unknown.
    monthly: Span | None
    text: str
    # What a total must say of it: that its price is another region's, say.
    remarks: tuple[str, ...] = ()
    # What it follows from. Where the cost is unknown, this tells whether it changes.
    basis: object = None
    details: Mapping[str, object] = {}


def _from_to(amounts: Iterable[str]) -> str:
    return " to ".join(dict.fromkeys(amounts))


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def hourly(price: float) -> str:
    return f"${price:,.2f}" if price >= 1 or not price else f"${price:.3f}"


def _sum(spans: Iterable[Span]) -> Span:
    return Span(*map(sum, zip(*spans, strict=True)))


def _remarks(nodes: Nodes, price: ListPrice, plan: Plan) -> Iterable[str]:
    if price.region != region_key(plan.region):
        yield f"the price in {price.region}, as we have none for {plan.region or 'its region'}"
    if nodes.capacity not in ("on-demand", "reservation") and not price.is_spot:
        yield f"the on-demand price, as we have none for {nodes.capacity}"


def _pool_part(nodes: Nodes, plan: Plan) -> Part:
    basis = (nodes.machines, nodes.size.min, nodes.size.max, nodes.capacity, plan.region)
    remarks: tuple[str, ...] = ()
    if nodes.price_per_hour is not None:
        rates, source = [nodes.price_per_hour], "your pricePerHour"
        details: Json = {"source": "pricePerHour"}
    else:
        asked = (plan.region, nodes.capacity == "spot")
        found = {each.name: list_price(plan.platform, each.name, *asked) for each in nodes.machines}
        if lacking := [name for name, price in found.items() if not price]:
            text = f"unknown: we have no price for {_listed(lacking)}. Set pricePerHour."
            return Part(None, text, basis=basis)
        prices = list(filter(None, found.values()))
        first, rates = prices[0], sorted(price.per_hour for price in prices)
        remarks = tuple(dict.fromkeys(r for price in prices for r in _remarks(nodes, price, plan)))
        kind = "spot" if first.is_spot else "on-demand"
        source = f"{kind} list price of {first.date} in {first.region}"
        details = {"source": "list", "date": first.date, "region": first.region, "capacity": kind}
    # We cannot see a reservation's size from here, and take it to hold the pool's largest.
    fewest = nodes.size.max if nodes.reserved else nodes.size.min
    monthly = Span(fewest * rates[0] * HOURS_A_MONTH, nodes.size.max * rates[-1] * HOURS_A_MONTH)
    text = f"{monthly} a month, at {_from_to(map(hourly, (rates[0], rates[-1])))} a node-hour"
    text += f" ({source})"
    if nodes.reserved:
        text += "; a reservation bills whether or not its nodes run"
    details["perNodeHour"] = {"min": rates[0], "max": rates[-1]}
    return Part(monthly, text, remarks, basis, details)


def _foreign_part(pool: PoolPlan) -> Part:
    """The stack does not know how many nodes such a pool has."""
    if (price := pool.spec.price_per_hour) is None:
        return Part(None, "")
    monthly = Span(price * HOURS_A_MONTH, price * HOURS_A_MONTH)
    details = {"source": "pricePerHour", "perNodeHour": {"min": price, "max": price}}
    return Part(None, f"{monthly} a month for each node (your pricePerHour)", details=details)


class Estimate(NamedTuple):
    # By title, what the stack creates. By name, the pools that it does not.
    parts: Mapping[str, Part]
    foreign: Mapping[str, Part]
    # Such as "list prices of 2026-07-20 in us-east-1".
    source: str

    @property
    def total(self) -> Span | None:
        """The sum of the known parts. None where there is none."""
        known = [part.monthly for part in self.parts.values() if part.monthly]
        return _sum(known) if known else None

    @property
    def unknown(self) -> list[str]:
        return [title for title, part in self.parts.items() if not part.monthly]

    def _pool(self, name: str) -> Part:
        return self.foreign.get(name) or self.parts[f"pool {name}"]

    def pool_text(self, name: str) -> str:
        return self._pool(name).text

    def pool_json(self, name: str) -> Json | None:
        part = self._pool(name)
        monthly = part.monthly and part.monthly.json
        return {"perMonth": monthly, **part.details, "text": part.text} if part.text else None

    @property
    def remarks(self) -> list[str]:
        by_remark: dict[str, list[str]] = {}
        for title, part in self.parts.items():
            for remark in part.remarks:
                by_remark.setdefault(remark, []).append(title)
        return [f"For {_listed(titles)} it takes {text}." for text, titles in by_remark.items()]

    @property
    def lines(self) -> list[str]:
        if not self.parts:
            return []
        if not self.total:
            return [f"unknown: we have no price for {_listed(self.unknown)}."]
        amount = f"{self.total} a month"
        if self.unknown:
            amount += f" without {_listed(self.unknown)}, whose cost is unknown"
        shared = [
            f"{part.monthly} for {title}"
            for title, part in self.parts.items()
            if part.monthly and not title.startswith("pool ")
        ]
        theirs = [f"pool {name}" for name in self.foreign]
        return [
            f"{amount} ({self.source})",
            *([f"It includes {_listed(shared)}."] if shared else []),
            *self.remarks,
            f"It leaves out {', '.join([*theirs, NEVER_COUNTED])}.",
        ]

    @property
    def json(self) -> Json | None:
        if not self.parts:
            return None
        return {
            "currency": "USD",
            "hoursPerMonth": HOURS_A_MONTH,
            "perMonth": self.total and self.total.json,
            "parts": {title: p.monthly and p.monthly.json for title, p in self.parts.items()},
            "unknown": self.unknown,
            "text": self.lines,
        }


def estimate(plan: Plan) -> Estimate:
    parts = {nodes.title: _pool_part(nodes, plan) for nodes in nodes_of(plan)}
    regions = sorted({str(p.details["region"]) for p in parts.values() if "region" in p.details})
    sources = []
    if regions:
        sources.append(f"list prices of {price_date(plan.platform)} in {_listed(regions)}")
    if any(part.details.get("source") == "pricePerHour" for part in parts.values()):
        sources.append("your pricePerHour")
    if plan.creates_cluster:
        price = plan.platform.billing.control_plane_price(plan)
        monthly = None if price is None else Span(price * HOURS_A_MONTH, price * HOURS_A_MONTH)
        parts[CONTROL_PLANE] = Part(monthly, "")
    foreign = {pool.name: _foreign_part(pool) for pool in plan.pools if not pool.created}
    return Estimate(parts, foreign, ", and ".join(sources) or "list prices")


class Difference(NamedTuple):
    # By title, each part that changes. None where the amount is unknown.
    parts: Mapping[str, Span | None]
    old: Estimate
    new: Estimate

    @property
    def total(self) -> Span | None:
        known = list(filter(None, self.parts.values()))
        return None if self.parts and not known else _sum(known)

    @property
    def lines(self) -> list[str]:
        unknown = [title for title, change in self.parts.items() if not change]
        if not self.parts:
            return []
        if not self.total:
            return [f"unknown: we have no price for {_listed(unknown)}, before or after."]
        amount = self.total.as_change(" a month")
        if unknown:
            amount += f" without {_listed(unknown)}, whose change is unknown"
        priced = self.new if self.new.total else self.old
        each = [
            f"{title}: {change.as_change() if change else 'unknown'}"
            for title, change in self.parts.items()
        ]
        # Of a part that is removed, it is the old price that counts.
        both = {**self.old.parts, **self.new.parts}
        changed = priced._replace(parts={title: both[title] for title in self.parts})
        return [f"{amount} ({priced.source})", *each, *changed.remarks]

    @property
    def json(self) -> Json:
        return {
            "perMonth": self.total and self.total.json,
            "parts": {title: change and change.json for title, change in self.parts.items()},
            "text": self.lines,
        }


def difference(old: Estimate, new: Estimate) -> Difference:
    absent = Part(Span(), "", basis="absent")
    changes: dict[str, Span | None] = {}
    for title in {**new.parts, **old.parts}:
        was, now = old.parts.get(title, absent), new.parts.get(title, absent)
        if was.monthly and now.monthly:
            if any(map(round, change := now.monthly.minus(was.monthly))):
                changes[title] = change
        elif (was.monthly, was.basis) != (now.monthly, now.basis):
            changes[title] = None
    return Difference(changes, old, new)
