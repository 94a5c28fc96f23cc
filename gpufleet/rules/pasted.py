"""Values carried over from another install of the operator: its images and its sharing."""

from typing import Any

import yaml

from gpufleet.catalog.chart_images import OPERATOR_IMAGES
from gpufleet.catalog.versions import numbers
from gpufleet.merging import Json, dig, leaves
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.plan.values import PLUGIN_CONFIG
from gpufleet.problems import Problem, warning
from gpufleet.rules.advice import to_write

_OLD_VALIDATOR = {"repository": "nvcr.io/nvidia/cloud-native", "image": "gpu-operator-validator"}
# What charts before 25.10 called an image.
_OLD_NAMES = {
    "validator": _OLD_VALIDATOR,
    "nodeStatusExporter": _OLD_VALIDATOR,
    "vfioManager": {"repository": "nvcr.io/nvidia", "image": "cuda"},
}
_MODES = {"timeSlicing": "time-slicing", "mps": "mps"}


def read_yaml(text: Any) -> Any:
    """Returns what a file in a ConfigMap holds, or None."""
    try:
        return yaml.safe_load(text) if isinstance(text, str) else None
    except (yaml.YAMLError, RecursionError, ValueError):
        return None


@fleet_rule()
def images_are_of_this_chart(plan: Plan) -> Problems:
    values, version, older = plan.spec.operator.values, plan.operator.version, []
    for section, image in OPERATOR_IMAGES.items():
        given = dig(values, *section.split("."))
        tag = str(dig(given, image.tag_key, default=""))
        old = [key for key, name in _OLD_NAMES.get(section, {}).items() if dig(given, key) == name]
        is_public = str(dig(given, "repository", default="nvcr.io/")).startswith("nvcr.io/")
        is_used = section == "validator" or dig(values, section, "enabled") is True
        if old and is_public and is_used and not (tag or image.tag):
            for key in old:
                cause = f"is an older chart's, and that image has no tag {version}."
                yield Problem(f"operator.values.{section}.{key}", cause, "Remove it.")
            continue
        if ("image" in old and tag) or () < numbers(tag) < numbers(image.tag or version):
            old.append(image.tag_key)
        older += [f"{section}.{key}" for key in old]
    if older:
        yield warning(
            "operator.values",
            f"names images that are older than those of chart {version}, and take their place.",
            f"Unless you mean to hold them back, remove {', '.join(older)}.",
        )


def _as_sharing(config: Any) -> Json | None:
    """Returns the `sharing` of a pool that says what a device plugin's file does."""
    for strategy, mode in _MODES.items():
        settings = dig(config, "sharing", strategy)
        resources = dig(settings, "resources")
        replicas = dig(resources[0], "replicas") if resources and type(resources) is list else None
        if type(replicas) is int and replicas > 1:
            sharing: Json = {"mode": mode, "replicas": replicas}
            if settings.get("renameByDefault") is True:
                sharing["renameByDefault"] = True
            if settings.get("failRequestsGreaterThanOne") is True and mode != "mps":
                sharing["failRequestsGreaterThanOne"] = True
            return sharing
    return None


def _says_more(config: Any) -> bool:
    # The operator overrides a file's migStrategy.
    known = (("version",), ("sharing",), ("flags", "migStrategy"))
    flags = dig(config, "flags")
    paths = [(key,) for key in config if key != "flags"] if isinstance(config, dict) else [()]
    more = [("flags", key) for key in flags] if isinstance(flags, dict) else []
    return any(path not in known for path in (*paths, *more))


def _can_share(pool: PoolPlan, sharing: Json) -> bool:
    if pool.fabric or pool.sharing == "kuartis":
        return False
    fits = not pool.spec.mig and sharing["replicas"] <= pool.machine.gpu.max_mps_clients
    return bool(fits or sharing["mode"] != "mps")


@fleet_rule()
def sharing_is_set_on_the_pools(plan: Plan) -> Problems:
    given = dig(plan.spec.operator.values, *PLUGIN_CONFIG)
    ours = dig(plan.operator.required, *PLUGIN_CONFIG, default={})
    if not isinstance(given, dict) or not any(
        value and value != dig(ours, *path) for path, value in leaves(given)
    ):
        return
    data = given["data"] if isinstance(given.get("data"), dict) else {}
    default = str(given.get("default") or "")
    files = [read_yaml(text) for name, text in data.items() if default in ("", name)]
    wanted = list(filter(None, map(_as_sharing, files)))
    present = [_as_sharing(pool.plugin_config) for pool in plan.software_pools]
    agrees = all(each in present for each in wanted) and not (default and None in present)
    if wanted and agrees and not any(map(_says_more, files)):
        return
    key = f"operator.values.{'.'.join(PLUGIN_CONFIG)}"
    cause = "would take the place of the ConfigMap that gpufleet writes from pools.NAME.sharing."
    missing = [each for each in wanted if default or each not in present]
    advice = {
        pool.name: {"sharing": missing[0]}
        for pool in plan.software_pools
        if missing and not pool.sharing and _can_share(pool, missing[0])
    }
    if advice:
        where = "" if default else ", for each pool whose nodes chose that entry"
        yield Problem(key, cause, f"Remove it, and write{where}:", lines=to_write("pools", advice))
    else:
        example = "sharing: {mode: time-slicing, replicas: 4}"
        yield Problem(key, cause, f"Remove it. To share a pool's GPUs, give it {example}.")
