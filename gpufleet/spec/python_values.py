"""Builds a stack's configuration from Python values."""

import json
import os
from collections.abc import Collection, Mapping
from enum import Enum
from typing import Any

from gpufleet.problems import Problem, RefusedError
from gpufleet.spec.config import NAMESPACE, StackConfig

_MAX_DEPTH = 100


def config_of(settings: Mapping[str, Any], stack: str) -> StackConfig:
    """Takes what a stack file holds under `config:`. A key without a namespace is gpufleet's."""
    plain = {key: plain_value(value, key) for key, value in settings.items() if value is not None}
    values = {
        key if ":" in key else f"{NAMESPACE}:{key}": (
            value if isinstance(value, str) else json.dumps(value)
        )
        for key, value in plain.items()
    }
    return StackConfig(stack, values)


def plain_value(value: Any, key: str, depth: int = 0) -> Any:
    """Returns the value as JSON would hold it. None is absent, except in chart values."""
    if depth > _MAX_DEPTH:
        raise RefusedError(Problem(key.partition(".")[0], "contains itself, or nests too deep."))
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Mapping):
        return {
            plain_value(name, key): plain_value(item, f"{key}.{name}", depth + 1)
            for name, item in value.items()
            if item is not None or ".values." in f"{key}."
        }
    if isinstance(value, Collection) and not isinstance(value, bytes | bytearray):
        # A set's order differs from run to run, which a preview would show as a change.
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [plain_value(item, f"{key}[{i}]", depth + 1) for i, item in enumerate(items)]
    if type(value).__module__.partition(".")[0] == "pulumi":
        fix = "Give a plain value, or use the components, whose identifiers may be Outputs."
        raise RefusedError(Problem(key, "is an Output, which a plan cannot read.", fix, "output"))
    fix = "Use text, a number, a bool, a list or a dict."
    raise RefusedError(Problem(key, f"cannot be of the type {type(value).__name__}.", fix))
