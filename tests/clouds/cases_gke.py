"""Cases for the rules of GKE."""

from gpufleet.clouds.gke import account
from gpufleet.clouds.gke.inputs import node_account_name
from tests.rules.advice import (
    ELSEWHERE,
    as_told,
    keys,
    pool,
    remove_it,
    set_it,
    take_the_advice,
)
from tests.rules.stacks import TWO_ZONES, WARNS, Case
from tests.support import (
    EXISTING,
    FAST,
    RESERVED,
    ROCE,
    stack,
    stack_with_pool,
)

SUCH_AS = as_told(r"such as (.*)\.", lambda gpu: pool(gpu=gpu))

# fmt: off
CASES = {
    "n1_can_carry_gpus": [
        (stack_with_pool("gke", machine="n1-standard-96"), "pools.work.gpu: is required", SUCH_AS),
        (stack_with_pool("gke", machine="n1-standard-8", gpu={"model": "T4", "count": 3}), "takes 1, 2, 4", take_the_advice),
        (stack_with_pool("gke", machine="n1-standard-96", gpu="T4"), "48 vCPUs", as_told(r"Use (\d)", lambda count: pool(gpu={"model": "T4", "count": count}))),
        (stack_with_pool("gke", machine="n1-standard-8", gpu="L4"), "cannot carry L4", SUCH_AS),
    ],
    "gke_has_the_gpu": [
        (stack_with_pool("gke", machine="a9-8g", gpu="X1"), "accelerator type", set_it("nvidia-x1")),
        (stack_with_pool("gke", machine="n1-standard-4", gpu="T4"), "support for T4 ends", WARNS, pool(machine="g2-standard-4", gpu=None)),
    ],
    "gke_pool_is_usable": [
        (stack_with_pool("gke", labels={f"k{i}": "v" * 60 for i in range(16)}), "1,024", pool(labels={"k0": None, "k1": None, "k2": None})),
        (stack_with_pool("gke", taints=["nvidia.com/gpu=true:NoSchedule"]), "only nvidia.com/gpu=present", remove_it),
        (stack_with_pool("gke", subnets=["a"]), "cluster's subnet"),
    ],
    "flex_start_scales_from_zero": [
        (stack_with_pool("gke", capacity="flex-start"), "min: 0, max: N", pool(nodes={"min": 0, "max": 2})),
        (stack_with_pool("gke", capacity="flex-start", nodes={"min": 1, "max": 4}, **TWO_ZONES), "min: 0", pool(nodes={"min": 0})),
    ],
    "gke_size_divides_by_zones": [
        (stack_with_pool("gke", nodes=3, **TWO_ZONES), "3 does not divide by 2", set_it(4)),
        (stack_with_pool("gke", nodes={"min": 1, "max": 4}, **TWO_ZONES), "starts with 0", WARNS, pool(nodes={"min": 2})),
    ],
    "gke_pool_names_its_zone": [
        (stack_with_pool("gke", zones=[]), "cluster's first", WARNS, set_it(["us-central1-a"])),
        (stack_with_pool("gke", **RESERVED["gke"] | {"zones": []}), "the one zone", set_it(["us-central1-a"])),
    ],
    "gke_fabric_is_usable": [
        (stack_with_pool("gke", **FAST["gke"] | {"nodes": 97}), "96 A3 nodes", pool(fabric={"type": "tcpxo", "placement": False})),
        (stack_with_pool("gke", **FAST["gke"], driver="operator"), "on COS", remove_it),
    ],
    "gke_is_new_enough": [
        (stack("gke", {"a": ROCE}, cluster={"version": "1.33"}), "needs GKE 1.34.1", as_told(r"needs GKE (\S+)", lambda version: keys(cluster={"version": version}))),
        (stack("gke", {"a": FAST["gke"]}, cluster={"version": "1.32.4-gke.1"}), "needs GKE 1.32.11", as_told(r"needs GKE (\S+)", lambda version: keys(cluster={"version": version}))),
    ],
    "gke_cluster_is_usable": [
        (stack("gke", cluster={"network": {"subnets": ["s"]}}), "VPC's name", keys(cluster={"network": {"id": "vpc"}})),
        (stack("gke", cluster={"nodeIdentity": f"{node_account_name('test', 'us-central1')}@a.iam.gserviceaccount.com"}),
         "would delete it"),
    ],
    "gke_cluster_can_carry_the_pools": [
        Case(stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"]), 'Autopilot', followed=ELSEWHERE, facts=account.ExistingCluster("1.35", is_autopilot=True)),
        Case(stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"]), 'needs GKE 1.31', followed=ELSEWHERE, facts=account.ExistingCluster("1.30.1")),
        Case(stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"]), 'Dataplane V2', followed=ELSEWHERE, facts=account.ExistingCluster("1.35", has_dataplane_v2=False)),
    ],
    "overrides_keep_the_fabric": [
        (stack_with_pool("gke", **FAST["gke"], overrides={"nodePool": {"node_config": {part: {"enabled": on}}}}), "breaks tcpxo")
        for part, on in (("fast_socket", True), ("gvnic", False))
    ] + [(stack("gke", {"a": ROCE}, cluster={"overrides": {"ipAllocationPolicy": {"stackType": "IPV4_IPV6"}}}), "IPv4", keys(cluster={"overrides": None}))],
}
