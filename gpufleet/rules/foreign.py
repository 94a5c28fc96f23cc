"""Our software on nodes that something else owns, and beside software that is there already."""

from gpufleet.catalog.names import OPERANDS_LABEL, WORKLOAD_LABEL
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.plan.values import runs_already
from gpufleet.problems import Problem, warning


@pool_rule(created=False)
def operands_keep_off(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.has_software or not plan.software_pools or plan.operator.delivery == "preinstalled":
        return
    cause = "is false, but the operator puts its software on any GPU node that discovery labels."
    fix = f"The node label {OPERANDS_LABEL}=false keeps it off."
    if not runs_already(plan.spec, "nfd"):
        yield warning("software", f"{cause} Ours does not run here, but another may.", fix)
    elif not pool.spec.node_names:
        yield warning("software", cause, f"{fix} Set it before pulumi up.")


@pool_rule()
def nodes_run_containers(pool: PoolPlan, plan: Plan) -> Problems:
    for key, labels in (("labels", pool.spec.labels), ("selector", pool.spec.selector)):
        if pool.has_software and labels.get(WORKLOAD_LABEL, "").startswith("vm-"):
            yield Problem(
                f"{key}.{WORKLOAD_LABEL}",
                "asks for a node for virtual machines. The operator either ignores that, or then "
                "offers no GPU to pods.",
                "Remove it. gpufleet does not support such nodes.",
            )


@fleet_rule()
def other_discovery_sees_every_pool(plan: Plan) -> Problems:
    if not runs_already(plan.spec, "nfd") or plan.operator.delivery == "preinstalled":
        return
    key = "operator.values.nfd.enabled"
    # Only a pool that we create brings taints that the other worker has not met.
    taints = sorted({str(taint) for pool in plan.created_pools for taint in pool.taints})
    if plan.creates_cluster:
        cause = "is false, and a new cluster has no other node discovery to find its GPUs."
        yield warning(key, cause, "Remove it, unless your program installs one.")
    elif taints:
        cause = "is false, so the operator sees only the nodes that your node discovery reaches."
        yield warning(key, cause, f"Its worker must tolerate {', '.join(taints)}.")


@fleet_rule(reads=("pools",))
def software_has_a_pool(plan: Plan) -> Problems:
    if plan.software_pools or not plan.pools:
        return
    cause = "has nowhere to run: with software: false on every pool, no operator is installed."
    for key, is_set in (("agents", plan.spec.agents), ("monitoring", plan.spec.monitoring.enabled)):
        if is_set:
            yield Problem(key, cause, "Remove it.")
