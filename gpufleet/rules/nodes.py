"""Labels, taints and selectors."""

import json
import re
import shlex
from collections import Counter
from itertools import combinations

from gpufleet.catalog.names import GPU
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning

INSTANCE_TYPE_LABEL = "node.kubernetes.io/instance-type"
# Labels that are ours or the operator's on every cloud: why, and what to do.
_RESERVED = {
    "gpufleet/pool$": ("gpufleet sets it to the pool's name.", "Remove it."),
    r"nvidia\.com/device-plugin\.config$": (
        "It follows from sharing.",
        "Remove it, and set sharing.",
    ),
    r"nvidia\.com/mig\.config$": ("It follows from mig.", "Remove it, and set mig."),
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
            cause = "would take the nodes out of the pool's selector."
            yield Problem(f"labels.{key}", cause, "Remove it.")


@pool_rule(created=False, reads=("nodeNames", "selector", "machine"))
def several_pools_are_described(pool: PoolPlan, plan: Plan) -> Problems:
    if plan.platform.creates_nodes and not pool.selector:
        fix = "Give labels that these nodes have, and no others."
        yield Problem("selector", "is required with create: false.", fix)
    elif len(plan.pools) > 1 and not pool.selector:
        yield Problem("selector", "is required with several pools, unless it has nodeNames.")
    if len(plan.pools) > 1 and not (pool.machine.count or pool.spec.machine):
        yield Problem("gpu", "is required with several pools.", "Add gpu: {model, count}.")


@fleet_rule()
def pools_are_disjoint(plan: Plan) -> Problems:
    for first, second in combinations((pool for pool in plan.pools if not pool.created), 2):
        shared = set(first.spec.node_names) & set(second.spec.node_names)
        one, other = first.selector, second.selector
        if shared:
            cause = f"{min(shared)} is in {first.name} too."
            yield Problem(f"{second.key}.nodeNames", cause, "List each node in one pool.")
        elif one and other and plan.platform.nodes.may_overlap(one, other):
            yield _overlap(*sorted((first, second), key=lambda pool: bool(pool.spec.selector)))


def _overlap(first: PoolPlan, second: PoolPlan) -> Problem:
    """`first` may have only nodeNames, and then has no selector for the user to edit."""
    key = f"{second.key}.selector"
    if first.spec.selector or not second.spec.selector:
        fix = "Give both the same key with two values."
        return Problem(key, f"could match a node of {first.name}.", fix)
    label, taken = next(iter(second.selector.items()))
    pair = json.dumps({label: "other" if taken == first.name else first.name})
    fix = (
        f"Give {first.name} {pair} as its selector and among its labels, which gpufleet then sets."
    )
    return Problem(key, f"could also match a node in {first.key}.nodeNames.", fix)


@pool_rule(created=False)
def selector_leaves_our_nodes(pool: PoolPlan, plan: Plan) -> Problems:
    for ours in plan.created_pools if pool.spec.selector else ():
        carried = ours.labels | {INSTANCE_TYPE_LABEL: ours.machine.name}
        if pool.selector.items() <= carried.items():
            fix = "Add a label that only these nodes have."
            yield Problem("selector", f"also matches the nodes of {ours.name}.", fix)


@pool_rule(created=False)
def karpenter_counts_the_gpus(pool: PoolPlan, plan: Plan) -> Problems:
    is_karpenters = any(key.startswith("karpenter.") for key in pool.selector)
    if is_karpenters and (pool.sharing or pool.spec.mig):
        yield warning(
            "sharing" if pool.sharing else "mig",
            f"Karpenter counts whole GPUs as {GPU}, while a node advertises "
            f"{pool.per_node or 'more'} of {pool.resource_name}. It starts too many nodes, or none "
            "for a resource that it does not know.",
            "Tell it with a NodeOverlay, as docs/existing-cluster.md shows.",
        )


@pool_rule(created=False)
def labels_need_a_hand(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.labels and not pool.spec.node_names:
        selector = ",".join(f"{key}={value}" for key, value in pool.node_selector.items())
        labels = (f"{key}={value}" for key, value in pool.labels.items())
        command = shlex.join(["kubectl", "label", "nodes", "-l", selector, "--overwrite", *labels])
        if plan.platform.creates_nodes:
            yield Problem(
                "create",
                "is false, so gpufleet cannot label the nodes, and they need these labels.",
                f"Add them to the node template. For the nodes that run now: {command}",
                is_warning=True,
                lines=tuple(f"{key}: {json.dumps(value)}" for key, value in pool.labels.items()),
            )
        else:
            cause = "is absent, so gpufleet cannot label the nodes."
            yield warning("nodeNames", cause, f"Run: {command}")
