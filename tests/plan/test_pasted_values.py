"""Whole values files of the operator's chart, and the advice on each error in them."""

import jsonschema
import pytest
import yaml

from gpufleet.api import build_plan
from gpufleet.catalog.operator_chart import DEFAULTS
from gpufleet.merging import dig, leaves
from gpufleet.problems import RefusedError
from gpufleet.rules.values import CHOICES
from tests.components.layers.test_schemas import closed
from tests.rules.advice import paste, remove_it
from tests.rules.stacks import values
from tests.support import A100, FAST, PLAIN, SLICED, refusal, stack

STACKS = {
    "own nodes": ("none", {"a": {}}),
    "own nodes, shared": ("none", {"a": SLICED | {"gpu": "V100"}}),
    "aks": ("aks", {"a": FAST["aks"], "b": {"machine": A100, "mig": "1g.10gb"}}),
    "aks, the operator's driver": ("aks", {"a": PLAIN["aks"] | {"driver": "operator"}}),
    "gke": ("gke", {"a": PLAIN["gke"] | SLICED}),
    "eks": ("eks", {"a": {"machine": "p5.4xlarge", "mig": {"layout": {"3g.40gb": 2}}}}),
}


def after_one_round(config):
    """The keys of the errors, and the plan once all their advice is followed."""
    try:
        return [], build_plan(config)
    except RefusedError as refused:
        problems = refused.problems
    for problem in problems:
        assert problem.fix.startswith("Remove it"), problem
        config = remove_it(config, problem)
        config = paste(config, problem) if problem.lines else config
    return [problem.key.removeprefix("operator.values.") for problem in problems], build_plan(
        config
    )


def drivers(plan):
    return plan.operator.values.get("extraObjects", [])


@pytest.mark.parametrize(
    ("name", "errors"),
    [
        ("own nodes", []),
        ("own nodes, shared", []),
        ("aks", ["driver.enabled", "toolkit.enabled"]),
        ("aks, the operator's driver", []),
        ("gke", ["driver.enabled"]),
        ("eks", ["driver.enabled", "mig.strategy", "toolkit.enabled"]),
    ],
)
def test_the_charts_own_values_change_nothing_that_the_pools_need(upstream, name, errors):
    pasted = {"values": upstream.values("gpu-operator-v26.7.0")}
    found, plan = after_one_round(stack(*STACKS[name], operator=pasted))
    without = build_plan(stack(*STACKS[name]))
    assert sorted(found) == errors
    assert plan.warnings == without.warnings
    for path, needed in leaves(without.operator.required):
        sent = dig(plan.operator.values, *path)
        is_added_to = path[-1] == "tolerations"
        assert all(each in sent for each in needed) if is_added_to else sent == needed, path
    assert [d["spec"]["version"] for d in drivers(plan)] == [
        d["spec"]["version"] for d in drivers(without)
    ]


@pytest.mark.parametrize("name", STACKS)
def test_an_old_charts_values_take_one_round_and_no_old_image_passes_in_silence(upstream, name):
    old, new = (upstream.values(f"gpu-operator-{tag}") for tag in ("v24.9.0", "v26.7.0"))
    errors, plan = after_one_round(stack(*STACKS[name], operator={"values": old}))
    assert {"validator.image", "validator.repository", "driver.version"} <= set(errors)
    said = " ".join((*errors, *map(str, plan.warnings)))
    # The operator no longer deploys the Kata manager.
    stale = [
        ".".join(path)
        for path, value in leaves(old)
        if path[-1] in ("repository", "image", "version")
        and value != dig(new, *path)
        and path[0] != "kataManager"
    ]
    assert len(stale) > 20
    assert [path for path in stale if path not in said] == []
    assert not any(driver["spec"]["version"].startswith("550") for driver in drivers(plan))


def test_our_defaults_are_the_charts(upstream):
    real = upstream.values("gpu-operator-v26.7.0")
    assert {path: dig(real, *path.split(".")) for path in DEFAULTS} == DEFAULTS


def test_every_choice_of_the_cluster_policy_is_checked(upstream):
    def choices(schema, path=()):
        if "enum" in schema:
            yield ".".join(path), set(schema["enum"])
        for name, field in schema.get("properties", {}).items():
            yield from choices(field, (*path, name))

    real = dict(choices(upstream.schemas["nvidia.com/v1", "ClusterPolicy"]["properties"]["spec"]))
    del real["driver.kernelModuleType"]  # a key of the pool
    assert real.keys() == CHOICES.keys()
    assert all(set(CHOICES[path]) <= real[path] for path in real)


def test_the_drivers_values_become_fields_that_the_crd_has(upstream):
    driver = {
        "version": 580,
        "usePrecompiled": True,
        "kernelModuleType": "open",
        "repository": "example.com/drivers",
        "imagePullSecrets": ["mine"],
        "env": [{"name": "A", "value": "b"}],
        "rdma": {"enabled": True, "useHostMofed": True},
        "repoConfig": {"configMapName": "apt"},
        "licensingConfig": {"configMapName": "licence"},
        "virtualTopology": {"config": "topology"},
        "upgradePolicy": {"gpuPodDeletion": {"force": True}, "drain": {"enable": True}},
        "manager": {"env": [{"name": "C", "value": "d"}]},
    }
    errors, plan = after_one_round(values("none", {"driver": "operator"}, driver=driver))
    assert len(errors) == len(driver)
    (made,) = drivers(plan)
    jsonschema.validate(made, closed(upstream.schemas["nvidia.com/v1alpha1", "NVIDIADriver"]))
    assert (
        made["spec"].items()
        >= {
            "version": "580",
            "usePrecompiled": True,
            "kernelModuleType": "open",
            "repository": "example.com/drivers",
            "repoConfig": {"name": "apt"},
            "virtualTopologyConfig": {"name": "topology"},
            "upgradePolicy": {"podDeletion": {"force": True}, "drain": {"enable": True}},
        }.items()
    )


def test_a_setting_is_offered_only_to_the_pools_that_it_suits():
    pools = {name: {"selector": {"a": name}, "gpu": name} for name in ("V100", "H100")}
    _, plan = after_one_round(stack("none", pools, operator={"values": {"gds": {"enabled": True}}}))
    assert ["gds" in driver["spec"] for driver in drivers(plan)] == [True, False]


@pytest.mark.parametrize("strategy", ["timeSlicing", "mps"])
def test_a_sharing_file_becomes_the_pools_sharing(strategy):
    settings = {"renameByDefault": True, "resources": [{"name": "nvidia.com/gpu", "replicas": 5}]}
    file = {"version": "v1", "flags": {"migStrategy": "none"}, "sharing": {strategy: settings}}
    config = {"create": True, "name": "mine", "default": "any", "data": {"any": yaml.dump(file)}}
    errors, plan = after_one_round(values("eks", devicePlugin={"config": config}))
    assert errors == ["devicePlugin.config"]
    assert plan.pools[0].plugin_config["sharing"][strategy].items() >= settings.items()

    sharing = plan.spec.pools["work"].sharing.model_dump(by_alias=True, exclude_unset=True)
    agreeing = build_plan(values("eks", {"sharing": sharing}, devicePlugin={"config": config}))
    assert agreeing.operator.values == plan.operator.values


@pytest.mark.parametrize("data", [[], "x", {"a": "{"}, {"a": 1}, {"a": "sharing: {mps: [1]}"}])
@pytest.mark.parametrize("part", ["devicePlugin", "migManager"])
def test_a_broken_file_is_an_error_and_no_crash(part, data):
    config = {"config": {"create": True, "name": "mine", "data": data or {"config.yaml": "[]"}}}
    pool = {"machine": A100, "mig": "1g.10gb"}
    assert f"operator.values.{part}.config" in refusal(values("aks", pool, **{part: config}))


def test_advice_quotes_no_secret():
    given = {"driver": {"env": [{"name": "PROXY", "value": "hunter2"}]}}
    message = refusal(stack("none", operator={"values": given}, secret=["operator"]))
    assert "nvidiaDriver" in message
    assert "hunter2" not in message
