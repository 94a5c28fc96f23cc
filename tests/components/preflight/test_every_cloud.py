"""Each check of the preflight, on each cloud."""

import pulumi
import pytest

from components.common import asking
from components.common.preflight import preflight
from tests.components.preflight.accounts import OTHER_MACHINE, ZONES, Held
from tests.support import EXISTING, PLAIN, RESERVED

pytestmark = pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])

UNPROTECTED = {"cluster": {"protect": False}}
NEXT_VERSION = {"cluster": {"version": "1.36"}}


def reserved(cloud, **pool):
    capacity = RESERVED[cloud]["capacity"]
    return {"capacity": capacity | ({"type": "capacity-block"} if cloud == "eks" else {})} | pool


@pytest.mark.parametrize(
    ("nodes", "account", "verdict"),
    [
        pytest.param(4, {"limit": 6, "used": 2}, "silent", id="just enough"),
        pytest.param(4, {"limit": 3}, "refused", id="too little"),
        pytest.param(4, {"limit": 6, "used": 3}, "refused", id="too little is free"),
        pytest.param(0, {"limit": 0}, "silent", id="no nodes"),
        pytest.param({"max": 9}, {"limit": 8}, "warned", id="max beyond it"),
        pytest.param({"max": 9}, {"limit": 9, "used": 1}, "warned", id="max beyond what is free"),
        pytest.param({"min": 9, "max": 9}, {"limit": 8}, "refused", id="min beyond it"),
        pytest.param(4, {"limit": 4, "used": 4, "pools": {"work": 4}}, "silent", id="second up"),
        pytest.param(
            4, {"limit": 2, "used": 4, "pools": {"work": 4}}, "silent", id="limit lowered"
        ),
        pytest.param(2, {"limit": 4, "used": 4, "pools": {"work": 4}}, "silent", id="shrinks"),
        pytest.param(5, {"limit": 5, "used": 4, "pools": {"work": 4}}, "silent", id="grows"),
        pytest.param(6, {"limit": 5, "used": 4, "pools": {"work": 4}}, "warned", id="outgrows"),
        pytest.param(4, {"limit": 4, "used": 4, "pools": {"work": 1}}, "warned", id="may be drift"),
        pytest.param(4, {"limit": 4, "used": 4, "pools": {"old": 4}}, "refused", id="renamed pool"),
        pytest.param(
            {"min": 1, "max": 4},
            {"limit": 4, "used": 4, "pools": {"work": 4}},
            "silent",
            id="second up, autoscaled to its max",
        ),
        pytest.param(
            {"max": 4, "initial": 4},
            {"limit": 4, "used": 4, "pools": {"work": 0}},
            "warned",
            id="second up, autoscaled to nothing",
        ),
    ],
)
def test_quota(check, cloud, nodes, account, verdict):
    outcome = check(cloud, {"nodes": nodes}, **account)
    assert outcome.verdict == verdict, outcome.text
    assert verdict == "silent" or outcome.text.strip().startswith("pools.work.nodes: ")


def test_a_refusal_says_how_to_raise_the_quota_and_the_advice_works(check, cloud):
    text = check(cloud, {"nodes": 4}, limit=3, used=1).errors
    assert f"ask for a limit of {5 if cloud == 'gke' else 20}:\n" in text
    assert {"aks": "portal.azure", "gke": "quotas?project=acme", "eks": "L-DB2E81BA --"}[
        cloud
    ] in text
    assert check(cloud, {"nodes": 4}, limit=5, used=1).verdict == "silent"

    assert text.endswith("set preflight: warn.")
    assert check(cloud, {"nodes": 4}, {"preflight": "warn"}, limit=3).verdict == "warned"


def test_off_asks_nothing(check, cloud):
    outcome = check(cloud, keys={"preflight": "off"}, limit=0)
    assert (outcome.verdict, outcome.mocks.calls, outcome.requests) == ("silent", [], [])


def test_nodes_of_another_owner_ask_nothing(check, cloud):
    pools = {"theirs": {"create": False, "selector": {"a": "b"}, "gpu": "L4"}}
    assert check(cloud, keys={"pools": pools, "cluster": EXISTING[cloud]}).mocks.calls == []


def test_pools_of_a_family_add_up_and_ask_nothing_twice(check, cloud):
    pools = {name: PLAIN[cloud] | {"nodes": 2} for name in "abc"}
    outcome = check(cloud, keys={"pools": pools}, limit=5)
    assert outcome.errors.count("The stack needs") == 1
    asked = [(call.token, str(call.args)) for call in outcome.mocks.calls] + outcome.requests
    assert len(asked) == len(set(asked))
    assert len(outcome.mocks.calls) == len(
        check(cloud, {"zones": PLAIN[cloud].get("zones", [])}).mocks.calls
    )


def test_a_replaced_pool_frees_only_its_own_familys_quota(check, cloud):
    full = {"limit": 4, "used": 4, "pools": {"work": 4}}
    assert check(cloud, {"nodes": 4}, pool_machine=OTHER_MACHINE[cloud], **full).errors
    larger = {"aks": "Standard_NC8as_T4_v3", "gke": "g2-standard-24", "eks": "g6.2xlarge"}[cloud]
    full["pools"] = {"work": 2}
    assert check(cloud, {"nodes": 4}, pool_machine=larger, **full).verdict == "silent"


def test_a_cluster_that_may_be_replacing_its_old_self_is_only_warned(check, cloud):
    assert check(cloud, {"nodes": 4}, UNPROTECTED, limit=4, used=4).verdict == "warned"
    assert check(cloud, {"nodes": 5}, UNPROTECTED, limit=4, used=4).verdict == "refused"


@pytest.mark.parametrize("trouble", ["denied", "empty"])
def test_nothing_is_refused_while_the_stacks_own_nodes_are_unknown(check, cloud, trouble):
    account = {"limit": 0, "sold_in": (1,), "versions": ("1.30",), trouble: ("cluster",)}
    outcome = check(cloud, keys={"cluster": {"version": "1.40"}}, **account)
    assert outcome.verdict == "warned"
    keys = [warning.partition(":")[0] for warning in outcome.warnings]
    assert keys == ["pools.work.nodes", "pools.work.zones", "cluster.version", "preflight"]


def test_nothing_is_refused_in_a_cluster_whose_name_comes_later(check, cloud):
    def program(plan):
        preflight(plan, pulumi.Output.from_input("theirs"))

    assert check(cloud, None, {"cluster": EXISTING[cloud]}, program, limit=0).verdict == "warned"


def test_nothing_is_refused_where_the_fleet_waits_for_other_resources(check, cloud):
    def program(plan):
        first = pulumi.ComponentResource("my:index:Reservation", "first")
        preflight(plan, None, pulumi.ResourceOptions(depends_on=[first]))

    assert check(cloud, reserved(cloud), None, program, reservation=None).verdict == "warned"


def test_it_asks_through_the_callers_provider(check, cloud):
    package = {"aks": "azure-native", "gke": "gcp", "eks": "aws"}[cloud]

    def program(plan):
        providers = [pulumi.ProviderResource(name, f"my-{name}") for name in ("other", package)]
        preflight(plan, None, pulumi.ResourceOptions(providers=providers))

    calls = check(cloud, program=program).mocks.calls
    assert calls and all(f"::my-{package}::" in call.provider for call in calls)


@pytest.mark.parametrize(
    ("account", "verdict"),
    [
        pytest.param({"sold_in": (0,)}, "silent", id="offered"),
        pytest.param({"sold_in": (1,)}, "refused", id="not offered"),
        pytest.param({"sold_in": (1,), "pools": {"work": 1}}, "silent", id="second up"),
    ],
)
def test_zones(check, cloud, account, verdict):
    outcome = check(cloud, **account)
    assert outcome.verdict == verdict, outcome.text
    if verdict == "refused":
        assert f"in zone {ZONES[cloud][0]}. Use " in outcome.errors
        assert check(cloud, {"zones": [ZONES[cloud][1]]}, **account).verdict == "silent"


@pytest.mark.parametrize(
    ("nodes", "held", "pools", "verdict", "words"),
    [
        pytest.param(4, Held(), None, "silent", "", id="fits"),
        pytest.param(4, None, None, "refused", "no such reservation", id="missing"),
        pytest.param(0, None, None, "warned", "no such reservation", id="missing, and no nodes"),
        pytest.param(4, Held(is_active=False), None, "refused", "no node can", id="not active"),
        pytest.param(4, Held(machine="x9"), None, "refused", "x9, and no", id="other machine"),
        pytest.param(4, Held(zone=1), None, "refused", "zone", id="other zone"),
        pytest.param(5, Held(), None, "full", "needs 5 more", id="too small"),
        pytest.param(4, Held(used=1), None, "full", "with 3 free", id="too little is free"),
        pytest.param({"max": 5}, Held(), None, "warned", "may grow to 5", id="max beyond it"),
        pytest.param(4, Held(2, 2), {"work": 2}, "warned", "2 more", id="both shrunk by hand"),
        pytest.param(4, Held(used=4), {"work": 4}, "silent", "", id="second up"),
        pytest.param(4, Held(is_active=False), {"work": 0}, "warned", "no node", id="it has ended"),
    ],
)
def test_reservation(check, cloud, nodes, held, pools, verdict, words):
    outcome = check(cloud, reserved(cloud, nodes=nodes), reservation=held, pools=pools, limit=0)
    if verdict == "full":
        verdict = "warned" if cloud == "aks" else "refused"  # Azure goes on outside it
    assert (outcome.verdict, words in outcome.text) == (verdict, True), outcome.text


@pytest.mark.parametrize(
    ("version", "account", "verdict"),
    [
        pytest.param("1.36", {}, "silent", id="offered"),
        pytest.param("1.29", {}, "refused", id="retired"),
        pytest.param("1.37", {"pools": {}}, "refused", id="upgrade to one that is not offered"),
        pytest.param("1.34", {"pools": {}, "running": "1.34"}, "silent", id="second up, retired"),
        pytest.param("1.34", {"pools": {}}, "silent", id="the cloud has upgraded it"),
    ],
)
def test_version(check, cloud, version, account, verdict):
    outcome = check(cloud, keys={"cluster": {"version": version}}, **account)
    assert outcome.verdict == verdict, outcome.text
    assert verdict == "silent" or "Use one of 1.35, 1.36." in outcome.errors


def test_a_pools_own_version_is_only_warned_of(check, cloud):
    version = "1.34.1-gke.1" if cloud == "gke" else "1.34"
    (warning,) = check(cloud, {"version": version}, {"cluster": {"version": "1.35"}}).warnings
    assert warning.startswith("pools.work.version: ")


PERMISSIONS = {
    "quota": ("usages/read", "compute.regions.get", "servicequotas:GetServiceQuota"),
    "zones": ("skus/read", "compute.machineTypes.list", "ec2:DescribeInstanceTypeOfferings"),
    "reservations": ("Reader", "compute.reservations.get", "ec2:DescribeCapacityReservations"),
    "versions": ("Reader", "container.clusters.list", "eks:DescribeClusterVersions"),
}


@pytest.mark.parametrize("subject", PERMISSIONS)
@pytest.mark.parametrize("trouble", ["denied", "empty"])
def test_no_answer_is_one_warning_that_names_the_permission(check, cloud, subject, trouble):
    pool = reserved(cloud) if subject == "reservations" else {}
    outcome = check(cloud, pool, NEXT_VERSION, **{trouble: (subject,)})
    (warning,) = outcome.warnings
    assert outcome.verdict == "warned"
    assert f"{subject} ({'denied' if trouble == 'denied' else 'an '}" in warning
    assert PERMISSIONS[subject][("aks", "gke", "eks").index(cloud)] in warning


def test_many_missing_answers_are_still_one_warning(check, cloud):
    (warning,) = check(cloud, None, NEXT_VERSION, denied=(*PERMISSIONS, "cluster")).warnings
    assert warning.count("(denied)") == 4


@pytest.mark.slow
def test_a_slow_answer_is_unknown_and_holds_up_no_other(check, cloud, monkeypatch):
    check(cloud, None, NEXT_VERSION)  # loads the descriptions, which takes a while
    monkeypatch.setattr(asking, "DEADLINE_SECONDS", 3)
    outcome = check(cloud, None, NEXT_VERSION, slow=("versions",), limit=0)
    assert "The stack needs" in outcome.errors
    assert "versions (no answer in 3 s)" in outcome.warnings[0]
