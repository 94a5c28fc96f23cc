"""Runs a stack's program under mocks."""

import runpy
import sys
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import pulumi

from gpufleet.merging import Json
from gpufleet.problems import Problem, RefusedError
from gpufleet.spec.config import StackConfig
from gpufleet.spec.parse import parse
from gpufleet.spec.record import config_in, describes_a_fleet, is_record
from gpufleet.testing.cloud import StandInCloud
from gpufleet.testing.mocks import FleetMocks
from gpufleet.testing.recording import Rendering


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
    if not cloud and describes_a_fleet(config):
        cloud = StandInCloud.for_stack(config, parse(config).spec)
    with redirect_stdout(sys.stderr):
        return FleetMocks(cloud=cloud).run(
            program or (lambda: run_project(config.project_dir)), config
        )


def with_its_fleet(config: StackConfig) -> StackConfig:
    """Adds the fleet that the project's program builds, where the configuration holds none."""
    if describes_a_fleet(config):
        return config
    exported: list[Json] = []

    def program() -> None:
        run_project(config.project_dir)
        root: Any = pulumi.runtime.get_root_resource()
        for output in root.outputs.values():
            pulumi.Output.from_input(output).apply(exported.append)

    render(config, program)
    if len(records := list(filter(is_record, exported))) != 1:
        fix = 'Give it one, with pulumi.export("fleet", software.record).'
        raise RefusedError(Problem("__main__.py", f"exports {len(records)} fleets.", fix))
    return replace(config, values={**config_in(records[0]).values, **config.values})
