"""Every input and option of every resource, held in files that a reviewer can read.

`make golden` rewrites the files. test_released.py says which differences are allowed.
"""

import os
import re
from pathlib import Path

import pytest
import yaml

from gpufleet import scripts
from gpufleet.api import build_plan
from gpufleet.merging import digest, without_empty
from gpufleet.spec.fields import Model, models_in
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.stack_file import read_stack
from tests.compatibility.stacks import STACKS, rendered
from tests.support import EXAMPLES, example

SCRIPTS = {path.read_text(): path.name for path in Path(scripts.__file__).parent.glob("*.sh")}
WIDTH = 150


class Dumper(yaml.SafeDumper):
    """Writes a map or a list on one line where it is short, and a long text as its checksum."""

    def ignore_aliases(self, data):
        return True

    def check_simple_key(self):
        return isinstance(self.event, yaml.ScalarEvent)

    def represent_data(self, data):
        if isinstance(data, str) and data in SCRIPTS:
            data = f"<{SCRIPTS[data]} {digest(data)}>"
        elif isinstance(data, str) and data.startswith("{") and len(data) > 10 * WIDTH:
            data = f"<JSON {digest(data)}>"
        node = super().represent_data(data)
        if isinstance(data, dict | list):
            words = isinstance(data, list) and all(isinstance(item, str) for item in data)
            node.flow_style = words or len(str(data)) < WIDTH
        return node


def short(urn):
    return re.sub(r"^urn:pulumi:.*?::.*?::|gpufleet:index:", "", urn)


def as_text(rendering):
    def entry(resource):
        provider = rendering.providers.get(resource["urn"])
        options = {name: value for name, value in resource["options"].items() if value}
        return without_empty(
            {
                # A component's inputs only repeat the stack file.
                "inputs": {} if resource["type"].startswith("gpufleet:") else resource["inputs"],
                "options": options,
                "provider": provider and provider.rpartition("::")[2],
                "dependsOn": [re.search(r"\w+::[^:]+$", urn)[0] for urn in resource["dependsOn"]],
            }
        )

    document = {short(resource["urn"]): entry(resource) for resource in rendering.all}
    document["outputs"] = rendering.outputs
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, width=WIDTH + 30)


@pytest.mark.parametrize("name", STACKS)
def test_rendering_matches_its_golden_file(name):
    path = Path(__file__).with_name("golden") / f"{name}.yaml"
    if os.environ.get("UPDATE_GOLDEN"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(as_text(rendered(name)))
    assert as_text(rendered(name)) == path.read_text()


def all_keys(model):
    for field in model.model_fields.values():
        yield f"{model.__name__}.{field.alias}"
        for inner in models_in(field.annotation):
            yield from all_keys(inner)


def written_keys(value):
    if isinstance(value, Model):
        yield from (f"{type(value).__name__}.{key}" for key in value.given())
        value = [getattr(value, name) for name in value.model_fields_set]
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from written_keys(item)


def test_the_golden_stacks_use_every_key():
    specs = [build_plan(read_stack(path)).spec for path in STACKS.values()]
    assert set(all_keys(FleetSpec)) - set(written_keys(specs)) == set()


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_pins_its_versions(name):
    spec = build_plan(example(name)).spec
    assert spec.operator.version
    assert spec.cluster.version or spec.cloud == "none"
