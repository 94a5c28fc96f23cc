"""The GitHub workflows, and their scripts in a scratch repository."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gpufleet.sandbox.tools import conda_environment
from tests.support import PLAIN, ROOT, write_stack

SCRIPTS = ROOT / ".github/scripts"


@pytest.fixture(scope="module")
def tools():
    return conda_environment(["actionlint==1.7.12", "jq==1.8.2"]) / "bin"


@pytest.mark.network
def test_actionlint(tools):
    workflows = sorted((ROOT / ".github/workflows").iterdir())
    done = subprocess.run([tools / "actionlint", *workflows], capture_output=True, text=True)
    assert (len(workflows), done.returncode, done.stdout) == (3, 0, "")


@pytest.fixture
def pull_request(tmp_path):
    """Of four stacks, `first` is resized, `last` replaced, `new` added and `same` left alone."""

    def commit():
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Change"]):
            subprocess.run(["git", *words], cwd=tmp_path, check=True, capture_output=True)

    for name in ("first", "last", "same"):
        write_stack(tmp_path, "eks", name=name)
    commit()
    write_stack(tmp_path, "eks", {"work": PLAIN["eks"] | {"nodes": 2}}, name="first")
    write_stack(tmp_path, "eks", {"work": {"machine": "g5.xlarge"}}, name="last")
    write_stack(tmp_path, "aks", name="new")

    def run(script, *arguments, path=(), **variables):
        commit()
        folders = os.pathsep.join(
            map(str, [Path(sys.executable).parent, *path, os.environ["PATH"]])
        )
        command = [SCRIPTS / script, "HEAD~", *arguments]
        environment = {"PATH": folders, **variables}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_the_summary_puts_replacements_on_top(pull_request):
    done = pull_request("plan-summary.sh")
    assert done.returncode == 0, done.stderr
    headings = [line for line in done.stdout.splitlines() if line.startswith("##")]
    assert headings == ["## `last`", "## `first`", "## `new`"]
    assert "> - `work` is **replaced**: `pools.work.machine`" in done.stdout


def test_a_loss_of_nodes_fails_the_summary_if_asked_to(pull_request):
    done = pull_request("plan-summary.sh", FAIL_ON="loss")
    assert (done.returncode, "`work` is **replaced**" in done.stdout) == (1, True)


def test_a_refused_stack_fails_the_summary(pull_request, tmp_path):
    write_stack(tmp_path, "eks", {"work": {"machine": "nope"}}, name="same")
    done = pull_request("plan-summary.sh")
    assert (done.returncode, "pools.work.machine: nope is not" in done.stdout) == (1, True)


@pytest.mark.network
@pytest.mark.parametrize(
    ("variables", "stacks"),
    [
        ({}, []),
        ({"PULUMI_ORGANIZATION": "acme", "AWS_ROLE_ARN": "role"}, ["first", "last"]),
        ({"PULUMI_ORGANIZATION": "acme", "AWS_ROLE_ARN": "role", "FROM_FORK": "true"}, []),
    ],
)
def test_only_configured_clouds_are_previewed(pull_request, tools, tmp_path, variables, stacks):
    done = pull_request("preview-matrix.sh", "output", path=[tools], **variables)
    assert done.returncode == 0, done.stderr
    matrix = json.loads((tmp_path / "output").read_text().removeprefix("matrix="))
    assert matrix == [{"stack": name, "cloud": "eks", "location": "us-east-1"} for name in stacks]
    assert done.stdout.count("::notice::") == 3 - len(stacks)
