"""Compares somebody else's ClusterPolicy with what the pools need."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gpufleet.merging import Json, dig, leaves, merge, nest
from gpufleet.plan.model import GPU_TAINT, Plan, Taint, tolerations_for
from gpufleet.problems import Problem

# Chart values that the chart does not copy to the same place in the ClusterPolicy.
_CHART_ONLY = ("clusterPolicy", "gpuCluster", "nfd", "node-feature-discovery", "nvidiaDriverCRD")
# What the operator assumes where the ClusterPolicy is silent.
_OPERATOR_DEFAULTS: Json = {
    **{
        operand: {"enabled": True}
        for operand in ("driver", "toolkit", "devicePlugin", "gfd", "migManager", "dcgmExporter")
    },
    "cdi": {"enabled": True, "nriPluginEnabled": False},
    "operator": {"runtimeClass": "nvidia"},
}


class LivePolicy(NamedTuple):
    """The spec of the ClusterPolicy that is in the cluster."""

    spec: Json


def policy_patch(plan: Plan, policy_spec: Json) -> Json:
    """Returns the smallest merge patch of the policy's spec that makes it agree with the pools."""
    if not plan.software_pools:
        return {}
    # Even where no pool is shared, the policy must not share them by default.
    wanted = merge({"devicePlugin": {"config": {"default": ""}}}, plan.operator.required)
    patch: Json = {}
    for path, value in leaves(wanted):
        if set(path) & set(_CHART_ONLY):
            continue
        present = dig(policy_spec, *path, default=dig(_OPERATOR_DEFAULTS, *path, default=""))
        if path[-1] == "tolerations":
            # A merge patch replaces a list, so it restates the entries that are there.
            present = present or tolerations_for([GPU_TAINT])
            value = present + [need for need in value if not _covered(need, present, plan)]
        elif path[-1] == "env" and not all(entry in (present or []) for entry in value):
            value = merge({"env": present or []}, {"env": value})["env"]
        elif path[-1] == "env":
            continue
        if value != present:
            patch = merge(patch, nest(path, value))
    return patch


def _covered(need: Json, present: Sequence[Mapping[str, Any]], plan: Plan) -> bool:
    taints = [taint for pool in plan.software_pools for taint in pool.taints]
    served = [taint for taint in taints if taint.is_tolerated_by([need])]
    if need == tolerations_for([GPU_TAINT])[0] and not served:
        return True
    asked_for = Taint(need["key"], need.get("value", ""), need.get("effect", ""))
    return all(taint.is_tolerated_by(present) for taint in served or [asked_for])


def disagreement(plan: Plan, policy_spec: Json) -> Problem | None:
    patch = policy_patch(plan, policy_spec)
    if not patch:
        return None
    name = plan.operator.cluster_policy
    command = ["kubectl", "patch", "clusterpolicy", name, "--type", "merge"]
    if plan.spec.cluster.context:
        command += ["--context", plan.spec.cluster.context]
    command += ["-p", json.dumps({"spec": patch}, separators=(",", ":"))]
    fields = ", ".join(".".join(path) for path, _ in leaves(patch))
    return Problem(
        "operator.delivery",
        f"ClusterPolicy {name} disagrees with the pools on {fields}, and gpufleet never changes "
        "a preinstalled one.",
        "Run:",
        lines=(shlex.join(command),),
    )
