"""The package as a user installs it, away from the checkout."""

import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, write_stack

pytestmark = [pytest.mark.sandbox, pytest.mark.network, pytest.mark.usefixtures("real_provider")]

PIP = ("-m", "pip", "--disable-pip-version-check")


def run(*command, cwd, expect=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_install_init_and_rehearse(tmp_path):
    run(sys.executable, *PIP, "wheel", "--no-deps", ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    files = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in files if "dist-info" not in name} == {"gpufleet"}
    assert {"gpufleet/py.typed", "gpufleet/components/eks/pool.py"} <= set(files)
    assert not {"gpufleet/stacks.py", "gpufleet/components/eks.py"} & set(files)
    assert not [name for name in files if name.endswith(".pyc")]

    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    python, gpufleet = tmp_path / "venv/bin/python", tmp_path / "venv/bin/gpufleet"
    # The checkout's pins, so that the cached Kubernetes provider fits.
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line]
    (tmp_path / "pins.txt").write_text("\n".join(pins))
    run(python, *PIP, "install", "--no-compile", "-c", "pins.txt", f"{wheel}[eks]", cwd=tmp_path)

    (project := tmp_path / "project").mkdir()
    run(gpufleet, "init", "eks", cwd=project)
    requirements = (project / "requirements.txt").read_text().splitlines()
    assert requirements[0] == f"gpufleet[eks] @ {wheel.as_uri()}"
    assert set(requirements[1:]) < set(pins)
    output = run(gpufleet, "sandbox", "up", "dev", "--stop", cwd=project)
    assert "nvidia.com/gpu: 1" in output

    message = run(gpufleet, "render", write_stack(tmp_path, "gke"), cwd=tmp_path, expect=2)
    assert (
        "needs the package pulumi-gcp. Install gpufleet with its extra, gpufleet[gke]." in message
    )
