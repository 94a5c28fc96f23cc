"""Held pools, groups and their order, lists of machines, and pools that others own."""

import re

import jsonschema
import pytest
import yaml

from gpufleet.api import build_plan
from gpufleet.changes.compare import compare
from gpufleet.changes.footprint import Effect
from tests.rules.cases_pools import FIRST, GKE_VERSION, THEIRS, group, held
from tests.rules.stacks import AUTOSCALED
from tests.support import FAST, PLAIN, SUBSCRIPTION, Rendered, stack, stack_with_pool

SNAPSHOT = f"{SUBSCRIPTION}/resourceGroups/r/providers/Microsoft.ContainerService/snapshots/good"
VERSIONS = {"aks": "1.34", "eks": "1.34", "gke": GKE_VERSION}


def change(old, new, name="work"):
    return next(c for c in compare(build_plan(old), build_plan(new)).pools if c.name == name)


@pytest.mark.parametrize("cloud", VERSIONS)
def test_a_held_pool_is_unchanged_while_the_control_plane_moves(cloud):
    old, new = (held(cloud, {"version": version}, VERSIONS[cloud]) for version in ("1.34", "1.35"))
    assert change(old, new).effect == Effect.UNCHANGED
    assert Rendered(old).pool()["inputs"] == Rendered(new).pool()["inputs"]
    later = held(cloud, {"version": "1.35"}, VERSIONS[cloud].replace("34", "35"))
    assert change(new, later).causes == {"pools.work.version": Effect.ROLLS}


@pytest.mark.parametrize("cloud", ["aks", "eks"])
def test_holding_a_pool_at_the_version_that_it_has_changes_nothing(cloud):
    cluster = {"version": "1.35"}
    assert (
        change(stack(cloud, cluster=cluster), held(cloud, cluster, "1.35")).effect
        == Effect.UNCHANGED
    )


def test_gke_is_told_to_leave_a_held_pool_alone_and_to_respect_budgets():
    inputs = Rendered(held("gke", {}, GKE_VERSION)).pool()["inputs"]
    assert inputs["version"] == GKE_VERSION
    assert inputs["maintenancePolicies"] == [{"exclusionUntilEndOfSupports": [{"enabled": True}]}]
    assert inputs["nodeDrainConfigs"] == [{"respectPdbDuringNodePoolDeletion": True}]
    assert "only when it creates" in change(stack("gke"), held("gke", {}, GKE_VERSION)).cautions[0]


def test_what_a_provider_may_not_apply_is_a_caution():
    assert (
        "leave the hold in place" in change(held("gke", {}, GKE_VERSION), stack("gke")).cautions[0]
    )
    pinned = stack_with_pool("aks", nodeImage=SNAPSHOT)
    assert "--node-image-only" in change(stack("aks"), pinned).cautions[0]


def test_a_pool_that_skips_a_minor_version_is_a_caution():
    old, new = (held("aks", {"version": "1.36"}, version) for version in ("1.34", "1.36"))
    assert "skips 1.35" in change(old, new).cautions[0]


def test_an_image_is_pinned():
    assert Rendered(stack_with_pool("aks", nodeImage=SNAPSHOT)).pool()["inputs"][
        "creationData"
    ] == {"sourceResourceId": SNAPSHOT}
    assert (
        Rendered(stack_with_pool("eks", nodeImage="1.35.2-20260917")).pool()["inputs"][
            "releaseVersion"
        ]
        == "1.35.2-20260917"
    )


@pytest.mark.parametrize(
    ("cloud", "image", "edit", "breaks"),
    [
        ("eks", "1.35.2-20260917", {"diskGb": 300}, True),
        ("eks", "1.35.2-20260917", {"diskGb": 300, "nodeImage": "1.35.2-20261001"}, False),
        ("eks", "1.35.2-20260917", {"nodes": 2}, False),
        ("aks", SNAPSHOT, {"version": "1.36"}, True),
        ("aks", SNAPSHOT, {"version": "1.36", "nodeImage": f"{SNAPSHOT}2"}, False),
    ],
)
def test_an_edit_that_breaks_a_pin_is_a_caution(cloud, image, edit, breaks):
    pinned = {"version": "1.35", "nodeImage": image}
    found = change(stack_with_pool(cloud, **pinned), stack_with_pool(cloud, **pinned | edit))
    assert any("breaks the pin" in caution for caution in found.cautions) == breaks


def test_a_groups_outputs_fit_each_of_its_pools():
    config = group("aks", {"taints": ["team=a:NoSchedule"]}, {"capacity": "spot"})
    rendered = Rendered(config)
    outputs = rendered.outputs["groups"]["serve"]
    assert outputs["nodeSelector"] == {"gpufleet/group": "serve"}
    for pool in build_plan(config).pools:
        assert rendered.pool(pool.name)["inputs"]["nodeLabels"]["gpufleet/group"] == "serve"
        assert all(taint.is_tolerated_by(outputs["tolerations"]) for taint in pool.taints)


def test_eks_tries_the_machines_in_the_order_given():
    machines = ["g6.xlarge", "g5.xlarge", "g6.2xlarge"]
    assert (
        Rendered(stack_with_pool("eks", machine=machines)).pool()["inputs"]["instanceTypes"]
        == machines
    )
    assert (
        change(stack("eks"), stack_with_pool("eks", machine=["g6.xlarge"])).effect
        == Effect.UNCHANGED
    )
    assert change(stack("eks"), stack_with_pool("eks", machine=machines)).effect == Effect.REPLACED


@pytest.mark.parametrize(
    ("cloud", "name"),
    [("aks", "aks-{}-12345678-vmss"), ("eks", "eks-{}-0ec9a2b4-1f3c-7d11-5e6a-93b0c4d7e8f1")],
)
def test_the_priority_expander_ranks_each_pool_and_leaves_none_out(cloud, name):
    pools = {"a": FIRST, "ab": FIRST | {"priority": 0}, "c": AUTOSCALED}
    rendered = Rendered(stack(cloud, {key: PLAIN[cloud] | pool for key, pool in pools.items()}))
    config_map = rendered.inputs("ConfigMap", "priorities")
    assert config_map["metadata"] == {
        "name": "cluster-autoscaler-priority-expander",
        "namespace": "kube-system",
    }
    ranks = yaml.safe_load(config_map["data"]["priorities"])

    def rank(pool):
        return max(
            n
            for n, patterns in ranks.items()
            if any(re.search(p, name.format(pool)) for p in patterns)
        )

    assert rank("a") > rank("ab") > rank("c")
    if cloud == "aks":
        assert rendered.inputs("ManagedCluster")["autoScalerProfile"] == {"expander": "priority"}
    else:
        assert rendered.inputs("Release", "autoscaler")["values"]["extraArgs"][
            "expander"
        ].startswith("priority,")


def test_gke_orders_a_group_by_a_compute_class(upstream):
    rendered = Rendered(group("gke", AUTOSCALED, FIRST | {"capacity": "spot"}))
    compute_class = rendered.inputs("ComputeClass")
    assert compute_class["spec"] == {
        "priorities": [{"nodepools": ["b"]}, {"nodepools": ["a"]}],
        "whenUnsatisfiable": "DoNotScaleUp",
    }
    label, outputs = "cloud.google.com/compute-class", rendered.outputs["groups"]["serve"]
    assert outputs["nodeSelector"][label] == "serve"
    for tolerations in (outputs["tolerations"], rendered.values["daemonsets"]["tolerations"]):
        assert {"key": label, "operator": "Exists", "effect": "NoSchedule"} in tolerations
    for name in "ab":
        nodes = rendered.pool(name)["inputs"]["nodeConfig"]
        assert nodes["labels"][label] == "serve"
        assert {"key": label, "value": "serve", "effect": "NO_SCHEDULE"} in nodes["taints"]
    jsonschema.validate(compute_class, upstream.schemas["cloud.google.com/v1", "ComputeClass"])


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_a_pool_that_others_own_gets_software_and_no_cloud_resource(cloud):
    theirs = THEIRS | {"machine": PLAIN[cloud]["machine"], "taints": ["team=a:NoSchedule"]}
    alone, beside = (
        Rendered(stack(cloud, {"work": PLAIN[cloud]} | more)) for more in ({}, {"theirs": theirs})
    )
    of_the_cloud = [
        [r for r in each.all if not r["type"].startswith(("kubernetes:", "gpufleet:", "pulumi:"))]
        for each in (alone, beside)
    ]
    assert of_the_cloud[0] == of_the_cloud[1]
    assert beside.outputs["pools"]["theirs"]["nodeSelector"] == THEIRS["selector"]
    assert beside.outputs["createdPools"] == ["work"]
    assert {"key": "team", "operator": "Exists", "effect": "NoSchedule"} in beside.values[
        "daemonsets"
    ]["tolerations"]


def test_such_a_pool_gets_its_fabrics_plugin():
    rendered = Rendered(
        stack("eks", {"theirs": THEIRS | {"machine": FAST["eks"]["machine"], "fabric": "auto"}})
    )
    assert "karpenter.sh/nodepool" in str(rendered.inputs("Release", "efa-k8s-device-plugin"))
    assert rendered.of("LaunchTemplate") == []


def test_a_change_of_owner_is_named():
    ours, theirs = stack("eks"), stack("eks", {"work": THEIRS})
    assert change(ours, theirs).loses_nodes
    assert "the update is refused" in change(ours, theirs).cautions[0]
    assert not change(theirs, ours).loses_nodes
    assert "creates new nodes" in change(theirs, ours).cautions[0]


def test_our_node_discovery_keeps_off_listed_nodes_whose_software_is_anothers():
    theirs = {"create": False, "software": False, "machine": "g6.xlarge", "nodeNames": ["n1"]}
    values = build_plan(stack("eks", {"work": PLAIN["eks"], "old": theirs})).operator.values
    (required,) = values["node-feature-discovery"]["worker"]["affinity"]["nodeAffinity"].values()
    (term,) = required["nodeSelectorTerms"]
    assert {"key": "gpufleet/pool", "operator": "NotIn", "values": ["old"]} in term[
        "matchExpressions"
    ]
