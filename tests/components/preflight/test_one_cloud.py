"""What only one cloud does."""

from datetime import UTC, datetime, timedelta

import pytest

from components.common.preflight import preflight
from gpufleet.api import build_plan
from gpufleet.testing import FleetMocks
from gpufleet.testing.cloud import StandInCloud
from tests.components.preflight import descriptions
from tests.components.preflight.accounts import ZONES
from tests.support import EXISTING, FAST, PLAIN, RESERVED, ROCE, stack

SPOT = {"capacity": "spot"}
N1 = {"machine": "n1-standard-4", "gpu": "T4"}


def test_aws_counts_the_limit_alone_where_it_may_not_list_instances(check):
    assert "ec2:DescribeInstances" in check("eks", denied=("usage",)).warnings[0]
    assert check("eks", {"nodes": 2}, denied=("usage",), limit=1).errors


def test_aws_counts_no_instance_that_runs_in_a_reservation(check):
    assert check("eks", {"nodes": 2}, limit=2, changed={"reserved": 4}).verdict == "silent"


def test_aws_needs_only_the_smallest_machine_of_a_list_at_once(check):
    pool = {"machine": ["g6.4xlarge", "g6.xlarge"], "nodes": 2}
    assert check("eks", pool, limit=8).verdict == "silent"
    assert check("eks", pool, limit=2).verdict == "warned"
    assert check("eks", pool, limit=1).verdict == "refused"


def test_aws_may_create_a_group_that_is_empty_or_has_one_good_zone(check):
    assert not check("eks", {"nodes": {"max": 2}}, sold_in=(1,)).errors
    assert not check("eks", {"zones": list(ZONES["eks"])}, sold_in=(1,)).errors


def test_aws_does_not_promise_to_find_an_ordinary_reservation(check):
    assert check("eks", RESERVED["eks"], reservation=None).verdict == "warned"


@pytest.mark.parametrize(
    ("state", "days", "verdict"),
    [("scheduled", 2, "refused"), ("scheduled", 0.01, "warned"), ("pending", 0, "warned")],
)
def test_a_reservation_of_aws_may_start_while_the_cluster_is_built(check, state, days, verdict):
    start = (datetime.now(UTC) + timedelta(days)).strftime("%Y-%m-%dT%H:%M:%SZ")
    assert (
        check("eks", RESERVED["eks"], changed={"state": state, "start": start}).verdict == verdict
    )


def test_a_resource_group_of_aws_is_not_taken_for_a_missing_reservation(check):
    group = "arn:aws:resource-groups:us-east-1:123456789012:group/gpus"
    pool = {"capacity": {"type": "reservation", "id": group}}
    assert check("eks", pool, reservation=None).verdict == "silent"


@pytest.mark.parametrize("cloud", ["aks", "gke"])
def test_a_zone_that_an_existing_pool_enters_is_checked(check, cloud):
    pool = {"zones": list(ZONES[cloud]), "nodes": 2}
    assert f"zone {ZONES[cloud][1]}." in check(cloud, pool, sold_in=(0,), pools={"work": 2}).errors


def test_azure_follows_every_page(check):
    outcome = check("aks", RESERVED["aks"] | {"nodes": 5})
    assert "It has 4, with 4 free. The others start outside it" in outcome.text
    assert sum("usages?page=" in request for request in outcome.requests) == 4


def test_azure_may_start_a_pool_in_the_one_zone_that_its_reservation_has(check):
    assert check("aks", RESERVED["aks"] | {"zones": ["1", "2"]}).verdict == "warned"


def test_azure_bars_a_size_from_a_region(check):
    assert "work.machine: This account is offered no" in check("aks", sold_in=()).errors
    assert check("aks", changed={"sku": {"name": "Standard_Other"}}).errors
    assert check("aks", SPOT, sold_in=()).verdict == "warned"
    no_spot = {"sku": {"capabilities": [{"name": "LowPriorityCapable", "value": "False"}]}}
    assert "offered no spot" in check("aks", SPOT, changed=no_spot).warnings[0]


def test_azure_spot_takes_none_of_its_familys_quota(check):
    assert check("aks", SPOT, limit=0).verdict == "silent"


def test_azure_is_asked_about_the_region_of_an_existing_cluster(check):
    keys = {"cluster": EXISTING["aks"], "azure-native:location": "eastus"}
    requests = check("aks", keys=keys, pools={}).requests
    assert "/locations/westeurope/" in str(requests) and "eastus" not in str(requests)


def test_azures_token_goes_nowhere_while_the_region_is_unknown(check):
    keys = {"cluster": EXISTING["aks"], "azure-native:location": ""}
    outcome = check("aks", keys=keys, denied=("cluster",))
    assert (outcome.verdict, outcome.requests) == ("warned", [])


def test_a_token_of_a_sovereign_azure_goes_to_its_own_host():
    config, mocks = stack("aks", **{"azure-native:location": "usgovvirginia"}), FleetMocks()
    mocks.run(lambda: preflight(build_plan(config)), config)
    hosts = {call.args["url"].split("/")[2] for call in mocks.calls if "url" in call.args}
    assert hosts == {"management.usgovcloudapi.net"}


@pytest.mark.parametrize(
    ("preemptible", "standard", "verdict", "words"),
    [
        (0, 2, "silent", ""),
        (0, 1, "refused", '"NVIDIA_L4_GPUS"'),
        (2, 0, "silent", ""),
        (1, 9, "refused", '"PREEMPTIBLE_NVIDIA_L4_GPUS"'),
    ],
)
def test_google_spends_standard_quota_on_spot_until_it_grants_the_other(
    check, preemptible, standard, verdict, words
):
    quotas = {"quotas": {"PREEMPTIBLE_NVIDIA_L4_GPUS": (preemptible, 0)}}
    outcome = check("gke", SPOT | {"nodes": 2}, limit=standard, changed=quotas)
    assert (outcome.verdict, words in outcome.text) == (verdict, True)


@pytest.mark.parametrize(
    ("limit", "verdict"), [(16, "silent"), (-1, "silent"), (8, "refused"), (None, "warned")]
)
def test_google_has_a_limit_for_each_newer_family(check, limit, verdict):
    families = {("NVIDIA_H100", "us-central1"): 99, ("NVIDIA_H100_MEGA", "us-east4"): 99}
    families |= {("NVIDIA_H100_MEGA", "us-central1"): limit} if limit else {}
    assert check("gke", FAST["gke"], changed={"families": families}).verdict == verdict


def test_google_refuses_no_spot_pool_for_a_preemptible_limit_of_zero(check):
    assert check("gke", ROCE).verdict == "warned"


def test_googles_spot_pool_may_free_the_quota_that_its_successor_needs(check):
    was_spot = {"pools": {"work": 4}, "changed": {"spot": True}}
    assert check("gke", {"nodes": 4}, limit=4, used=4, **was_spot).verdict == "silent"
    assert check("gke", {"nodes": 4}, limit=0, **was_spot).verdict == "refused"


def test_google_lists_l4_twice(check):
    families = {"families": {("NVIDIA_L4", "us-central1"): 8}}
    assert check("gke", limit=0, changed=families).verdict == "silent"
    assert check("gke", limit=0, denied=("family",)).verdict == "warned"
    assert check("gke", limit=1, denied=("family",)).verdict == "silent"


def test_google_caps_all_regions_together(check):
    outcome = check("gke", changed={"quotas": {"GPUS_ALL_REGIONS": (0, 0)}})
    assert '"GPUS_ALL_REGIONS"' in outcome.errors


@pytest.mark.parametrize(("is_specific", "verdict"), [(False, "silent"), (True, "refused")])
def test_googles_open_reservation_on_a_later_page_holds_quota_for_us(check, is_specific, verdict):
    reservation = {
        "specificReservationRequired": is_specific,
        "specificReservation": {"instanceProperties": {"machineType": "g2-standard-4"}},
    }
    assert check("gke", limit=4, used=4, changed={"reservations": [reservation]}).verdict == verdict


def test_googles_attached_gpu_is_found_on_a_later_page(check):
    quotas = {"quotas": {"NVIDIA_T4_GPUS": (1, 0)}}
    assert check("gke", N1, changed=quotas).verdict == "silent"
    refused = check("gke", N1, changed=quotas, sold_in=(1,))
    assert "accelerator-types list --filter=name=nvidia-tesla-t4" in refused.errors


def test_googles_shared_reservation_is_looked_up_in_its_own_project(check):
    path = "projects/owner/reservations/held/reservationBlocks/b"
    requests = check("gke", {"capacity": {"type": "reservation", "id": path}}).requests
    assert requests == ["/projects/owner/zones/us-central1-a/reservations/held"]


def test_google_has_older_versions_for_pools(check):
    assert check("gke", {"version": "1.34.9-gke.1"}).verdict == "silent"


def test_another_channel_of_googles_may_have_the_version(check):
    cluster = {"version": "1.30", "overrides": {"releaseChannel": {"channel": "EXTENDED"}}}
    assert check("gke", keys={"cluster": cluster}).verdict == "warned"


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_the_stand_in_cloud_has_everything_and_answers_as_described(cloud):
    pools = {"a": FAST[cloud], "b": PLAIN[cloud] | SPOT, "c": PLAIN[cloud] | RESERVED[cloud]}
    config, mocks = stack(cloud, pools, cluster={"version": "1.37"}), FleetMocks()
    mocks.run(lambda: preflight(build_plan(config)), config)
    assert mocks.warnings == []
    for call in mocks.calls:
        answer, url = StandInCloud().look_up(call.token, call.args), call.args.get("url", "")
        path = "/" + url.partition("?")[0].partition("/v1/" if cloud == "gke" else ".com/")[2]
        if url and cloud == "aks":
            descriptions.check_azure(path, answer)
        elif url:
            descriptions.check_google(path, {}, answer)
        elif not call.token.endswith(("getCluster", "getManagedCluster")):  # the stand-in's own
            descriptions.check_invoke(call.token, call.args, answer)


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_a_users_mocks_that_know_none_of_it_get_a_warning(cloud):
    class Silent(FleetMocks):
        def call(self, args):
            return {}

    config, mocks = stack(cloud), Silent()
    mocks.run(lambda: preflight(build_plan(config)), config)
    assert [warning.partition(":")[0] for warning in mocks.warnings] == ["preflight"]
