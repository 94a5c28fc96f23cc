"""Runs the Pulumi program under mocks and records what it declares."""

import asyncio
import contextvars
import logging
import runpy
import sys
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pulumi
from google.protobuf.json_format import MessageToDict

from gpufleet import pulumi_private
from gpufleet.merging import Json
from gpufleet.spec.config import StackConfig
from gpufleet.spec.fields import SECRET
from gpufleet.spec.parse import parse
from gpufleet.testing.cloud import StandInCloud

STACK_TYPE = "pulumi:pulumi:Stack"


@dataclass
class Rendering:
    # Sorted by URN.
    resources: list[Json] = field(default_factory=list)
    # By a resource's URN, the URN of its explicit provider.
    providers: dict[str, str] = field(default_factory=dict)
    # By a resource's URN, the URNs that it once had.
    aliases: dict[str, list[str]] = field(default_factory=dict)
    outputs: Json = field(default_factory=dict)


class _CloudMocks(pulumi.runtime.Mocks):
    def __init__(self, cloud: StandInCloud) -> None:
        self._cloud = cloud

    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, Json]:
        return self._cloud.create(args.typ, args.name, args.inputs)

    def call(self, args: pulumi.runtime.MockCallArgs) -> tuple[Json, list[tuple[str, str]]]:
        try:
            return self._cloud.look_up(args.token, args.args), []
        except LookupError as error:
            return {}, [(args.token, f"the stand-in cloud has no answer ({error})")]


class _Recorder(pulumi_private.MockMonitor):
    """Mocks never see a resource's options; the monitor does."""

    def __init__(self, cloud_mocks: _CloudMocks, rendering: Rendering) -> None:
        super().__init__(cloud_mocks)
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
        self._rendering.resources.append(
            {
                "urn": response.urn,
                "type": request.type,
                "name": request.name,
                "parent": request.parent,
                "inputs": _plain(MessageToDict(request.object)),
                "dependsOn": sorted(request.dependencies),
                "options": options | ({"retainOnDelete": True} if request.retainOnDelete else {}),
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
        if request.urn.split("::")[2] == STACK_TYPE:
            self._rendering.outputs = _plain(MessageToDict(request.outputs))
        return super().RegisterResourceOutputs(request)  # type: ignore[no-untyped-call]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        if pulumi_private.is_secret_on_the_wire(value):
            return SECRET
        return {key: _plain(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_plain, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def run_project(project_dir: Path | None) -> None:
    """The project's own program, which may declare more than the stack file does."""
    if project_dir and (main := project_dir / "__main__.py").is_file():
        if str(project_dir) not in sys.path:
            sys.path.append(str(project_dir))
        with chdir(project_dir):
            runpy.run_path(str(main), run_name="__main__")
    else:
        from gpufleet.stacks import run

        run()


def render(
    config: StackConfig,
    program: Callable[[], object] | None = None,
    cloud: StandInCloud | None = None,
) -> Rendering:
    """`program` replaces the project's own, and `cloud` the answers to its lookups."""
    rendering = Rendering()
    cloud_mocks = _CloudMocks(cloud or StandInCloud.for_stack(config, parse(config).spec))
    # As under the engine: one refusal fails many futures, and asyncio would report each.
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    logger = logging.Logger("render", logging.WARNING)

    def declare() -> None:
        (program or (lambda: run_project(config.project_dir)))()

    async def under_mocks() -> None:
        pulumi_private.forget_unfinished_work()
        monitor = _Recorder(cloud_mocks, rendering)
        pulumi.runtime.set_mocks(cloud_mocks, config.project, config.stack, False, logger, monitor)
        pulumi.runtime.set_all_config(dict(config.values), list(config.secret_keys))

        def declare_and_export() -> None:
            declare()
            stack: Any = pulumi.runtime.get_root_resource()
            stack.register_outputs(stack.outputs)

        await pulumi_private.run_program(declare_and_export)

    # The SDK keeps its state in context variables, so a new context is a new program.
    with redirect_stdout(sys.stderr):
        contextvars.Context().run(asyncio.run, under_mocks())
    rendering.resources.sort(key=lambda resource: resource["urn"])
    return rendering
