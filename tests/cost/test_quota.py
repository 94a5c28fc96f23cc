import pytest

from gpufleet.api import build_plan
from gpufleet.cost.quota import quota_json, quota_lines
from tests.support import EXISTING, FAST, H100, PLAIN, RESERVED, ROCE, stack

UP_TO_4 = {"nodes": {"min": 0, "max": 4}}
N1 = PLAIN["gke"] | {"machine": "n1-standard-8", "gpu": {"model": "T4", "count": 2}}


def plan_of(cloud, *pools, **keys):
    named = {f"p{index}": pool for index, pool in enumerate(pools)}
    return build_plan(stack(cloud, named, **{"cluster": EXISTING[cloud]} | keys))


@pytest.mark.parametrize(
    ("cloud", "pools", "needs"),
    [
        ("eks", [FAST["eks"], {"machine": "p4d.24xlarge"}], {"L-417A185B": 480}),
        ("eks", [PLAIN["eks"] | UP_TO_4 | {"capacity": "spot"}], {"L-3819A6DF": 16}),
        ("eks", [{"machine": ["g6.xlarge", "g6.4xlarge"]} | UP_TO_4], {"L-DB2E81BA": 64}),
        ("eks", [PLAIN["eks"] | RESERVED["eks"], PLAIN["eks"] | {"nodes": 0}], {}),
        ("eks", [{"create": False, "selector": {"a": "b"}, "gpu": "L4"}], {}),
        ("aks", [FAST["aks"]], {"standardNDSH100v5Family": 192, "cores": 192}),
        ("aks", [{"machine": H100, "capacity": "spot"}], {"lowPriorityCores": 96}),
        ("gke", [FAST["gke"]], {"NVIDIA_H100_MEGA": 16, "GPUS_ALL_REGIONS": 16}),
        ("gke", [ROCE], {"PREEMPTIBLE_NVIDIA_H200_GPUS": 16, "GPUS_ALL_REGIONS": 16}),
        ("gke", [N1], {"NVIDIA_T4_GPUS": 2, "GPUS_ALL_REGIONS": 2, "CPUS": 8}),
    ],
)
def test_quota_at_the_largest_size(cloud, pools, needs):
    assert {row["code"]: row["amount"] for row in quota_json(plan_of(cloud, *pools))} == needs


def test_it_is_in_the_clouds_own_words_and_counts_the_system_pool():
    assert quota_lines(plan_of("eks", FAST["eks"], cluster={})) == [
        '384 vCPUs of "Running On-Demand P instances" (L-417A185B)',
        '8 vCPUs of "Running On-Demand Standard (A, C, D, H, I, M, R, T, Z) instances" '
        "(L-1216C47A)",
    ]
    assert quota_lines(plan_of("gke", PLAIN["gke"], cluster={}))[0] == '1 GPU of "NVIDIA_L4_GPUS"'


def test_a_machine_that_the_catalog_lacks_is_unknown():
    assert quota_lines(plan_of("eks", {"machine": "p9.48xlarge", "gpu": "H200"})) == [
        "unknown for pool p0: the catalog lacks p9.48xlarge"
    ]
