"""Declares a stack file's fleet through the components' arguments, as a user would rewrite it."""

from importlib import import_module

import pulumi
from pydantic.alias_generators import to_snake

from gpufleet.addons.autoscaler import has_priorities
from gpufleet.api import build_plan
from gpufleet.components.layers import ExistingPoolArgs, GpuSoftware, GpuSoftwareArgs
from gpufleet.spec.fields import Model

SOFTWARE = ("operator", "agents", "charts", "monitoring", "registry", "queues")
OF_THE_CLUSTER = ("kubeconfig", "context", "openshift", "distribution", "autoscaler")
# Overrides from which other inputs follow.
READ = ("deviceName", "device_name", "networkProfile", "upgradeSettings")


def written(value):
    """What the stack file says, with our keys in snake_case."""
    if isinstance(value, Model):
        return {name: written(getattr(value, name)) for name in value.model_fields_set}
    if isinstance(value, dict):
        return {key: written(item) for key, item in value.items()}
    return list(map(written, value)) if isinstance(value, list | tuple) else value


def components_of(cloud):
    module, title = import_module(f"gpufleet.components.{cloud}"), cloud.title()
    kinds = ("Cluster", "ClusterArgs", "GpuPool", "GpuPoolArgs")
    return [getattr(module, f"{title}{kind}") for kind in kinds]


def outputs(value):
    if isinstance(value, dict):
        return {key: item if key in READ else outputs(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(outputs, value))
    return pulumi.Output.from_input(value)


def with_outputs(keys, *paths):
    """Turns each value below the paths into an Output."""
    for path in paths:
        *parents, last = map(to_snake, path.split("."))
        holder = keys
        for part in parents:
            holder = holder.get(part, {})
        if last in holder:
            holder[last] = outputs(holder[last])


def by_hand(config, late=False):
    """With `late`, every identifier is an Output."""
    plan = build_plan(config)
    keys = written(plan.spec)
    cluster_keys = keys.setdefault("cluster", {})
    if late:
        identifiers = ("resourceGroup", "network", "apiAllowList", "admins", "nodeIdentity")
        with_outputs(cluster_keys, *identifiers, "overrides", "kubeconfig")
        with_outputs(keys, "tags")
        for pool in keys["pools"].values():
            overrides = ("overrides.nodePool", "overrides.launchTemplate")
            with_outputs(pool, "subnets", "capacity.id", *overrides)
        for agent in keys.get("agents", {}).values():
            with_outputs(agent, "image", "command")
    software = {key: keys[key] for key in SOFTWARE if key in keys}
    software |= {key: cluster_keys.pop(key) for key in OF_THE_CLUSTER if key in cluster_keys}

    cluster, pools = None, []
    if plan.platform.creates_nodes:
        cluster_type, cluster_args, pool_type, pool_args = components_of(plan.cloud)
        if plan.cloud == "aks" and plan.creates_cluster and has_priorities(plan):
            cluster_keys.setdefault("overrides", {})["autoScalerProfile"] = {"expander": "priority"}
        shared = {key: keys.get(key) for key in ("tags", "preflight")}
        cluster = cluster_type("gpufleet", cluster_args(**cluster_keys, **shared))
    for pool in plan.pools:
        own = keys["pools"][pool.name]
        own.pop("create", None)
        if not pool.created:
            pools.append(ExistingPoolArgs(name=pool.name, **own))
            continue
        own.pop("software", None)
        if "nvidia.com/mig-" in pool.resource_name:
            own["mig_strategy"] = "mixed"
        args = pool_args(name=pool.name, cluster=cluster, **own)
        pools.append(pool_type(f"gpufleet-{pool.name}", args))
    return GpuSoftware("gpufleet", GpuSoftwareArgs(pools=pools, cluster=cluster, **software))
