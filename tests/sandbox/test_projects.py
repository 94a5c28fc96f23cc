"""The real engine finds and reads each project as `gpufleet plan` does. No cluster is needed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gpufleet import load_plan
from gpufleet.sandbox.tools import program
from gpufleet.spec.project import default_stack
from gpufleet.spec.stack_file import MAX_SETTINGS_BYTES, read_stack
from tests.spec.projects import LAYOUTS, PLAIN, STACK, decoded, sized, write_files
from tests.support import refusal

pytestmark = pytest.mark.sandbox

DUMP = "import os, pathlib; pathlib.Path('seen.json').write_text(os.environ['PULUMI_CONFIG'])"
PROGRAM = "from gpufleet.stacks import run; run()"


@pytest.fixture
def preview(tmp_path, monkeypatch):
    """Writes a project into the current folder, and returns what `pulumi preview` prints."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PULUMI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PULUMI_STACK", raising=False)
    environment = {
        "PATH": f"{program('pulumi').resolve().parent}{os.pathsep}{os.defpath}",
        "USER": "test",
        "PULUMI_HOME": str(tmp_path / "home"),
        "PULUMI_BACKEND_URL": f"file://{tmp_path}",
        "PULUMI_CONFIG_PASSPHRASE": "",
        "PULUMI_PYTHON_CMD": sys.executable,
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }

    def pulumi(*words):
        command = [program("pulumi"), *words, "--non-interactive"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    def run(files):
        write_files(folder, files)
        pulumi("stack", "select", "--create", "dev")
        # Again, as the engine rewrites a stack's file when it adds its salt.
        write_files(folder, {"__main__.py": DUMP} | files)
        output = pulumi("preview")
        write_files(folder, files)
        return output

    return run


def seen():
    return decoded(json.loads(Path("seen.json").read_text()))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(preview, layout):
    assert "error" not in preview(LAYOUTS[layout])
    assert decoded(read_stack("dev").values) == seen()


def test_the_selected_stack_is_the_default(preview):
    preview(PLAIN | {"Pulumi.another.yaml": STACK})
    # Newer engines save its full name.
    assert read_stack(default_stack()).stack == "dev"


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's")
def test_the_size_limit_is_the_engines_to_the_byte(preview):
    preview(PLAIN | {"Pulumi.dev.yaml": sized(0)})
    room = MAX_SETTINGS_BYTES - Path("seen.json").stat().st_size
    assert "error" not in preview({"Pulumi.dev.yaml": sized(room)})
    assert decoded(read_stack("dev").values) == seen()
    assert "argument list too long" in preview({"Pulumi.dev.yaml": sized(room + 1)})
    assert f"comes to {MAX_SETTINGS_BYTES + 1:,} bytes" in refusal("dev", read_stack)


def test_a_near_miss_is_named_in_the_same_words_and_stays_text(preview):
    stack = f'{STACK}  gpuflet:tags: {{a: b}}\n  monitoring: true\n  "gpuflet:<{{%bold%}}>": 1\n'
    # A stack that is refused, so that no provider is needed.
    stack = stack.replace("g6.xlarge", "g6.xlarg")
    output = preview(PLAIN | {"Pulumi.dev.yaml": stack, "__main__.py": PROGRAM})
    said = refusal("dev", load_plan).splitlines()
    assert len(said) == 4
    assert all(line in output for line in said), output
