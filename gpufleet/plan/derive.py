"""From a spec to its plan, before any rule has judged it."""

from dataclasses import replace

from gpufleet.merging import merge
from gpufleet.plan.addon import Addon
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.layers import layers_of
from gpufleet.plan.mirror import with_mirror
from gpufleet.plan.model import ChartPlan, Plan
from gpufleet.plan.operator import plan_operator
from gpufleet.plan.pools import plan_pool
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.spec.fields import is_opaque
from gpufleet.spec.fleet import FleetSpec


def derive(spec: FleetSpec, config: StackConfig, cloud: Cloud, addons: tuple[Addon, ...]) -> Plan:
    pools = [plan_pool(name, spec, cloud) for name in sorted(spec.pools)]
    for part in (*addons, cloud):
        pools = [part.shape_pool(pool, spec) for pool in pools]
    locations = (spec.cluster.location, *map(config.values.get, cloud.location_keys))
    location = next(filter(None, locations), "")
    secret_keys = {key.removeprefix(f"{NAMESPACE}:") for key in config.secret_keys}
    if "pools" in secret_keys and any(pool.spec.overrides.nvidia_driver for pool in pools):
        secret_keys.add("operator")  # they travel in its values
    plan = Plan(
        spec=spec,
        config=config,
        platform=cloud,
        addons=addons,
        cluster_name=spec.cluster.name or config.stack,
        location="" if is_opaque(location) else location,
        project=config.values.get(cloud.project_key, ""),
        pools=tuple(pools),
        operator=plan_operator(spec, pools, cloud, addons),
        secret_keys=frozenset(secret_keys),
    )
    charts = {}
    for addon in addons:
        if addon.chart and (required := addon.chart_values(plan)) is not None:
            given = spec.charts.get(addon.chart.name)
            values = merge(required, given.values) if given else required
            values = with_mirror(spec, addon.chart.name, values)
            charts[addon.chart.name] = ChartPlan(addon.chart, required, values)
    plan = replace(plan, charts=charts)
    return replace(plan, pools=tuple(replace(p, layers=layers_of(p, plan)) for p in pools))
