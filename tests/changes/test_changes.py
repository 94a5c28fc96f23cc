"""`plan --against`, held against what the rendered resources would really do."""

import pytest

from gpufleet.api import build_plan
from gpufleet.changes.compare import compare as compare_all
from gpufleet.changes.footprint import Effect
from gpufleet.cli.report import as_markdown, as_text
from gpufleet.merging import dig
from gpufleet.plan.addon import Addon
from gpufleet.plan.model import Layer
from gpufleet.spec.stack_file import read_stack
from tests.support import (
    A100,
    AKS_SUBNET,
    EXISTING,
    FAST,
    PLAIN,
    RESERVED,
    SLICED,
    Rendered,
    stack,
    stack_with_pool,
    write_stack,
)

REPLACED, ROLLS, IN_PLACE, UNCHANGED = (
    Effect.REPLACED,
    Effect.ROLLS,
    Effect.IN_PLACE,
    Effect.UNCHANGED,
)
# The inputs that make a cloud recreate nodes under a pool that stays.
ROLLING = {
    "aks": ("orchestratorVersion", "enableFIPS"),
    "gke": tuple(
        f"nodeConfig.{key}" for key in ("machineType", "diskSizeGb", "imageType", "resourceLabels")
    ),
    "eks": ("version",),
}
EVERYWHERE = [
    ({"nodes": 2}, "nodes", IN_PLACE),
    ({"nodes": {"max": 2}}, "nodes", IN_PLACE),
    ({"taints": ["a=b:NoSchedule"]}, "taints", IN_PLACE),
    ({"labels": {"a": "b"}}, "labels", IN_PLACE),
    (SLICED, "sharing", IN_PLACE),
    ({"protect": True}, "protect", IN_PLACE),
    ({"capacity": "spot"}, "capacity", REPLACED),
    ({"capacity": "On-Demand"}, None, UNCHANGED),
]
EDITS = [
    *((cloud, {}, *case) for cloud in ("aks", "gke", "eks") for case in EVERYWHERE),
    ("aks", {}, {"machine": A100}, "machine", REPLACED),
    ("aks", {}, {"zones": [1]}, "zones", REPLACED),
    ("aks", {}, {"driver": "operator"}, "driver", REPLACED),
    ("aks", {}, {"diskGb": 256}, "diskGb", REPLACED),
    ("aks", {}, RESERVED["aks"], "capacity", REPLACED),
    (
        "aks",
        {},
        {"overrides": {"nodePool": {"maxPods": 50}}},
        "overrides.nodePool.maxPods",
        REPLACED,
    ),
    (
        "aks",
        {},
        {"overrides": {"nodePool": {"kubeletDiskType": "Temporary"}}},
        "overrides.nodePool.kubeletDiskType",
        REPLACED,
    ),
    (
        "aks",
        {},
        {"overrides": {"nodePool": {"enableFIPS": True}}},
        "overrides.nodePool.enableFIPS",
        ROLLS,
    ),
    ("aks", {"machine": A100}, {"mig": "1g.10gb"}, "mig", IN_PLACE),
    ("aks", FAST["aks"], {"fabric": "none"}, "fabric", IN_PLACE),
    ("gke", {}, {"machine": "g2-standard-8"}, "machine", ROLLS),
    ("gke", {}, {"machine": "g2-standard-24"}, "machine", REPLACED),
    ("gke", {}, {"zones": ["us-central1-b"]}, "zones", IN_PLACE),
    ("gke", {}, {"driver": "operator"}, "driver", ROLLS),
    ("gke", {}, {"diskGb": 256}, "diskGb", ROLLS),
    ("gke", {}, RESERVED["gke"], "capacity", REPLACED),
    ("gke", FAST["gke"], {"fabric": "none"}, "fabric", REPLACED),
    ("gke", FAST["gke"], {"zones": ["us-central1-b"]}, "zones", REPLACED),
    ("gke", FAST["gke"], {"fabric": {"type": "auto", "cuda": 13}}, "fabric", IN_PLACE),
    ("eks", {}, {"machine": "g6.2xlarge"}, "machine", REPLACED),
    ("eks", {}, {"zones": ["us-east-1c"]}, "zones", REPLACED),
    ("eks", {}, {"diskGb": 256}, "diskGb", ROLLS),
    ("eks", {}, {"diskGb": 200}, None, UNCHANGED),
    ("eks", FAST["eks"], RESERVED["eks"], "capacity", ROLLS),
    ("eks", FAST["eks"], {"fabric": "none"}, "fabric", ROLLS),
    (
        "eks",
        {},
        {"overrides": {"launchTemplate": {"keyName": "k"}}},
        "overrides.launchTemplate",
        ROLLS,
    ),
]


def compare(old, new):
    return compare_all(old, new).pools


def rendered_effect(cloud, old, new):
    old, new = Rendered(old), Rendered(new)
    was, now = old.pool(), new.pool()

    def differs(paths):
        return any(
            dig(was["inputs"], *p.split(".")) != dig(now["inputs"], *p.split(".")) for p in paths
        )

    templates = [[t["inputs"] for t in side.of("LaunchTemplate")] for side in (old, new)]
    if differs(now["options"]["replaceOnChanges"]):
        return REPLACED
    if differs(ROLLING[cloud]) or templates[0] != templates[1]:
        return ROLLS
    return UNCHANGED if old.sent == new.sent else IN_PLACE


@pytest.mark.parametrize(("cloud", "base", "edit", "key", "effect"), EDITS)
def test_pool_edit(cloud, base, edit, key, effect):
    old, new = stack_with_pool(cloud, **base), stack_with_pool(cloud, **base | edit)
    (change,) = compare(build_plan(old), build_plan(new))
    assert change.effect == effect == rendered_effect(cloud, old, new)
    assert change.causes[f"pools.work.{key}"] == effect if key else not change.causes


@pytest.mark.parametrize(
    ("cloud", "keys", "key", "effect"),
    [
        ("aks", {"cluster": {"version": "1.36"}}, "cluster.version", ROLLS),
        ("eks", {"cluster": {"version": "1.36"}}, "cluster.version", ROLLS),
        ("aks", {"tags": {"a": "b"}}, "tags", IN_PLACE),
        ("gke", {"tags": {"a": "b"}}, "tags", ROLLS),
        ("eks", {"tags": {"a": "b"}}, "tags", ROLLS),
        (
            "eks",
            {"cluster": {"nodeIdentity": "arn:aws:iam::1:role/n"}},
            "cluster.nodeIdentity",
            REPLACED,
        ),
    ],
)
def test_cluster_edit(cloud, keys, key, effect):
    old, new = stack(cloud), stack(cloud, **keys)
    (change,) = compare(build_plan(old), build_plan(new))
    assert change.causes == {key: effect}
    assert effect == rendered_effect(cloud, old, new)


@pytest.mark.parametrize(
    ("cloud", "place", "ignored"),
    [
        ("eks", {"zones": "us-east-1a"}, "subnetIds"),
        ("aks", {"subnets": AKS_SUBNET}, "vnetSubnetID"),
    ],
)
def test_a_pool_on_an_existing_cluster_stays_where_it_is(cloud, place, ignored):
    placed, free = (
        stack(cloud, {"work": PLAIN[cloud] | keys}, cluster=EXISTING[cloud]) for keys in (place, {})
    )
    assert ignored in Rendered(free).pool()["options"]["ignoreChanges"]
    assert compare(build_plan(placed), build_plan(free))[0].effect == UNCHANGED
    assert compare(build_plan(free), build_plan(placed))[0].effect == REPLACED


def changes(old, new, cloud="aks", **new_keys):
    found = compare(build_plan(stack(cloud, old)), build_plan(stack(cloud, new, **new_keys)))
    return {change.name: change for change in found}


def test_a_new_cluster_name_replaces_every_pool():
    pools = {"a": PLAIN["aks"]}
    assert changes(pools, pools, cluster="other")["a"].causes == {"cluster.name": REPLACED}


def test_a_new_taint_restarts_the_operands_on_other_pools_but_not_their_driver():
    pool = PLAIN["aks"] | {"driver": "operator"}
    found = changes({"a": pool}, {"a": pool, "b": pool | {"taints": ["x:NoSchedule"]}})
    assert (found["a"].effect, found["b"].effect) == (UNCHANGED, "added")
    assert found["a"].restarts["device-plugin"] == found["a"].restarts["toolkit"] == "pools"
    assert "driver" not in found["a"].restarts


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"taints": ["a:NoExecute"]}, "evicts its pods"),
        ({"overrides": {"nodePool": {"workloadRuntime": "OCIContainer"}}}, "Only pulumi preview"),
        ({"nodes": {"max": 2}}, "pulumi refresh --target '**::gpufleet-a'"),
        ({"driver": {"source": "operator", "version": "580.173.02"}}, "evicts the GPU pods"),
    ],
)
def test_an_edit_in_place_that_still_hurts_gets_a_note(edit, words):
    pool = PLAIN["aks"] | {"driver": "operator"}
    change = changes({"a": pool}, {"a": pool | edit})["a"]
    assert (change.effect, words in " ".join(change.notes)) == (IN_PLACE, True)


@pytest.mark.parametrize(
    ("cloud", "before", "after", "words"),
    [
        ("eks", {}, {"systemPool": "m7i.large"}, "system pool's nodes are recreated"),
        ("eks", {"version": "1.36"}, {"version": "1.35"}, "goes down"),
        ("none", {"context": "a"}, {"context": "b"}, "the same cluster"),
        ("none", {"kubeconfig": "a"}, {"kubeconfig": "b"}, "the same cluster"),
        ("aks", {}, {"resourceGroup": "test-gpufleet"}, "cluster.resourceGroup is deleted"),
    ],
)
def test_a_cluster_edit_that_hurts_gets_a_note(cloud, before, after, words):
    shared = compare_all(
        *(build_plan(stack(cloud, cluster=keys)) for keys in (before, after))
    ).shared
    assert shared[0].name == "cluster"
    assert words in " ".join(effect.text for effect in shared[0].side_effects)


@pytest.mark.parametrize(
    "operator", [{"delivery": "preinstalled"}, {"delivery": "argocd"}, {"namespace": "gpus"}]
)
def test_removing_the_release_is_a_caution(operator):
    old, new = (stack("eks", cluster=EXISTING["eks"], operator=keys) for keys in ({}, operator))
    assert "gpu-operator" not in [r["inputs"]["namespace"] for r in Rendered(new).of("Release")]
    plan = build_plan(new)
    found = compare_all(build_plan(old), plan)
    assert list(found.pools[0].causes) == [f"operator.{key}" for key in operator]
    assert "uninstalls the operator" in as_markdown(plan, found).splitlines()[2]
    assert "CAUTION: A new operator." in as_text(plan, found)


def test_moving_the_application_is_a_caution():
    places = ({"delivery": "argocd"}, {"delivery": "argocd", "argocd": {"namespace": "gitops"}})
    (change,) = compare(*(build_plan(stack("none", operator=keys)) for keys in places))
    assert "operator.argocd.namespace uninstalls" in change.cautions[0]


@pytest.mark.parametrize("delivery", ["argocd", "preinstalled"])
def test_helm_needs_the_other_operator_gone(delivery):
    old, new = (build_plan(stack("none", operator={"delivery": d})) for d in (delivery, "helm"))
    assert "Uninstall the present operator first" in compare(old, new)[0].notes[0]


def test_a_new_name_for_your_own_nodes_touches_nothing():
    old, new = (stack("none", cluster={"context": "lab", "name": name}) for name in "ab")
    assert Rendered(old).all == Rendered(new).all
    assert compare(build_plan(old), build_plan(new))[0].effect == UNCHANGED


@pytest.mark.parametrize(
    ("nodes", "zones", "words"), [(4, "ab", "from 4 nodes to 2"), (8, "ab", ""), (4, "b", "leaves")]
)
def test_gke_zones_can_delete_nodes_in_place(nodes, zones, words):
    was = PLAIN["gke"] | {"nodes": 4}
    now = was | {"nodes": nodes, "zones": [f"us-central1-{zone}" for zone in zones]}
    cautions = changes({"a": was}, {"a": now}, "gke")["a"].cautions
    assert words in cautions[0] if words else not cautions


@pytest.mark.parametrize(
    ("cloud", "effect"), [("aks", REPLACED), ("gke", REPLACED), ("eks", ROLLS)]
)
def test_a_new_ciphertext_counts_as_a_new_value(cloud, effect, tmp_path):
    def plan(ciphertext):
        capacity = {"type": "reservation", "id": {"secure": ciphertext}}
        pools = {"a": PLAIN[cloud] | RESERVED[cloud] | {"capacity": capacity}, "b": PLAIN[cloud]}
        return build_plan(read_stack(write_stack(tmp_path, cloud, pools)))

    assert {change.effect for change in compare(plan("v1:one"), plan("v1:one"))} == {UNCHANGED}
    changed, other = compare(plan("v1:one"), plan("v1:two"))
    assert changed.causes == {"pools.a.capacity": effect}
    assert (other.effect, other.notes) == (UNCHANGED, [])
    text = as_text(plan("v1:two"), compare_all(plan("v1:one"), plan("v1:two")))
    assert (
        "capacity: {type: reservation, id: [secret]} -> {type: reservation, id: [secret]}" in text
    )


def test_a_new_pool_like_the_others_restarts_nothing():
    assert (
        changes({"a": FAST["gke"]}, {"a": FAST["gke"], "b": FAST["gke"]}, "gke")["a"].restarts == {}
    )


def test_sharing_restarts_the_plugin_everywhere():
    found = changes(
        {"a": PLAIN["aks"], "b": PLAIN["aks"]}, {"a": PLAIN["aks"], "b": PLAIN["aks"] | SLICED}
    )
    assert found["a"].restarts == {"device-plugin": "sharing", "gpu-feature-discovery": "sharing"}


def test_lost_pools_come_first_in_the_report():
    held = PLAIN["aks"] | RESERVED["aks"]
    old = build_plan(stack("aks", {"a": PLAIN["aks"], "gone": PLAIN["aks"], "z": held}))
    new = build_plan(stack("aks", {"a": PLAIN["aks"], "z": held | {"machine": A100}}))
    assert as_markdown(new, compare_all(old, new)).splitlines()[:4] == [
        "> [!CAUTION]",
        "> These pools lose nodes or their GPU software:",
        "> - `z` is **replaced**: `pools.z.machine`",
        "> - `gone` is **removed**: `pools.gone`",
    ]
    text = as_text(new, compare_all(old, new))
    assert "z: replaced (pools.z.machine)" in text
    assert "It is protected" in text


def on(cloud, before, after):
    """The change of the pool `work`, and that of its cluster, between two sets of keys."""
    old, new = (
        build_plan(
            stack(
                cloud,
                {"work": PLAIN[cloud] | side.get("pool", {})},
                cluster=side.get("cluster", {}),
            )
        )
        for side in (before, after)
    )
    found = compare_all(old, new)
    return found.pools[0], next(
        (change for change in found.shared if change.name == "cluster"), None
    )


def overriding(**inputs):
    return {"pool": {"overrides": {"nodePool": inputs}}}


@pytest.mark.parametrize(
    ("cloud", "before", "after", "effect"),
    [
        ("aks", {}, overriding(kubeletConfig={}), REPLACED),
        ("aks", {}, {"cluster": {"overrides": {"dnsPrefix": "mine"}}}, REPLACED),
        ("aks", overriding(maxPods=60), overriding(max_pods=60), UNCHANGED),
        ("aks", overriding(tags={"a_b": "1"}), overriding(tags={"ab": "1"}), IN_PLACE),
        ("gke", {}, {"pool": {"taints": ["kubernetes.io/arch=amd64:NoSchedule"]}}, IN_PLACE),
        ("gke", {"pool": {"diskGb": 300}}, {}, IN_PLACE),
        ("gke", {}, overriding(project="another"), REPLACED),
        ("eks", {}, overriding(region="us-west-2"), REPLACED),
        ("eks", {"cluster": {"version": "1.35"}}, {}, IN_PLACE),
        (
            "eks",
            {"cluster": {"version": "1.34"}},
            {"cluster": {"version": "1.35"}} | overriding(version="1.34"),
            UNCHANGED,
        ),
    ],
)
def test_edits_that_the_keys_alone_would_misjudge(cloud, before, after, effect):
    assert on(cloud, before, after)[0].effect == effect


def test_an_upgrade_that_skips_a_minor_version_is_a_caution():
    _, cluster = on("eks", *({"cluster": {"version": version}} for version in ("1.34", "1.36")))
    assert "one minor version at a time" in cluster.cautions[0]


def test_a_pool_that_shrinks_is_ranked_with_those_that_are_replaced():
    def plan(a, b):
        return build_plan(
            stack("eks", {"a": PLAIN["eks"] | a, "b": PLAIN["eks"] | RESERVED["eks"] | b})
        )

    new = plan({"diskGb": 300}, {})
    found = compare_all(plan({}, {"nodes": 16}), new)
    assert [(c.name, c.effect, c.loses_nodes) for c in found.pools] == [
        ("b", IN_PLACE, True),
        ("a", ROLLS, False),
    ]
    assert "from 16 to 1 nodes" in as_markdown(new, found).splitlines()[2]
    assert "    nodes: 16 -> 1" in as_text(new, found).splitlines()


def test_a_new_driver_restarts_gkes_installer():
    change, _ = on("gke", {}, {"pool": {"driver": {"version": "latest"}}})
    assert change.restarts == {"nvidia-driver-installer": "driver"}


def test_a_layer_of_a_new_addon_needs_no_other_code(monkeypatch):
    class Another(Addon):
        name = "another"

        def layers(self, pool, plan):
            yield Layer("its-plugin", "", "^its-plugin", lambda plan: plan.spec.tags)

    monkeypatch.setattr("gpufleet.api.ADDONS", (Another(),))
    pools = {"a": PLAIN["aks"]}
    assert changes(pools, pools)["a"].restarts == {}
    assert changes(pools, pools, tags={"a": "b"})["a"].restarts == {"its-plugin": "tags"}


def test_a_kubeconfig_is_never_shown():
    old, new = (
        build_plan(stack("none", cluster={"kubeconfig": f"token: {t}"}))
        for t in ("hunter1", "hunter2")
    )
    assert "hunter" not in as_text(new, compare_all(old, new))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"software": False}, "Our software leaves"),
        ({"gpu": "H100", "mig": "1g.10gb"}, "once you relabel them. A new MIG layout"),
        (
            {"sharing": SLICED["sharing"] | {"renameByDefault": True}},
            "nvidia.com/gpu.shared in place",
        ),
        (
            {"driver": {"version": "580"}, "overrides": {"nvidiaDriver": {"usePrecompiled": True}}},
            "all its drivers",
        ),
    ],
)
def test_an_edit_that_stops_the_work_is_a_caution(edit, words):
    pool = {"create": False, "selector": {"team": "a"}}
    old, new = (build_plan(stack_with_pool("none", **pool | each)) for each in ({}, edit))
    assert words in " ".join(compare_all(old, new).pools[0].cautions)


def test_dropping_a_default_protection_is_a_caution():
    old, new = (
        build_plan(stack_with_pool("eks", **RESERVED["eks"] | each))
        for each in ({}, {"capacity": "on-demand"})
    )
    assert "Write protect: true" in compare_all(old, new).pools[0].cautions[0]
