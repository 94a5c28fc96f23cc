"""Stack files as people write them."""

import copy
import json
import random
import time

import pytest
import yaml

from gpufleet import load_plan
from gpufleet.cli import main
from gpufleet.cli.report import as_json
from gpufleet.spec.stack_file import read_stack
from tests.support import EXAMPLES, ROOT, refusal

HEAD = "config:\n  azure-native:location: westeurope\n  gpufleet:cloud: aks\n"
TIDY = (
    HEAD
    + """\
  gpufleet:cluster: {name: ml, version: "1.35", protect: false}
  gpufleet:pools:
    work:
      machine: Standard_NC4as_T4_v3
      nodes: 2
      zones: ["1", "2"]
      capacity: spot
      labels: {gpu: "true", tier: "1", mode: "on"}
      taints: ["team=ml:NoSchedule"]
      sharing: {mode: time-slicing, replicas: 4}
"""
)


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "Pulumi.test.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("tidy", "untidy"),
    [
        ("Standard_NC4as_T4_v3", "standard_nc4as_t4_v3"),
        ("cloud: aks", "cloud: AKS"),
        ("nodes: 2", 'nodes: "2"'),
        ("nodes: 2", "nodes: {count: 2}"),
        ("nodes: 2", "<<: [&size {nodes: 2}, {nodes: 9}]"),
        ("capacity: spot", "capacity: Spot"),
        ("capacity: spot", "capacity: {type: SPOT}"),
        ('["1", "2"]', "[2, 1, 1]"),
        ('"true", tier: "1", mode: "on"', "true, tier: 1, mode: on"),
        ("NoSchedule", "NO_SCHEDULE"),
        ('["team=ml:NoSchedule"]', "team=ml:noschedule"),
        ('"team=ml:NoSchedule"', "{key: team, value: ml, effect: NoSchedule}"),
        ("time-slicing", "timeSlicing"),
        ('"1.35"', "1.35"),
        ("protect: false", 'protect: "false"'),
        ("protect: false", "protect: no"),
        (
            '{name: ml, version: "1.35", protect: false}',
            """'{"name":"ml","version":"1.35","protect":false}'""",
        ),
        ("gpufleet:cloud", "cloud"),
        ("\n", "\r\n"),
        ("config:\n", "\ufeffconfig:\n"),
    ],
)
def test_untidy_file_plans_like_the_tidy_one(write, tidy, untidy):
    expected = load_plan(write(TIDY))
    assert tidy in TIDY
    plan = load_plan(write(TIDY.replace(tidy, untidy)))
    assert as_json(plan) == as_json(expected)
    assert plan.spec.cluster.model_dump() == expected.spec.cluster.model_dump()


@pytest.mark.parametrize(
    ("tidy", "wrong", "message"),
    [
        (
            '"1.35"',
            "1.30",
            'cluster.version: YAML reads this as the number 1.3. Quote it, as in "1.30"',
        ),
        ('tier: "1"', "tier: 2.10", "pools.work.labels.tier: YAML reads this as the number 2.1"),
        ("nodes: 2", "nodes: 2\n      nodes: 3", "pools.work.nodes: is a duplicate key"),
        ("nodes: 2", "nodes: true", "pools.work.nodes.count: must be a whole number"),
        ("nodes: 2", "nodes: -1", "pools.work.nodes.count: must be greater than or equal to 0"),
        ("nodes: 2", "nodes: {min: 3, max: 2}", "pools.work.nodes: min (3) is above max (2)"),
        ("nodes: 2", "nodes: {min: 3}", "pools.work.nodes: needs max"),
        ("nodes: 2", "nodes: .inf", "pools.work.nodes: is not a finite number"),
        ("nodes: 2", "nodes: {secure: v1:abc}", "pools.work.nodes.count: is encrypted"),
        (
            "taints:",
            "taint:",
            "pools.work.taint: is not a key that gpufleet knows. Did you mean taints?",
        ),
        ("replicas", "replica", "Did you mean replicas?"),
        ("gpufleet:cluster", "gpufleet:clustr", "Did you mean cluster?"),
        ("spot", "sopt", "Did you mean spot?"),
        ("NoSchedule", "Never", "pools.work.taints[0].effect: must be one of NoSchedule"),
        ("gpu:", "$(id):", "pools.work.labels.$(id): must be"),
        ("  gpufleet:cloud: aks\n", "", "cloud: is required"),
        ("config:\n", "gpufleet:tags: {}\nconfig:\n", "gpufleet:tags: is outside `config:`"),
        ("      nodes: 2", "\tnodes: 2", "Replace the tab with spaces."),
        ("nodes: 2", "nodes:\xa02", "Retype the non-breaking space."),
        ("nodes: 2", "nodes: [2", "Pulumi.test.yaml:9: is not valid YAML"),
    ],
)
def test_mistake_is_named(write, tidy, wrong, message):
    assert message in refusal(write(TIDY.replace(tidy, wrong)), load_plan)


def test_a_scalar_that_changes_its_meaning_draws_a_warning(write):
    plan = load_plan(write(TIDY.replace('tier: "1"', "tier: 010")))
    assert plan.pools[0].labels["tier"] == "8"
    assert "pools.work.labels.tier: Pulumi reads 010 as 8" in str(plan.warnings[0])


def test_a_key_without_a_value_draws_a_warning(write):
    plan = load_plan(write(TIDY.replace("capacity: spot", "capacity:")))
    assert (plan.pools[0].capacity, plan.warnings[0].key) == ("on-demand", "pools.work.capacity")


def test_secure_values_are_opaque(write, capsys):
    reserved = "capacity: {type: reservation, id: {secure: v1:ciphertext}}"
    path = write(TIDY.replace("capacity: spot", reserved))
    for command in ("plan", "render"):
        assert main([command, str(path)]) == 0
        assert "ciphertext" not in "".join(capsys.readouterr())


def test_an_environment_is_beyond_the_plan(write):
    text = "environment: [acme/azure]\n" + TIDY.replace("  azure-native:location: westeurope\n", "")
    assert [warning.key for warning in load_plan(write(text)).warnings] == ["environment"]
    assert "only the engine can read" in refusal(write("environment: [acme/all]\n"), load_plan)


def test_project_settings_apply_where_the_stack_has_none(write, tmp_path):
    (tmp_path / "Pulumi.yaml").write_text(
        "name: mine\nconfig:\n  gpufleet:tags: {value: {a: b}}\n"
        "  gpufleet:cluster: {value: other}\n"
    )
    plan = load_plan(write(TIDY))
    assert (plan.spec.tags, plan.cluster_name) == ({"a": "b"}, "ml")


def test_a_stack_is_found_by_name_from_a_subfolder(monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    assert read_stack("acme/gpufleet/dev").path == ROOT / "Pulumi.dev.yaml"
    assert "Did you mean onprem?" in refusal("on-prem", read_stack)


BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(28)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TIDY + "#" * (1 << 20), "larger than 1 MiB"),
        (
            HEAD + "  gpufleet:pools:\n" + "".join(f"    p{i}: {{}}\n" for i in range(501)),
            "500 pools",
        ),
        (BOMB, "100,000 values"),
        ("config: &loop {a: *loop}", "32 levels"),
        ("[" * 100_000, "nest"),
        (HEAD + "  gpufleet:pools: '" + "[" * 100_000 + "'", "32 deep"),
        (b"\xff\x00\xfe", "not UTF-8"),
    ],
    ids=["size", "pools", "aliases", "cycle", "depth", "json-depth", "binary"],
)
def test_an_outsized_file_is_refused_quickly(write, text, message):
    began = time.process_time()
    assert message in refusal(write(text), load_plan)
    assert time.process_time() - began < 5


JUNK = [
    None,
    True,
    -1,
    0,
    1.5,
    10**12,
    "",
    " ",
    "x",
    "{{x}}",
    "a\nb",
    "é",
    "[",
    "9" * 5000,
    [],
    [[]],
    [None],
]
JUNK += [["x"], [{}], {}, {"x": None}, {"x": {"y": []}}, {"secure": "x"}, {"secure": {}}, {"": ""}]
EXTRA = {
    "gpufleet:operator": {
        "tolerations": ["a"],
        "values": {
            "daemonsets": {"tolerations": [{"key": "a"}]},
            "toolkit": {"env": [{"name": "A"}]},
        },
    },
    "gpufleet:agents": {"probe": {"image": "x:1", "command": ["x"]}},
    "gpufleet:charts": {"gpu-operator": {"location": "./x"}},
    "gpufleet:registry": {"host": "example.com"},
}


def places(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


@pytest.mark.parametrize("name", EXAMPLES)
def test_malformed_files_give_no_traceback(write, name, capsys):
    dice, original = random.Random(name), ROOT / f"Pulumi.{name}.yaml"
    source = yaml.safe_load(original.read_text())
    source["config"] |= EXTRA
    outcomes = set()
    for _ in range(250):
        data = copy.deepcopy(source)
        for _ in range(dice.randint(1, 3)):
            parent, key = dice.choice(list(places(data)))
            donor, donated = dice.choice(list(places(source)))
            parent[key] = copy.deepcopy(dice.choice([dice.choice(JUNK), donor[donated]]))
        text = json.dumps(data) if dice.random() < 0.7 else yaml.safe_dump(data)
        if dice.random() < 0.2:
            cut = dice.randrange(len(text))
            text = text[:cut] + dice.choice(":-[{*&!|\t\0'\"") + text[cut + dice.randint(0, 9) :]
        style = dice.choice(["text", "json", "markdown"])
        outcomes.add(
            main(["plan", str(write(text)), "--against", str(original), "--format", style])
        )
        capsys.readouterr()
    assert outcomes == {0, 2}
