"""A plan, and its changes, as text, JSON and Markdown."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from gpufleet.changes.compare import Change, Comparison
from gpufleet.changes.footprint import Effect
from gpufleet.merging import Json
from gpufleet.plan.model import Driver, Plan, PoolPlan
from gpufleet.problems import Problem, printable, shown
from gpufleet.spec.fields import OPAQUE, SECRET

Changes = Comparison | None


def _headline(plan: Plan) -> str:
    kind = "a new" if plan.creates_cluster else "an existing"
    cloud = f" {plan.platform.title}" if plan.platform.creates_nodes else ""
    where = f" in {plan.location}" if plan.location else ""
    operator = plan.operator
    source = f"{operator.version} through {operator.delivery}"
    return (
        f"{plan.cluster_name}: {kind}{cloud} cluster{where}; GPU Operator "
        f"{'preinstalled' if operator.delivery == 'preinstalled' else source}"
    )


def _hardware(pool: PoolPlan) -> str:
    machine = pool.machine
    if not machine.count:
        return "every GPU"
    count = f"1/{round(1 / machine.fraction)}" if machine.fraction < 1 else machine.count
    return f"{count} x {machine.gpu.model}"


def _advertises(pool: PoolPlan) -> str:
    known = [f"{name}: {count}" for name, count in pool.advertised.items()]
    unit = "MIG instance" if pool.spec.mig else "GPU"
    unknown = [] if pool.per_node else [f"{pool.resource_name}: {pool.replicas} per {unit}"]
    return ", ".join(unknown + known)


def _pairs(labels: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{key}={value}" for key, value in labels)


def _driver(pool: PoolPlan, plan: Plan) -> Driver:
    """Returns the driver as far as we know it: a preinstalled operator's is up to its owner."""
    theirs = plan.operator.delivery == "preinstalled" and pool.driver.source == "operator"
    return Driver("operator", None, None) if theirs else pool.driver


def _facts(pool: PoolPlan, plan: Plan) -> dict[str, str]:
    driver, on_cloud = _driver(pool, plan), pool.created
    size = f"{pool.size}, {pool.capacity}{', protected' if pool.protect else ''}"
    facts = {
        "machine": f"{pool.machine.name} ({_hardware(pool)})" if on_cloud else _hardware(pool),
        "nodes": size if on_cloud else _pairs(pool.selector.items()) or "every GPU node",
        "zones": ", ".join(pool.spec.zones),
        "driver": " ".join(filter(None, (driver.source, driver.version))),
        "fabric": pool.fabric_type or "",
        "mig": pool.spec.mig.profile if pool.spec.mig else "",
        "sharing": f"{pool.sharing} x {pool.replicas}" if pool.sharing else "",
        "advertises": _advertises(pool),
        "taints": ", ".join(map(str, pool.taints)),
        "labels": _pairs(pool.labels.items()),
    }
    return {name: text for name, text in facts.items() if text}


def _details(change: Change) -> Iterator[str]:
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


def _main_keys(change: Change) -> list[str]:
    return [key for key, effect in change.causes.items() if effect == change.effect] or list(
        change.causes
    )


def _section(title: str, changes: Sequence[Change]) -> list[str]:
    lines = ["", title] if changes else []
    for change in changes:
        keys = f" ({', '.join(_main_keys(change))})" if change.causes else ""
        lines.append(f"  {change.name}: {change.effect}{keys}")
        lines += [f"    {printable(detail)}" for detail in _details(change)]
    return lines


def _as_shown(lines: Iterable[str]) -> str:
    text = "\n".join(map(printable, "\n".join(lines).split("\n")))
    return OPAQUE.sub(SECRET, text)


def as_text(plan: Plan, changes: Changes = None) -> str:
    lines = [_headline(plan)]
    for pool in plan.pools:
        lines += ["", f"pool {pool.name}"]
        lines += [f"  {name:<11} {text}" for name, text in _facts(pool, plan).items()]
        for index, layer in enumerate(pool.layers):
            lines.append(f"  {'' if index else 'layers':<11} {layer.name:<24} {layer.reason}")
    if changes is not None:
        lines += _section("changes", changes.pools) + _section("shared changes", changes.shared)
    if plan.warnings:
        lines += ["", *(f"warning: {warning}" for warning in shown(plan.warnings))]
    return _as_shown(lines)


def _problem_json(problem: Problem) -> Json:
    return {
        "key": problem.key,
        "message": problem.message,
        "code": problem.code,
        "fix": "\n".join((problem.fix.strip(), *problem.lines)),
    }


def _change_json(change: Change) -> Json:
    return {
        "effect": change.effect,
        "causes": change.causes,
        "values": {key: {"old": old, "new": new} for key, (old, new) in change.values.items()},
        "restarts": change.restarts,
        "notes": change.notes,
        "cautions": change.cautions,
    }


def _pool_json(pool: PoolPlan, plan: Plan) -> Json:
    machine, driver = pool.machine, _driver(pool, plan)
    return {
        "machine": machine.name or None,
        "gpu": {"model": machine.gpu.model, "count": machine.count} if machine.count else None,
        "nodes": asdict(pool.size),
        "zones": pool.spec.zones,
        "capacity": pool.capacity,
        "protect": pool.protect,
        "driver": {
            "source": driver.source,
            "version": driver.version,
            "kernelModules": driver.kernel_modules,
        },
        "fabric": pool.fabric_type,
        "sharing": pool.sharing and {"mode": pool.sharing, "replicas": pool.replicas},
        "mig": pool.spec.mig and pool.spec.mig.profile,
        "taints": [asdict(taint) for taint in pool.taints],
        "labels": pool.labels,
        "nodeSelector": pool.node_selector,
        "tolerations": pool.tolerations,
        "resourceName": pool.resource_name,
        "advertises": pool.advertised,
        "layers": {layer.name: layer.reason for layer in pool.layers},
    }


def as_json(plan: Plan, changes: Changes = None) -> str:
    operator = plan.operator
    document: Json = {
        "cloud": plan.cloud,
        "cluster": {
            "name": plan.cluster_name,
            "create": plan.creates_cluster,
            "location": plan.location,
        },
        "operator": {
            "version": operator.version,
            "delivery": operator.delivery,
            "namespace": operator.namespace,
            "runtimeClass": operator.runtime_class,
        },
        "pools": {pool.name: _pool_json(pool, plan) for pool in plan.pools},
        "warnings": list(map(_problem_json, plan.warnings)),
    }
    if changes is not None:
        document["changes"] = {
            change.name: {
                "pool": change.name,
                **_change_json(change),
                "losesNodes": change.loses_nodes,
            }
            for change in changes.pools
        }
        document["sharedChanges"] = {change.name: _change_json(change) for change in changes.shared}
    return OPAQUE.sub(SECRET, json.dumps(document, indent=2))


def _code(text: object) -> str:
    """Returns a code span, the one place where Markdown reads nothing into a user's text."""
    plain = re.sub(r"[`|\s]+", " ", str(text)).replace("<", "(").replace(">", ")").strip()
    return f"`{plain}`" if plain else ""


def _losses(changes: Changes) -> Iterator[str]:
    for change in (*changes.pools, *changes.shared) if changes else ():
        if (
            changes
            and change in changes.pools
            and change.effect in (Effect.REPLACED, Effect.REMOVED)
        ):
            keys = ", ".join(map(_code, _main_keys(change)))
            yield f"> - {_code(change.name)} is **{change.effect}**: {keys}"
        yield from (f"> - {_code(change.name)}: {caution}" for caution in change.cautions)


def as_markdown(plan: Plan, changes: Changes = None) -> str:
    lines = []
    if losses := list(_losses(changes)):
        lines += ["> [!CAUTION]", "> These pools lose nodes or their GPU software:", *losses, ""]
    lines += [_code(_headline(plan)), ""]
    if changes is not None:
        lines += ["| What | Change | Because of | Also |", "|---|---|---|---|"]
        for change in (*changes.pools, *changes.shared):
            keys = ", ".join(map(_code, _main_keys(change)))
            also = "<br>".join(map(_code, _details(change)))
            lines.append(f"| {_code(change.name)} | {change.effect} | {keys} | {also} |")
        lines.append("")
    columns = ("machine", "nodes", "driver", "fabric", "sharing", "advertises")
    lines += [f"| Pool | {' | '.join(map(str.title, columns))} |", "|---" * 7 + "|"]
    for pool in plan.pools:
        facts = _facts(pool, plan)
        cells = (pool.name, *(facts.get(column, "") for column in columns))
        lines.append(f"| {' | '.join(map(_code, cells))} |")
    if plan.warnings:
        lines += ["", "Warnings:", *(f"- {_code(warning)}" for warning in shown(plan.warnings))]
    return _as_shown(lines)


def refusal(problems: Sequence[Problem], style: str) -> str:
    """Returns a refusal for a reader of the standard output, who would otherwise get nothing."""
    if style == "json":
        return json.dumps({"errors": list(map(_problem_json, problems))}, indent=2)
    bullets = (f"> - {_code(problem)}" for problem in shown(problems))
    return "\n".join(["> [!CAUTION]", "> This stack is refused:", *bullets])


FORMATS = {"text": as_text, "json": as_json, "markdown": as_markdown}
