"""Pulumi mocks for a program that uses gpufleet."""

import asyncio
import contextvars
import logging
import runpy
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pulumi
from pulumi.runtime import MockCallArgs, MockResourceArgs

from gpufleet import pulumi_private
from gpufleet.merging import Json
from gpufleet.spec.config import StackConfig
from gpufleet.spec.python_values import config_of
from gpufleet.testing.cloud import StandInCloud
from gpufleet.testing.recording import Recorder, Rendering

# Fields that take the place of ours, a function of the arguments that returns them, or a failure.
Answer = Json | Callable[[Json], Json] | Exception


class FleetMocks(pulumi.runtime.Mocks):
    """Answers gpufleet's lookups, fills in outputs, and records what a program declares.

    Call `run`, or pass it to `pulumi.runtime.set_mocks`. `answers` changes or adds the result of
    a lookup, by its token or by the token's last part, such as `getSubnet`. A subclass may
    override `call` and `new_resource`.
    """

    def __init__(
        self, answers: Mapping[str, Answer] | None = None, *, cloud: StandInCloud | None = None
    ) -> None:
        self.answers = dict(answers or {})
        self.resources: list[MockResourceArgs] = []
        self.calls: list[MockCallArgs] = []
        # What the program has logged as a warning. Only `run` fills it.
        self.warnings: list[str] = []
        self._cloud, self._preview = cloud or StandInCloud(), False
        self._has_own_cloud = cloud is not None

    def new_resource(self, args: MockResourceArgs) -> tuple[str | None, Json]:
        self.resources.append(args)
        if self._preview and not args.typ.startswith("pulumi:providers:"):
            return None, args.inputs
        return self._cloud_of(args.provider).create(args.typ, args.name, args.inputs)

    def call(self, args: MockCallArgs) -> tuple[Json, list[tuple[str, str]]]:
        self.calls.append(args)
        given = self.answers.get(args.token, self.answers.get(args.token.rpartition(":")[2]))
        if isinstance(given, Exception):
            return {}, [(args.token, str(given))]
        try:
            ours = self._cloud_of(args.provider).look_up(args.token, args.args)
        except LookupError as error:
            if given is None:
                return {}, [(args.token, f"the stand-in cloud has no answer ({error})")]
            ours = {}
        return ours | (given(args.args) if callable(given) else given or {}), []

    def of(self, kind: str) -> list[MockResourceArgs]:
        """Returns the resources of a type, given whole or by its end, such as `NodeGroup`."""
        found = [each for each in self.resources if f":{each.typ}".endswith(f":{kind}")]
        return sorted(found, key=lambda each: each.name)

    def inputs(self, kind: str, name: str | None = None) -> Json:
        """Returns the inputs of the only resource of this type, or of the one with this name."""
        found = [each for each in self.of(kind) if name in (None, each.name)]
        if len(found) != 1:
            names = ", ".join(each.name for each in self.of(kind)) or "none"
            raise LookupError(f"Expected one {kind} {name or ''}. The program declared: {names}.")
        return found[0].inputs

    def run(
        self,
        program: Callable[[], object] | Path | str,
        config: Mapping[str, Any] | StackConfig | None = None,
        *,
        preview: bool = False,
    ) -> Rendering:
        """Runs a function or a Python file to its end, as a new program.

        `config` is what a stack file holds under `config:`. With `preview`, IDs and other outputs
        are unknown, as in a stack's first preview.
        """
        stack = config if isinstance(config, StackConfig) else config_of(config or {}, "test")
        if not self._has_own_cloud:
            self._cloud = StandInCloud(region=stack.values.get("aws:region", StandInCloud.region))
        self.resources, self.calls, self.warnings, self._preview = [], [], [], preview
        rendering = Rendering()
        # As under the engine: one refusal fails many futures, and asyncio would report each.
        logging.getLogger("asyncio").setLevel(logging.CRITICAL)
        logger = logging.Logger("gpufleet", logging.WARNING)
        logger.addFilter(self._keep_warning)

        def declare_and_export() -> None:
            if callable(program):
                program()
            else:
                runpy.run_path(str(program), run_name="__main__")
            root: Any = pulumi.runtime.get_root_resource()
            root.register_outputs(root.outputs)

        async def under_mocks() -> None:
            pulumi_private.forget_unfinished_work()
            monitor = Recorder(self, rendering)
            pulumi.runtime.set_mocks(self, stack.project, stack.stack, preview, logger, monitor)
            pulumi.runtime.set_all_config(dict(stack.values), list(stack.secret_keys))
            await pulumi_private.run_program(declare_and_export)

        # The SDK keeps its state in context variables, so a new context is a new program.
        contextvars.Context().run(asyncio.run, under_mocks())
        rendering.resources.sort(key=lambda resource: resource["urn"])
        return rendering

    def _keep_warning(self, record: logging.LogRecord) -> bool:
        self.warnings.append(record.getMessage())
        return True

    def _cloud_of(self, provider: str | None) -> StandInCloud:
        """Returns the account as an explicit AWS provider sees it, from its own region."""
        for declared in self.of("pulumi:providers:aws") if provider else ():
            if f":aws::{declared.name}::" in str(provider) and not self._has_own_cloud:
                return replace(self._cloud, region=declared.inputs.get("region", ""))
        return self._cloud
