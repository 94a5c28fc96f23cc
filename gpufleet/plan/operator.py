"""The GPU Operator's settings, derived from the pools."""

from collections.abc import Sequence
from functools import reduce

import yaml

from gpufleet.catalog import names, versions
from gpufleet.catalog.chart_images import DISCOVERY
from gpufleet.merging import Json, dig, digest, merge
from gpufleet.plan import mig
from gpufleet.plan.addon import Addon
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.mirror import with_mirror
from gpufleet.plan.model import GPU_TAINT, OperatorPlan, PoolPlan, affinity_to, tolerations_for
from gpufleet.plan.nvidia_driver import extra_tolerations, nvidia_drivers
from gpufleet.plan.values import runs_already, taken_values
from gpufleet.spec.fleet import FleetSpec

# Where the chart takes the settings of its Deployments.
CONTROLLERS = (("operator",), (DISCOVERY, "master"), (DISCOVERY, "gc"))
CONFIG_MAP = "gpufleet-device-plugin"
MIG_CONFIG_MAP = "gpufleet-mig"

# Helm replaces a list whole, so the chart's default for the worker is restated.
_CONTROL_PLANE = {
    "key": "node-role.kubernetes.io/control-plane",
    "operator": "Equal",
    "value": "",
    "effect": "NoSchedule",
}


def as_yaml(document: Json) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return yaml.dump(document, Dumper=dumper, sort_keys=False)


def mig_config_data(fleet: FleetSpec, pools: Sequence[PoolPlan]) -> dict[str, str]:
    """Returns our ConfigMap for the MIG manager. Empty where it needs none, or has the user's."""
    if not mig.needs_a_file(pools) or dig(fleet.operator.values, "migManager", "config", "name"):
        return {}
    return {mig.FILE: as_yaml({"version": "v1", "mig-configs": mig.mig_configs(pools)})}


def plan_operator(
    fleet: FleetSpec, pools: Sequence[PoolPlan], cloud: Cloud, addons: Sequence[Addon]
) -> OperatorPlan:
    spec, openshift = fleet.operator, fleet.cluster.openshift
    preinstalled = spec.delivery == "preinstalled"
    pools = [pool for pool in pools if pool.has_software]
    config_data = {pool.name: as_yaml(pool.plugin_config) for pool in pools if pool.plugin_config}
    # The plugin does not reread its configuration. A new name rolls it, and not the driver.
    config_name = CONFIG_MAP if preinstalled else f"{CONFIG_MAP}-{digest(config_data)}"

    required: Json = reduce(
        merge,
        (
            _device_plugin(fleet, pools, config_name if config_data else ""),
            _mig(fleet, pools),
            _driver(fleet, pools, cloud),
            *(part.operator_values(pools, fleet) for part in (cloud, *addons)),
        ),
        _placement(fleet, pools),
    )
    taken = taken_values(spec.values, required)
    defaults = {"dcgmExporter": {"serviceMonitor": {"enabled": False}}}
    values = merge(merge(merge(defaults, cloud.operator_defaults(fleet)), required), taken)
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
        values=with_mirror(fleet, versions.GPU_OPERATOR.name, values),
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
            ours: list[Json] = [{"key": names.POOL_LABEL, "operator": "Exists"}]
            # A pool that lists its nodes gets that label too, even with software: false.
            listed = (name for name, pool in fleet.pools.items() if not pool.selector)
            if left := sorted(name for name in listed if not fleet.pools[name].software):
                ours.append({"key": names.POOL_LABEL, "operator": "NotIn", "values": left})
            next(iter(affinity.values()))["nodeSelectorTerms"].insert(0, {"matchExpressions": ours})
        worker["affinity"] = {"nodeAffinity": affinity}
    discovery = {
        "nfd": {"enabled": True},
        DISCOVERY: {"master": {"enable": True}, "worker": worker},
    }
    return {
        "clusterPolicy": {"deployCR": True},
        "gpuCluster": {"deployCR": False},
        "daemonsets": operands,
        **({} if runs_already(fleet, "nfd") else discovery),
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
    if runs_already(fleet, "devicePlugin") and not config_name:
        return {}
    values: Json = {"devicePlugin": {"enabled": True}}
    if config_name:
        default = next((pool.name for pool in pools if not pool.selector), "")
        values["devicePlugin"]["config"] = {"name": config_name, "default": default}
    if any(pool.sharing == "mps" for pool in pools):
        values |= {"gfd": {"enabled": True}, "mig": {"strategy": "single"}}
    return values


def _mig(fleet: FleetSpec, pools: Sequence[PoolPlan]) -> Json:
    splits = [pool.spec.mig for pool in pools if pool.spec.mig]
    if not splits:
        return {}
    values: Json = {"migManager": {"enabled": True}}
    if not mig.is_mixed(fleet):
        values["mig"] = {"strategy": "single"}
    elif any(split.is_uneven for split in splits):
        values["mig"] = {"strategy": "mixed"}
    if data := mig_config_data(fleet, pools):
        # A node may get its label before the file. A new name restarts the manager, which retries.
        suffix = "" if fleet.operator.delivery == "preinstalled" else f"-{digest(data)}"
        values["migManager"]["config"] = {"name": MIG_CONFIG_MAP + suffix}
    return values
