"""The examples as a user has them: beside an installed wheel, away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.network]

MISSPELT = """\
from gpufleet.components.eks import EksGpuPool, EksGpuPoolArgs

EksGpuPoolArgs(cluster="c", machine="m", disk=1)
EksGpuPoolArgs(cluster="c", machine="m", capacity={"type": "reservation", "idd": "cr-1"})
EksGpuPoolArgs(cluster="c", machine="m", fabric="autto")
EksGpuPool("a", EksGpuPoolArgs(cluster="c", machine="m")).node_grop
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_the_examples_pass_strict_mypy_and_a_misspelling_does_not(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path).check_returncode()
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    install = ("pip", "install", "--no-deps", "--no-compile", "--target", packages, ROOT)
    run(sys.executable, "-m", *install, cwd=tmp_path).check_returncode()
    # For the SDKs. That folder's own link to the checkout is not followed from here.
    (packages / "sdks.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "venv/bin/python"
    where = run(
        python, "-c", "import gpufleet.components.eks as m; print(m.__file__)", cwd=tmp_path
    )
    assert where.stdout.startswith(str(packages)), where.stderr

    project = tmp_path / "project"
    project.mkdir()
    for folder in (path.parent for path in ROOT.glob("examples/*/__main__.py")):
        shutil.copy(folder / "__main__.py", project / f"{folder.name}.py")
        shutil.copy(folder / f"test_{folder.name}.py", project)
    (project / "misspelt.py").write_text(MISSPELT)
    checked = run(
        sys.executable, "-m", "mypy", "--strict", "--python-executable", python, ".", cwd=project
    )
    errors = {
        line.partition(": error")[0] for line in checked.stdout.splitlines() if ": error" in line
    }
    assert errors == {f"misspelt.py:{line}" for line in (3, 4, 5, 6)}, (
        checked.stdout + checked.stderr
    )
