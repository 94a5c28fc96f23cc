"""Orders the pools of a group through a ComputeClass."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Plan, PoolPlan, Taint
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem
from gpufleet.spec.fleet import FleetSpec

CLASS_LABEL = "cloud.google.com/compute-class"


def in_compute_class(pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
    """Returns the pool with the label and the taint of its group's class, if that has one."""
    members = (other for other in fleet.pools.values() if other.group == pool.group)
    if not pool.group or all(member.priority is None for member in members):
        return pool
    label = {CLASS_LABEL: pool.group}
    pool = pool.with_labels(label).with_taints(Taint(CLASS_LABEL, pool.group, "NoSchedule"))
    return replace(pool, group_selector={**pool.group_selector, **label})


def compute_classes(plan: Plan) -> Iterator[KubernetesObject]:
    for name, pools in plan.groups.items():
        if CLASS_LABEL not in pools[0].group_selector:
            continue
        ranks = groupby(pools, key=lambda pool: pool.spec.priority or 0)
        spec = {
            "priorities": [{"nodepools": [pool.name for pool in rank]} for _, rank in ranks],
            # Otherwise GKE would start a machine of its own choosing, without our software.
            "whenUnsatisfiable": "DoNotScaleUp",
        }
        yield KubernetesObject(
            f"class-{name}",
            manifest("cloud.google.com/v1", "ComputeClass", name, spec=spec),
            after=("pools",),
            if_missing="The group's pods start no node.",
        )


@pool_rule(reads=("nodes",))
def compute_class_can_hold_the_pool(pool: PoolPlan, plan: Plan) -> Problems:
    if CLASS_LABEL not in pool.group_selector:
        return
    if not pool.created:
        cause = "has priorities, and gpufleet can order only the pools that it creates."
        yield Problem("group", cause, "Remove it.")
    elif not pool.size.autoscaled and pool.spec.priority is None:
        size = max(1, pool.size.max)
        cause = "GKE needs autoscaling on every pool of a group that has priorities."
        yield Problem("nodes", cause, f"Write {{min: {pool.size.max}, max: {size}}}.")
    if (pool.group or "").startswith(("gke", "autopilot")):
        cause = "names a ComputeClass, and GKE keeps the names that start with gke or autopilot."
        yield Problem("group", cause, "Rename it.")
