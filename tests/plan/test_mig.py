from itertools import product

import pytest
import yaml

from gpufleet.addons.autoscaler import RESOURCE_TAG
from gpufleet.api import build_plan
from gpufleet.catalog.gpus import GPUS
from gpufleet.plan.preinstalled import policy_patch
from gpufleet.problems import RefusedError
from tests.support import SLICED, Rendered, refusal, stack, stack_with_pool

LABEL = "nvidia.com/mig.config"
UNEVEN = {"mig": {"layout": {"3g.40gb": 1, "2g.20gb": 2}}}
# As `nvidia-smi mig -lgipp` lists them on an H100: the width, and where it may start.
PLACEMENTS = {
    "1g.10gb": (1, range(7)),
    "1g.20gb": (2, (0, 2, 4, 6)),
    "2g.20gb": (2, (0, 2, 4)),
    "3g.40gb": (4, (0, 4)),
    "4g.40gb": (4, (0,)),
    "7g.80gb": (8, (0,)),
}


def own(name, model, mig):
    return {name: {"nodeNames": [name], "gpu": {"model": model, "count": 2}, "mig": mig}}


def configs_of(rendered):
    file = rendered.inputs("ConfigMap", "-mig")
    assert file["metadata"]["name"] == rendered.values["migManager"]["config"]["name"]
    return yaml.safe_load(file["data"]["config.yaml"])["mig-configs"]


def test_a_layout_reaches_the_node_the_operator_and_the_autoscaler():
    config = stack_with_pool("eks", machine="p5.48xlarge", nodes={"max": 2}, **UNEVEN)
    counts = {"nvidia.com/mig-2g.20gb": 16, "nvidia.com/mig-3g.40gb": 8}
    (pool,), rendered = build_plan(config).pools, Rendered(config)
    assert (pool.advertised, pool.resource_name) == (counts, "nvidia.com/mig-2g.20gb")
    assert rendered.values["mig"] == {"strategy": "mixed"}
    assert configs_of(rendered) == {
        "all-disabled": [{"devices": "all", "mig-enabled": False}],
        rendered.pool()["inputs"]["labels"][LABEL]: [
            {"devices": "all", "mig-enabled": True, "mig-devices": UNEVEN["mig"]["layout"]}
        ],
    }
    assert rendered.follows(
        rendered.one("Release", "gpu-operator"), rendered.one("ConfigMap", "-mig")
    )
    tags = rendered.pool()["inputs"]["tags"]
    assert {name: int(tags[RESOURCE_TAG + name]) for name in counts} == counts


def test_the_file_keeps_the_profiles_of_other_pools():
    pools = own("a", "H100", UNEVEN["mig"]) | own("b", "H100", "3g.40gb")
    pools |= own("c", "A100-40GB", "1g.10gb") | own("d", "A100-80GB", "1g.10gb")
    pools |= own("e", "A30", "all-balanced")
    config = stack("none", pools)
    configs = configs_of(Rendered(config))
    for pool in build_plan(config).pools:
        device = pool.machine.gpu.pci_ids[0]
        entries = configs[pool.labels[LABEL]]
        (entry,) = [each for each in entries if device in each.get("device-filter", [device])]
        made = {f"nvidia.com/mig-{name}": 2 * n for name, n in entry["mig-devices"].items()}
        assert made == pool.advertised
    assert [each["mig-devices"] for each in configs["all-1g.10gb"]] == [
        {"1g.10gb": 4},
        {"1g.10gb": 7},
    ]


def test_all_balanced_needs_no_file():
    config = stack("none", own("a", "H100", "all-balanced"))
    (pool,), rendered = build_plan(config).pools, Rendered(config)
    assert pool.labels[LABEL] == "all-balanced"
    assert pool.advertised == {
        "nvidia.com/mig-1g.10gb": 4,
        "nvidia.com/mig-2g.20gb": 2,
        "nvidia.com/mig-3g.40gb": 2,
    }
    assert rendered.values["mig"] == {"strategy": "mixed"}
    assert "config" not in rendered.values["migManager"]


def test_time_slicing_shares_every_profile():
    sharing = {"sharing": SLICED["sharing"] | {"renameByDefault": True}}
    (pool,) = build_plan(stack_with_pool("eks", machine="p5.4xlarge", **UNEVEN | sharing)).pools
    assert pool.advertised == {
        "nvidia.com/mig-2g.20gb.shared": 8,
        "nvidia.com/mig-3g.40gb.shared": 4,
    }
    shared = pool.plugin_config["sharing"]["timeSlicing"]["resources"]
    assert [f"{each['name']}.shared" for each in shared] == list(pool.advertised)


def test_an_edit_changes_the_label_and_the_order_of_keys_does_not():
    def label(layout):
        return (
            build_plan(stack("none", own("a", "H100", {"layout": layout}))).pools[0].labels[LABEL]
        )

    assert label({"3g.40gb": 1, "1g.10gb": 2}) == label({"1g.10gb": 2, "3g.40gb": 1})
    assert label({"3g.40gb": 1, "1g.10gb": 2}) != label({"3g.40gb": 1, "1g.10gb": 3})


def can_place(instances, taken=frozenset()):
    if not instances:
        return True
    width, starts = PLACEMENTS[instances[0]]
    spans = (set(range(start, start + width)) for start in starts)
    return any(not span & taken and can_place(instances[1:], taken | span) for span in spans)


def test_a_layout_is_accepted_exactly_when_its_instances_can_be_placed():
    accepted = 0
    for counts in product(*(range(GPUS["H100"].mig[name] + 1) for name in PLACEMENTS)):
        layout = {name: n for name, n in zip(PLACEMENTS, counts, strict=True) if n}
        instances = [name for name in reversed(layout) for _ in range(layout[name])]
        if not 0 < sum(int(name[0]) for name in instances) <= 8:
            continue
        try:
            fits = bool(build_plan(stack("none", own("a", "H100", {"layout": layout}))))
        except RefusedError:
            fits = False
        assert fits == can_place(instances), layout
        accepted += fits
    assert accepted == 77


@pytest.mark.parametrize(
    "mig",
    [
        {},
        {"layout": {}},
        {"layout": {"big": 1}},
        {"layout": {"1g.10gb": 0}},
        {"layout": [1]},
        {"profile": "1g.10gb", "layout": {"1g.10gb": 1}},
        "balance",
    ],
)
def test_a_malformed_split_names_its_key(mig):
    assert refusal(stack("none", own("a", "H100", mig))).startswith("pools.a.mig")


def test_a_preinstalled_operator_is_told_of_the_file_which_outlives_the_stack():
    config = stack("none", own("a", "H100", UNEVEN["mig"]), operator={"delivery": "preinstalled"})
    plan, file = build_plan(config), Rendered(config).one("ConfigMap", "-mig")
    patch = policy_patch(plan, {})
    name = file["inputs"]["metadata"]["name"]
    assert patch == {"mig": {"strategy": "mixed"}, "migManager": {"config": {"name": name}}}
    assert policy_patch(plan, patch) == {}
    assert file["options"]["retainOnDelete"]
