"""What `gpufleet plan` prints, and how it exits."""

import json

import pytest

from gpufleet.cli import main
from tests.support import PLAIN, write_stack

WORK = PLAIN["eks"] | {"nodes": 2}
SPARE = {"spare": PLAIN["eks"]}


@pytest.fixture
def against(tmp_path):
    """Runs plan --against on an edit of a stack with the pools work and spare, and monitoring."""

    def run(*flags, work=None, others=SPARE, **keys):
        old = write_stack(tmp_path, "eks", {"work": WORK} | SPARE, "old", monitoring=True)
        pools = {"work": WORK | (work or {})} | others
        new = write_stack(tmp_path, "eks", pools, **{"monitoring": True} | keys)
        return main(["plan", str(new), "--against", str(old), *flags])

    return run


@pytest.mark.parametrize(
    ("edit", "on_loss", "on_roll", "said"),
    [
        ({}, 0, 0, ""),
        ({"work": {"nodes": 3}}, 0, 0, ""),
        ({"others": SPARE | {"more": WORK}}, 0, 0, ""),
        ({"monitoring": False}, 0, 0, ""),
        ({"work": {"diskGb": 300}}, 0, 1, "work rolls its nodes"),
        ({"work": {"nodes": 1}}, 1, 1, "work loses nodes"),
        ({"work": {"capacity": "spot"}}, 1, 1, "work is replaced"),
        ({"others": {}}, 1, 1, "spare is removed"),
        ({"cluster": {"create": False}}, 1, 1, "cluster is"),
    ],
)
def test_fail_on(against, capsys, edit, on_loss, on_roll, said):
    assert against(**edit) == 0
    assert against("--fail-on", "loss", **edit) == on_loss
    capsys.readouterr()
    assert against("--fail-on", "roll", "--format", "json", **edit) == on_roll
    out, err = capsys.readouterr()
    assert "work" in json.loads(out)["changes"]
    assert said in err if said else not err


def test_fail_on_needs_an_old_file(tmp_path, capsys):
    assert main(["plan", str(write_stack(tmp_path, "eks")), "--fail-on", "loss"]) == 2
    assert "Add --against OLD" in capsys.readouterr().err
