"""Pool names, machines, GPUs and disks."""

from gpufleet.catalog.gpus import GPUS, find_gpu, normalize_gpu_name
from gpufleet.catalog.names import SYSTEM_POOL
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, suggestion, warning

_FOR_CREATED_NODES = (
    "zones",
    "subnets",
    "os",
    "diskGb",
    "protect",
    "capacity",
    "version",
    "nodeImage",
    "priority",
)


@fleet_rule(reads=("pools",))
def at_least_one_pool(plan: Plan) -> Problems:
    if not plan.pools:
        yield Problem("pools", "is empty.", "Declare a pool; one with nodes: 0 costs nothing.")


@pool_rule(created=True)
def pool_name_fits_cloud(pool: PoolPlan, plan: Plan) -> Problems:
    form = plan.platform.limits.pool_name
    if not form.fits(pool.name):
        yield Problem(
            "", f"{plan.platform.title} takes {form.expected}, a letter first.", "Rename it."
        )


@pool_rule(created=True, reads=("cluster.create",))
def system_name_is_taken(pool: PoolPlan, plan: Plan) -> Problems:
    if plan.creates_cluster and pool.name == SYSTEM_POOL:
        yield Problem("", "is the name of the cluster's CPU pool.", "Rename it.")


@pool_rule(reads=("create",))
def pool_keys_fit_cloud(pool: PoolPlan, plan: Plan) -> Problems:
    given, overrides = pool.spec.given(), pool.spec.overrides
    if pool.created:
        for key in (key for key in given if key in ("selector", "nodeNames")):
            cause = "is for nodes that gpufleet does not create. It labels its own."
            yield Problem(key, cause, "Remove it, or add create: false.")
        if not pool.spec.software:
            cause = "can be false only with create: false."
            yield Problem("software", cause, "Remove it.")
        return
    on_a_cloud = plan.platform.creates_nodes
    reason = f"{'create: false' if on_a_cloud else plan.platform.title} creates no nodes"
    for key in given:
        is_for_a_cloud = key == "machine" or (key == "create" and pool.spec.create)
        if key in _FOR_CREATED_NODES or (is_for_a_cloud and not on_a_cloud):
            yield Problem(key, f"has no effect: {reason}.", "Remove it.")
    if overrides.node_pool or overrides.launch_template:
        yield Problem("overrides", f"takes only nvidiaDriver: {reason}.", "Remove the rest.")


@pool_rule(reads=("gpu", "create"))
def machine_is_known(pool: PoolPlan, plan: Plan) -> Problems:
    name, cloud = pool.machine.name, plan.platform
    if not (pool.created or (name and cloud.creates_nodes)):
        return
    catalog = f"Name one that `gpufleet machines {cloud.name}` lists."
    if not name:
        yield Problem("machine", "is required.", catalog)
    elif not pool.machine.known and not cloud.takes_attached_gpus(name):
        hint = suggestion(name, (machine.name for machine in cloud.machines.values()))
        unknown = f"{name} is not in the catalog of {cloud.title} GPU machines."
        if seller := cloud.seller_of(name):
            yield Problem("machine", f"{name} is a machine of {seller}.", catalog)
        elif pool.spec.gpu:
            yield warning("machine", f"{unknown} Its description is taken on trust.", hint)
        else:
            newer = "For a GPU machine that is newer than the catalog, add gpu: {model, count}."
            yield Problem("machine", unknown, f"{hint or catalog} {newer}")


@pool_rule()
def gpu_agrees_with_machine(pool: PoolPlan, plan: Plan) -> Problems:
    given, machine = pool.spec.gpu, pool.machine
    if given and machine.known:
        model = machine.gpu.model
        names = (model, model.partition("-")[0], f"{model}{machine.gpu.memory_gb}gb")
        spellings = map(normalize_gpu_name, names)
        same_model = normalize_gpu_name(find_gpu(given.model).model) in spellings or (
            given.model.lower() == machine.gpu.gke_accelerator
        )
        if not same_model or ("count" in given.given() and given.count != machine.count):
            cause = f"{machine.name} has {machine.count} x {machine.gpu.model}."
            yield Problem("gpu", cause, "Remove gpu, or change the machine.")


@pool_rule()
def gpu_is_known(pool: PoolPlan, plan: Plan) -> Problems:
    model = pool.machine.gpu.model
    if pool.spec.gpu and model not in GPUS:
        yield warning(
            "gpu.model", f"{model} is unknown, so its limits go unchecked.", suggestion(model, GPUS)
        )


@pool_rule()
def machine_has_caveat(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.machine.caveat:
        yield warning("machine", f"{pool.machine.name}: {pool.machine.caveat}")


@pool_rule(created=True)
def disk_fits_cloud(pool: PoolPlan, plan: Plan) -> Problems:
    least, most = plan.platform.limits.disk_gb
    if pool.disk_gb and not least <= pool.disk_gb <= most:
        yield Problem("diskGb", f"must lie between {least} and {most} on {plan.platform.title}.")
