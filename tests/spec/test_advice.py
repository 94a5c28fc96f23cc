"""Follows what the parser's messages say to write."""
# ruff: noqa: E501

import json
import re
from typing import get_origin

import pytest
import yaml

from gpufleet import load_plan
from gpufleet.merging import merge, nest
from gpufleet.problems import RefusedError
from gpufleet.spec.config import StackConfig
from gpufleet.spec.fields import models_in
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.parse import parse

STACK = """\
config:
  aws:region: us-east-1
  gpufleet:cloud: eks
  gpufleet:pools:
    work:
      machine: g6.xlarge
"""
POOL, KEY, TOP = "      ", "  gpufleet:", ""


@pytest.fixture
def said(tmp_path):
    """Returns all that plan says of the stack with one more line."""

    def run(line, stack=STACK):
        (path := tmp_path / "Pulumi.test.yaml").write_text(f"{stack}{line}\n")
        try:
            return "\n".join(map(str, load_plan(path).warnings))
        except RefusedError as refused:
            return str(refused)

    return run


# fmt: off
ADVICE = [
    (POOL, "taint: a:NoSchedule", "Did you mean taints?", "taints: a:NoSchedule"),
    (POOL, "disk_gb: 300", "Did you mean diskGb?", "diskGb: 300"),
    (POOL, "volumeSize: 300", "Did you mean diskGb?", "diskGb: 300"),
    (POOL, "desiredCapacity: 2", "Did you mean nodes?", "nodes: 2"),
    (POOL, "count: 2", "or nodes: {count: ...}", "nodes: {count: 2}"),
    (POOL, "maxNodes: 2", "Write it as nodes: {max: ...}.", "nodes: {max: 2}"),
    (POOL, f"min: 1\n{POOL}maxSize: 2", "Write it as nodes: {min: ...}.", "nodes: {min: 1, max: 2}"),
    (POOL, "spot: true", "write capacity: spot", "capacity: spot"),
    (POOL, "gpus: 1", "Remove it", ""),
    (POOL, "name: work", "Remove it", ""),
    (POOL, "region: us-east-1", "or aws:region", ""),
    (POOL, "tags: {a: b}", "Move it to gpufleet:tags", f"\n{KEY}tags: {{a: b}}"),
    (POOL, "taints: [{key: a, efect: NoSchedule}]", "Did you mean effect?", "taints: [{key: a, effect: NoSchedule}]"),
    (POOL, "taints: [{key: a}]", "effect: is required. Add it.", "taints: [{key: a, effect: NoSchedule}]"),
    (POOL, "capacity: sopt", "Did you mean spot?", "capacity: spot"),
    (POOL, "labels: {a: 2.10}", "Put it in quotes.", 'labels: {a: "2.10"}'),
    (POOL, "labels: {a: 010}", "Quote it", 'labels: {a: "010"}'),
    (POOL, "labels: {a: 99999999999999999999}", "quote it", 'labels: {a: "99999999999999999999"}'),
    (POOL, "labels: [a=b]", "a name and a colon", "labels: {a: b}"),
    (POOL, "nodes:", "Fill it in, or remove it.", "nodes: 1"),
    (POOL, "nodes: {secure: abc}", "Store it as plain text.", "nodes: 1"),
    (POOL, "nodes: {count: 1, max: 2}", "Remove one of them.", "nodes: {max: 2}"),
    (POOL, "nodes: {min: 2}", "For a fixed size write a count.", "nodes: 2"),
    (POOL, "nodes: {min: 3, max: 2}", "Swap them.", "nodes: {min: 2, max: 3}"),
    (POOL, "nodes: {max: 2, initial: 3}", "between min (0) and max (2)", "nodes: {max: 2, initial: 2}"),
    (POOL, "machine: g6.xlarge", "duplicate key. Remove one.", ""),
    (POOL, "pricePerHour: $31.50", "such as 31.46", "pricePerHour: 31.50"),
    (KEY, "cluster: {version: 1.40}", 'Quote it, as in "1.40".', 'cluster: {version: "1.40"}'),
    (KEY, "cluster: {version: 1.355}", 'such as "1.35".', 'cluster: {version: "1.35"}'),
    (KEY, "operator: 26.7", "such as v26.7.0.", "operator: v26.7.0"),
    (KEY, "clusterName: a", "Write it as gpufleet:cluster: {name: ...}.", "cluster: {name: a}"),
    (KEY, "tags: '{a: b}'", "Write it as a YAML map.", "tags: {a: b}"),
    (KEY, "tags:a: b", "Write a map under gpufleet:tags.", "tags: {a: b}"),
    (KEY, "agents: {a: {image: a, command: nvidia-smi -l}}", "[nvidia-smi, -l]", "agents: {a: {image: a, command: [nvidia-smi, -l]}}"),
    (TOP, "gpufleet:tags: {a: b}", "Indent it.", f"{KEY}tags: {{a: b}}"),
    (TOP, "tags: {a: b}", "Indent it, and write gpufleet:tags.", f"{KEY}tags: {{a: b}}"),
    (TOP, "secretprovider: passphrase", "Did you mean secretsprovider?", "secretsprovider: passphrase"),
    (TOP, f"---\n{KEY}tags: {{a: b}}", "Move those settings above", f"{KEY}tags: {{a: b}}\n---"),
    (TOP, "```", "Remove the lines with ```.", ""),
    (TOP, "\tnodes: 2", "Replace the tab with spaces.", f"{POOL}nodes: 2"),
]
# fmt: on


@pytest.mark.parametrize(("place", "wrong", "advice", "followed"), ADVICE)
def test_advice_leads_to_a_stack_without_complaint(said, place, wrong, advice, followed):
    assert advice in said(place + wrong)
    assert said(place + followed) == ""


def test_a_pools_driver_version_is_not_taken_for_its_kubernetes_version(said):
    assert said(f"{POOL}driverVersion: 580.173.02").endswith("Write it as driver: {version: ...}.")


def paths(model, above=()):
    """Every key of a stack file, with one made-up name where the user chooses names."""
    for field in model.model_fields.values():
        path = (*above, field.alias)
        yield path
        if get_origin(field.annotation) is not tuple:
            for inner in models_in(field.annotation):
                yield from paths(
                    inner, (*path, "a") if get_origin(field.annotation) is dict else path
                )


def complaints(path, value):
    tree = merge({"cloud": "eks", "pools": {}}, nest(path, value))
    values = {f"gpufleet:{k}": v if isinstance(v, str) else json.dumps(v) for k, v in tree.items()}
    try:
        problems = parse(StackConfig("test", values)).problems
    except RefusedError as refused:
        problems = refused.problems
    key = ".".join(path)
    return [p.message for p in problems if p.key.startswith(key) and p.code != "missing_key"]


def test_every_example_and_choice_that_a_message_offers_is_accepted():
    tried = 0
    for path in paths(FleetSpec):
        for message in complaints(path, "not so!"):
            example = re.search(r"such as (\[.*\]|\S+?)[.,;]( |$)", message)
            choices = re.search(r"must be one of (.*?)\.( |$)", message)
            for value in [yaml.safe_load(example[1])] if example else []:
                tried += 1
                assert complaints(path, value) == [], message
            for value in choices[1].split(", ") if choices else []:
                tried += 1
                assert complaints(path, value) == [], message
    assert tried > 50
