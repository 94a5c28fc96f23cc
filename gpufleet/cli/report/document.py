"""The report for programs. A field that has been released stays."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from gpufleet.addons.queues.model import queues_of
from gpufleet.cli.report import facts
from gpufleet.cost.estimate import Estimate, difference, estimate
from gpufleet.cost.quota import quota_json
from gpufleet.merging import Json
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.problems import Problem
from gpufleet.spec.fields import OPAQUE, SECRET

if TYPE_CHECKING:
    from gpufleet.changes.compare import Change, Comparison


def as_json(plan: Plan, changes: "Comparison | None" = None, old: Plan | None = None) -> str:
    operator, cost = plan.operator, estimate(plan)
    document: Json = {
        "cloud": plan.cloud,
        "cluster": {
            "name": plan.cluster_name,
            "create": plan.creates_cluster,
            "location": plan.location,
            "private": plan.spec.cluster.private,
        },
        "operator": {
            "version": operator.version,
            "delivery": operator.delivery,
            "namespace": operator.namespace,
            "runtimeClass": operator.runtime_class,
        },
        "pools": {pool.name: _pool(pool, plan, cost) for pool in plan.pools},
        "groups": {
            name: {"pools": [pool.name for pool in pools], **plan.group_as_pool(name).outputs}
            for name, pools in plan.groups.items()
        },
        "queues": {queue.name: queue.as_json() for queue in queues_of(plan)},
        "cost": cost.json,
        "quota": quota_json(plan),
        "warnings": list(map(_problem, plan.warnings)),
    }
    if changes is not None:
        document["changes"] = {
            change.name: {"pool": change.name, **_change(change), "losesNodes": change.loses_nodes}
            for change in changes.pools
        }
        document["sharedChanges"] = {change.name: _change(change) for change in changes.shared}
    if old:
        document["costChange"] = difference(estimate(old), cost).json
    return OPAQUE.sub(SECRET, json.dumps(document, indent=2))


def refusal_as_json(problems: Sequence[Problem]) -> str:
    return json.dumps({"errors": list(map(_problem, problems))}, indent=2)


def _problem(problem: Problem) -> Json:
    return {
        "key": problem.key,
        "message": problem.message,
        "code": problem.code,
        "fix": "\n".join((problem.fix.strip(), *problem.lines)),
    }


def _change(change: "Change") -> Json:
    return {
        "effect": change.effect,
        "causes": change.causes,
        "values": {key: {"old": old, "new": new} for key, (old, new) in change.values.items()},
        "restarts": change.restarts,
        "notes": change.notes,
        "cautions": change.cautions,
    }


def _pool(pool: PoolPlan, plan: Plan, cost: Estimate) -> Json:
    machine, driver = pool.machine, facts.driver_of(pool, plan)
    return {
        "create": pool.created,
        "software": pool.has_software,
        "machine": machine.name or None,
        "fallbacks": [fallback.name for fallback in pool.fallbacks],
        "gpu": {"model": machine.gpu.model, "count": machine.count} if machine.count else None,
        "nodes": asdict(pool.size),
        "zones": pool.spec.zones,
        "capacity": pool.capacity,
        "protect": pool.protect,
        "version": pool.spec.version,
        "nodeImage": pool.spec.node_image,
        "group": pool.group,
        "priority": pool.spec.priority,
        "driver": {
            "source": driver.source,
            "version": driver.version,
            "kernelModules": driver.kernel_modules,
        },
        "fabric": pool.fabric_type,
        "sharing": pool.sharing and {"mode": pool.sharing, "replicas": pool.replicas},
        "mig": pool.spec.mig and str(pool.spec.mig),
        "taints": [asdict(taint) for taint in pool.taints],
        "labels": pool.labels,
        "nodeSelector": pool.node_selector,
        "tolerations": pool.tolerations,
        "resourceName": pool.resource_name,
        "advertises": pool.advertised,
        "layers": {layer.name: layer.reason for layer in pool.layers},
        "cost": cost.pool_json(pool.name),
    }
