"""A pool's own Kubernetes version and node image."""

from gpufleet.catalog.versions import numbers
from gpufleet.merging import overridden
from gpufleet.plan.cloud import ControlPlane
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, facts_rule, fleet_rule, pool_rule
from gpufleet.problems import Problem


@pool_rule(created=True)
def version_and_image_fit_cloud(pool: PoolPlan, plan: Plan) -> Problems:
    cloud, spec = plan.platform, pool.spec
    for key, given, form, field in (
        ("version", spec.version, cloud.limits.pool_version, cloud.version_input),
        ("nodeImage", spec.node_image, cloud.limits.node_image, cloud.image_input),
    ):
        if not given:
            continue
        if not form:
            yield Problem(key, f"On {cloud.title} the image follows from version.", "Remove it.")
        elif not form.fits(given):
            yield Problem(key, f"must be {form.expected}.")
        elif overridden(spec.overrides.node_pool, field) is not None:
            yield Problem(f"overrides.nodePool.{field}", f"follows from {key}.", "Remove it.")


def _skew(plan: Plan, version: str, is_exact: bool, advice: str) -> Problems:
    """Compares each pool that has a version of its own with the control plane's."""
    cloud, control_plane = plan.platform, numbers(version)
    for pool in plan.created_pools:
        own = numbers(pool.version or "")
        if pool.version == plan.spec.cluster.version or not (own[1:] and control_plane[1:]):
            continue
        field = "version" if pool.spec.version else f"overrides.nodePool.{cloud.version_input}"
        key, lag = f"{pool.key}.{field}", cloud.limits.max_version_lag
        # A shorter version stands for its newest patch.
        if own[: len(control_plane)] > control_plane[: len(own)]:
            cause = f"{pool.version} is newer than the control plane, which is at {version}."
            yield Problem(key, cause, advice, is_warning=not (is_exact or pool.spec.version))
        elif control_plane[1] - own[1] > lag:
            cause = f"{cloud.title} lets a pool lag {lag} minor versions behind {version} at most."
            yield Problem(key, cause, f"Raise it to 1.{control_plane[1] - lag} or later.")


@fleet_rule()
def pools_keep_up_with_the_cluster(plan: Plan) -> Problems:
    if plan.creates_cluster and (version := plan.spec.cluster.version):
        is_exact = not plan.platform.upgrades_itself
        yield from _skew(plan, version, is_exact, "Raise cluster.version, or lower this one.")


@facts_rule(ControlPlane)
def pools_keep_up_with_the_live_cluster(found: ControlPlane, plan: Plan) -> Problems:
    yield from _skew(plan, found.version, True, "Upgrade the cluster first, or lower this one.")
