"""What `gpufleet plan` prints, and how it exits."""

import contextlib
import json
import os
import pty
import re
import subprocess
import sys

import pytest

from gpufleet.cli import main
from tests.support import EXISTING, FAST, PLAIN, SLICED, write_stack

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


@pytest.fixture
def plan(tmp_path, capsys):
    """Returns what plan prints for an EKS stack."""

    def run(pools, style="text", **keys):
        assert (
            main(["plan", str(write_stack(tmp_path, "eks", pools, **keys)), "--format", style]) == 0
        )
        return capsys.readouterr().out

    return run


def cells(text, name):
    (row,) = [line for line in text.splitlines() if line.startswith(f"{name}  ")]
    return re.split(r"\s\s+", row)[1:]


def test_the_plan_opens_with_a_table_of_pools_and_totals(plan):
    small = PLAIN["eks"] | SLICED | {"nodes": {"min": 1, "max": 3}, "pricePerHour": 1}
    pools = {"a": small, "b": FAST["eks"] | {"pricePerHour": 50}}
    text = plan(pools, cluster=EXISTING["eks"])
    assert text.splitlines()[2].split()[:3] == ["POOL", "MACHINE", "NODES"]
    assert cells(text, "a") == [
        "g6.xlarge",
        "1 to 3",
        "1 to 3 L4",
        "time-slicing x 4",
        "$730 to $2,190",
    ]
    assert cells(text, "b") == ["p5.48xlarge", "2", "16 H100", "efa", "$73,000"]
    assert cells(text, "total") == ["3 to 5", "17 to 19", "$73,730 to $75,190"]
    assert "| `$73,730 to $75,190` |" in plan(pools, "markdown", cluster=EXISTING["eks"])
    document = json.loads(plan(pools, "json", cluster=EXISTING["eks"]))
    assert document["cost"]["perMonth"] == {"min": 73_730, "max": 75_190}
    assert document["pools"]["b"]["cost"]["perMonth"] == {"min": 73_000, "max": 73_000}
    assert {quota["amount"] for quota in document["quota"]} == {3 * 4, 2 * 192}
    assert '384 vCPUs of "Running On-Demand P instances"' in text


def test_a_total_counts_parts_of_gpus_and_admits_a_missing_price(plan):
    text = plan({"a": {"machine": "g6f.large", "nodes": 3}, "b": {"machine": "p9.x", "gpu": "T4"}})
    assert (cells(text, "a")[2], cells(text, "b")[-1]) == ("3/8 L4", "unknown")
    assert cells(text, "total")[1] == "1 3/8"
    assert cells(text, "total")[-1].endswith(" + unknown")


def test_a_layer_that_all_pools_have_is_given_once(plan):
    pools = {"a": PLAIN["eks"], "b": FAST["eks"]}
    shared, first, second = re.split(r"(?m)^pool [ab]$", plan(pools))
    layers = {
        name: set(p["layers"]) for name, p in json.loads(plan(pools, "json"))["pools"].items()
    }
    assert layers["a"] < layers["b"]
    for layer in layers["b"]:
        places = [f" {layer} " in part for part in (shared, first, second)]
        assert places == [layer in layers["a"], False, layer not in layers["a"]]


@pytest.mark.parametrize("style", ["text", "markdown"])
def test_changes_and_their_cost_come_first(against, capsys, style):
    assert against("--format", style, work={"nodes": 3}) == 0
    text = capsys.readouterr().out
    assert max(text.index("in place"), text.index("pool work: +$")) < text.index("g6.xlarge")


def test_the_change_in_cost_is_in_the_json(against, capsys):
    assert against("--format", "json", work={"nodes": 4}) == 0
    document = json.loads(capsys.readouterr().out)
    half = document["pools"]["work"]["cost"]["perMonth"]["max"] / 2
    assert document["costChange"]["perMonth"]["max"] == pytest.approx(half, abs=0.01)


def test_groups_held_versions_and_the_pools_of_others_are_shown(plan):
    member = PLAIN["eks"] | {"group": "serve", "nodes": {"min": 0, "max": 2}}
    theirs = {"create": False, "software": False, "selector": {"team": "a"}, "gpu": "T4"}
    pools = {"a": member | {"priority": 1, "version": "1.35"}, "b": member | {"priority": 9}}
    pools["c"] = theirs
    for style in ("text", "markdown"):
        text = plan(pools, style, cluster=EXISTING["eks"])
        for fact in ("serve: b (priority 9), a (priority 1)", "Kubernetes 1.35", "with team=a"):
            assert fact in text
        assert "none from gpufleet" in text
    document = json.loads(plan(pools, "json", cluster=EXISTING["eks"]))
    assert document["groups"]["serve"]["pools"] == ["b", "a"]
    assert document["groups"]["serve"]["nodeSelector"]["gpufleet/group"] == "serve"
    assert [(p["create"], p["software"], p["version"]) for p in document["pools"].values()] == [
        (True, True, "1.35"),
        (True, True, None),
        (False, False, None),
    ]


@pytest.mark.parametrize("style", ["text", "markdown"])
def test_only_the_first_few_dozen_warnings_are_printed(plan, style):
    text = plan({"a": PLAIN["eks"]}, style, **{f"gpuflet:key{n}": 1 for n in range(1000)})
    assert (text.count("gpuflet:key"), text.count("960 more are not shown")) == (40, 1)


@pytest.mark.parametrize("style", ["text", "markdown", "json"])
def test_a_stacks_name_stays_text(tmp_path, capsys, style):
    path = write_stack(tmp_path, "none").rename(tmp_path / "a\x1b[2J\n::error::b\u202e.yaml")
    assert main(["plan", str(path), "--format", style]) == 0
    lines = capsys.readouterr().out.split("\n")
    assert all(line.isprintable() and not line.startswith("::") for line in lines)


def printed(arguments, on_terminal, **environment):
    """Runs the command. Returns its output, and whether it imported rich."""
    code = "import sys, gpufleet.cli as c; c.main(); sys.exit('rich' in sys.modules)"
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    command = [sys.executable, "-c", code, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=writer, env={"TERM": "xterm"} | environment)
    os.close(writer)
    output = b""
    # A terminal ends with an error where a pipe gives nothing.
    with contextlib.suppress(OSError), open(reader, "rb", buffering=0) as stream:
        while chunk := stream.read(4096):
            output += chunk
    return output.decode().replace("\r\n", "\n"), bool(process.wait())


def test_colour_is_for_a_terminal_and_changes_no_word(tmp_path):
    old = write_stack(tmp_path, "eks", {"work": WORK} | SPARE, "old")
    new = write_stack(tmp_path, "eks", {"work": WORK}, **{"gpuflet:[blink]a[/]": 1})
    arguments = ["plan", new, "--against", old]
    piped, coloured = printed(arguments, False), printed(arguments, True)
    assert printed(arguments, True, NO_COLOR="1") == piped
    assert (piped[1], coloured[1], "\x1b" in piped[0]) == (False, True, False)
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured[0]) == piped[0]
    for start in (
        "1;31m  spare: removed",
        "32m  work: unchanged",
        "33mwarning: gpuflet:[blink]a[/]",
    ):
        assert f"\x1b[{start}" in coloured[0]


def test_queues_are_shown(plan):
    queues = {"research": {"namespaces": ["team-a"], "quota": {"work": 2}}}
    for style in ("text", "markdown"):
        assert "research: 2 nvidia.com/gpu on work" in plan({"work": WORK}, style, queues=queues)
    document = json.loads(plan({"work": WORK}, "json", queues=queues))
    assert document["queues"]["research"]["quota"] == {"work": {"nvidia.com/gpu": 2}}


@pytest.mark.parametrize("style", ["text", "markdown", "json"])
def test_lines_to_paste_keep_their_shape(plan, style):
    theirs = {"create": False, "selector": {"team": "a"}, "labels": {"one": "1", "two": "2"}}
    text = plan({"a": theirs}, style, cluster=EXISTING["eks"])
    text = json.loads(text)["warnings"][0]["fix"] if style == "json" else text
    assert re.search(r'(?m)^( *)one: "1"\n\1two: "2"$', text)
