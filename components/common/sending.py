"""Turns the plan's plain data into resources, checked against the SDK's own types."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, get_args, get_origin

import pulumi

from gpufleet.merging import as_list, normalize_key
from gpufleet.plan.inputs import CloudResource, Late, Secret
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem, suggestion
from gpufleet.pulumi_private import input_fields, unwrap_type

from .inputs import is_placeholder, output_for, with_outputs
from .planning import report

# By the name of a Late. A function stands for a value that is made only if it is needed.
LateValues = Mapping[str, Any]
AnyResource = TypeVar("AnyResource", bound=pulumi.CustomResource)


def filled_in(value: Any, late: LateValues | None = None) -> Any:
    """Returns the value with Outputs for its placeholders, Late and Secret parts, without None."""
    if is_placeholder(value):
        return output_for(value)
    if isinstance(value, Late):
        found = (late or {})[value.name]
        found = found() if callable(found) else found
        if value.convert and found is not None:
            return pulumi.Output.from_input(found).apply(value.convert)
        return found
    if isinstance(value, Secret):
        return pulumi.Output.secret(filled_in(value.value, late))
    if isinstance(value, Mapping):
        fields = {key: filled_in(item, late) for key, item in value.items()}
        return with_outputs({key: item for key, item in fields.items() if item is not None})
    if isinstance(value, list):
        # There a placeholder may stand for several items.
        return with_outputs([i if is_placeholder(i) else filled_in(i, late) for i in value])
    return value


def send(
    kind: Callable[..., AnyResource],
    args_type: type,
    name: str,
    resource: CloudResource,
    late: LateValues,
    opts: pulumi.ResourceOptions,
) -> AnyResource:
    """Declares one of a cloud's resources."""
    problems: list[Problem] = []
    inputs = filled_in(in_python(resource.inputs, args_type, name, problems), late)
    report(problems)
    if "resource_name" in inputs:
        inputs["resource_name_"] = inputs.pop("resource_name")  # the constructor has its own
    own = pulumi.ResourceOptions(
        protect=resource.protect,
        ignore_changes=list(resource.ignore_changes),
        replace_on_changes=list(resource.replace_on_changes),
    )
    return kind(name, **inputs, opts=opts.merge(own))


def check_overrides(
    plan: Plan, cluster: type, node_pool: type, launch_template: type | None = None
) -> None:
    """Refuses unknown keys, all at once and before any resource. Providers may ignore them."""
    problems: list[Problem] = []
    in_python(plan.spec.cluster.overrides, cluster, "cluster.overrides", problems)
    for pool in plan.pools:
        given, key = pool.spec.overrides, f"{pool.key}.overrides"
        in_python(given.node_pool, node_pool, f"{key}.nodePool", problems)
        in_python(given.launch_template, launch_template, f"{key}.launchTemplate", problems)
    report(problems, plan.config)


def in_python(value: Any, annotation: Any, key: str, problems: list[Problem]) -> Any:
    """Returns the value with each input's name as the Python SDK spells it."""
    if value is None or isinstance(value, Late):
        return value
    if isinstance(value, Secret):
        return Secret(in_python(value.value, annotation, key, problems))
    annotation = unwrap_type(annotation)
    if get_origin(annotation) in (Sequence, list):
        item_type, items = get_args(annotation)[0], enumerate(as_list(value))
        return [in_python(item, item_type, f"{key}[{i}]", problems) for i, item in items]
    if (fields := input_fields(annotation)) is None:
        if isinstance(value, Mapping) and annotation in (str, int, float, bool):
            problems.append(Problem(key, "must be a single value, not a map."))
        return value
    if not isinstance(value, Mapping):
        fix = "Its values may be Outputs." if is_placeholder(value) else ""
        problems.append(Problem(key, "must be a map.", fix))
        return value

    by_spelling = {wire.lower(): field for wire, field in fields.items()}
    translated = {}
    for name, item in value.items():
        if field := by_spelling.get(normalize_key(name)):
            translated[field[0]] = in_python(item, field[1], f"{key}.{name}", problems)
        else:
            hint = suggestion(name, fields) or "See the provider's reference."
            problems.append(
                Problem(f"{key}.{name}", "is not an input of the provider.", hint, "unknown_key")
            )
    return translated
