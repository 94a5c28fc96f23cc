"""Cases for the rules of GKE."""

from gpufleet.clouds.gke import account
from gpufleet.clouds.gke.inputs import node_account_name
from tests.rules.stacks import TWO_ZONES, WARNS, Case
from tests.support import (
    EXISTING,
    FAST,
    ROCE,
    stack,
    stack_with_pool,
)

# fmt: off
CASES = {
    "n1_can_carry_gpus": [
        (stack_with_pool("gke", machine="n1-standard-4"), "pools.work.gpu: is required"),
        (stack_with_pool("gke", machine="n1-standard-8", gpu={"model": "T4", "count": 3}), "takes 1, 2, 4"),
        (stack_with_pool("gke", machine="n1-standard-96", gpu="T4"), "48 vCPUs"),
        (stack_with_pool("gke", machine="n1-standard-8", gpu="L4"), "cannot carry L4"),
    ],
    "gke_has_the_gpu": [
        (stack_with_pool("gke", machine="a9-8g", gpu="X1"), "accelerator type"),
    ],
    "gke_pool_is_usable": [
        (stack_with_pool("gke", labels={f"k{i}": "v" * 60 for i in range(16)}), "1,024"),
        (stack_with_pool("gke", taints=["nvidia.com/gpu=true:NoSchedule"]), "only nvidia.com/gpu=present"),
        (stack_with_pool("gke", subnets=["a"]), "cluster's subnet"),
    ],
    "flex_start_scales_from_zero": [
        (stack_with_pool("gke", capacity="flex-start"), "min: 0, max: N"),
        (stack_with_pool("gke", capacity="flex-start", nodes={"min": 1, "max": 4}, **TWO_ZONES), "min: 0"),
    ],
    "gke_size_divides_by_zones": [
        (stack_with_pool("gke", nodes=3, **TWO_ZONES), "3 does not divide by 2"),
        (stack_with_pool("gke", nodes={"min": 1, "max": 4}, **TWO_ZONES), "starts with 0", WARNS),
    ],
    "gke_pool_names_its_zone": [
        (stack_with_pool("gke", zones=[]), "cluster's first", WARNS),
    ],
    "gke_fabric_is_usable": [
        (stack_with_pool("gke", **FAST["gke"] | {"nodes": 97}), "96 A3 nodes"),
        (stack_with_pool("gke", **FAST["gke"], driver="operator"), "on COS"),
    ],
    "gke_is_new_enough": [
        (stack("gke", {"a": ROCE}, cluster={"version": "1.33"}), "needs GKE 1.34.1"),
        (stack("gke", {"a": FAST["gke"]}, cluster={"version": "1.32.4-gke.1"}), "needs GKE 1.32.11"),
    ],
    "gke_cluster_is_usable": [
        (stack("gke", cluster={"network": {"subnets": ["s"]}}), "VPC's name"),
        (stack("gke", cluster={"nodeIdentity": f"{node_account_name('test', 'us-central1')}@a.iam.gserviceaccount.com"}),
         "would delete it"),
    ],
    "gke_cluster_can_carry_the_pools": [
        Case(stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"]), 'Autopilot', facts=account.ExistingCluster("1.35", is_autopilot=True)),
        Case(stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"]), 'needs GKE 1.31', facts=account.ExistingCluster("1.30.1")),
        Case(stack("gke", {"a": FAST["gke"]}, cluster=EXISTING["gke"]), 'Dataplane V2', facts=account.ExistingCluster("1.35", has_dataplane_v2=False)),
    ],
    "overrides_keep_the_fabric": [
        (stack_with_pool("gke", **FAST["gke"], overrides={"nodePool": {"node_config": {part: {"enabled": on}}}}), "breaks tcpxo")
        for part, on in (("fast_socket", True), ("gvnic", False))
    ] + [(stack("gke", {"a": ROCE}, cluster={"overrides": {"ipAllocationPolicy": {"stackType": "IPV4_IPV6"}}}), "IPv4")],
}
