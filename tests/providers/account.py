"""A loopback cloud account in which the real provider has created our stacks."""

import json
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gpufleet.api import build_plan
from gpufleet.spec.config import StackConfig
from gpufleet.spec.stack_file import read_stack
from tests.providers.terraform import translate
from tests.providers.tofu import Tofu
from tests.support import EXAMPLES, example

# By role, as in each cloud's table of effects.
TYPES = {
    "gke": {"cluster": "google_container_cluster", "nodePool": "google_container_node_pool"},
    "eks": {
        "cluster": "aws_eks_cluster",
        "nodePool": "aws_eks_node_group",
        "launchTemplate": "aws_launch_template",
    },
}


def edited(config, edit):
    """Returns the stack with a new value at each dotted key. None removes the key."""
    values = dict(config.values)
    for path, value in edit.items():
        first, *rest = path.split(".")
        key = f"gpufleet:{first}"
        node = tree = {key: json.loads(values.pop(key, "{}"))}
        *parents, last = (key, *rest)
        for name in parents:
            node = node.setdefault(name, {})
        node[last] = value
        if value is None:
            del node[last]
        values |= {key: json.dumps(item) for key, item in tree.items()}
    return replace(config, values=values)


@cache
def stacks_of(cloud):
    """Returns the examples and this folder's stacks. Each cluster is named after its stack."""
    found = [*map(example, EXAMPLES), *map(read_stack, Path(__file__).parent.glob("stacks/*"))]
    return {
        config.stack: edited(config, {"cluster.name": config.stack})
        for config in found
        if config.values["gpufleet:cloud"] == cloud and build_plan(config).creates_cluster
    }


def bodies_of(resources):
    return {address: resource.body for address, resource in resources.items()}


class Trial(NamedTuple):
    """An edit of a stack, and the provider's answer to it."""

    config: StackConfig
    resources: dict
    errors: dict
    changes: dict


class Account:
    def __init__(self, cloud, api, tofu):
        self.cloud, self.api, self.tofu, self.stacks = cloud, api, tofu, stacks_of(cloud)
        self._schemas = tofu.schema["resource_schemas"]
        self.resources = {}
        for config in self.stacks.values():
            self.resources |= translate(config, self._schemas)
        self.bodies = bodies_of(self.resources)

    def block(self, address):
        return self._schemas[address.split(".")[0]]["block"]

    def address(self, role, stack, pool=""):
        return f"{TYPES[self.cloud][role]}.{stack}-{pool}".rstrip("-")

    def try_out(self, edits, send=False):
        """Takes pairs of a stack's name and an edit, and returns a Trial for each."""
        configs = [edited(self.stacks[stack], edit) for stack, edit in edits]
        resources = [translate(config, self._schemas) for config in configs]
        answers = self.tofu.try_out(self.bodies, map(bodies_of, resources), send)
        return [
            Trial(c, r, *answer) for c, r, answer in zip(configs, resources, answers, strict=True)
        ]


@contextmanager
def applied(cloud, api, tools, folder):
    with api.serving(), Tofu(tools, api.provider, folder, api.url).running() as tofu:
        account = Account(cloud, api, tofu)
        tofu.settings = api.provider_settings(account.stacks[f"{cloud}-edited"])
        assert tofu.apply(account.bodies) == {}  # it validates first
        yield account
    assert api.other_hosts == []
