"""The GPU Operator's settings, derived from the pools."""

from collections.abc import Sequence
from functools import reduce

import yaml

from gpufleet.catalog import names, versions
from gpufleet.merging import Json, dig, digest, merge
from gpufleet.plan.addon import Addon
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.model import GPU_TAINT, OperatorPlan, PoolPlan, affinity_to, tolerations_for
from gpufleet.plan.nvidia_driver import extra_tolerations, nvidia_drivers
from gpufleet.spec.fleet import FleetSpec

DISCOVERY = "node-feature-discovery"
# Where the chart takes the settings of its Deployments.
CONTROLLERS = (("operator",), (DISCOVERY, "master"), (DISCOVERY, "gc"))
CONFIG_MAP = "gpufleet-device-plugin"

# Helm replaces a list whole, so the chart's default for the worker is restated.
_CONTROL_PLANE = {
    "key": "node-role.kubernetes.io/control-plane",
    "operator": "Equal",
    "value": "",
    "effect": "NoSchedule",
}


def plan_operator(
    fleet: FleetSpec, pools: Sequence[PoolPlan], cloud: Cloud, addons: Sequence[Addon]
) -> OperatorPlan:
    spec, openshift = fleet.operator, fleet.cluster.openshift
    preinstalled = spec.delivery == "preinstalled"
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    config_data = {
        pool.name: yaml.dump(pool.plugin_config, Dumper=dumper, sort_keys=False)
        for pool in pools
        if pool.plugin_config
    }
    # The plugin does not reread its configuration. A new name rolls it, and not the driver.
    config_name = CONFIG_MAP if preinstalled else f"{CONFIG_MAP}-{digest(config_data)}"

    required: Json = reduce(
        merge,
        (
            _device_plugin(fleet, pools, config_name if config_data else ""),
            _driver(fleet, pools, cloud),
            *(part.operator_values(pools, fleet) for part in (cloud, *addons)),
        ),
        _placement(fleet, pools),
    )
    defaults = {"dcgmExporter": {"serviceMonitor": {"enabled": False}}}
    values = merge(merge(merge(defaults, cloud.operator_defaults(fleet)), required), spec.values)
    if not preinstalled and (drivers := nvidia_drivers(fleet, pools)):
        values = merge({"extraObjects": drivers}, values)

    # The client label is new in 26.7, and a preinstalled operator may be older.
    has_client_label = not preinstalled or spec.version
    return OperatorPlan(
        delivery=spec.delivery,
        version=spec.version or versions.GPU_OPERATOR.version,
        namespace=spec.namespace or ("nvidia-gpu-operator" if openshift else "gpu-operator"),
        cluster_policy=spec.cluster_policy
        or ("gpu-cluster-policy" if openshift and preinstalled else "cluster-policy"),
        required=required,
        values=values,
        runtime_class=str(dig(values, "operator", "runtimeClass", default="nvidia")),
        client_label=names.GPU_CLIENT_LABEL if has_client_label else names.GPU_PRESENT_LABEL,
        config_name=config_name,
        config_data=config_data,
    )


def _placement(fleet: FleetSpec, pools: Sequence[PoolPlan]) -> Json:
    derived = tolerations_for([GPU_TAINT, *(taint for pool in pools for taint in pool.taints)])
    operands = merge({"tolerations": derived}, {"tolerations": extra_tolerations(fleet)})
    worker = merge({"enable": True, "tolerations": [_CONTROL_PLANE]}, operands)
    # Display and 3D controllers only. The stock list also marks Mellanox Ethernet cards, which
    # would draw the InfiniBand driver to them.
    worker["config"] = {"sources": {"pci": {"deviceClassWhitelist": ["0300", "0302"]}}}
    if all(pool.selector for pool in pools):
        affinity = affinity_to(pool for pool in pools if not pool.created)
        if any(pool.created for pool in pools):
            # Not a list of names, so that a new pool does not restart the worker everywhere.
            ours = {"matchExpressions": [{"key": names.POOL_LABEL, "operator": "Exists"}]}
            next(iter(affinity.values()))["nodeSelectorTerms"].insert(0, ours)
        worker["affinity"] = {"nodeAffinity": affinity}
    return {
        "clusterPolicy": {"deployCR": True},
        "gpuCluster": {"deployCR": False},
        "daemonsets": operands,
        "nfd": {"enabled": True},
        DISCOVERY: {"master": {"enable": True}, "worker": worker},
    }


def _driver(fleet: FleetSpec, pools: Sequence[PoolPlan], cloud: Cloud) -> Json:
    # Unless a pool or its cloud says otherwise, a preinstalled operator's driver is its owner's.
    unstated = not cloud.creates_nodes and not any(pool.spec.driver.source for pool in pools)
    if unstated and fleet.operator.delivery == "preinstalled":
        return {}
    if not any(pool.driver.source == "operator" for pool in pools):
        return {"driver": {"enabled": False}}
    per_pool = {"enabled": True, "deployDefaultCR": False}
    return {"driver": {"enabled": True, "nvidiaDriverCRD": per_pool}}


def _device_plugin(fleet: FleetSpec, pools: Sequence[PoolPlan], config_name: str) -> Json:
    has_mps = any(pool.sharing == "mps" for pool in pools)
    has_mig = any(pool.spec.mig for pool in pools)
    values: Json = {"devicePlugin": {"enabled": True}}
    if config_name:
        default = next((pool.name for pool in pools if not pool.selector), "")
        values["devicePlugin"]["config"] = {"name": config_name, "default": default}
    if has_mps:
        values["gfd"] = {"enabled": True}
    mixed = dig(fleet.operator.values, "mig", "strategy") == "mixed"
    if has_mps or (has_mig and not mixed):
        values["mig"] = {"strategy": "single"}
    if has_mig:
        values["migManager"] = {"enabled": True}
    return values
