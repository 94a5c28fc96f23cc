"""The cluster, its place, its administrators and its tags."""

from gpufleet.catalog.versions import numbers
from gpufleet.plan.cloud import Form
from gpufleet.plan.model import Plan
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import Problem, warning
from gpufleet.spec.fields import is_opaque


@fleet_rule(reads=("cluster.location",))
def provider_knows_the_place(plan: Plan) -> Problems:
    cloud, values = plan.platform, plan.config.values
    given = map(values.get, (cloud.project_key, *cloud.location_keys))
    if plan.config.unreadable_imports or any(map(is_opaque, given)):
        return
    # Some clouds find an existing cluster without its location.
    needed = plan.creates_cluster or "location" not in cloud.limits.new_cluster_keys
    if cloud.location_keys and needed and not plan.location:
        fix = "Set it in the stack file, so that every machine plans the same."
        yield Problem(cloud.location_keys[0], "is required.", fix)
    if cloud.project_key and not plan.project:
        yield Problem(cloud.project_key, "is required.", "Set it to the project's ID.")


@fleet_rule()
def place_is_a_name(plan: Plan) -> Problems:
    cloud = plan.platform
    for key in (cloud.project_key, *cloud.location_keys):
        # Azure also takes "West Europe", and Google a project such as example.com:ml.
        if not Form(r"(?a)[-\w.:() ]*").fits(plan.config.values.get(key, "")):
            cause = "holds a character that no such name has, perhaps an invisible one."
            yield Problem(key, cause, "Type it again, on one line.")


@fleet_rule()
def cluster_keys_have_an_effect(plan: Plan) -> Problems:
    cluster, limits = plan.spec.cluster, plan.platform.limits
    for key in cluster.given():
        if key in limits.new_cluster_keys:
            if not cluster.create:
                yield Problem(f"cluster.{key}", "has no effect with create: false.", "Remove it.")
        elif key not in limits.cluster_keys and (key, cluster.create) != ("create", False):
            yield Problem(f"cluster.{key}", f"has no effect on cloud: {plan.cloud}.", "Remove it.")


@fleet_rule()
def cluster_name_fits_cloud(plan: Plan) -> Problems:
    form = plan.platform.limits.cluster_name
    if not form.fits(plan.cluster_name):
        default = "" if plan.spec.cluster.name else " Without this key it is the stack's name."
        yield Problem("cluster.name", f"{plan.platform.title} takes {form.expected}.{default}")


@fleet_rule()
def version_is_usable(plan: Plan) -> Problems:
    version, limits = plan.spec.cluster.version, plan.platform.limits
    parts = numbers(version or "")
    if len(parts) > limits.version_parts:
        fix = f'Write "1.{parts[1]}".'
        yield Problem("cluster.version", f"is too exact for {plan.platform.title}.", fix)
    elif parts and plan.creates_cluster and parts < limits.oldest_version:
        fix = f"Use 1.{limits.oldest_version[1]} or later."
        yield warning("cluster.version", f"{version} has left standard support.", fix)


@fleet_rule()
def identities_fit_cloud(plan: Plan) -> Problems:
    cluster, limits = plan.spec.cluster, plan.platform.limits
    if not all(map(limits.admin.fits, cluster.admins)):
        yield Problem("cluster.admins", f"Each must be {limits.admin.expected}.")
    if cluster.node_identity and not limits.node_identity.fits(cluster.node_identity):
        yield Problem("cluster.nodeIdentity", f"must be {limits.node_identity.expected}.")


@fleet_rule()
def system_pool_can_run_controllers(plan: Plan) -> Problems:
    if (plan.spec.cluster.system_pool.machine or "").lower() in plan.platform.machines:
        yield Problem("cluster.systemPool.machine", "has GPUs.", "Use a CPU machine.")


@fleet_rule()
def tags_fit_cloud(plan: Plan) -> Problems:
    limits = plan.platform.limits
    for key, value in plan.spec.tags.items():
        if not (limits.tag_key.fits(key) and limits.tag_value.fits(value)):
            yield Problem(f"tags.{key}", f"{plan.platform.title} takes {limits.tag_key.expected}.")


@fleet_rule(reads=("registry.host",))
def registry_id_has_an_effect(plan: Plan) -> Problems:
    registry, form = plan.spec.registry, plan.platform.limits.registry
    if registry.id and not (form and registry.host):
        where = "without registry.host" if form else f"on {plan.platform.title}"
        yield Problem("registry.id", f"has no effect {where}.", "Remove it.")
    elif registry.id and form and not form.fits(registry.id):
        yield Problem("registry.id", f"must be {form.expected}.")
