"""The output that docs/cost.md shows is what the commands print."""

import re

from gpufleet.cli import main
from tests.support import ROOT

BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/cost.md").read_text(), re.S))


def test_the_search(capsys):
    command, _, shown = BLOCKS["console"].partition("\n")
    main(command.split()[2:])
    assert capsys.readouterr().out == shown


def test_the_plan(capsys, tmp_path):
    (path := tmp_path / "Pulumi.docs.yaml").write_text(BLOCKS["yaml"])
    main(["plan", str(path)])
    assert BLOCKS["text"] in capsys.readouterr().out
