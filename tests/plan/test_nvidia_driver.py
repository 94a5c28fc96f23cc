import pytest

from gpufleet.api import build_plan
from tests.support import stack

IMAGE = ("repository", "image", "version")


def driver_of(fields=None, keys=None, **pool):
    pool["overrides"] = {"nvidiaDriver": fields or {}}
    (made,) = build_plan(stack("none", {"a": pool}, **keys or {})).operator.values["extraObjects"]
    return made


@pytest.mark.parametrize(
    "gpu",
    [
        *("P40", "Tesla-P40-24GB", "P6", "Quadro P4000", "GP100", "GeForce GTX 1080 Ti"),
        *(
            "TITAN Xp",
            "M60",
            "Quadro K2200",
            "Quadro M4000",
            "GTX 980",
            "V100S",
            "Tesla-V100-SXM2-32GB",
            "TITAN V",
        ),
    ],
)
def test_a_gpu_before_turing_gets_the_last_branch_that_drives_it(gpu):
    assert driver_of(gpu=gpu)["spec"]["version"] == "580.173.02"


@pytest.mark.parametrize(
    "gpu", ["T4", "GTX 1660", "TITAN RTX", "Quadro RTX 4000", "RTX 5000 Ada", "RTX 5090", "GH200"]
)
def test_a_later_gpu_gets_the_charts_driver(gpu, upstream):
    default = upstream.values("gpu-operator-v26.7.0")["driver"]["version"]
    assert driver_of(gpu=gpu)["spec"]["version"] == default


@pytest.mark.parametrize(("name", "modules"), [("gds", "open"), ("gdrcopy", "auto")])
def test_a_sidecar_gets_the_charts_image(upstream, name, modules):
    spec = driver_of({name: {"enabled": True}})["spec"]
    default = upstream.values("gpu-operator-v26.7.0")[name]
    assert spec[name] == {"enabled": True} | {key: default[key] for key in IMAGE}
    assert spec["kernelModuleType"] == modules


def test_a_sidecar_follows_the_mirror():
    spec = driver_of({"gds": {"enabled": True}}, {"registry": "example.com/gpu"})["spec"]
    assert spec["gds"]["repository"] == "example.com/gpu/nvidia/cloud-native"


def test_a_part_of_the_managers_image_is_completed(upstream):
    default = upstream.values("gpu-operator-v26.7.0")["driver"]["manager"]
    manager = driver_of({"manager": {"repository": "example.com"}})["spec"]["manager"]
    assert manager == {key: default[key] for key in IMAGE} | {"repository": "example.com"}


@pytest.mark.parametrize(
    "fields",
    [
        {"gds": {"enabled": True, "repository": "a.io", "image": "fs", "version": "2.16.1"}},
        {"gds": {"enabled": False}},
        {"manager": {"image": "example.com/manager:1"}},
        {"manager": {"env": [{"name": "A", "value": "b"}]}},
    ],
)
def test_fields_that_work_as_written_are_left_alone(fields):
    assert driver_of(fields)["spec"] == driver_of()["spec"] | fields


@pytest.mark.parametrize(
    ("pool", "branch"),
    [({"driver": {"version": "580"}}, "580"), ({}, "595"), ({"gpu": "P4"}, "580")],
)
def test_a_precompiled_driver_has_a_branch_and_a_name_of_its_own(pool, branch):
    made = driver_of({"usePrecompiled": True}, **pool)
    assert (made["spec"]["usePrecompiled"], made["spec"]["version"]) == (True, branch)
    assert made["metadata"]["name"] != driver_of()["metadata"]["name"]
