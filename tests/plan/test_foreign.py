"""Our software on nodes that are not ours, and beside software that is not."""

import json

import pytest

from gpufleet.api import build_plan
from gpufleet.plan.software import declared_objects
from tests.support import EXISTING, FAST, PLAIN, SLICED, Rendered, stack

THEIRS = {"create": False, "selector": {"team": "ml"}, "taints": ["theirs:NoSchedule"]}
CLOUDS = ["aks", "gke", "eks"]
AGENTS = {"probe": "example.com/probe:1"}


def beside(cloud, pools, **keys):
    return stack(cloud, pools, cluster=EXISTING[cloud], **keys)


def software_of(plan):
    objects = [item.manifest for part in declared_objects(plan).values() for item in part]
    return json.dumps(objects, default=str)


def worker_terms(plan):
    affinity = plan.operator.values["node-feature-discovery"]["worker"]["affinity"]["nodeAffinity"]
    (required,) = affinity.values()
    return [term["matchExpressions"] for term in required["nodeSelectorTerms"]]


@pytest.mark.parametrize(
    ("cloud", "more"),
    [
        *((cloud, SLICED) for cloud in CLOUDS),
        ("aks", {"driver": "operator"}),
        ("eks", {"sharing": "kuartis"}),
        ("aks", {"machine": FAST["aks"]["machine"], "fabric": "auto"}),
        ("eks", {"machine": FAST["eks"]["machine"], "fabric": "auto"}),
    ],
)
def test_all_software_selects_on_the_users_labels(cloud, more):
    pool = THEIRS | {"machine": PLAIN[cloud]["machine"]} | more
    plan = build_plan(beside(cloud, {"a": pool}, agents=AGENTS))
    assert "gpufleet/pool" not in software_of(plan)
    assert worker_terms(plan) == [[{"key": "team", "operator": "In", "values": ["ml"]}]]
    assert "theirs" in [each["key"] for each in plan.operator.values["daemonsets"]["tolerations"]]
    said = " ".join(map(str, plan.warnings))
    assert all(f"{key}={value}" in said for key, value in plan.pools[0].own_labels.items())


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_pool_without_software_changes_nothing_in_the_cluster(cloud):
    bare = THEIRS | SLICED | {"software": False, "gpu": "H100", "mig": "all-balanced"}
    plan = build_plan(beside(cloud, {"a": PLAIN[cloud], "b": bare}, agents=AGENTS))
    alone = build_plan(beside(cloud, {"a": PLAIN[cloud]}, agents=AGENTS))
    assert software_of(plan) == software_of(alone)
    assert (plan.pool("b").layers, plan.pool("b").labels) == ((), {})
    assert plan.pool("b").advertised["nvidia.com/mig-1g.10gb"] == 8


@pytest.mark.parametrize("cloud", CLOUDS)
def test_no_pool_with_software_means_no_operator(cloud):
    rendered = Rendered(beside(cloud, {"a": THEIRS | {"software": False}}))
    assert [r["type"] for r in rendered.all if r["type"].startswith("kubernetes:")] == []


def test_another_discovery_takes_the_place_of_ours():
    pools = {"a": PLAIN["eks"], "b": THEIRS | {"software": False, "gpu": "T4"}}
    plan = build_plan(beside("eks", pools, operator={"values": {"nfd": {"enabled": False}}}))
    assert plan.operator.values["nfd"] == {"enabled": False}
    assert "node-feature-discovery" not in plan.operator.values
    assert "node-discovery" not in [layer.name for layer in plan.pool("a").layers]
    assert plan.pool("b").labels == {"nvidia.com/gpu.deploy.operands": "false"}


def test_the_plan_promises_nothing_of_another_device_plugin():
    pools = {"a": PLAIN["eks"], "b": {"machine": "p5.4xlarge", "mig": "all-balanced"}}
    plan = build_plan(
        stack("eks", pools, operator={"values": {"devicePlugin": {"enabled": False}}})
    )
    assert plan.operator.values["devicePlugin"]["enabled"] is False
    for pool in plan.pools:
        assert pool.advertised == {}
        assert "device-plugin" not in [layer.name for layer in pool.layers]


def test_a_namespace_that_exists_is_only_labelled():
    rendered = Rendered(beside("gke", None, operator={"createNamespace": False}))
    patch = rendered.one("NamespacePatch")
    assert patch["inputs"]["metadata"] == {
        "name": "gpu-operator",
        "labels": {"pod-security.kubernetes.io/enforce": "privileged"},
    }
    assert rendered.follows(rendered.one("Release"), patch, rendered.one("ResourceQuota"))
