import json
import re
import sys
import types

import jsonschema
import pytest
import yaml

from gpufleet import cli, load_plan
from gpufleet.addons import ADDONS
from gpufleet.api import build_plan
from gpufleet.changes.compare import compare
from gpufleet.cli.report import as_text
from gpufleet.spec.stack_file import read_stack
from tests.support import EXAMPLES, ROOT, Rendered, settings, stack, stack_with_pool, write_stack
from tools.reference import DOCS, PAGES

PAGES_BY_NAME = {path.name: path for path in (ROOT / "README.md", *sorted(DOCS.glob("*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES_BY_NAME[page].read_text(), re.S)


STACKS = [
    pytest.param(text, id=f"{page}-{index}")
    for page in PAGES_BY_NAME
    for index, text in enumerate(blocks(page, "yaml"))
]


def load(tmp_path, text):
    (path := tmp_path / "Pulumi.docs.yaml").write_text(text)
    return read_stack(path)


@pytest.fixture(scope="module")
def schema():
    document = json.loads((DOCS / "stack.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(document)
    return jsonschema.Draft202012Validator(document)


@pytest.mark.parametrize("name", PAGES)
def test_generated_page_is_current(name):
    assert (DOCS / name).read_text() == PAGES[name](), "Run make docs."


@pytest.mark.parametrize("text", STACKS)
def test_stack_in_the_docs_renders_and_fits_the_schema(text, tmp_path, schema):
    assert Rendered(load(tmp_path, text)).outputs["pools"]
    schema.validate(yaml.safe_load(text))


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_fits_the_schema(name, schema):
    schema.validate(yaml.safe_load((ROOT / f"Pulumi.{name}.yaml").read_text()))


@pytest.mark.parametrize(
    "keys",
    [{"pools": {"a": {"machne": "x"}}}, {"pools": {"a": {"capacity": "free"}}}, {"pols": {}}],
)
def test_the_schema_refuses(keys, schema):
    assert not schema.is_valid({"config": settings("eks", **keys)})


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_two_h100_nodes_on_a_fabric_take_few_lines(cloud, tmp_path):
    text = blocks(f"{cloud}.md", "yaml")[-1]
    (pool,) = load_plan(load(tmp_path, text).path).pools
    assert (pool.machine.gpu.model, pool.size.max, bool(pool.fabric)) == ("H100", 2, True)
    assert len(text.splitlines()) <= 15
    assert len(text.partition("gpufleet:pools:\n")[2].splitlines()) <= 8


def test_every_gpu_in_four_slices_through_argo_cd(tmp_path):
    rendered = Rendered(load(tmp_path, blocks("operator.md", "yaml")[0]))
    values = rendered.inputs("Application")["spec"]["source"]["helm"]["valuesObject"]
    tolerations = [
        {"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"},
        {"key": "CriticalAddonsOnly", "operator": "Exists"},
        {"key": "example.com/workstation", "operator": "Exists", "effect": "NoSchedule"},
        {"key": "example.com/headless", "operator": "Exists", "effect": "NoSchedule"},
    ]
    worker = values["node-feature-discovery"]["worker"]
    assert values["daemonsets"]["tolerations"] == worker["tolerations"][1:] == tolerations
    assert "affinity" not in worker
    assert values["extraObjects"][0]["spec"]["kernelModuleType"] == "open"
    default = rendered.inputs("ConfigMap")["data"][values["devicePlugin"]["config"]["default"]]
    assert yaml.safe_load(default)["sharing"]["timeSlicing"]["resources"][0]["replicas"] == 4


def test_python_in_the_docs_runs(tmp_path, monkeypatch):
    _, with_mocks, unit_test = blocks("python.md", "python")  # the first has tests of its own
    exec(with_mocks, {})
    write_stack(tmp_path, "eks", name="dev")
    monkeypatch.chdir(tmp_path)
    exec(unit_test, {})
    (agent,) = blocks("agents.md", "python")
    assert Rendered(stack("eks"), program=lambda: exec(agent, {})).pod("health")["runtimeClassName"]


@pytest.mark.parametrize("page", PAGES_BY_NAME)
def test_links_lead_somewhere(page):
    path = PAGES_BY_NAME[page]
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", path.read_text()):
        headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text(), re.M)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
    assert page == "README.md" or f"docs/{page}" in (ROOT / "README.md").read_text()


def test_the_readmes_sample_is_what_plan_prints(tmp_path, capsys):
    assert cli.main(["plan", str(load(tmp_path, blocks("README.md", "yaml")[0]).path)]) == 0
    (sample,) = blocks("README.md", "text")
    assert "a month" in sample
    assert capsys.readouterr().out.startswith(sample)


def test_the_readme_lists_every_command():
    assert set(re.findall(r"\| `gpufleet (\w+)", (ROOT / "README.md").read_text())) == set(
        cli.COMMANDS
    )


def test_the_add_on_in_the_architecture_page_needs_no_other_code(monkeypatch):
    (source,) = blocks("architecture.md", "python")
    module = types.ModuleType("persistence")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(source, vars(module))
    monkeypatch.setattr("gpufleet.api.ADDONS", (*ADDONS, module.Persistence()))

    pod = Rendered(stack("eks")).pod("persistence-mode-work")
    assert pod["nodeSelector"]["gpufleet/pool"] == "work"
    plan = build_plan(stack("eks"))
    assert "persistence-mode" in as_text(plan)
    tainted = build_plan(stack_with_pool("eks", taints=["a:NoSchedule"]))
    assert "persistence-mode" in compare(plan, tainted).pools[0].restarts
