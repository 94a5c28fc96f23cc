"""For random pairs of stacks, `--against` agrees with what the program renders."""

import copy
import random

import pytest

from gpufleet.api import build_plan
from gpufleet.changes.compare import compare
from gpufleet.changes.footprint import Effect
from gpufleet.merging import dig, is_under, leaves
from gpufleet.problems import RefusedError
from tests.fleets import TAINTS, ZONES, random_fleet
from tests.support import Rendered, stack

OVERRIDES = {
    "aks": [{"maxPods": 60}, {"max_pods": 60}, {"kubeletConfig": {}}],
    "gke": [{"nodeConfig": {"diskType": "pd-ssd"}}, {"node_config": {"disk_type": "pd-ssd"}}],
    "eks": [{"forceUpdateVersion": True}, {"nodeRepairConfig": {"enabled": True}}],
}


def edited(cloud, pools, keys, dice):
    """The same stack with a few keys set anew, some of them to what they were anyway."""
    pools, keys = copy.deepcopy((pools, keys))
    choices = {
        "taints": [[], TAINTS[:1], ["nvidia.com/gpu=present:NoSchedule"]],
        "labels": [{}, {"team": "a"}],
        "sharing": [None, {"mode": "time-slicing", "replicas": 2}],
        "driver": [{"source": "operator", "version": v} for v in ("595.91.07", "580.173.02")],
    }
    if cloud != "none":
        choices |= {
            "nodes": [1, 2, {"max": 4}, {"max": 4, "initial": 2}],
            "zones": [[zone] for zone in ZONES[cloud]],
            "diskGb": [None, 200, 300],
            "fabric": [None, "none"],
            "protect": [None, True, False],
            "group": [None, "all"],
            "overrides": [{"nodePool": inputs} for inputs in OVERRIDES[cloud]],
        }
    for key in dice.sample(sorted(choices), dice.randint(1, 2)):
        pools[dice.choice(sorted(pools))][key] = dice.choice(choices[key])
    if dice.random() < 0.3:
        keys |= dice.choice(
            [{"tags": {"a": "b"}}, {"registry": "mirror.example.com"}, {"monitoring": "true"}]
        )
    return pools, keys


def random_pair(cloud, seed):
    dice = random.Random(f"edit{cloud}{seed}")
    while True:
        base = random_fleet(cloud, dice.random())
        old = edited(cloud, *base, dice)
        pair = [stack(cloud, pools, **keys) for pools, keys in (old, edited(cloud, *old, dice))]
        try:
            return pair, list(map(build_plan, pair))
        except RefusedError:
            continue


def sent_for(name, rendered, ignored):
    """Whatever the rendering holds that is this pool's alone."""
    found = {"outputs": rendered.outputs["pools"][name]}
    for resource in rendered.all:
        inputs, kind = resource["inputs"], resource["type"].rpartition(":")[2]
        if resource["parent"].endswith(f"GpuPool::gpufleet-{name}"):
            sent = {path: v for path, v in leaves(inputs) if not is_under(".".join(path), *ignored)}
            found[resource["urn"]] = (
                sent,
                "kubeletConfig" in inputs,
                resource["options"]["protect"],
            )
        elif (
            kind == "NodePatch"
            and inputs["metadata"]["labels"]
            and resource["name"].endswith(f"node-{name[1:]}")
        ):
            found[resource["urn"]] = inputs
        elif kind == "ConfigMap" and resource["name"].endswith("device-plugin"):
            found["sharing"] = inputs["data"].get(name)
        elif kind in ("DaemonSet", "ConfigMap") and resource["name"].endswith(
            (f"-{name}", f".{name}")
        ):
            found[resource["urn"]] = (inputs, resource["options"]["protect"])
    drivers = rendered.values.get("extraObjects", ())
    found["driver"] = [d for d in drivers if d["metadata"]["name"] == f"gpufleet-{name}"]
    return {key: value for key, value in found.items() if value}


def templates(rendered):
    return {
        r["inputs"]["metadata"]["name"]: dig(r, "inputs", "spec", "template")
        for r in rendered.of("DaemonSet")
    }


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("cloud", ["aks", "gke", "eks", "none"])
def test_unchanged_exactly_when_the_rendered_inputs_are_equal(cloud, seed):
    configs, plans = random_pair(cloud, seed)
    old, new = map(Rendered, configs)
    found = compare(*plans)
    for change in found.pools:
        ignored = new.pool(change.name)["options"]["ignoreChanges"] if cloud != "none" else []
        is_equal = sent_for(change.name, old, ignored) == sent_for(change.name, new, ignored)
        assert (change.effect == Effect.UNCHANGED) == is_equal, change
        assert bool(change.causes) != is_equal, change
        pool = plans[1].pool(change.name)
        for layer in pool.layers if change.effect != Effect.REPLACED else ():
            name = (
                pool.object_name(layer.name)
                if layer.declared_here
                else layer.name.removeprefix("agent ")
            )
            if layer in plans[0].pool(pool.name).layers and name in templates(new):
                assert (layer.name in change.restarts) == (
                    templates(old)[name] != templates(new)[name]
                )
    if old.sent == new.sent:
        assert found.shared == []
    elif all(change.effect == Effect.UNCHANGED for change in found.pools) and not any(
        pool["options"]["ignoreChanges"] for pool in new.gpu_pools
    ):
        assert found.shared
