"""Fabrics on nodes that something else owns."""

import pytest

from gpufleet import pod_template
from gpufleet.api import build_plan
from tests.support import EXISTING, FAST, PLAIN, stack


def plan_with(cloud, others, **keys):
    theirs = {"machine": FAST[cloud]["machine"], "fabric": "auto", "selector": {"role": "train"}}
    pools = {"theirs": theirs | {"create": False, **keys}, **others}
    return build_plan(stack(cloud, pools, cluster=EXISTING[cloud]))


def test_the_efa_plugin_finds_them_by_their_own_label():
    values = plan_with("eks", {"ours": FAST["eks"]}).charts["aws-efa-k8s-device-plugin"].values
    assert values["supportedInstanceLabels"] == {
        "keys": ["gpufleet/pool", "role"],
        "values": ["ours", "train"],
    }


def test_it_needs_every_label_of_their_selector():
    plan = plan_with("eks", {}, selector={"role": "train", "team": "ml"})
    values = plan.charts["aws-efa-k8s-device-plugin"].values
    assert values["nodeSelector"] == {"role": "train"}
    assert values["supportedInstanceLabels"] == {"keys": ["team"], "values": ["ml"]}


@pytest.mark.parametrize(("cloud", "nic"), [("eks", "vpc.amazonaws.com/efa"), ("aks", "rdma/ib")])
def test_without_our_software_no_chart_is_installed_and_pods_are_still_wired(cloud, nic):
    plan = plan_with(cloud, {"ours": PLAIN[cloud]}, software=False)
    assert plan.charts == {}
    assert nic in pod_template(plan, "theirs")["spec"]["containers"][0]["resources"]["limits"]
