from enum import Enum
from pathlib import Path
from types import MappingProxyType

import pulumi
import pytest

from gpufleet import make_plan
from gpufleet.spec.fleet import FleetSpec
from gpufleet.testing import FleetMocks
from tests.support import refusal, settings


@pytest.mark.parametrize("key", sorted(set(FleetSpec.keys()) - {"cloud", "pools"}))
def test_none_is_absent(key):
    assert make_plan(settings("eks", **{key: None})) == make_plan(settings("eks"))


@pytest.mark.parametrize("key", ["aws:region", "gpufleet:cloud", "gpufleet:pools"])
def test_none_is_missing_where_a_value_is_required(key):
    assert "is required" in refusal(settings("eks") | {key: None}, make_plan)


def test_none_is_absent_in_maps_but_not_in_chart_values():
    pools = {"work": {"machine": "g6.xlarge", "labels": {"team": None}}, "spare": None}
    assert make_plan(settings("eks", pools, tags={"a": None})) == make_plan(settings("eks"))
    # There it asks Helm to delete a default, which must not be dropped in silence.
    operator = {"values": {"operator": {"resources": None}}}
    assert "is null" in refusal(settings("eks", operator=operator), make_plan)


def test_other_containers_mean_what_lists_and_dicts_do():
    capacity = Enum("Capacity", {"SPOT": "spot"}).SPOT
    pool = {"machine": "g6.xlarge", "zones": {"us-east-1a"}, "taints": ("a:NoSchedule",)}
    given = settings(
        "eks",
        MappingProxyType({"work": pool | {"capacity": capacity}}),
        charts={"gpu-operator": Path("/charts/operator")},
    )
    plain = pool | {"zones": "us-east-1a", "taints": ["a:NoSchedule"], "capacity": "spot"}
    written = settings("eks", {"work": plain}, charts={"gpu-operator": "/charts/operator"})
    assert make_plan(given) == make_plan(written)


def test_any_other_value_is_refused_by_its_key():
    assert refusal(settings("eks", tags={"a": b"x"}), make_plan).startswith("gpufleet:tags.a: ")
    loop = {}
    loop["again"] = loop
    assert "contains itself" in refusal(settings("eks", tags=loop), make_plan)

    def program():
        pool = {"machine": "g6.xlarge", "subnets": [pulumi.Output.from_input("subnet-1")]}
        make_plan(settings("eks", {"work": pool}))

    assert "pools.work.subnets[0]: is an Output" in refusal(program, FleetMocks().run)
