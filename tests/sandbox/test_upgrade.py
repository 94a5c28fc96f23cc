"""A stack that a released gpufleet brought up, previewed with today's code."""

import pytest

from gpufleet.spec.stack_file import read_stack
from tests.compatibility.stacks import RELEASED, RELEASES, check_out
from tests.sandbox.cluster import steps

pytestmark = pytest.mark.sandbox

RELEASED_PROGRAM = """\
import sys

sys.path.insert(0, {folder!r})
import gpufleet.stacks

assert gpufleet.stacks.__file__.startswith({folder!r})
gpufleet.stacks.run()
"""


@pytest.mark.parametrize("name", ["v1/aks", "v1/gke", "v1/eks", "v1/onprem"])
def test_an_upgrade_replaces_and_deletes_nothing(name, sandbox_of, tmp_path):
    released = check_out(RELEASES[name.partition("/")[0]], tmp_path)
    config = read_stack(RELEASED[name])
    with sandbox_of(config) as sandbox:
        program = RELEASED_PROGRAM.format(folder=str(released))
        (sandbox.engine.project / "__main__.py").write_text(program)
        sandbox.engine.stream("up", "--yes", "--skip-preview", show=False)

        sandbox.load(config)  # today's program
        # tests/compatibility says which inputs an update may change.
        assert [
            step for step in steps(sandbox) if not step.startswith(("create ", "update "))
        ] == []
