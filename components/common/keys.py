"""Translates between a component's arguments and a stack file's keys."""

import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import cache
from typing import Any, get_origin

import pulumi

from gpufleet.merging import Json
from gpufleet.problems import Problem
from gpufleet.pulumi_private import input_as_dict
from gpufleet.spec.fields import Model, models_in
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.schema import all_models

from .inputs import placeholder_for

_LISTS = r"cluster\.(network\.subnets|apiAllowList)|pools\.[^.]+\.subnets"
# The keys that take an Output. Every other key decides which resources exist.
_INPUTS = (
    rf"({_LISTS})(\[\d+\])?",
    r"cluster\.(resourceGroup|nodeIdentity|kubeconfig|network|network\.id|admins\[\d+\])",
    r"pools\.[^.]+\.(capacity\.id|fabric\.placement|nodeImage)",
    r"(cluster\.overrides|pools\.[^.]+\.overrides\.\w+|operator\.values|charts\..+\.values)\..+",
    r"agents\.[^.]+(\.image|\.command\[\d+\])?",
    r"tags(\..+)?",
)
# Below these, the keys are the user's own words.
_FREE = {"values", "labels", "selector", "tags", "quota", "nodePool", "launchTemplate"}


def is_output(value: object) -> bool:
    return isinstance(value, pulumi.Output) or inspect.isawaitable(value)


def given(args: Any) -> Json:
    """Returns the arguments that are not None."""
    values = {field.name: getattr(args, field.name) for field in fields(args)}
    return {name: value for name, value in values.items() if value is not None}


def as_keys(settings: Mapping[str, Any], problems: list[Problem]) -> Json:
    """Returns a fleet's settings as a stack file spells them, with placeholders for Outputs."""
    return _fields_as_keys(settings, FleetSpec, "", problems)


def _fields_as_keys(
    value: Mapping[str, Any], model: type[Model], prefix: str, problems: list[Problem]
) -> Json:
    by_name = model.model_fields
    by_name = by_name | {str(field.alias): field for field in by_name.values()}
    spelt = {}
    for name, item in value.items():
        field = by_name.get(name)
        key, annotation = (str(field.alias), field.annotation) if field else (name, None)
        inner, is_named = next(models_in(annotation), None), get_origin(annotation) is dict
        spelt[key] = _as_keys(item, inner, is_named, f"{prefix}{key}", problems)
    return spelt


def _as_keys(
    value: Any, model: type[Model] | None, is_named: bool, key: str, problems: list[Problem]
) -> Any:
    if is_output(value):
        return _placeholder(value, key, problems)
    value = input_as_dict(value) or value
    if isinstance(value, Mapping) and model and not is_named:
        return _fields_as_keys(value, model, f"{key}.", problems)
    if isinstance(value, Mapping):
        return {k: _as_keys(v, model, False, f"{key}.{k}", problems) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_as_keys(v, model, False, f"{key}[{i}]", problems) for i, v in enumerate(value)]
    return value


def _placeholder(value: Any, key: str, problems: list[Problem]) -> Any:
    if not any(re.fullmatch(pattern, key) for pattern in _INPUTS):
        is_open = re.search(r"\.(overrides(\.\w+)?|values|admins|command)$", key)
        fix = "Its items may be Outputs." if is_open else "Give a plain value."
        cause = "is an Output, but it decides which resources exist, or how they are checked."
        problems.append(Problem(key, cause, fix, "output"))
        return None
    text = placeholder_for(value, is_list=bool(re.fullmatch(_LISTS, key)))
    return {text: text} if key == "tags" else text


@cache
def _argument_names() -> dict[str, str]:
    models = all_models(FleetSpec)
    return {str(field.alias): name for m in models for name, field in m.model_fields.items()}


def in_snake_case(text: str) -> str:
    """Spells each of our keys in the text as the arguments do."""

    def parts_of(path: str) -> Iterator[str]:
        parts = iter(path.split("."))
        for part in parts:
            yield _argument_names().get(part, part)
            if part in _FREE:
                yield from parts

    return re.sub(r"\w+(\.[-\w/]+)*", lambda path: ".".join(parts_of(path[0])), text)
