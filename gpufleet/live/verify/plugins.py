"""Finds a second GPU device plugin on a node. Two of them take the GPUs from each other."""

import json
import re
import shlex
from collections.abc import Iterator

from gpufleet.catalog.names import OPERANDS_LABEL, POOL_LABEL
from gpufleet.live.daemon_sets import is_gpu_plugin, pod_spec_of
from gpufleet.live.kube import REQUIRED, full_name, name_of, namespace_of, required_terms
from gpufleet.live.nodes import managed_cloud
from gpufleet.live.verify.findings import Fault
from gpufleet.live.verify.layers import daemon_sets_of
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.merging import Json, nest
from gpufleet.plan.model import Plan, PoolPlan


def second_plugins(
    pool: PoolPlan, nodes: list[Json], plan: Plan, cluster: Snapshot
) -> Iterator[Fault]:
    plugins = list(filter(is_gpu_plugin, cluster.daemon_sets))
    layers = (found for layer in pool.layers for found in daemon_sets_of(layer, plan, cluster))
    planned = list(filter(is_gpu_plugin, layers))
    for node in nodes:
        running = [found for found in plugins if cluster.pod_index.find(found, node)]
        if planned:
            for foreign in (found for found in running if found not in planned):
                yield _beside_ours(foreign, planned[0], node, pool)
        elif len(running) > 1:
            cause = f"two device plugins run: {' and '.join(sorted(map(full_name, running)))}."
            fix = "Keep one of them off these nodes."
            if not pool.has_software and plan.operator.namespace in map(namespace_of, running):
                label = f"kubectl label node {name_of(node)} --overwrite {OPERANDS_LABEL}=false"
                fix = f"Keep the operator off it, and add the label to its template: {label}"
            yield Fault(name_of(node), cause, fix)


def _beside_ours(foreign: Json, ours: Json, node: Json, pool: PoolPlan) -> Fault:
    cloud = managed_cloud([node])
    known = cloud.nodes.plugin if cloud and namespace_of(foreign) == "kube-system" else None
    if known and not re.search(known.daemon_set, name_of(foreign)):
        known = None
    origin = f", which {known.installer} installs" if known else ""
    cause = f"a second device plugin runs: {full_name(foreign)}{origin}."
    if known and known.off_label:
        fix = f"kubectl label node {name_of(node)} --overwrite {known.off_label}"
    else:
        fix = _keep_off(foreign, pool)
    # The plugins share one socket, and the one that leaves removes it.
    restart = f"kubectl rollout restart daemonset -n {namespace_of(ours)} {name_of(ours)}"
    return Fault(name_of(node), cause, f"{fix} && {restart}")


def _keep_off(daemon_set: Json, pool: PoolPlan) -> str:
    """Returns a command that takes a DaemonSet off the pool, and leaves it on its other nodes."""
    target = ["daemonset", "-n", namespace_of(daemon_set), name_of(daemon_set)]
    if not pool.selector:
        return shlex.join(["kubectl", "delete", *target])
    exclusions: list[Json] = [
        {"key": key, "operator": "NotIn", "values": [value]} for key, value in pool.selector.items()
    ]
    if pool.created:
        exclusions = [{"key": POOL_LABEL, "operator": "DoesNotExist"}]
    # A merge patch replaces the list, so it restates the terms that are there.
    terms = [
        term | {"matchExpressions": [*(term.get("matchExpressions") or ()), exclusion]}
        for term in required_terms(pod_spec_of(daemon_set)) or [{}]
        for exclusion in exclusions
    ]
    path = ("spec", "template", "spec", "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")
    patch = json.dumps(nest(path, terms), separators=(",", ":"))
    return shlex.join(["kubectl", "patch", *target, "--type", "merge", "-p", patch])
