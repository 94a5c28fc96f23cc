"""Chart values that the user merges over ours."""

import json
from typing import Any

from gpufleet.catalog import versions
from gpufleet.catalog.chart_images import DISCOVERY
from gpufleet.catalog.operator_chart import chart_keys, chart_reads
from gpufleet.merging import ADDITIVE_LISTS, Json, Path, dig, is_under, leaves, nest
from gpufleet.plan.model import Plan
from gpufleet.plan.operator import CONTROLLERS
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.plan.values import PLUGIN_CONFIG, is_default, runs_already
from gpufleet.problems import Problem, suggestion, warning
from gpufleet.rules.advice import quotable, to_write

# What older charts read, and why nothing is lost without it.
_RETIRED = {
    "cdi.default": "CDI is on by default.",
    "dcgm.hostPort": "DCGM has a Service.",
    "driver.useOpenKernelModules": "The driver picks its kernel modules by the GPU.",
    "operator.defaultRuntime": "The operator detects the runtime.",
    "operator.initContainer": "The operator needs no such container.",
    "psp": "Kubernetes has no PodSecurityPolicy any more.",
    f"{DISCOVERY}.enableNodeFeatureApi": "That API is always on.",
}
# The key to use instead of a value that we derive. The longest match wins.
_SET_BY = {
    "driver": "pools.NAME.driver",
    "toolkit": "pools.NAME.driver",
    "hostPaths": "pools.NAME.driver",
    "operator.runtimeClass": "pools.NAME.driver",
    "cdi": "pools.NAME.driver, pools.NAME.sharing and agents",
    "devicePlugin": "pools.NAME.sharing",
    "devicePlugin.env": "the cloud",
    "gfd": "pools.NAME.sharing",
    "mig": "pools.NAME.mig and pools.NAME.sharing",
    "migManager": "pools.NAME.mig",
    "dcgmExporter": "gpufleet:monitoring",
}
# Ours even where we leave the chart's default.
_OWNED = (
    "driver.nvidiaDriverCRD",
    f"{DISCOVERY}.worker.affinity",
    f"{DISCOVERY}.worker.nodeSelector",
    f"{DISCOVERY}.worker.config.sources.pci.deviceLabelFields",
)
# Where the CRD takes no other value, or where any other leaves the pools without a plugin.
CHOICES = {
    "ccManager.defaultMode": ("on", "off", "devtools"),
    "daemonsets.updateStrategy": ("RollingUpdate", "OnDelete"),
    "mig.strategy": ("single", "mixed", "none"),
    "migManager.config.default": ("all-disabled", ""),
    "sandboxWorkloads.defaultWorkload": ("container",),
    "sandboxWorkloads.mode": ("kubevirt", "kata"),
}
_SWITCHES = ("enabled", "nriPluginEnabled")
# Maps whose keys are the user's own words, so that a label may be called env.
_FREE_MAPS = ("labels", "annotations", "selector", "data")


def _first_key_below(path: str) -> str | None:
    return min((known for known in chart_keys() if known.startswith(f"{path}.")), default=None)


def is_known(path: Path) -> bool:
    """Whether the chart reads a value here, and not a map of them."""
    return chart_reads(path) and not _first_key_below(".".join(path))


def _set_by(path: str) -> str:
    prefixes = [prefix for prefix in _SET_BY if is_under(path, prefix)]
    return _SET_BY[max(prefixes, key=len)] if prefixes else "the pools"


def _clashing_variables(value: Any, ours: Any) -> list[str]:
    if not (isinstance(ours, list) and isinstance(value, list)):
        return []
    given = {str(dig(entry, "name")): entry for entry in value}
    return [entry["name"] for entry in ours if given.get(entry["name"], entry) != entry]


def _contradicts(path: Path, value: Any, ours: Json) -> bool:
    mine = dig(ours, *path)
    if path[-1] == "env":
        return bool(_clashing_variables(value, mine))
    return mine is not None and path[-1] not in ADDITIVE_LISTS and mine != value


def _contradiction(parts: Path, value: Any, plan: Plan) -> Problem:
    path = ".".join(parts)
    lines: tuple[str, ...] = ()
    cause = f"contradicts the pools. It follows from {_set_by(path)}."
    if parts[-1] == "env":
        names = _clashing_variables(value, dig(plan.operator.required, *parts))
        cause = f"contradicts the pools, which need {' and '.join(names)} as gpufleet sets it."
        if rest := [entry for entry in value if dig(entry, "name") not in names]:
            lines = to_write("operator", nest(("values", *parts), quotable(plan, rest)))
    elif path == "driver.enabled" and value is False:
        pools = (pool for pool in plan.software_pools if pool.driver.source == "operator")
        lines = to_write("pools", {pool.name: {"driver": "cloud"} for pool in pools})
        fix = "If the hosts have a driver, write this. Else remove it."
        return Problem(f"operator.values.{path}", cause, fix, lines=lines)
    fix = "Remove it, and write:" if lines else "Remove it."
    return Problem(f"operator.values.{path}", cause, fix, lines=lines)


def _unread(parts: Path, value: Any, plan: Plan) -> Problems:
    path = ".".join(parts)
    key = f"operator.values.{path}"
    if why := next((why for old, why in _RETIRED.items() if is_under(path, old)), None):
        # Who asked for the open modules is told where to ask now.
        if (path, value) != ("driver.useOpenKernelModules", True):
            yield warning(key, f"is ignored by the chart. {why}", "Remove it.")
    elif below := _first_key_below(path):
        yield Problem(key, f"must be a map, with keys such as {below}.")
    elif path in chart_keys():
        lines = to_write("operator", nest(("values", *path.split(".")), quotable(plan, value)))
        yield Problem(key, "is one key to Helm.", "Nest its parts as maps:", lines=lines)
    else:
        problem = Problem if plan.operator.version == versions.GPU_OPERATOR.version else warning
        hint = suggestion(path, chart_keys()) or "Remove it."
        yield problem(key, "is not a value that the chart reads.", hint)


@fleet_rule()
def values_take_effect(plan: Plan) -> Problems:
    required, given = plan.operator.required, plan.spec.operator.values
    # With a part turned off, its other values do no harm.
    unused = [DISCOVERY] if runs_already(plan.spec, "nfd") else []
    unused += [] if dig(required, "driver", "enabled") else ["driver"]
    for parts, value in leaves(given):
        path, ours = ".".join(parts), dig(required, *parts)
        is_owned = is_under(path, *_OWNED) and not is_under(path, *unused)
        if is_default(parts, value) and (is_known(parts) or value):
            continue
        if not is_known(parts):
            yield from _unread(parts, value, plan)
        elif parts[:2] == PLUGIN_CONFIG:
            continue  # judged as a whole
        elif _contradicts(parts, value, required) or (is_owned and value and value != ours):
            yield _contradiction(parts, value, plan)
        elif value not in CHOICES.get(path, (value,)):
            choices = " or ".join(map(json.dumps, CHOICES[path]))
            yield Problem(f"operator.values.{path}", f"must be {choices}.")


@fleet_rule()
def nri_plugin_has_its_prerequisites(plan: Plan) -> Problems:
    values = plan.operator.values
    # Where the pools need it off, that has been said.
    is_free = dig(plan.operator.required, "cdi", "nriPluginEnabled") is None
    off = [
        f"{part}.enabled" for part in ("cdi", "toolkit") if dig(values, part, "enabled") is False
    ]
    if is_free and off and dig(values, "cdi", "nriPluginEnabled") is True:
        cause = f"needs {' and '.join(off)}, or the chart fails to install."
        yield Problem("operator.values.cdi.nriPluginEnabled", cause, "Remove it.")


@fleet_rule()
def chart_values_agree(plan: Plan) -> Problems:
    for name, (_, ours, _) in plan.charts.items():
        for path, value in leaves(
            plan.spec.charts[name].values if name in plan.spec.charts else {}
        ):
            if _contradicts(path, value, ours):
                key = f"charts.{name}.values.{'.'.join(path)}"
                yield Problem(key, "contradicts the pools.", "Remove it.")


@fleet_rule()
def values_are_plain_data(plan: Plan) -> Problems:
    sources = {f"charts.{name}.values": chart.values for name, chart in plan.spec.charts.items()}
    for pool in plan.pools:
        sources[f"{pool.key}.overrides.nvidiaDriver"] = pool.spec.overrides.nvidia_driver
    for source, values in {"operator.values": plan.spec.operator.values, **sources}.items():
        for path, value in leaves(values):
            key = f"{source}.{'.'.join(path)}"
            if "{{" in key or "{{" in json.dumps(value, indent=1):
                yield Problem(key, "holds '{{', which Helm would run as a template.", "Remove it.")
            elif value is None:
                yield Problem(key, "is null, which Pulumi drops before Helm sees it.", "Remove it.")
            elif path[0] == "extraObjects" and path[1:]:
                yield Problem(f"{source}.extraObjects", "must be a list of maps.")
            elif any(part.lower().endswith(_FREE_MAPS) for part in path[:-1]):
                continue
            elif set(path[:-1]) & {"tolerations", "env"}:
                yield Problem(f"{source}.{'.'.join(path[:-1])}", "must be a list of maps.")
            elif path[-1] in ADDITIVE_LISTS and not (
                isinstance(value, list) and all(isinstance(item, dict) for item in value)
            ):
                yield Problem(key, "must be a list of maps.")
            elif path[-1] in _SWITCHES and not isinstance(value, bool):
                yield Problem(key, "must be true or false, unquoted: Helm takes any text as true.")
            elif not source.startswith("charts.") and path[0] != DISCOVERY:
                yield from _types_of_the_crds(key, path[-1], value)


def _types_of_the_crds(key: str, field: str, value: Any) -> Problems:
    if field == "env":
        for index, entry in enumerate(value):
            if not isinstance(entry.get("value") or "", str) or entry.get("value") in (0, False):
                yield Problem(f"{key}[{index}].value", "must be text.", "Put it in quotes.")
    elif field == "imagePullSecrets" and not (
        isinstance(value, list) and all(isinstance(name, str) for name in value)
    ):
        yield Problem(key, "must be a list of names, such as [mirror].")


def _tolerations(values: Json, *path: str) -> list[Json]:
    found = dig(values, *path, "tolerations")
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


@fleet_rule()
def tolerations_have_keys(plan: Plan) -> Problems:
    for path in (("daemonsets",), (DISCOVERY, "worker")):
        if not all(item.get("key") for item in _tolerations(plan.spec.operator.values, *path)):
            key = f"operator.values.{'.'.join(path)}.tolerations"
            yield Problem(key, "has an entry that tolerates every taint.", "Give it a key.")
    for index, toleration in enumerate(plan.spec.operator.tolerations):
        if toleration.operator == "Exists" and toleration.value:
            yield Problem(f"operator.tolerations[{index}]", "Exists takes no value.", "Remove one.")


@fleet_rule()
def controllers_stay_off_gpu_nodes(plan: Plan) -> Problems:
    taints = sorted({taint for pool in plan.pools for taint in pool.taints})
    # A cluster of GPU nodes alone has nowhere else to run them.
    problem = Problem if plan.created_pools else warning
    for path in CONTROLLERS:
        tolerations = _tolerations(plan.spec.operator.values, *path)
        if taint := next((t for t in taints if t.is_tolerated_by(tolerations)), None):
            yield problem(
                f"operator.values.{'.'.join(path)}.tolerations",
                f"tolerates {taint}, so a controller may hold a GPU node up.",
                "Remove that entry. The operands tolerate the pools' taints already.",
            )
