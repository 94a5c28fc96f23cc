"""Cases of the rules on versions, groups, lists of machines, and pools that others own."""

from gpufleet.addons.protection import LastUpdate
from gpufleet.plan.cloud import ControlPlane
from tests.rules.advice import ELSEWHERE, as_told, keys, pool, remove_it, set_it, take_the_value
from tests.rules.stacks import AUTOSCALED, WARNS, Case
from tests.support import (
    A100,
    EXISTING,
    FAST,
    PLAIN,
    RESERVED,
    SUBSCRIPTION,
    stack,
    stack_with_pool,
)

GKE_VERSION = "1.34.1-gke.2037000"
REGISTRY = (
    f"{SUBSCRIPTION}/resourceGroups/r/providers/Microsoft.ContainerRegistry/registries/mirror"
)
RENAMED = {"sharing": {"mode": "time-slicing", "replicas": 4, "renameByDefault": True}}
SECURE_BOOT = {
    "gke": {"nodeConfig": {"shieldedInstanceConfig": {"enableSecureBoot": True}}},
    "aks": {"securityProfile": {"enableSecureBoot": True}},
}
THEIRS = {"create": False, "machine": "g6.xlarge", "selector": {"karpenter.sh/nodepool": "gpu"}}
FIRST = AUTOSCALED | {"group": "serve", "priority": 10}


def at(cloud, version, cluster=None, **pool):
    return stack(
        cloud, {"work": PLAIN[cloud] | pool}, cluster={"version": version} | (cluster or {})
    )


def held(cloud, cluster, version, **pool):
    return stack(cloud, {"work": PLAIN[cloud] | {"version": version} | pool}, cluster=cluster)


def group(cloud, first, second):
    return stack(
        cloud,
        {
            name: PLAIN[cloud] | {"group": "serve"} | each
            for name, each in (("a", first), ("b", second))
        },
    )


def machines(*names, **pool):
    return stack_with_pool("eks", machine=list(names), **pool)


CASES = {
    "version_and_image_fit_cloud": [
        (stack_with_pool("gke", nodeImage="x"), "follows from version"),
        (stack_with_pool("gke", version="1.34"), "a full version", as_told(r"such as (\S+)\.$")),
        (stack_with_pool("eks", version="1.34.1"), "a minor version", as_told(r"such as (\S+)\.$")),
        (stack_with_pool("eks", nodeImage="ami-1"), "release", as_told(r"such as (\S+)\.$")),
        (
            stack_with_pool("eks", version="1.35", overrides={"nodePool": {"version": "1.35"}}),
            "follows from version",
        ),
    ],
    "pools_keep_up_with_the_cluster": [
        (
            held("aks", {"version": "1.35"}, "1.36"),
            "work.version: 1.36 is newer",
            keys(cluster={"version": "1.36"}),
        ),
        (held("aks", {"version": "1.35.1"}, "1.35.2"), "newer", set_it("1.35.1")),
        (held("gke", {"version": "1.33"}, GKE_VERSION), "newer", keys(cluster={"version": "1.34"})),
        (held("gke", {"version": "1.37"}, GKE_VERSION), "lag 2 minor", set_it("1.35.0-gke.1")),
        (held("aks", {"version": "1.36"}, "1.32"), "lag 3 minor", as_told(r"to (1\S+) or")),
        (
            at("eks", "1.34", overrides={"nodePool": {"version": "1.36"}}),
            "nodePool.version: 1.36 is newer",
            set_it("1.34"),
        ),
        # GKE may have upgraded the control plane by itself.
        Case(
            at("gke", "1.33", overrides={"nodePool": {"version": GKE_VERSION}}),
            "newer",
            WARNS,
            keys(cluster={"version": "1.34"}),
        ),
    ],
    "pools_keep_up_with_the_live_cluster": [
        Case(
            held("aks", EXISTING["aks"], "1.36"),
            "at 1.35.2",
            followed=set_it("1.35"),
            facts=ControlPlane("1.35.2"),
        ),
    ],
    "one_pod_fits_the_group": [
        (stack_with_pool("eks", group="work"), "also a pool's name", set_it("serve")),
        (
            group("eks", {}, RENAMED),
            "b.group: .*resource name is nvidia.com/gpu.shared",
            pool(sharing=None),
        ),
        (group("eks", {}, FAST["eks"]), "fabric is efa", set_it("train")),
        (group("eks", {}, {"machine": "g5g.xlarge"}), "architecture is arm64", set_it("arm")),
        (
            group("eks", FAST["eks"], FAST["eks"] | {"machine": "p5en.48xlarge"}),
            "number of NICs",
            set_it("other"),
        ),
    ],
    "priority_has_an_effect": [
        (stack_with_pool("eks", priority=1, **AUTOSCALED), "of a group", pool(group="serve")),
        (
            stack_with_pool("eks", priority=1, group="serve", nodes=2),
            "fixed size",
            as_told(r"nodes: (\{.*\})", lambda nodes: pool(nodes=nodes)),
        ),
    ],
    "priorities_reach_the_autoscaler": [
        Case(
            stack("aks", {"a": PLAIN["aks"] | FIRST}, cluster=EXISTING["aks"]),
            r"11: \[.\^aks-a-",
            WARNS,
            ELSEWHERE,
        ),
        Case(
            stack("eks", {"a": PLAIN["eks"] | FIRST}, cluster={"autoscaler": "external"}),
            "priority expander",
            WARNS,
            ELSEWHERE,
        ),
        (
            stack(
                "eks",
                {"a": PLAIN["eks"] | FIRST},
                charts={"cluster-autoscaler": {"values": {"expanderPriorities": {"1": [".*"]}}}},
            ),
            "follows from",
        ),
    ],
    "compute_class_can_hold_the_pool": [
        (
            group("gke", FIRST, {"nodes": 2}),
            "b.nodes: GKE needs autoscaling",
            as_told(r"Write (\{.*\})"),
        ),
        (stack_with_pool("gke", **FIRST | {"group": "gke-x"}), "GKE keeps", set_it("serve")),
        (
            stack(
                "gke",
                {
                    "a": PLAIN["gke"] | FIRST,
                    "b": THEIRS | {"machine": "g2-standard-4", "group": "serve"},
                },
            ),
            "only the pools that it creates",
        ),
    ],
    "listed_machines_are_alike": [
        (machines("g6.xlarge", "g6.12xlarge"), "with 4 GPUs", set_it("g6.xlarge")),
        (machines("g6.xlarge", "g5g.xlarge"), "arm64", set_it("g6.xlarge")),
        (
            machines("g6.xlarge", "g5.xlarg"),
            "not in the catalog",
            as_told(r"mean (\S+)\?", lambda name: set_it(["g6.xlarge", name])),
        ),
        (
            machines("g6.xlarge", "g5.xlarge", **RESERVED["eks"]),
            "a reservation",
            set_it("g6.xlarge"),
        ),
        (
            stack_with_pool("aks", machine=[PLAIN["aks"]["machine"], A100]),
            "AKS takes 1",
            set_it(A100),
        ),
    ],
    "pool_keys_fit_cloud": [
        (stack_with_pool("eks", selector={"a": "b"}), "does not create", pool(create=False)),
        (stack_with_pool("eks", software=False), "only with create: false"),
        (stack_with_pool("eks", **THEIRS, diskGb=100), "create: false creates no nodes"),
        (stack_with_pool("none", create=True), "cloud: none creates no nodes"),
    ],
    "several_pools_are_described": [
        (
            stack_with_pool("eks", create=False),
            "selector: is required",
            pool(selector={"team": "a"}),
        ),
    ],
    "machine_is_known": [
        (
            stack_with_pool("eks", **THEIRS | {"machine": "g6.xlarg"}),
            "not in the catalog",
            take_the_value,
        )
    ],
    "selector_leaves_our_nodes": [
        (
            stack(
                "eks",
                {
                    "a": PLAIN["eks"],
                    "b": THEIRS | {"selector": {"node.kubernetes.io/instance-type": "g6.xlarge"}},
                },
            ),
            "also matches the nodes of a",
            pool(selector={"team": "a"}),
        ),
    ],
    "karpenter_counts_the_gpus": [
        Case(stack_with_pool("eks", **THEIRS, **RENAMED), "NodeOverlay", WARNS, ELSEWHERE)
    ],
    "labels_need_a_hand": [
        Case(
            stack_with_pool("eks", **THEIRS, **RENAMED),
            'node template.*device-plugin.config: "work"',
            WARNS,
            ELSEWHERE,
        ),
    ],
    "created_pool_stays_ours": [
        Case(
            stack_with_pool("eks", **THEIRS),
            "would delete its nodes",
            followed=pool(create=None, selector=None),
            facts=LastUpdate(["work"]),
        ),
    ],
    "autoscaler_sees_nodes_as_ready": [
        Case(stack_with_pool(cloud, **AUTOSCALED, **RENAMED), "as unready", WARNS, followed)
        for cloud, followed in (
            ("aks", pool(sharing={"renameByDefault": None})),
            ("gke", pool(nodes=1)),
        )
    ],
    "secure_boot_takes_the_driver": [
        (
            stack_with_pool(cloud, driver="operator", overrides={"nodePool": inputs}),
            "enableSecureBoot: .*driver: cloud",
            followed,
        )
        for cloud, inputs in SECURE_BOOT.items()
        for followed in (pool(driver="cloud"), remove_it)
    ],
    "closed_network_has_the_charts": [
        Case(
            stack(
                "gke", cluster={"private": True}, registry={"host": "m.example.com", "all": True}
            ),
            "takes gpu-operator from",
            WARNS,
            keys(charts={"gpu-operator": "oci://m.example.com/charts"}),
        ),
    ],
    "registry_id_has_an_effect": [
        (stack("eks", registry={"host": "m.example.com", "id": REGISTRY}), "no effect on EKS"),
        (stack("aks", registry={"id": REGISTRY}), "without registry.host"),
        (
            stack("aks", registry={"host": "mirror.azurecr.io", "id": "mirror"}),
            "resource ID",
            set_it(REGISTRY),
        ),
    ],
}
VALID = [
    group("eks", FIRST | {"capacity": "spot"}, AUTOSCALED | {"machine": "g5.xlarge"}),
    machines("g6.xlarge", "g5.xlarge", "g6.2xlarge"),
    held("aks", {"version": "1.36"}, "1.35.2"),
    stack("eks", {"ours": PLAIN["eks"], "theirs": THEIRS}),
    stack_with_pool(
        "gke",
        **AUTOSCALED,
        capacity="flex-start",
        overrides={"nodePool": {"queuedProvisioning": {"enabled": True}}},
    ),
]
