"""Projects as Pulumi reads them. tests/sandbox/test_projects.py asks the real engine the same."""

import hashlib
import json

import pytest

from gpufleet import load_plan
from gpufleet.cli import main
from gpufleet.spec.project import default_stack
from gpufleet.spec.stack_file import MAX_SETTINGS_BYTES, read_stack
from tests.spec.projects import (
    DECOY,
    LAYOUTS,
    PLAIN,
    PROJECT,
    SETTINGS,
    STACK,
    decoded,
    sized,
    write_files,
)
from tests.support import refusal


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files into the current folder."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PULUMI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PULUMI_STACK", raising=False)
    return lambda files: write_files(folder, files)


def warnings():
    return "\n".join(map(str, load_plan("dev").warnings))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_is_read_by_name_and_by_file(project, layout):
    project(LAYOUTS[layout])
    by_name = read_stack("dev")
    assert (decoded(by_name.values), by_name.warnings) == (SETTINGS, ())
    assert (by_name.stack, by_name.project) == ("dev", "mine")
    assert read_stack(by_name.path) == by_name


def test_a_roundabout_path_is_still_the_stacks_own_file(project):
    project(LAYOUTS["stack-config-dir"])
    config = read_stack("config/../config/stacks/Pulumi.dev.yaml")
    assert (config.project, config.warnings) == ("mine", ())
    assert "not the file that Pulumi reads" in str(read_stack("Pulumi.dev.yaml").warnings[0])


def test_a_file_named_like_a_stack_is_reached_by_its_path(project):
    project(PLAIN | {"dev": DECOY})
    assert load_plan("./dev").location == "eu-west-1"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"Pulumi.dev.yaml": f"{STACK}---\nconfig: ["}, "Pulumi.dev.yaml:6: ends the file's first"),
        ({"Pulumi.dev.yaml": f"{STACK}  aws:config:region: us-east-2"}, "aws:region: is set twice"),
        ({"Pulumi.dev.yaml": f"{STACK}tags: {{a: b}}"}, "tags: is outside `config:`"),
        ({"Pulumi.yaml": f"{PROJECT}gpufleet:tags: {{a: b}}"}, "outside `config:` in Pulumi.yaml"),
        ({"Pulumi.json": '{"name": "mine"}'}, "/project/Pulumi.dev.json."),
    ],
)
def test_what_pulumi_ignores_draws_a_warning(project, files, said):
    project(PLAIN | files)
    assert said in warnings()


def test_a_null_in_json_draws_a_warning(project):
    stack = json.dumps({"config": SETTINGS | {"gpufleet:cluster": {"create": None}}})
    project(LAYOUTS["json"] | {"Pulumi.dev.json": stack})
    assert warnings().startswith("cluster.create: has no value")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"Pulumi.dev.yaml": f"{STACK}  gpufleet:tags:a: b"}, "Write a map under gpufleet:tags."),
        ({"Pulumi.yaml": f"{PROJECT}config: {{gpufleet:tags: {{a: b}}}}"}, "under `value:`"),
        ({"Pulumi.json": "{}", "Pulumi.dev.json": "{\n,}"}, "Pulumi.dev.json:2: is not valid JSON"),
        ({"Pulumi.json": "{}", "Pulumi.dev.json": '{"a": NaN}'}, "holds a number"),
        ({"Pulumi.json": "{}", "Pulumi.dev.json": "[" * 100_000}, "nests more than 32 deep"),
    ],
)
def test_what_pulumi_refuses_is_refused(project, files, said):
    project(PLAIN | files)
    assert said in refusal("dev", load_plan)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("gpuflet:cluster: {create: false}", "Did you mean gpufleet:cluster?"),
        ("GpuFleet:clustr: {create: false}", "Did you mean gpufleet:cluster?"),
        ("cluster: {create: false}", "write gpufleet:cluster."),
        ("mine:cluster: {create: false}", "write gpufleet:cluster."),
        ("gpufleet.cluster: {create: false}", "write gpufleet:cluster."),
        ("cluster.create: false", "write create in the map gpufleet:cluster."),
        ("gpufleet: {cluster: {create: false}}", "write each key in it as gpufleet:KEY"),
    ],
)
def test_a_key_that_is_nearly_ours_is_named(project, line, meant):
    without = "".join(each for each in STACK.splitlines(True) if "cluster" not in each)
    project(PLAIN | {"Pulumi.dev.yaml": f"{without}  {line}\n"})
    assert meant in warnings()
    project({"Pulumi.dev.yaml": f"{without}  gpufleet:cluster: {{create: false}}\n"})
    assert (warnings(), load_plan("dev").creates_cluster) == ("", False)


@pytest.mark.parametrize("key", ["cloud", "cluster"])
def test_a_near_miss_comes_with_the_refusal_that_it_may_explain(project, key):
    text = STACK.replace(f"gpufleet:{key}", f"gpuflet:{key}")
    project(PLAIN | {"Pulumi.dev.yaml": text + "  gpufleet:operator: {delivery: argocd}"})
    assert f"Did you mean gpufleet:{key}?" in refusal("dev", load_plan)


def test_the_keys_of_others_draw_no_warning(project):
    others = "  clusterName: a\n  kubernetes:cluster: b\n  pulumi:tags: {a: b}\n  region: c\n"
    project(PLAIN | {"Pulumi.dev.yaml": STACK + others})
    assert warnings() == ""


@pytest.mark.parametrize(
    "text",
    [sized(MAX_SETTINGS_BYTES), f"{STACK}  notes: {{secure: {'A' * 180_000}}}"],
    ids=["plain", "secret"],
)
def test_settings_that_linux_cannot_pass_on_are_refused_there(project, monkeypatch, text):
    project(PLAIN | {"Pulumi.dev.yaml": text, "fleet.yaml": text})
    monkeypatch.setattr("sys.platform", "linux")
    assert "Shorten mine:notes" in refusal("dev", load_plan)
    # A program reads such a file itself.
    assert load_plan("fleet.yaml").pools
    monkeypatch.setattr("sys.platform", "darwin")
    assert "on Linux pulumi up fails" in warnings()


def test_the_only_stack_needs_no_name(project, capsys):
    project(PLAIN)
    assert main(["plan", "--format", "json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["cluster"]["name"], err) == ("theirs", "Using the stack dev.\n")


@pytest.mark.parametrize(
    "words", [["work"], ["dev", "work"], ["dev", "--image", "app:1", "work", "--", "run"]]
)
def test_an_optional_stack_leaves_the_other_words_their_places(project, capsys, words):
    project(PLAIN)
    assert main(["workload", *words]) == 0
    assert "gpufleet/pool: work" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("saved", "chosen"),
    [
        ({"stack": "acme/mine/prod"}, "acme/mine/prod"),
        ({"stacks": {"file://~": "prod"}}, "prod"),
        ({"stacks": {"file://~": "prod", "s3://state": "dev"}}, None),
        ({}, None),
    ],
)
def test_of_several_stacks_the_selected_one_is_the_default(
    project, tmp_path, monkeypatch, saved, chosen
):
    path_hash = hashlib.sha1(bytes(tmp_path / "project/Pulumi.yaml")).hexdigest()
    workspace = f"../home/workspaces/mine-{path_hash}-workspace.json"
    project(PLAIN | {"Pulumi.prod.yaml": STACK, workspace: json.dumps(saved)})
    if chosen:
        assert default_stack() == chosen
    else:
        assert "Name one of dev, prod" in refusal(None, lambda _: default_stack())
    monkeypatch.setenv("PULUMI_STACK", "dev")
    assert default_stack() == "dev"
