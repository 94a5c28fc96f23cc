"""What only GKE refuses."""

import re

from gpufleet.catalog.gpus import GPUS
from gpufleet.catalog.names import GPU
from gpufleet.catalog.versions import numbers
from gpufleet.clouds.gke.inputs import is_queued, node_account_name
from gpufleet.clouds.gke.limits import MAX_COMPACT_A3_NODES, MAX_LABEL_CHARACTERS
from gpufleet.clouds.gke.machines import N1_GPUS
from gpufleet.merging import overridden
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, suggestion, warning


@fleet_rule()
def gke_cluster_is_usable(plan: Plan) -> Problems:
    network, identity = plan.spec.cluster.network, plan.spec.cluster.node_identity or ""
    if network and (not network.id or len(network.subnets) > 1):
        yield Problem("cluster.network", "needs the VPC's name as id, and one subnet at most.")
    if identity.startswith(f"{node_account_name(plan.cluster_name, plan.location)}@"):
        cause = "is the account that gpufleet creates, and naming it would delete it."
        yield Problem("cluster.nodeIdentity", cause, "Remove it.")


@pool_rule(created=True)
def gke_pool_is_usable(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.spec.subnets:
        yield Problem("subnets", "GKE pools use the cluster's subnet.", "Remove it.")
    if any(taint.key == GPU and taint.value != "present" for taint in pool.taints):
        yield Problem("taints", f"GKE takes only {GPU}=present.", "Remove this taint.")
    length = sum(len(key) + len(value) for key, value in pool.labels.items())
    if length > MAX_LABEL_CHARACTERS:
        yield Problem("labels", f"come to {length} characters with ours; GKE takes 1,024.")


@pool_rule(created=True)
def gke_has_the_gpu(pool: PoolPlan, plan: Plan) -> Problems:
    gpu = pool.machine.gpu
    if pool.spec.gpu and not gpu.gke_accelerator:
        hint = suggestion(gpu.model, GPUS) if gpu.model not in GPUS else ""
        fix = f"{hint} For a newer GPU give its accelerator type, which begins with nvidia-."
        yield Problem("gpu.model", f"GKE has no {gpu.model} that we know of.", fix)
    if gpu.model == "T4":
        yield warning("gpu", "Google's support for T4 ends on 2027-08-01. Plan a move to L4.")


@pool_rule(created=True, reads=("gpu",))
def n1_can_carry_gpus(pool: PoolPlan, plan: Plan) -> Problems:
    machine = pool.machine
    if not machine.name.startswith("n1-"):
        return
    vcpus = int(match[1]) if (match := re.search(r"-(\d+)", machine.name)) else 0

    def counts_of(model: str) -> list[int]:
        return [count for count, most in N1_GPUS[model].items() if vcpus <= most]

    example = f"{{model: T4, count: {min(counts_of('T4'), default=1)}}}"
    if not pool.spec.gpu:
        yield Problem(
            "gpu", "is required: N1 has no GPU of its own.", f"Add one such as {example}."
        )
    elif machine.gpu.model in GPUS.keys() - {"T4", "P4", "P100", "V100"}:
        cause = f"N1 cannot carry {machine.gpu.model}, only T4, P4, P100 or V100."
        yield Problem("gpu.model", cause, f"Write a gpu such as {example}.")
    elif limits := N1_GPUS.get(machine.gpu.model):
        fitting = " or ".join(map(str, counts_of(machine.gpu.model)))
        fix = f"Use {fitting}." if fitting else "Use a machine with fewer vCPUs."
        if machine.count not in limits:
            yield Problem("gpu.count", f"N1 takes {', '.join(map(str, limits))} of them.", fix)
        elif vcpus > (most := limits[machine.count]):
            yield Problem("gpu.count", f"allows {most} vCPUs at most.", fix)


@pool_rule(created=True, reads=("nodes",))
def flex_start_scales_from_zero(pool: PoolPlan, plan: Plan) -> Problems:
    size = pool.size
    if pool.capacity == "flex-start" and (not size.autoscaled or size.min or size.initial):
        yield Problem(
            "nodes", "flex-start must start empty and autoscale.", "Use {min: 0, max: N}."
        )


@pool_rule(created=True)
def gke_size_divides_by_zones(pool: PoolPlan, plan: Plan) -> Problems:
    zones, size = len(pool.spec.zones) or 1, pool.size
    if size.initial % zones:
        cause = (
            f"GKE puts as many nodes in each zone, and {size.initial} does not divide by {zones} "
            "zones."
        )
        yield Problem("nodes", cause, f"Use a multiple of {zones}.")
    elif size.initial < size.min:
        cause = f"starts with {size.initial}, and grows to min only on demand."
        yield warning("nodes", cause, f"Give it a min that is a multiple of its {zones} zones.")


@pool_rule(created=True)
def gke_pool_names_its_zone(pool: PoolPlan, plan: Plan) -> Problems:
    zones = pool.spec.zones
    if pool.reserved and (len(zones) > 1 or (not zones and plan.location == plan.region)):
        cause = "must name the one zone that the reservation is in."
        yield Problem("zones", cause, is_warning=bool(zones))
    elif not zones and plan.location == plan.region:
        yield warning(
            "zones",
            "is absent, so the pool takes the cluster's first, which may lack this GPU.",
            "Name a zone that has it.",
        )


@pool_rule(created=True)
def gke_fabric_is_usable(pool: PoolPlan, plan: Plan) -> Problems:
    if not pool.fabric:
        return
    if pool.os != "cos":
        cause = f"{pool.fabric.type} needs Google's driver on COS."
        yield Problem("driver", cause, "Remove driver from every pool.")
    is_large = pool.machine.name.startswith("a3-") and pool.size.max > MAX_COMPACT_A3_NODES
    if pool.fabric.placement and is_large:
        fix = "Set it to false, or split the pool."
        yield Problem("fabric.placement", f"holds {MAX_COMPACT_A3_NODES} A3 nodes.", fix)


@pool_rule(created=True)
def overrides_keep_the_fabric(pool: PoolPlan, plan: Plan) -> Problems:
    for path, breaking in (
        ("nodeConfig.gvnic.enabled", False),
        ("nodeConfig.fastSocket.enabled", True),
    ):
        if pool.fabric and overridden(pool.spec.overrides.node_pool, path) is breaking:
            yield Problem(f"overrides.nodePool.{path}", f"breaks {pool.fabric_type}.", "Remove it.")
    stack_type = overridden(plan.spec.cluster.overrides, "ipAllocationPolicy.stackType")
    if pool.fabric and stack_type not in (None, "IPV4"):
        yield Problem("fabric", "needs IPv4 alone.", "Remove stackType from cluster.overrides.")


def version_problems(plan: Plan, version: str) -> Problems:
    for pool in plan.pools:
        have = numbers(pool.version or version)
        if pool.fabric_type == "roce":
            floor = "1.34.1-gke.2037000"
        elif pool.fabric and pool.fabric.cuda_major == 13:
            floor = "1.33.5-gke.1125000"
        elif pool.fabric:
            floor = "1.32.11-gke.1174000" if have >= (1, 32) else "1.31.14-gke.1243000"
        else:
            continue
        # A bare minor version means its newest patch.
        if have < numbers(floor)[: len(have)]:
            key = "its version" if pool.version else "cluster.version"
            cause = f"needs GKE {floor} or later, and {key} is {pool.version or version}."
            yield Problem(f"{pool.key}.fabric", cause, "Upgrade it.")


@fleet_rule()
def gke_is_new_enough(plan: Plan) -> Problems:
    yield from version_problems(plan, plan.spec.cluster.version or "")


@pool_rule(created=True)
def only_n1_takes_attached_gpus(pool: PoolPlan, plan: Plan) -> Problems:
    family = pool.machine.name.partition("-")[0]
    if pool.spec.gpu and family != "n1" and re.match(r"[cehmntxz]\d", family):
        fix = "Use an n1- machine, or one that comes with GPUs."
        yield Problem("machine", f"{family.upper()} machines take no GPU.", fix)


@fleet_rule()
def tcpxo_and_roce_stay_apart(plan: Plan) -> Problems:
    for pool in plan.with_fabric("roce")[:1] if plan.with_fabric("tcpxo") else ():
        yield warning(
            f"{pool.key}.fabric",
            "Google does not support RoCE's DRANET and TCPXO's Device networks in one cluster, as "
            "both manage the same kind of NIC.",
            "Move one of the two pools to a stack of its own.",
        )


@pool_rule(created=False)
def tcpxo_pools_are_ours(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.fabric_type == "tcpxo":
        cause = "tcpxo is not supported with create: false, as its networks come with the pool."
        yield Problem("fabric", cause, "Remove it.")


@pool_rule(created=True)
def queued_pool_is_not_compact(pool: PoolPlan, plan: Plan) -> Problems:
    if is_queued(pool) and pool.fabric and pool.fabric.placement is True:
        cause = "GKE has no compact placement with queued provisioning."
        yield Problem("fabric.placement", cause, "Set it to false.")


@pool_rule(created=True, reads=("version",))
def training_pool_is_held(pool: PoolPlan, plan: Plan) -> Problems:
    # A flex-start node lives for days at most.
    if (pool.reserved or pool.fabric) and pool.capacity != "flex-start" and not pool.spec.version:
        yield warning(
            "version",
            "is absent, so GKE may upgrade the pool at any hour, which restarts its nodes.",
            "This key holds a new pool; for one that exists, see docs/changing.md. "
            "Set it to the pool's full version, such as 1.34.1-gke.2037000.",
        )


@fleet_rule()
def gke_overrides_fit_the_cluster(plan: Plan) -> Problems:
    cluster = plan.spec.cluster
    for path, rejected in (("networkPolicy.enabled", True), ("networkingMode", "ROUTES")):
        if overridden(cluster.overrides, path) == rejected:
            cause = "cannot be used with Dataplane V2, which enforces NetworkPolicies by itself."
            yield Problem(f"cluster.overrides.{path}", cause, "Remove it.")
    if cluster.private and cluster.api_allow_list:
        cause = "has no effect on a private GKE cluster, whose DNS endpoint is guarded by IAM."
        yield Problem("cluster.apiAllowList", cause, "Remove it.")
