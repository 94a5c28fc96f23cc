"""What we say of the charts, against what Helm renders from the real ones."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from gpufleet.api import build_plan
from gpufleet.catalog.versions import GPU_OPERATOR
from gpufleet.merging import dig, merge
from gpufleet.plan.images import Nodes, images_of, in_pods
from gpufleet.sandbox.charts import find_chart
from gpufleet.sandbox.tools import program
from tests.rules.stacks import values
from tests.support import FAST, PLAIN, Rendered, refusal, stack

pytestmark = [pytest.mark.sandbox, pytest.mark.usefixtures("programs")]

MIRROR = {"host": "mirror.example.com", "all": True, "pullSecrets": ["mirror"]}
GDS = {"driver": "operator", "overrides": {"nvidiaDriver": {"gds": {"enabled": True}}}}
STACKS = {
    "aks": ({"a": FAST["aks"] | GDS}, {"dcgm": {"enabled": True}}),
    "eks": ({"a": FAST["eks"], "b": PLAIN["eks"] | {"nodes": {"max": 2}}}, {}),
}
QUEUES = {"queues": {"team": {"namespaces": ["ml"], "quota": {"a": 8}}}}
# The source of Kueue's chart names a staging image, which its release replaces.
AS_RELEASED = {"repository": "registry.k8s.io/kueue/kueue", "tag": ""}
# The operator runs these only for virtual machines.
FOR_VMS = ("vfio", "vgpu", "sandbox", "kata", "cc")


@pytest.fixture
def template(tmp_path):
    def run(chart, given):
        path = Path(os.environ.get("GPUFLEET_CHARTS", "-"), chart.name)
        path = path if path.is_dir() else find_chart(chart, tmp_path)
        if tmp_path in path.parents:
            pytest.skip(f"the real chart {chart.name} is out of reach")
        if chart.name == "kueue":
            given = merge({"controllerManager": {"manager": {"image": AS_RELEASED}}}, given)
        command = [program("helm"), "template", chart.name, path, "--kube-version=1.35.0", "-f-"]
        return subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)

    return run


def named_in(documents):
    """The images in pods, in the controllers' variables, and in NVIDIA's resources."""
    yield from in_pods(documents)
    variables = ["OFED_INIT_CONTAINER_IMAGE", "VALIDATOR_IMAGE"]
    if any(document["kind"] == "NVIDIADriver" for document in documents):
        variables.append("DRIVER_MANAGER_IMAGE")
    for document in documents:
        spec = document.get("spec") or {}
        for container in dig(spec, "template", "spec", "containers", default=()):
            for variable in container.get("env") or ():
                if variable["name"] in variables:
                    yield variable["value"]
        parts, suffix = [], ""
        if document["kind"] == "ClusterPolicy":
            parts = [part for name, part in spec.items() if not name.startswith(FOR_VMS)]
        elif document["kind"] == "NVIDIADriver":
            parts, suffix = [spec, spec["gds"]], "-ubuntu24.04"
        for part in parts:
            if part.get("enabled", True) and "image" in part:
                yield "{repository}/{image}:{version}".format(**part) + suffix


@pytest.mark.parametrize("registry", [{}, MIRROR], ids=["public", "mirror"])
@pytest.mark.parametrize("cloud", STACKS)
def test_the_listed_images_are_those_that_the_charts_render(template, cloud, registry):
    pools, given = STACKS[cloud]
    keys = {"registry": registry, "operator": {"values": given}, "cluster": {"version": "1.35"}}
    config = stack(cloud, pools, **keys, **QUEUES)
    plan, rendered = build_plan(config), Rendered(config)
    charts = {name: planned.chart for name, planned in plan.charts.items()}
    found = set(in_pods([daemon_set["inputs"] for daemon_set in rendered.of("DaemonSet")]))
    for release in (each["inputs"] for each in rendered.of("Release")):
        done = template(charts.get(release["name"], GPU_OPERATOR), release["values"])
        assert done.returncode == 0, done.stderr
        documents = list(filter(None, yaml.load_all(done.stdout, yaml.CSafeLoader)))
        found |= set(named_in(documents))
        for document in documents if registry else ():
            if pod := dig(document, "spec", "template", "spec"):
                assert pod["imagePullSecrets"] == [{"name": "mirror"}], document["metadata"]
            if document["kind"] == "ClusterPolicy":
                assert document["spec"]["gfd"]["imagePullSecrets"] == ["mirror"]
    # The NicClusterPolicy is not a chart's.
    listed = {image for image in images_of(plan, Nodes()) if not re.search("doca|sriov", image)}
    assert found == listed
    assert not registry or all(image.startswith("mirror.example.com/") for image in found)


def test_we_refuse_all_that_the_operators_chart_does(template):
    dra = {"gpuCluster": {"deployCR": True}, "clusterPolicy": {"deployCR": False}}
    rejected = [
        {"gpuCluster": {"deployCR": True}, "driver": {"enabled": False}},
        dra,
        dra | {"driver": {"enabled": False}},
        {"cdi": {"enabled": False, "nriPluginEnabled": True}},
        {"cdi": {"nriPluginEnabled": True}, "toolkit": {"enabled": False}},
        {"devicePlugin": {"config": {"create": True, "name": "a"}}},
        {"devicePlugin": {"config": {"create": True, "data": {"a": "version: v1"}}}},
    ]
    lines = set()
    for given in rejected:
        lines.add(re.search(r"validations.yaml:(\d+)", template(GPU_OPERATOR, given).stderr)[1])
        pool = {"driver": "cloud"} if "driver" in given else {}
        assert refusal(values("none", pool, **given)).startswith("operator.values.")
    # The chart has seven checks.
    assert len(lines) == 7
