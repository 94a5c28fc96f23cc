"""Which of the user's values for the GPU Operator's chart are sent."""

from typing import Any

from gpufleet.catalog.operator_chart import DEFAULTS
from gpufleet.merging import ADDITIVE_LISTS, Json, Path, dig
from gpufleet.spec.fleet import FleetSpec

PLUGIN_CONFIG = ("devicePlugin", "config")


def runs_already(fleet: FleetSpec, part: str) -> bool:
    """Whether the user has turned off `nfd` or `devicePlugin`, in favour of another."""
    return dig(fleet.operator.values, part, "enabled") is False


def is_default(path: Path, value: Any) -> bool:
    """Whether a value says nothing, as most of a pasted values.yaml does."""
    default = DEFAULTS.get(".".join(path))
    if default is None:
        return value in ("", [], {})
    return type(value) is type(default) and value == default


def taken_values(values: Json, required: Json, at: Path = ()) -> Json:
    """Returns the user's values, but for defaults of the chart that the pools overrule."""
    taken = {}
    for key, value in values.items():
        path, ours = (*at, key), required.get(key)
        if isinstance(value, dict):
            # The rules accept a sharing ConfigMap only where the pools say the same.
            if path != PLUGIN_CONFIG or not value.get("data"):
                taken[key] = taken_values(value, ours if isinstance(ours, dict) else {}, path)
        elif ours is None or key in ADDITIVE_LISTS or not is_default(path, value):
            taken[key] = value
    return taken
