"""What the reports say about a plan, in words that text and Markdown share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from gpufleet.addons.queues.model import queues_of
from gpufleet.cost.estimate import Estimate, Span, difference, estimate
from gpufleet.cost.quota import quota_lines
from gpufleet.plan.model import Driver, Plan, PoolPlan

if TYPE_CHECKING:
    from gpufleet.changes.compare import Change

COLUMNS = ("Pool", "Machine", "Nodes", "GPUs", "Fabric", "Sharing", "Cost a month")


def headline(plan: Plan) -> str:
    kind = "a new" if plan.creates_cluster else "an existing"
    private = " private" if plan.spec.cluster.private else ""
    cloud = f" {plan.platform.title}" if plan.platform.creates_nodes else ""
    where = f" in {plan.location}" if plan.location else ""
    operator = plan.operator
    source = f"{operator.version} through {operator.delivery}"
    return (
        f"{plan.cluster_name}: {kind}{private}{cloud} cluster{where}; GPU Operator "
        f"{'preinstalled' if operator.delivery == 'preinstalled' else source}"
    )


def _number(count: int | Fraction) -> str:
    whole, part = divmod(count, 1)
    return f"{whole:,} {part}".removesuffix(" 0").removeprefix("0 ")


def _range(least: int | Fraction, most: int | Fraction) -> str:
    return " to ".join(dict.fromkeys(map(_number, (least, most))))


def _gpus_per_node(pool: PoolPlan) -> Fraction:
    return Fraction(pool.machine.count, round(1 / pool.machine.fraction))


def _gpu_range(pools: Iterable[PoolPlan]) -> str:
    counts = [(pool.size, _gpus_per_node(pool)) for pool in pools]
    return _range(
        sum(size.min * each for size, each in counts), sum(size.max * each for size, each in counts)
    )


def _models(pool: PoolPlan) -> str:
    return " or ".join(dict.fromkeys(machine.gpu.model for machine in pool.machines))


def _hardware(pool: PoolPlan) -> str:
    return f"{_gpus_per_node(pool)} x {_models(pool)}" if pool.machine.count else "every GPU"


def _sharing(pool: PoolPlan) -> str:
    mig = f"MIG {pool.spec.mig}" if pool.spec.mig else ""
    return ", ".join(filter(None, (mig, pool.sharing and f"{pool.sharing} x {pool.replicas}")))


def _row(pool: PoolPlan, cost: Estimate) -> tuple[str, ...]:
    others = f" +{len(pool.fallbacks)}" if pool.fallbacks else ""
    if pool.created:
        monthly = (cost.pool_json(pool.name) or {}).get("perMonth")
        price = str(Span(monthly["min"], monthly["max"])) if monthly else "unknown"
        nodes, gpus = _range(pool.size.min, pool.size.max), f"{_gpu_range([pool])} {_models(pool)}"
    elif pool.has_known_size:
        price, nodes = "", f"{_range(pool.size.min, pool.size.max)} existing"
        gpus = f"{_gpu_range([pool])} {_models(pool)}" if pool.machine.count else ""
    else:
        price, nodes = "", "existing"
        gpus = f"{_gpus_per_node(pool)} {_models(pool)} each" if pool.machine.count else ""
    fabric = pool.fabric_type or ""
    return pool.name, pool.machine.name + others, nodes, gpus, fabric, _sharing(pool), price


def table(plan: Plan, cost: Estimate) -> list[tuple[str, ...]]:
    """Returns the heading, a row for each pool and the totals, without the empty columns."""
    rows = [_row(pool, cost) for pool in plan.pools]
    # The stack need not say how many nodes the other pools have.
    if created := plan.created_pools:
        nodes = _range(sum(p.size.min for p in created), sum(p.size.max for p in created))
        price = f"{cost.total}{' + unknown' if cost.unknown else ''}" if cost.total else "unknown"
        title = "total" if len(created) == len(plan.pools) else "total created"
        rows.append((title, "", nodes, _gpu_range(created), "", "", price))
    columns = zip(COLUMNS, *rows, strict=True)
    return list(zip(*(column for column in columns if any(column[1:])), strict=True))


def _advertises(pool: PoolPlan) -> str:
    known = [f"{name}: {count}" for name, count in pool.advertised.items()]
    unit = "MIG instance" if pool.spec.mig else "GPU"
    unknown = [] if pool.per_node else [f"{pool.resource_name}: {pool.replicas} per {unit}"]
    return ", ".join(unknown + known)


def _pairs(labels: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in labels.items())


def driver_of(pool: PoolPlan, plan: Plan) -> Driver:
    """Returns the driver as far as we know it: a preinstalled operator's is up to its owner."""
    theirs = plan.operator.delivery == "preinstalled" and pool.driver.source == "operator"
    return Driver("operator", None, None) if theirs else pool.driver


def held_at(pool: PoolPlan) -> str:
    version, image = pool.spec.version, pool.spec.node_image
    return ", ".join(
        filter(None, (version and f"Kubernetes {version}", image and f"image {image}"))
    )


def pool_facts(pool: PoolPlan, plan: Plan, cost: Estimate) -> dict[str, str]:
    """Returns what the table has no room for, by a short name."""
    driver = driver_of(pool, plan)
    names = " or ".join(machine.name for machine in pool.machines)
    if pool.created:
        nodes = f"{pool.size}, {pool.capacity}{', protected' if pool.protect else ''}"
    else:
        nodes = f"existing, with {_pairs(pool.selector)}" if pool.selector else "every GPU node"
    facts = {
        "machine": f"{names} ({_hardware(pool)})" if names else _hardware(pool),
        "nodes": nodes,
        "zones": ", ".join(pool.spec.zones),
        "held at": held_at(pool),
        "cost": cost.pool_text(pool.name),
        "driver": " ".join(filter(None, (driver.source, driver.version)))
        if pool.has_software
        else "",
        "software": "" if pool.has_software else "none from gpufleet",
        "advertises": _advertises(pool),
        "taints": ", ".join(map(str, pool.taints)),
        "labels": _pairs(pool.labels),
    }
    return {name: text for name, text in facts.items() if text}


def shared_layers(plan: Plan) -> list[tuple[str, str]]:
    """Returns the name and the reason of each layer that is on all pools with software."""
    pools = plan.software_pools
    counts = Counter((layer.name, layer.reason) for pool in pools for layer in pool.layers)
    return [layer for layer, count in counts.items() if count == len(pools) > 1]


def _member(pool: PoolPlan) -> str:
    priority = pool.spec.priority
    return pool.name if priority is None else f"{pool.name} (priority {priority})"


def lists(plan: Plan) -> dict[str, list[str]]:
    """Returns, by heading, the lists that are about the whole stack."""
    found = {
        "groups": [
            f"{name}: {', '.join(map(_member, pools))}" for name, pools in plan.groups.items()
        ],
        "queues": list(map(str, queues_of(plan))),
        "quota at the largest size": quota_lines(plan),
    }
    return {heading: items for heading, items in found.items() if items}


def cost_change(old: Plan | None, cost: Estimate) -> list[str]:
    return difference(estimate(old), cost).lines if old else []


def change_details(change: "Change") -> Iterator[str]:
    yield from (f"CAUTION: {caution}" for caution in change.cautions)
    for key, (old, new) in change.values.items():
        effect = f" ({change.causes[key]})" if len(change.causes) > 1 else ""
        yield f"{key.removeprefix(f'pools.{change.name}.')}: {old} -> {new}{effect}"
    by_reason: dict[str, list[str]] = {}
    for layer, reason in change.restarts.items():
        by_reason.setdefault(reason, []).append(layer)
    for reason, restarted in by_reason.items():
        yield f"GPU software restarts for a change in {reason}: {', '.join(restarted)}"
    yield from change.notes


def main_keys(change: "Change") -> list[str]:
    """Returns the keys that cause the change's own effect, and not a milder one."""
    worst = [key for key, effect in change.causes.items() if effect == change.effect]
    return worst or list(change.causes)
