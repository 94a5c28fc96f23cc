"""Runs a stack's program under mocks."""

import runpy
import sys
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from pathlib import Path

from gpufleet.spec.config import StackConfig
from gpufleet.spec.parse import parse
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
    mocks = FleetMocks(cloud=cloud or StandInCloud.for_stack(config, parse(config).spec))
    with redirect_stdout(sys.stderr):
        return mocks.run(program or (lambda: run_project(config.project_dir)), config)
