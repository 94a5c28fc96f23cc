import json
import re
import tomllib

import jsonschema
import pytest
import yaml

from gpufleet import load_plan
from gpufleet.cli import main
from tests.support import EXAMPLES, PLAIN, ROOT, example, write_stack


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_plans_in_every_format(name, capsys):
    path = str(example(name).path)
    outputs = {}
    for style in ("text", "json", "markdown"):
        assert main(["plan", path, "--against", path, "--format", style]) == 0
        outputs[style] = capsys.readouterr().out
    document = json.loads(outputs["json"])
    assert {change["effect"] for change in document["changes"].values()} == {"unchanged"}
    for pool, facts in document["pools"].items():
        advertised = f"{facts['resourceName']}: {facts['advertises'][facts['resourceName']]}"
        assert f"pool {pool}" in outputs["text"]
        assert advertised in outputs["text"]
        assert advertised in outputs["markdown"]


def test_render_prints_a_list_of_resources(capsys):
    assert main(["render", str(example("onprem").path)]) == 0
    resources = json.loads(capsys.readouterr().out)
    (release,) = [resource for resource in resources if resource["type"].endswith(":Release")]
    assert list(release) == ["urn", "type", "name", "parent", "inputs", "dependsOn", "options"]
    assert list(release["options"]) == [
        "protect",
        "ignoreChanges",
        "replaceOnChanges",
        "deleteBeforeReplace",
    ]


@pytest.mark.parametrize("command", [["plan"], ["render"], ["verify"], ["sandbox", "up"]])
def test_bad_input_exits_2_with_every_error(command, tmp_path, capsys):
    path = write_stack(
        tmp_path, "eks", {"a": {"machine": "g6.xlarg"}, "b": PLAIN["eks"] | {"nods": 1}}
    )
    assert main([*command, str(path)]) == 2
    out, err = capsys.readouterr()
    assert (out, re.findall(r"^error: (\S+):", err, re.M)) == (
        "",
        ["pools.b.nods", "pools.a.machine"],
    )


def test_a_users_text_never_becomes_markdown(tmp_path, capsys):
    hostile = "` [x](http://example.com) <img src=x> | @all\n# title"
    path = write_stack(tmp_path, "eks", {"a": PLAIN["eks"] | {hostile: 1}})
    assert main(["plan", str(path), "--format", "markdown"]) == 2
    outside_code = re.sub(r"`[^`\n]*`", "", capsys.readouterr().out)
    assert outside_code == "> [!CAUTION]\n> This stack is refused:\n> - \n"


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert capsys.readouterr().out == f"gpufleet {project['version']}\n"


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks", "none"])
def test_what_the_comments_of_init_offer_is_accepted_and_fits_the_schema(cloud, tmp_path, capsys):
    assert main(["init", cloud, str(tmp_path)]) == 0
    text = (path := tmp_path / "Pulumi.dev.yaml").read_text()
    schema = (tmp_path / re.match(r"# yaml-language-server: \$schema=(.*)", text)[1]).read_text()
    capsys.readouterr()
    assert (main(["schema"]), capsys.readouterr().out) == (0, schema)

    text = re.sub(r"(?m)^( +)# ([a-z]+: )", r"\1\2", text)
    path.write_text(text := re.sub(r"nodes: 1 .*: \{min", "nodes: {min", text))
    jsonschema.validate(yaml.safe_load(text), json.loads(schema))
    (pool,) = load_plan(path).pools
    assert (pool.replicas, pool.labels["example.com/team"]) == (4, "research")
    assert pool.size.autoscaled == pool.created


@pytest.mark.parametrize(
    ("word", "cloud"), [("azure", "aks"), ("GCP", "gke"), ("aws", "eks"), ("none", "none")]
)
def test_init_writes_a_valid_pinned_project(word, cloud, tmp_path):
    assert main(["init", word, str(tmp_path / "new")]) == 0
    plan = load_plan(tmp_path / "new/Pulumi.dev.yaml")
    assert (plan.cloud, plan.spec.operator.version, plan.warnings) == (cloud, "v26.7.0", ())
    for requirement in (tmp_path / "new/requirements.txt").read_text().splitlines():
        assert re.search(r"==\d| @ ", requirement)


@pytest.mark.parametrize(
    ("origin", "written", "warns"),
    [
        ("https://example.com/gpufleet", "https://example.com/gpufleet", False),
        ("file:///src/gpufleet", "file://localhost/src/gpufleet", True),
    ],
)
def test_init_pins_the_commit_it_came_from(origin, written, warns, tmp_path, monkeypatch, capsys):
    (record := tmp_path / "site/gpufleet-1.dist-info").mkdir(parents=True)
    source = {"url": origin, "vcs_info": {"vcs": "git", "commit_id": "abc123"}}
    (record / "direct_url.json").write_text(json.dumps(source))
    monkeypatch.syspath_prepend(record.parent)
    assert main(["init", "eks", str(tmp_path)]) == 0
    first = (tmp_path / "requirements.txt").read_text().splitlines()[0]
    assert first == f"gpufleet[eks] @ git+{written}@abc123"
    assert ("a path on this machine" in capsys.readouterr().out) == warns


def test_an_old_file_outside_the_project_gets_the_projects_settings(tmp_path, capsys):
    (project := tmp_path / "project").mkdir()
    (project / "Pulumi.yaml").write_text("name: p\nconfig: {'gpufleet:tags': {value: {a: b}}}")
    new, old = write_stack(project, "eks"), write_stack(tmp_path, "eks", name="old")
    assert main(["plan", str(new), "--against", str(old)]) == 0
    assert "work: unchanged" in capsys.readouterr().out


def test_verify_asks_pulumi_for_the_stack_by_its_full_name(tmp_path, monkeypatch, capsys):
    write_stack(tmp_path, "eks", name="dev")
    (tmp_path / "pulumi").write_text('#!/bin/sh\necho "$@" >&2\nexit 1\n')
    (tmp_path / "pulumi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert main(["verify", "acme/gpus/dev"]) == 1
    assert "--stack acme/gpus/dev" in capsys.readouterr().err


def test_the_plan_names_no_driver_version_for_a_preinstalled_operator(tmp_path, capsys):
    path = write_stack(tmp_path, "none", operator={"delivery": "preinstalled"})
    assert main(["plan", str(path), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["pools"]["work"]["driver"]["version"] is None


def test_init_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "__main__.py").write_text("mine")
    assert main(["init", "eks", str(tmp_path)]) == 2
    assert "__main__.py: exists already" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
