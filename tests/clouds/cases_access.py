"""Cases of the clouds' rules on private clusters, pinned images, and overrides that contradict ours."""

import base64

from gpufleet.clouds.gke.private_nodes import NodePrivacy
from tests.rules.advice import as_told, keys, pool, set_it
from tests.rules.cases_pools import GKE_VERSION, REGISTRY, THEIRS, held
from tests.rules.stacks import AUTOSCALED, WARNS, Case
from tests.support import AKS_SUBNET, FAST, PLAIN, RESERVED, ROCE, stack, stack_with_pool

SCRIPT = "#!/bin/bash\necho hello\n"
QUEUED = {
    "capacity": "flex-start",
    "overrides": {"nodePool": {"queuedProvisioning": {"enabled": True}}},
} | AUTOSCALED
OFFICE = ["203.0.113.0/24"]


def private_nodes(value):
    return pool(overrides={"nodePool": {"networkConfig": {"enablePrivateNodes": value}}})


CASES = {
    "dns_address_is_in_service_range": [
        (
            stack("aks", cluster={"overrides": {"networkProfile": {"dnsServiceIP": "10.0.0.10"}}}),
            "outside",
        ),
    ],
    "private_aks_is_reachable": [
        (
            stack("aks", cluster={"private": True}),
            "a network that is new",
            keys(cluster={"network": AKS_SUBNET}),
        ),
        (
            stack("aks", cluster={"private": True, "network": AKS_SUBNET, "apiAllowList": OFFICE}),
            "takes none",
        ),
        (
            stack(
                "aks",
                cluster={
                    "overrides": {"apiServerAccessProfile": {"enablePrivateCluster": True}},
                    "apiAllowList": OFFICE,
                },
            ),
            "takes none",
        ),
    ],
    "private_eks_is_reachable": [
        (
            stack("eks", cluster={"private": True}),
            "a network that is new",
            keys(cluster={"network": "vpc-1"}),
        ),
        Case(
            stack("eks", cluster={"private": True, "network": "vpc-1"}),
            "security group",
            WARNS,
            keys(cluster={"apiAllowList": ["10.0.0.0/16"]}),
        ),
    ],
    "gke_overrides_fit_the_cluster": [
        (stack("gke", cluster={"overrides": {"networkPolicy": {"enabled": True}}}), "Dataplane V2"),
        (stack("gke", cluster={"overrides": {"networking_mode": "ROUTES"}}), "Dataplane V2"),
        (stack("gke", cluster={"private": True, "apiAllowList": OFFICE}), "guarded by IAM"),
    ],
    "infiniband_needs_ubuntu": [
        (stack_with_pool("aks", **FAST["aks"], os="azurelinux"), "Ubuntu only")
    ],
    "nodes_may_pull_from_the_mirror": [
        Case(
            stack("aks", registry={"host": "mirror.azurecr.io/gpu"}),
            "AcrPull",
            WARNS,
            keys(registry={"id": REGISTRY}),
        ),
    ],
    "only_n1_takes_attached_gpus": [
        (
            stack_with_pool("gke", machine=machine, gpu="T4"),
            "work.machine: .*n1-",
            set_it("n1-standard-4"),
        )
        for machine in ("n2-standard-2", "e2-standard-4", "c3d-standard-8")
    ],
    "tcpxo_and_roce_stay_apart": [
        Case(
            stack("gke", {"a": FAST["gke"], "b": ROCE}),
            "one cluster",
            WARNS,
            keys(pools={"b": None}),
        ),
    ],
    "tcpxo_pools_are_ours": [
        (
            stack("gke", {"a": THEIRS | {"machine": "a3-megagpu-8g", "fabric": "auto"}}),
            "not supported",
        ),
    ],
    "queued_pool_is_not_compact": [
        (
            stack_with_pool("gke", **ROCE | QUEUED | {"fabric": {"type": "roce"}}),
            "compact",
            pool(fabric={"placement": False}),
        ),
    ],
    "training_pool_is_held": [
        Case(
            stack_with_pool("gke", **keys_),
            "at any hour",
            WARNS,
            as_told(r"such as (\S+)\.$", lambda version: pool(version=version)),
        )
        for keys_ in (FAST["gke"], RESERVED["gke"])
    ],
    "gke_is_new_enough": [
        (
            stack_with_pool("gke", **ROCE, version="1.33.5-gke.1125000"),
            "its version is 1.33",
            pool(version=GKE_VERSION),
        ),
    ],
    "pools_are_as_private_as_the_cluster": [
        Case(
            stack_with_pool("gke", **FAST["gke"]),
            "public addresses",
            WARNS,
            private_nodes(value),
            NodePrivacy(True, {"work": False}),
        )
        for value in (True, False)
    ],
    "user_data_is_encoded": [
        (
            stack_with_pool("eks", overrides={"launchTemplate": {"userData": SCRIPT}}),
            "base64",
            set_it(base64.b64encode(SCRIPT.encode()).decode()),
        ),
    ],
    "accelerator_label_needs_gpus": [
        Case(
            stack_with_pool(
                "eks", sharing="kuartis", labels={"k8s.amazonaws.com/accelerator": "l4"}
            ),
            "never advertise",
            WARNS,
        ),
    ],
    "pinned_image_fits_the_pool": [
        (
            stack(
                "eks",
                {"work": PLAIN["eks"] | {"nodeImage": "1.35.2-20260917"}},
                cluster={"version": "1.36"},
            ),
            "is for Kubernetes 1.35",
            as_told(r"with version: (\S+)\.$", lambda version: pool(version=version)),
        ),
        Case(
            stack_with_pool("eks", machine="g7.2xlarge", nodeImage="1.35.2-20260801"),
            "G7",
            WARNS,
            set_it("1.35.2-20260917"),
        ),
    ],
    "held_pool_cannot_be_made_anew": [
        Case(held("eks", {"version": "1.36"}, "1.35"), "only at 1.36", WARNS, set_it("1.36"))
    ],
}
VALID = [
    stack_with_pool("eks", machine="g7.2xlarge"),
    stack("gke", cluster={"private": True}),
    stack_with_pool("aks", os="azurelinux"),
]
