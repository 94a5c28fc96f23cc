"""The stack files that pin compatibility, and the code of the releases that first ran them."""

import subprocess
from functools import cache
from pathlib import Path

import pytest
import yaml

from gpufleet.spec.stack_file import read_stack
from tests.support import EXAMPLES, ROOT, Rendered

FOLDER = Path(__file__).with_name("stacks")
# By folder, the commit that released its stack files. Those files are never edited.
RELEASES = {"v1": "50207af"}


def stack_files(folder):
    return {
        f"{folder}/{path.name.split('.')[1]}": path for path in sorted(FOLDER.glob(f"{folder}/*"))
    }


RELEASED = {name: path for release in RELEASES for name, path in stack_files(release).items()}
_FROZEN = [yaml.safe_load(path.read_text()) for path in RELEASED.values()]
_EXAMPLES = {f"examples/{name}": ROOT / f"Pulumi.{name}.yaml" for name in EXAMPLES}
# An example that is still as released is covered by its frozen copy.
_EDITED = {
    n: path for n, path in _EXAMPLES.items() if yaml.safe_load(path.read_text()) not in _FROZEN
}
STACKS = RELEASED | stack_files("next") | _EDITED


@cache
def rendered(name):
    return Rendered(read_stack(STACKS[name]))


def check_out(commit, folder):
    """Unpacks a released commit into the folder."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.fail(f"This clone lacks the released commit {commit}. Run: git fetch --unshallow")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
