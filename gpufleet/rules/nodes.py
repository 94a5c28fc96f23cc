"""Labels, taints and selectors."""

import re
import shlex
from collections import Counter
from itertools import combinations

from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning

# Labels that are ours or the operator's on every cloud: why, and what to do.
_RESERVED = {
    "gpufleet/pool$": ("gpufleet sets it to the pool's name.", "Remove it."),
    r"nvidia\.com/device-plugin\.config$": ("It follows from sharing.", "Use that key."),
    r"nvidia\.com/mig\.config$": ("It follows from mig.", "Use that key."),
    r"nvidia\.com/gpu\.(present$|deploy\.)": ("The operator owns it and erases it.", "Remove it."),
}


@pool_rule()
def label_is_not_reserved(pool: PoolPlan, plan: Plan) -> Problems:
    cloud = plan.platform
    for key, value in pool.spec.labels.items():
        if pool.own_labels.get(key) == value:
            continue
        if advice := next((why for ours, why in _RESERVED.items() if re.match(ours, key)), None):
            yield Problem(f"labels.{key}", f"is reserved. {advice[0]}", advice[1])
        elif key in pool.own_labels:
            yield Problem(
                f"labels.{key}", f"must be {pool.own_labels[key]} on this pool.", "Remove it."
            )
        elif pool.created and re.match(cloud.limits.reserved_labels, key):
            cause = f"is reserved on {cloud.title}: the pool would fail, or its nodes never join."
            yield Problem(f"labels.{key}", cause, "Use a key in a domain of your own.")


@pool_rule()
def one_value_per_taint(pool: PoolPlan, plan: Plan) -> Problems:
    counts = Counter((taint.key, taint.effect) for taint in set(pool.spec.taints))
    for (key, effect), count in counts.items():
        if count > 1:
            yield Problem("taints", f"{key} has {count} values for {effect}.", "Keep one.")


@pool_rule(created=True)
def taint_is_not_reserved(pool: PoolPlan, plan: Plan) -> Problems:
    for taint in pool.taints:
        if taint.key.startswith(("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/")):
            yield Problem("taints", f"Kubernetes sets and clears {taint.key}.", "Use another key.")


@pool_rule(created=False)
def selector_is_stable(pool: PoolPlan, plan: Plan) -> Problems:
    for key in pool.spec.selector:
        if key.startswith(("nvidia.com/", "feature.node.kubernetes.io/")):
            problem = warning if plan.operator.delivery == "preinstalled" else Problem
            cause = "is set by node discovery, which waits for this selector."
            yield problem(f"selector.{key}", cause, "Use your own label.")
        if pool.labels.get(key, pool.selector[key]) != pool.selector[key]:
            yield Problem(f"labels.{key}", "would take the nodes out of the pool's selector.")


@pool_rule(created=False, reads=("nodeNames",))
def several_pools_are_described(pool: PoolPlan, plan: Plan) -> Problems:
    if len(plan.pools) > 1:
        if not pool.selector:
            yield Problem("selector", "is required with several pools, unless it has nodeNames.")
        if not pool.machine.count:
            yield Problem("gpu", "is required with several pools.", "Add gpu: {model, count}.")


@fleet_rule()
def pools_are_disjoint(plan: Plan) -> Problems:
    for first, second in combinations((pool for pool in plan.pools if not pool.created), 2):
        shared = set(first.spec.node_names) & set(second.spec.node_names)
        one, other = first.selector, second.selector
        differ = any(other.get(key, value) != value for key, value in one.items())
        if shared:
            yield Problem(f"{second.key}.nodeNames", f"{min(shared)} is in {first.name} too.")
        elif one and other and not differ:
            fix = "Give both the same key with two values."
            yield Problem(f"{second.key}.selector", f"could match a node of {first.name}.", fix)


@pool_rule(created=False)
def labels_need_a_hand(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.labels and not pool.spec.node_names:
        selector = ",".join(f"{key}={value}" for key, value in pool.node_selector.items())
        labels = (f"{key}={value}" for key, value in pool.labels.items())
        command = shlex.join(["kubectl", "label", "nodes", "-l", selector, "--overwrite", *labels])
        yield warning(
            "nodeNames", "is absent, so gpufleet cannot label the nodes.", f"Run: {command}"
        )
