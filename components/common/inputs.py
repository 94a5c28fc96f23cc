"""Carries Outputs through the plan, which sees only a placeholder such as `[input:0003]`."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import pulumi

from gpufleet.merging import Json, as_list
from gpufleet.plan.inputs import Late, Secret

_PLACEHOLDER = re.compile(r"\[input:\d+\]")


class _Held(NamedTuple):
    output: pulumi.Output[Any]
    # Whether it was given for a whole list, of which the plan sees one item.
    is_list: bool


# For each running program, by placeholder.
_HELD: WeakKeyDictionary[Any, dict[str, _Held]] = WeakKeyDictionary()


def _held() -> dict[str, _Held]:
    return _HELD.setdefault(pulumi.runtime.get_root_resource(), {})


def placeholder_for(value: Any, is_list: bool = False) -> str:
    held = _held()
    # The same Output gets the same text, so that rules can tell that two values are equal.
    same = (text for text, each in held.items() if each.output is value)
    text = next(same, f"[input:{len(held):04}]")
    held.setdefault(text, _Held(pulumi.Output.from_input(value), is_list))
    return text


def is_placeholder(value: object) -> bool:
    return isinstance(value, str) and value.startswith("[input:") and value in _held()


def output_for(placeholder: str) -> pulumi.Output[Any]:
    """Returns what stands for one value. Of a whole list, that is its first item."""
    output, is_list = _held()[placeholder]
    return output.apply(lambda items: next(iter(as_list(items)), None)) if is_list else output


def outputs_in(value: Any) -> dict[str, pulumi.Output[Any]]:
    """Returns the Output of each placeholder, at any depth."""
    found = filter(is_placeholder, _PLACEHOLDER.findall(str(value)))
    return {text: _held()[text].output for text in found}


def substituted(value: Any, known: Mapping[str, Any]) -> Any:
    """Returns the value with what is known in place of its placeholders.

    A placeholder in a list may stand for several items, and one that is a key stands for a map.
    """
    if isinstance(value, Mapping):
        merged: Json = {}
        for key, item in value.items():
            merged |= (known[key] or {}) if key in known else {key: substituted(item, known)}
        return merged
    if isinstance(value, list):
        return [
            each
            for item in value
            for each in (
                as_list(known[item])
                if isinstance(item, str) and item in known
                else [substituted(item, known)]
            )
        ]
    return known.get(value, value) if isinstance(value, str) else value


def stands_for(unknown: Any, real: Any) -> bool:
    """Whether the two are the same, except where the first has a placeholder."""
    if isinstance(unknown, Secret) and isinstance(real, Secret):
        return stands_for(unknown.value, real.value)
    if isinstance(unknown, Mapping | list) and any(map(is_placeholder, unknown)):
        return True
    if isinstance(unknown, Mapping) and isinstance(real, Mapping):
        return all(stands_for(unknown.get(key), real.get(key)) for key in {*unknown, *real})
    if isinstance(unknown, list | tuple) and isinstance(real, list | tuple):
        return len(unknown) == len(real) and all(map(stands_for, unknown, real))
    return isinstance(unknown, Late) or is_placeholder(unknown) or bool(unknown == real)


def with_outputs(container: Json | list[Any]) -> Any:
    """Returns a map or a list as an Output, if its own keys or items hold a placeholder."""
    own = outputs_in([each for each in container if isinstance(each, str)])
    if not own:
        return container
    both = pulumi.Output.all(container, pulumi.Output.all(**own))
    return both.apply(lambda found: substituted(*found))


def for_each(
    values: Iterable[str], declare: Callable[[str], list[pulumi.Resource]]
) -> list[pulumi.Input[pulumi.Resource]]:
    """Declares resources that are named after a value. Returns what their users must wait for.

    Those of an Output are declared once it is known, so they have the names and the number that
    they would have for a plain value.
    """

    def once_known(found: Any) -> pulumi.Output[Any]:
        urns = [resource.urn for value in as_list(found) for resource in declare(value)]
        return pulumi.Output.all(*urns).apply(lambda _: None)

    steps: list[pulumi.Input[pulumi.Resource]] = []
    for value in values:
        steps += (
            [_held()[value].output.apply(once_known)] if is_placeholder(value) else declare(value)
        )
    return steps
