"""Records what a program declares, options included."""

from dataclasses import dataclass, field
from typing import Any

import pulumi
from google.protobuf.json_format import MessageToDict

from gpufleet import pulumi_private
from gpufleet.merging import Json
from gpufleet.spec.fields import SECRET

STACK_TYPE = "pulumi:pulumi:Stack"


@dataclass
class Rendering:
    """What one run of a program has declared. Secrets read `[secret]`."""

    # Sorted by URN. Each has urn, type, name, parent, inputs, dependsOn and options.
    resources: list[Json] = field(default_factory=list)
    # By a resource's URN, the URN of its explicit provider.
    providers: dict[str, str] = field(default_factory=dict)
    # By a resource's URN, the URNs that it once had.
    aliases: dict[str, list[str]] = field(default_factory=dict)
    # The stack's outputs, and by URN those of each component.
    outputs: Json = field(default_factory=dict)
    component_outputs: dict[str, Json] = field(default_factory=dict)


class Recorder(pulumi_private.MockMonitor):
    """Mocks never see a resource's options; the monitor does."""

    def __init__(self, mocks: pulumi.runtime.Mocks, rendering: Rendering) -> None:
        super().__init__(mocks)
        self._rendering = rendering

    def make_urn(self, parent: str, type_: str, name: str) -> str:
        """As the engine does it: with every ancestor's type, but not the stack's."""
        ancestors = parent.split("::")[2] if parent else STACK_TYPE
        qualified = type_ if ancestors == STACK_TYPE else f"{ancestors}${type_}"
        return f"urn:pulumi:{pulumi.get_stack()}::{pulumi.get_project()}::{qualified}::{name}"

    def RegisterResource(self, request: Any) -> Any:  # noqa: N802
        response = super().RegisterResource(request)  # type: ignore[no-untyped-call]
        if request.type == STACK_TYPE:
            return response
        options = {
            "protect": request.protect,
            "ignoreChanges": list(request.ignoreChanges),
            "replaceOnChanges": list(request.replaceOnChanges),
            "deleteBeforeReplace": request.deleteBeforeReplace,
        }
        if_set = {"retainOnDelete": request.retainOnDelete, "deletedWith": request.deletedWith}
        self._rendering.resources.append(
            {
                "urn": response.urn,
                "type": request.type,
                "name": request.name,
                "parent": request.parent,
                "inputs": _plain(MessageToDict(request.object)),
                "dependsOn": sorted(request.dependencies),
                "options": options | {name: value for name, value in if_set.items() if value},
            }
        )
        self._rendering.aliases[response.urn] = [
            alias.urn
            or self.make_urn(
                alias.spec.parentUrn or request.parent,
                alias.spec.type or request.type,
                alias.spec.name or request.name,
            )
            for alias in request.aliases
        ] + list(request.aliasURNs)
        if request.provider:
            self._rendering.providers[response.urn] = request.provider.rpartition("::")[0]
        return response

    def RegisterResourceOutputs(self, request: Any) -> Any:  # noqa: N802
        outputs = _plain(MessageToDict(request.outputs))
        if request.urn.split("::")[2] == STACK_TYPE:
            self._rendering.outputs = outputs
        else:
            self._rendering.component_outputs[request.urn] = outputs
        return super().RegisterResourceOutputs(request)  # type: ignore[no-untyped-call]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        if pulumi_private.is_secret_on_the_wire(value):
            return SECRET
        return {key: _plain(value[key]) for key in sorted(value) if value[key] is not None}
    if isinstance(value, list):
        return list(map(_plain, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
