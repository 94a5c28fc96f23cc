"""Today's code beside each released commit's, on the stack files of that release.

An upgrade of gpufleet must replace no resource and roll no node. So give a renamed resource an
alias, and put a new default behind a key.
"""

import json
import subprocess
import sys
from importlib import import_module

import pytest

from gpufleet import cli
from gpufleet.merging import is_under, leaves
from tests.compatibility.stacks import RELEASED, RELEASES, check_out, rendered, stack_files

RUN_RELEASED = """
import json, sys
from gpufleet.plan import build, report
from gpufleet.render import render
from gpufleet.spec.stack_file import read_stack

found = {}
for name, path in json.loads(sys.argv[1]).items():
    config = read_stack(path)
    plan = json.loads(report.as_json(build.build_plan(config)))
    found[name] = vars(render(config)) | {"plan": plan}
print(json.dumps(found))
"""
# The inputs that may differ from a release's, by type. Each is applied in place and restarts no
# node or driver. Every other input is held still.
HARMLESS = {
    # Ignored on an add-on that exists.
    "Addon": ("configurationValues",),
    # The first is for deletion alone. A pool that exists keeps its value of the second, which the
    # mocks cannot show, as they have no pool; tests/clouds/test_private.py does.
    "NodePool": ("nodeDrainConfigs", "networkConfig.enablePrivateNodes"),
    # More alerts.
    "PrometheusRule": ("spec",),
    # Ignored on a grant that exists.
    "RoleAssignment": ("principalType",),
}
PUBLIC_NAMES = {
    "gpufleet": "load_plan make_plan pod_template workload_manifests Plan PoolPlan RefusedError",
    "gpufleet.stacks": "run deploy Fleet",
    "gpufleet.components.aks": "AksCluster AksGpuPool",
    "gpufleet.components.gke": "GkeCluster GkeGpuPool TcpxoNetworks",
    "gpufleet.components.eks": "EksCluster EksGpuPool EksAutoscalerIdentity",
    "gpufleet.components.layers": "GpuSoftware GpuOperator GpuAgent",
    "gpufleet.components.common": "exec_kubeconfig",
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    found = {}
    for release, commit in RELEASES.items():
        files = json.dumps(stack_files(release), default=str)
        folder = check_out(commit, tmp_path_factory.mktemp(release))
        found |= json.loads(
            subprocess.check_output([sys.executable, "-c", RUN_RELEASED, files], cwd=folder)
        )
    return found


def successors(name):
    """Today's resources, by their URN and by each of their aliases."""
    today = rendered(name)
    return {urn: r for r in today.all for urn in (r["urn"], *today.aliases.get(r["urn"], ()))}


@pytest.mark.parametrize("name", RELEASED)
def test_no_urn_is_gone_without_an_alias(name, released):
    assert {resource["urn"] for resource in released[name]["resources"]} <= successors(name).keys()
    assert released[name]["providers"].items() <= rendered(name).providers.items()


@pytest.mark.parametrize("name", RELEASED)
def test_no_input_that_replaces_or_rolls_has_changed(name, released):
    today, changed = successors(name), []
    for was in released[name]["resources"]:
        if was["type"].startswith("gpufleet:"):
            continue  # a component's inputs are only recorded
        before, after = (dict(leaves(side["inputs"])) for side in (was, today[was["urn"]]))
        harmless = HARMLESS.get(was["type"].rpartition(":")[2], ())
        changed += [
            (was["name"], ".".join(path), before.get(path), after.get(path))
            for path in before | after
            if before.get(path) != after.get(path) and not is_under(".".join(path), *harmless)
        ]
    assert changed == []


@pytest.mark.parametrize("name", RELEASED)
def test_no_option_that_guards_a_resource_is_gone(name, released):
    today = successors(name)
    for was in released[name]["resources"]:
        before, after = was["options"], today[was["urn"]]["options"]
        assert set(before["ignoreChanges"]) <= set(after["ignoreChanges"]), was["urn"]
        for option in ("protect", "retainOnDelete", "deleteBeforeReplace"):
            assert after.get(option) or not before.get(option), (was["urn"], option)


@pytest.mark.parametrize("name", RELEASED)
def test_outputs_and_json_only_gain_fields(name, released, capsys):
    assert (
        dict(leaves(released[name]["outputs"])).items()
        <= dict(leaves(rendered(name).outputs)).items()
    )
    assert cli.main(["plan", str(RELEASED[name]), "--format", "json"]) == 0
    today = json.loads(capsys.readouterr().out)
    assert dict(leaves(released[name]["plan"])).keys() <= dict(leaves(today)).keys()


@pytest.mark.parametrize("module", PUBLIC_NAMES)
def test_public_names_stay(module):
    assert all(getattr(import_module(module), name) for name in PUBLIC_NAMES[module].split())
