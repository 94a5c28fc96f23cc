"""Short ways to write a stack, and to look at what it renders."""

import json
from functools import cache
from pathlib import Path

import pytest
import yaml

from gpufleet.api import build_plan
from gpufleet.clouds import every_cloud
from gpufleet.problems import RefusedError
from gpufleet.spec.config import StackConfig
from gpufleet.spec.stack_file import read_stack
from gpufleet.stacks import run
from gpufleet.testing.cloud import StandInCloud
from gpufleet.testing.render import render

ROOT = Path(__file__).parents[1]
EXAMPLES = ("dev", "aks", "gke", "gke-roce", "eks", "onprem")

T4, A100, H100 = "Standard_NC4as_T4_v3", "Standard_NC24ads_A100_v4", "Standard_ND96isr_H100_v5"
SUBSCRIPTION = "/subscriptions/11111111-2222-3333-4444-555555555555"
RESERVATION_GROUP = (
    f"{SUBSCRIPTION}/resourceGroups/caps/providers/Microsoft.Compute/capacityReservationGroups/g"
)
AKS_SUBNET = (
    f"{SUBSCRIPTION}/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s"
)
EXISTING = {
    "aks": {"name": "theirs", "create": False, "resourceGroup": "rg"},
    "gke": {"name": "theirs", "create": False},
    "eks": {"name": "theirs", "create": False},
}
POOL_TYPES = ("AgentPool", "NodePool", "NodeGroup")
MACHINES = {cloud.name: cloud.machines for cloud in every_cloud()}

_PROVIDER = {
    "aks": {"azure-native:location": "westeurope"},
    "gke": {"gcp:project": "acme", "gcp:region": "us-central1"},
    "eks": {"aws:region": "us-east-1"},
    "none": {"gpufleet:cluster": {"context": "lab"}},
}
# For each cloud: an ordinary pool, and one with a fabric.
PLAIN = {
    "aks": {"machine": T4},
    "gke": {"machine": "g2-standard-4", "zones": ["us-central1-a"]},
    "eks": {"machine": "g6.xlarge"},
    "none": {},
}
FAST = {
    "aks": {"machine": H100, "nodes": 2, "fabric": "infiniband"},
    "gke": {"machine": "a3-megagpu-8g", "nodes": 2, "zones": ["us-central1-a"], "fabric": "tcpxo"},
    "eks": {"machine": "p5.48xlarge", "nodes": 2, "zones": ["us-east-1c"], "fabric": "efa"},
}
ROCE = FAST["gke"] | {"machine": "a3-ultragpu-8g", "capacity": "spot", "fabric": "roce"}
SLICED = {"sharing": {"mode": "time-slicing", "replicas": 4}}
RESERVED = {
    "aks": {"capacity": {"type": "reservation", "id": RESERVATION_GROUP}},
    "gke": {"capacity": {"type": "reservation", "id": "held"}, "zones": ["us-central1-a"]},
    "eks": {"capacity": {"type": "reservation", "id": "cr-0123"}, "zones": ["us-east-1c"]},
}


def settings(cloud, pools=None, **keys):
    """What a stack file has under `config:`."""
    keys = {"cloud": cloud, "pools": {"work": PLAIN[cloud]} if pools is None else pools, **keys}
    return _PROVIDER[cloud] | {
        key if ":" in key else f"gpufleet:{key}": v for key, v in keys.items()
    }


def stack(cloud, pools=None, secret=(), **keys):
    values = {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in settings(cloud, pools, **keys).items()
    }
    return StackConfig("test", values, frozenset(f"gpufleet:{key}" for key in secret))


def stack_with_pool(cloud, **pool):
    """A stack with one pool, `work`."""
    return stack(cloud, {"work": PLAIN[cloud] | pool})


def write_stack(folder, cloud, pools=None, name="test", **keys):
    path = folder / f"Pulumi.{name}.yaml"
    path.write_text(yaml.safe_dump({"config": settings(cloud, pools, **keys)}))
    return path


def example(name):
    return read_stack(ROOT / f"Pulumi.{name}.yaml")


def refusal(config, through=build_plan):
    with pytest.raises(RefusedError) as refused:
        through(config)
    return str(refused.value)


class Rendered:
    def __init__(self, config, **options):
        rendering = render(config, **options)
        self.all, self.providers = rendering.resources, rendering.providers
        self.outputs, self.aliases = rendering.outputs, rendering.aliases
        self.by_urn = {resource["urn"]: resource for resource in self.all}

    @property
    def sent(self):
        """What reaches a provider. A component's own inputs are only recorded."""
        return [each for each in self.all if not each["type"].startswith("gpufleet:")]

    def of(self, kind):
        return [resource for resource in self.all if resource["type"].endswith(f":{kind}")]

    def one(self, kind, name=""):
        (found,) = [resource for resource in self.of(kind) if resource["name"].endswith(name)]
        return found

    def inputs(self, kind, name=""):
        return self.one(kind, name)["inputs"]

    @property
    def gpu_pools(self):
        return [r for kind in POOL_TYPES for r in self.of(kind) if "GpuPool$" in r["urn"]]

    def pool(self, name="work"):
        (found,) = [pool for pool in self.gpu_pools if pool["name"] == f"gpufleet-{name}"]
        return found

    @property
    def values(self):
        return self.inputs("Release", "gpu-operator")["values"]

    def pod(self, daemon_set):
        return self.inputs("DaemonSet", daemon_set)["spec"]["template"]["spec"]

    def waits_for(self, resource):
        """The URNs of all that precedes it."""
        found, queue = set(), list(resource["dependsOn"])
        while queue:
            if (urn := queue.pop()) not in found:
                found.add(urn)
                queue += self.by_urn[urn]["dependsOn"] if urn in self.by_urn else []
        return found

    def follows(self, later, *earlier):
        return {resource["urn"] for resource in earlier} <= self.waits_for(later)


@cache
def rendered_example(name):
    return Rendered(example(name))


class Altered(StandInCloud):
    """A cloud in which some lookups give other answers. An exception is raised."""

    def __init__(self, **answers):
        super().__init__()
        self._answers = answers

    def look_up(self, token, args):
        change = self._answers.get(token.rpartition(":")[2], {})
        if isinstance(change, Exception):
            raise change
        return super().look_up(token, args) | (change(args) if callable(change) else change)


def refusal_on(config, **answers):
    return refusal(config, lambda given: render(given, cloud=Altered(**answers)))


def kubeconfig_of(config):
    """The exported kubeconfig, before it is encrypted."""
    found = []
    render(config, lambda: run().kubeconfig.apply(found.append))
    return json.loads(found[0])
