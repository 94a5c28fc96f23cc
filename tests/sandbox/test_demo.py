"""What `make demo` runs, with whichever Kubernetes provider needs no build."""

import shlex
import shutil

import pytest

from tests.sandbox.cluster import gpufleet
from tests.support import ROOT

pytestmark = [pytest.mark.sandbox, pytest.mark.demo]


def test_up_verify_and_down(programs, tmp_path):
    # A copy, so that a sandbox that the user runs for this stack is left alone.
    stack_file = shutil.copy(ROOT / "Pulumi.dev.yaml", tmp_path)
    try:
        output = gpufleet("sandbox", "up", stack_file)
        rows = [line.split()[:4] for line in output.splitlines()]
        assert ["notebooks", "notebooks-0", "nvidia.com/gpu:", "4"] in rows
        (export,) = (line for line in output.splitlines() if line.startswith("export "))
        kubeconfig = shlex.split(export)[1].removeprefix("KUBECONFIG=")
        assert "nvidia.com/gpu" in gpufleet("verify", stack_file, "--kubeconfig", kubeconfig)
    finally:
        output = gpufleet("sandbox", "down", stack_file)
    assert "deleted" in output
