"""Chart values that the user merges over ours."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from gpufleet.catalog import versions
from gpufleet.merging import ADDITIVE_LISTS, Json, dig, is_under, leaves
from gpufleet.plan.model import Plan
from gpufleet.plan.operator import CONTROLLERS, DISCOVERY
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import Problem, suggestion, warning

_RETIRED = {
    "driver.useOpenKernelModules": "The chart now has kernelModuleType; set it per pool, as "
    "pools.NAME.driver.kernelModules.",
    "driver.nvidiaDriverCRD.nodeSelector": "Choose per pool, with pools.NAME.driver.",
    "cdi.default": "CDI is on by default. Remove it.",
    "operator.defaultRuntime": "The operator detects the runtime. Remove it.",
    "operator.initContainer": "Remove it.",
}
# The key to use instead of a value that we derive. The longest match wins.
_SET_BY = {
    "driver": "pools.NAME.overrides.nvidiaDriver",
    "driver.enabled": "pools.NAME.driver",
    "driver.nvidiaDriverCRD": "pools.NAME.driver",
    "gds": "pools.NAME.overrides.nvidiaDriver",
    "gdrcopy": "pools.NAME.overrides.nvidiaDriver",
    "driver.version": "pools.NAME.driver.version",
    "driver.kernelModuleType": "pools.NAME.driver.kernelModules",
    "driver.repository": "gpufleet:registry",
    "driver.imagePullSecrets": "registry.pullSecrets",
    "driver.rdma": "pools.NAME.fabric",
    "toolkit": "pools.NAME.driver",
    "hostPaths": "pools.NAME.driver",
    "operator.runtimeClass": "pools.NAME.driver",
    "cdi": "pools.NAME.driver, pools.NAME.sharing and agents",
    "devicePlugin": "pools.NAME.sharing",
    "gfd": "pools.NAME.sharing",
    "mig": "pools.NAME.mig and pools.NAME.sharing",
    "migManager": "pools.NAME.mig",
    "dcgmExporter": "gpufleet:monitoring",
}
# Ours even where we leave the chart's default.
_OWNED = (
    "devicePlugin.config",
    "driver.nvidiaDriverCRD",
    f"{DISCOVERY}.worker.affinity",
    f"{DISCOVERY}.worker.nodeSelector",
    f"{DISCOVERY}.worker.config.sources.pci.deviceLabelFields",
)
# The operator hands this image to every driver pod, whoever declared the driver.
_DRIVER_MANAGER = ("driver.manager.repository", "driver.manager.image", "driver.manager.version")
# Where the CRD takes no other value, or where any other leaves the pools without a plugin.
_CHOICES = {
    "mig.strategy": ("single", "mixed", "none"),
    "sandboxWorkloads.defaultWorkload": ("container",),
}
# Maps whose keys are the user's own words, so that a label may be called env.
_FREE_MAPS = ("labels", "annotations", "selector", "data")


@cache
def chart_keys() -> frozenset[str]:
    listing = Path(versions.__file__).with_name("operator_values.txt").read_text().splitlines()
    rows = (line.partition(": ") for line in listing if not line.startswith("#"))
    return frozenset(
        f"{parent}.{key}".lstrip(".") for parent, _, keys in rows for key in keys.split()
    )


def chart_reads(path: tuple[str, ...]) -> bool:
    # A key that holds a dot is one key to Helm, not a path.
    parts = [part.replace(".", "\\.") for part in path]
    return any(".".join(parts[:length]) in chart_keys() for length in range(1, len(path) + 1))


def _set_by(path: str) -> str:
    prefixes = [prefix for prefix in _SET_BY if is_under(path, prefix)]
    return _SET_BY[max(prefixes, key=len)] if prefixes else "the pools"


def _is_for_the_driver(path: str, value: Any) -> bool:
    is_sidecar = is_under(path, "gds", "gdrcopy") and value is not False
    return is_sidecar or (is_under(path, "driver") and path not in _DRIVER_MANAGER)


def _contradicts(path: tuple[str, ...], value: Any, ours: Json) -> bool:
    mine = dig(ours, *path)
    if path[-1] == "env" and isinstance(mine, list) and isinstance(value, list):
        by_name = {entry["name"]: entry for entry in mine}
        return any(by_name.get(str(dig(entry, "name")), entry) != entry for entry in value)
    return mine is not None and path[-1] not in ADDITIVE_LISTS and mine != value


@fleet_rule()
def values_take_effect(plan: Plan) -> Problems:
    required = plan.operator.required
    is_pinned = plan.operator.version == versions.GPU_OPERATOR.version
    for parts, value in leaves(plan.spec.operator.values):
        path = ".".join(parts)
        key, ours = f"operator.values.{path}", dig(required, *parts)
        if retired := next((why for old, why in _RETIRED.items() if is_under(path, old)), None):
            yield Problem(key, f"is ignored by the chart. {retired}")
        elif below := sorted(known for known in chart_keys() if known.startswith(f"{path}.")):
            yield Problem(key, f"must be a map, with keys such as {below[0]}.")
        elif not chart_reads(parts):
            dotted = path in chart_keys()
            hint = " Nest its parts as maps." if dotted else suggestion(path, chart_keys())
            problem = Problem if is_pinned else warning
            yield problem(key, f"is not a value that the chart reads.{hint or ' Remove it.'}")
        elif _contradicts(parts, value, required) or (
            is_under(path, *_OWNED) and value != ours and (value or ours)
        ):
            yield Problem(
                key, f"contradicts the pools. Remove it; it follows from {_set_by(path)}."
            )
        elif value not in _CHOICES.get(path, (value,)):
            yield Problem(key, f"must be {' or '.join(_CHOICES[path])}.")
        elif _is_for_the_driver(path, value) and value != ours:
            message = "would not reach any pool: each has its own NVIDIADriver, or the cloud's."
            yield Problem(key, f"{message} Use {_set_by(path)}.")


@fleet_rule()
def chart_values_agree(plan: Plan) -> Problems:
    for name, (_, ours, _) in plan.charts.items():
        for path, value in leaves(
            plan.spec.charts[name].values if name in plan.spec.charts else {}
        ):
            if _contradicts(path, value, ours):
                key = f"charts.{name}.values.{'.'.join(path)}"
                yield Problem(key, "contradicts the pools. Remove it.")


@fleet_rule()
def values_are_plain_data(plan: Plan) -> Problems:
    sources = {f"charts.{name}.values": chart.values for name, chart in plan.spec.charts.items()}
    for pool in plan.pools:
        sources[f"{pool.key}.overrides.nvidiaDriver"] = pool.spec.overrides.nvidia_driver
    for source, values in {"operator.values": plan.spec.operator.values, **sources}.items():
        for path, value in leaves(values):
            key = f"{source}.{'.'.join(path)}"
            if "{{" in key or "{{" in json.dumps(value, indent=1):
                yield Problem(key, "holds '{{', which Helm would run as a template. Remove it.")
            elif value is None:
                yield Problem(key, "is null, which Pulumi drops before Helm sees it. Set a value.")
            elif any(part.lower().endswith(_FREE_MAPS) for part in path[:-1]):
                continue
            elif set(path[:-1]) & {"tolerations", "env"}:
                yield Problem(f"{source}.{'.'.join(path[:-1])}", "must be a list of maps.")
            elif path[-1] in ADDITIVE_LISTS and not (
                isinstance(value, list) and all(isinstance(item, dict) for item in value)
            ):
                yield Problem(key, "must be a list of maps.")
            elif path[-1] == "enabled" and not isinstance(value, bool):
                yield Problem(key, "must be true or false, unquoted: Helm takes any text as true.")


def _tolerations(values: Json, *path: str) -> list[Json]:
    found = dig(values, *path, "tolerations")
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


@fleet_rule()
def tolerations_have_keys(plan: Plan) -> Problems:
    for path in (("daemonsets",), (DISCOVERY, "worker")):
        if not all(item.get("key") for item in _tolerations(plan.spec.operator.values, *path)):
            key = f"operator.values.{'.'.join(path)}.tolerations"
            yield Problem(key, "has an entry that tolerates every taint. Give it a key.")
    for index, toleration in enumerate(plan.spec.operator.tolerations):
        if toleration.operator == "Exists" and toleration.value:
            yield Problem(f"operator.tolerations[{index}]", "Exists takes no value. Remove one.")


@fleet_rule()
def controllers_stay_off_gpu_nodes(plan: Plan) -> Problems:
    taints = sorted({taint for pool in plan.pools for taint in pool.taints})
    # A cluster of GPU nodes alone has nowhere else to run them.
    problem = Problem if plan.platform.creates_nodes else warning
    for path in CONTROLLERS:
        tolerations = _tolerations(plan.spec.operator.values, *path)
        if taint := next((t for t in taints if t.is_tolerated_by(tolerations)), None):
            yield problem(
                f"operator.values.{'.'.join(path)}.tolerations",
                f"tolerates {taint}, so a controller may hold a GPU node up. For the operands "
                "use operator.tolerations.",
            )
