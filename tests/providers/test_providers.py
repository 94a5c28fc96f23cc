"""Our resources before the Terraform providers that pulumi-gcp and pulumi-aws wrap."""

import json
import os
import re
from functools import cache

import pytest

from gpufleet.api import build_plan
from gpufleet.changes.compare import compare
from gpufleet.changes.footprint import Effect
from gpufleet.merging import is_under
from gpufleet.problems import FailedError
from gpufleet.sandbox.tools import conda_environment
from tests.providers.account import TYPES, applied
from tests.providers.aws_api import AwsApi
from tests.providers.edits import EDITS, KEPT, RECREATES_NODES
from tests.providers.google_api import GKE_LABELS, GoogleApi
from tests.providers.sweep import sweep
from tests.providers.terraform import terraform_path
from tests.providers.tofu import PACKAGES
from tests.support import ROOT

pytestmark = pytest.mark.slow
each_cloud = pytest.mark.parametrize("cloud", TYPES)
# Our SDKs wrap later releases. test_new_inputs.py holds these against the API's description.
NEWER_THAN_THE_PROVIDER = {"gke": {"maintenancePolicies"}, "eks": set()}
ALL_EDITS = [(stack, *case) for stack, cases in EDITS.items() for case in cases]
ALL_KEPT = [(stack, edit) for stack, edits in KEPT.items() for edit in edits]


@pytest.fixture(scope="module")
def tools():
    try:
        return conda_environment(PACKAGES)
    except FailedError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def gke(tools, tmp_path_factory):
    with applied("gke", GoogleApi(), tools, tmp_path_factory.mktemp("gke")) as account:
        yield account


@pytest.fixture(scope="module")
def eks(tools, tmp_path_factory):
    with applied("eks", AwsApi(), tools, tmp_path_factory.mktemp("eks")) as account:
        yield account


@pytest.fixture
def account(request):
    """The account of the test's `cloud`, or of its `stack`."""
    given = request.node.callspec.params
    return request.getfixturevalue(given.get("cloud") or given["stack"].partition("-")[0])


@cache
def all_trials(account):
    edits = [case[:2] for case in ALL_EDITS + ALL_KEPT if case[0] in account.stacks]
    return dict(zip(map(json.dumps, edits), account.try_out(edits), strict=True))


def trial_of(account, stack, edit):
    trial = all_trials(account)[json.dumps((stack, edit))]
    assert trial.errors == {}
    return trial


def effect_on(account, trial, role, pool=""):
    """Returns what Pulumi makes of the provider's plan for one resource."""
    address = account.address(role, trial.config.stack, pool)
    if not (planned := trial.changes.get(address)):
        return Effect.UNCHANGED

    def changes(paths):
        return any(is_under(path, *paths) for path in planned.paths)

    if "delete" in planned.actions or changes(trial.resources[address].replace_on):
        return Effect.REPLACED
    return Effect.ROLLS if changes(RECREATES_NODES[account.cloud]) else Effect.IN_PLACE


def against(account, trial):
    """Returns what `plan --against` says of the pools, and of the cluster."""
    found = compare(build_plan(account.stacks[trial.config.stack]), build_plan(trial.config))
    cluster = next((change for change in found.shared if change.name == "cluster"), None)
    return {change.name: change for change in found.pools}, cluster


def worst(effects):
    return min((*effects, Effect.IN_PLACE), key=lambda effect: effect.rank)


def short(value):
    return str(getattr(value, "value", value)).replace("'", "")


@each_cloud
def test_the_provider_knows_every_input(account, cloud):
    unknown = {path for found in account.resources.values() for path in found.unknown}
    assert unknown == NEWER_THAN_THE_PROVIDER[cloud]


@each_cloud
def test_the_stacks_apply_and_a_second_plan_is_empty(account, cloud):
    assert cloud in account.stacks
    assert account.tofu.plan(account.bodies) == ({}, {})


@pytest.mark.parametrize(("stack", "edit", "expected"), ALL_EDITS, ids=short)
def test_against_agrees_with_the_provider(account, stack, edit, expected):
    trial = trial_of(account, stack, edit)
    pools, cluster = against(account, trial)
    planned = {name: effect_on(account, trial, "nodePool", name) for name in pools}
    assert worst(planned.values()) == expected
    for name, change in pools.items():
        # What changes only a pool's software is "in place", though the provider has nothing to do.
        assert change.effect in (planned[name], worst([planned[name]])), name
    # We report the system pool with its cluster.
    roles = (("cluster", ""), ("nodePool", "system"))
    claimed = worst([cluster.effect] if cluster else [])
    assert claimed == worst(effect_on(account, trial, *role) for role in roles)


@pytest.mark.parametrize(("stack", "edit"), ALL_KEPT, ids=short)
def test_a_pool_keeps_a_setting_that_is_merely_removed(account, stack, edit):
    trial = trial_of(account, stack, edit)
    for name, change in against(account, trial)[0].items():
        assert effect_on(account, trial, "nodePool", name) == Effect.UNCHANGED
        assert change.effect == Effect.UNCHANGED or (
            change.effect == Effect.IN_PLACE and "keeps the value" in " ".join(change.notes)
        )


def table_of_changes(cloud):
    """Yields the keys of each row of the table in the docs, with this cloud's cell."""
    text = (ROOT / "docs" / "changing.md").read_text()
    lines = text[text.index("| Key | AKS | GKE | EKS |") :].partition("\n\n")[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    for row in rows:
        yield re.findall(r"`(.+?)`", row[0]), row[header.index(cloud.upper())]


@each_cloud
def test_each_row_in_the_docs_has_edits_with_its_effects(cloud):
    """The test above holds those effects against the provider and `plan --against`."""
    tried = [
        (re.sub(r"^pools\.\w+\.", "", path), effect)
        for stack, edit, effect in ALL_EDITS
        for path in edit
        if stack.startswith(cloud)
    ]
    words = {"replace": Effect.REPLACED, "roll": Effect.ROLLS, "in place": Effect.IN_PLACE}
    for keys, cell in table_of_changes(cloud):
        # Neither the provider nor we upgrade a pool that GKE upgrades by itself.
        cell = cell.replace("rolls, when GKE chooses", "in place")
        found = {effect for path, effect in tried if is_under(path, *keys)}
        assert found == {effect for word, effect in words.items() if word in cell}, keys


@each_cloud
def test_the_tables_of_effects_list_what_the_provider_replaces(account, cloud):
    """These tables give the verdict on an override."""
    stack = f"{cloud}-edited"
    tables = build_plan(account.stacks[stack]).platform.effects
    by_address = {
        account.address(role, stack, "" if role == "cluster" else "plain"): tables[role]
        for role in TYPES[cloud]
    }

    def spelled(address, paths):
        return [found for p in paths if (found := terraform_path(p, account.block(address)))]

    skipped = {address: spelled(address, table.derived) for address, table in by_address.items()}
    for address in by_address:
        skipped[address] += account.bodies[address].get("lifecycle", {}).get("ignore_changes", [])
    wrong = {}
    for address, replaces in sweep(account, skipped).items():
        assert {True, False} == set(replaces.values()), address
        by_provider = spelled(address, by_address[address].provider_replaces)
        by_us = spelled(address, by_address[address].create_only)
        wrong |= {
            f"{address.partition('.')[0]}.{path}": "replaces" if is_replaced else "updates"
            for path, is_replaced in replaces.items()
            if is_replaced != is_under(path, *by_provider) and not is_under(path, *by_us)
        }
    assert wrong == {}


def test_no_pool_of_a_gke_cluster_asks_for_public_nodes(gke):
    """Given any network setting, the provider sends enablePrivateNodes, which defaults to false."""
    pools = {path: pool for path, pool in gke.api.stored.items() if "/nodePools/" in path}
    asked = {path: pool["networkConfig"].get("enablePrivateNodes") for path, pool in pools.items()}
    assert [path for path, is_private in asked.items() if is_private is False] == []
    for name in ("tcpxo", "roce"):
        assert stored(gke, f"/gke-edited/nodePools/{name}")["networkConfig"]["enablePrivateNodes"]


def test_a_new_network_is_sent_to_the_same_eks_cluster(eks):
    trial = trial_of(eks, "eks-edited", {"cluster.network": "vpc-0123456789abcdef0"})
    planned = trial.changes[eks.address("cluster", "eks-edited")]
    assert planned == (["update"], {"vpc_config.subnet_ids"})
    assert "change cluster.name too" in " ".join(against(eks, trial)[1].cautions)


def test_removing_the_last_tag_sends_gke_its_own_labels(gke):
    """GKE rejects an update that names no field, which an empty map of labels would be."""
    earlier = len(gke.api.received)
    gke.try_out([("gke-edited", {"tags": None})], send=True)
    updates = [body for path, body in gke.api.received[earlier:] if "/nodePools/" in path]
    pools = build_plan(gke.stacks["gke-edited"]).pools
    assert [body.get("resourceLabels") for body in updates] == [{"labels": GKE_LABELS}] * (
        len(pools) + 1
    )


@each_cloud
def test_a_cluster_upgrade_leaves_a_held_pool_alone(account, cloud):
    trial = trial_of(account, f"{cloud}-edited", {"cluster.version": "1.36"})
    assert trial.changes[account.address("cluster", f"{cloud}-edited")].actions == ["update"]
    assert effect_on(account, trial, "nodePool", "held") == Effect.UNCHANGED
    assert against(account, trial)[0]["held"].effect == Effect.UNCHANGED


def stored(account, path):
    (found,) = [item for key, item in account.api.stored.items() if key.endswith(path)]
    return found


def test_gke_is_sent_the_pin_the_budgets_and_the_private_endpoint(gke):
    pool = stored(gke, "/gke-edited/nodePools/held")
    assert pool["version"] == "1.35.1-gke.1000"
    assert pool["nodeDrainConfig"] == {"respectPdbDuringNodePoolDeletion": True}
    endpoints = stored(gke, "/clusters/gke-private")["controlPlaneEndpointsConfig"]
    assert endpoints["ipEndpointsConfig"]["enabled"] is False
    assert endpoints["dnsEndpointConfig"]["allowExternalTraffic"] is True


def test_eks_is_sent_the_pin_the_machines_and_the_private_endpoint(eks):
    group = stored(eks, "/eks-edited/node-groups/held")
    assert group["releaseVersion"] == "1.35.2-20260917"
    assert group["instanceTypes"] == ["g6.xlarge", "g5.xlarge"]
    access = stored(eks, "/clusters/eks-private")["resourcesVpcConfig"]
    assert (access["endpointPrivateAccess"], access["endpointPublicAccess"]) == (True, False)
