"""The operator's DaemonSets that belong on a pool, and the chart values that reach each."""

from collections.abc import Iterator

from gpufleet.catalog.chart_images import DISCOVERY
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.nvidia_driver import nvidia_drivers
from gpufleet.plan.values import runs_already

# The chart values that end up in every operand's pods.
_SHARED_VALUES = ("daemonsets", "hostPaths", "validator")
# Sent as soon as some pool needs them, but the chart's default all along.
_RESTATED_DEFAULTS = {"enabled": True, "strategy": "single", "nriPluginEnabled": False}


def layers_of(pool: PoolPlan, plan: Plan) -> tuple[Layer, ...]:
    """Returns a pool's layers, in about the order in which they come up."""
    if not pool.has_software:
        return ()
    discovery = Layer(
        "node-discovery",
        "finds the GPUs",
        "(node-feature-discovery|nfd)-worker$",
        lambda plan: [_release(plan), dig(plan.operator.values, DISCOVERY, "worker")],
    )
    return (
        *(() if runs_already(plan.spec, "nfd") else (discovery,)),
        *plan.platform.layers(pool, plan),
        *_operands(pool, plan),
        *(layer for addon in plan.addons for layer in addon.layers(pool, plan)),
    )


def _release(plan: Plan) -> tuple[str, ...]:
    return plan.operator.version, plan.operator.namespace, plan.operator.delivery


def _values_at(plan: Plan, path: str) -> Json:
    values = dig(plan.operator.values, *path.split("."), default={})
    return {
        key: value
        for key, value in values.items()
        if key != "serviceMonitor" and _RESTATED_DEFAULTS.get(key) != value
    }


def _operand(name: str, reason: str, daemon_set: str, *sections: str) -> Layer:
    def made_from(plan: Plan) -> list[object]:
        return [_release(plan), *(_values_at(plan, path) for path in _SHARED_VALUES + sections)]

    return Layer(name, reason, f"^{daemon_set}", made_from)


def _operands(pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
    def enabled(operand: str) -> bool:
        # Of a preinstalled operator we know only what we require of it.
        default = plan.operator.delivery != "preinstalled"
        return bool(dig(plan.operator.values, operand, "enabled", default=default))

    if pool.driver.source == "operator" and enabled("driver"):
        yield Layer(
            "driver",
            "driver: operator",
            "^nvidia-(gpu-driver|driver-daemonset)",
            lambda plan: [_release(plan), nvidia_drivers(plan.spec, [pool])],
        )
    if enabled("toolkit"):
        reason = "gives containers the GPUs"
        yield _operand("toolkit", reason, "nvidia-container-toolkit", "toolkit", "cdi")
    reason = "releases the other operands"
    yield _operand("validator", reason, "nvidia-operator-validator", "cdi", "mig")
    if enabled("devicePlugin"):
        reason = f"advertises {', '.join((pool.resource_name, *pool.other_devices))}"
        plugin = "nvidia-device-plugin-daemonset"
        yield _operand("device-plugin", reason, plugin, "devicePlugin", "cdi", "mig")
    if pool.sharing == "mps":
        daemon = "nvidia-device-plugin-mps-control-daemon"
        yield _operand("mps-daemon", "sharing: mps", daemon, "devicePlugin", "mig")
    if pool.spec.mig:
        reason = f"mig: {pool.spec.mig}"
        yield _operand("mig-manager", reason, "nvidia-mig-manager", "migManager", "cdi")
    if enabled("gfd"):
        name = "gpu-feature-discovery"
        yield _operand(name, "labels the GPU model", name, "gfd", "mig", "devicePlugin.config")
    if enabled("dcgmExporter"):
        yield _operand("dcgm-exporter", "GPU metrics", "nvidia-dcgm-exporter", "dcgmExporter")
