"""Judges random fleets by their rendered resources alone, with no help from the plan."""

import pytest
import yaml

from gpufleet.sandbox.nodes import existing_groups, group_of
from gpufleet.spec.parse import parse
from tests.fleets import random_fleet
from tests.support import Rendered, stack


def tolerates(tolerations, taint):
    return any(
        each["key"] == taint["key"]
        and each.get("effect", taint["effect"]) == taint["effect"]
        and (each["operator"] == "Exists" or each.get("value", "") == taint.get("value", ""))
        for each in tolerations
    )


def lands(pod, node):
    """The scheduler's verdict, on a node that the operator has already marked."""
    labels = node.labels | {"nvidia.com/gpu.deploy.client": "true"}
    affinity = pod.get("nodeAffinity") or pod.get("affinity", {}).get("nodeAffinity")
    terms = affinity and affinity["requiredDuringSchedulingIgnoredDuringExecution"]

    def holds(test):
        return test["key"] in labels and (
            test["operator"] == "Exists" or labels[test["key"]] in test["values"]
        )

    return (
        pod.get("nodeSelector", {}).items() <= labels.items()
        and (
            not terms
            or any(all(map(holds, t["matchExpressions"])) for t in terms["nodeSelectorTerms"])
        )
        and all(tolerates(pod.get("tolerations", ()), taint) for taint in node.taints)
    )


def nodes_of(rendered, config):
    nodes = {group.name: group for group in existing_groups(parse(config).spec, [])[1:]}
    for patch in rendered.of("NodePatch"):
        metadata = patch["inputs"]["metadata"]
        (owner,) = [node for node in nodes.values() if metadata["name"] in node.node_names]
        owner.labels |= metadata["labels"]
    for pool in rendered.gpu_pools:
        is_eks = pool["type"].startswith("aws:")
        template = rendered.inputs("LaunchTemplate", pool["name"]) if is_eks else {}
        group = group_of(pool["type"], pool["inputs"], template, {})
        nodes[group.name] = group
    return nodes


def layers_on(rendered, node):
    return [
        found["inputs"]["metadata"]["labels"]["gpufleet/layer"]
        for found in rendered.of("DaemonSet")
        if lands(found["inputs"]["spec"]["template"]["spec"], node)
    ]


def expected_layers(cloud, name, pool):
    by_cloud, fast = pool["driver"] == "cloud", "fabric" in pool
    mega = pool.get("machine") == "a3-megagpu-8g"
    conditions = {
        "agent": name == "p0",
        "kuartis-device-plugin": pool.get("sharing") == "kuartis",
        "nvidia-driver-installer": cloud == "gke" and by_cloud,
        "nvidia-peermem-reloader": cloud == "aks" and fast and by_cloud,
        "nccl-tcpxo-installer": fast and mega,
        "nri-device-injector": fast and mega,
        "nccl-rdma-installer": cloud == "gke" and fast and not mega,
    }
    return sorted(layer for layer, holds in conditions.items() if holds)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("cloud", ["aks", "gke", "eks", "none"])
def test_pools_and_software_agree(cloud, seed):
    pools, keys = random_fleet(cloud, seed)
    config = stack(cloud, pools, **keys)
    rendered = Rendered(config)
    values, nodes = rendered.values, nodes_of(rendered, config)
    assert nodes.keys() == pools.keys()
    discovery = values["node-feature-discovery"]
    sharing = next((found["inputs"]["data"] for found in rendered.of("ConfigMap")), {})

    for name, node in nodes.items():
        pool, layers = pools[name], layers_on(rendered, node)
        assert lands(discovery["worker"], node)
        assert lands(values["daemonsets"], node)
        assert sorted(layers) == expected_layers(cloud, name, pool)

        drivers = [d for d in values.get("extraObjects", ()) if lands(d["spec"], node)]
        assert (
            len(drivers) + node.hardware.host_driver + layers.count("nvidia-driver-installer") == 1
        )
        if values["driver"]["enabled"]:
            assert values["driver"]["nvidiaDriverCRD"] == {
                "enabled": True,
                "deployDefaultCR": False,
            }
        else:
            assert not drivers

        by_gke = cloud == "gke" and "gke-no-default-nvidia-gpu-device-plugin" not in node.labels
        assert (
            values["devicePlugin"]["enabled"] + by_gke + layers.count("kuartis-device-plugin") == 1
        )

        key = node.labels.get("nvidia.com/device-plugin.config")
        assert not values["devicePlugin"].get("config", {}).get("default")
        assert bool(key) == isinstance(pool.get("sharing"), dict)
        if key:
            (strategy,) = yaml.safe_load(sharing[key])["sharing"].values()
            assert strategy["resources"][0]["replicas"] == pool["sharing"]["replicas"]

        for policy in rendered.of("NicClusterPolicy"):
            assert lands(policy["inputs"]["spec"], node) == ("fabric" in pool)
        for release in rendered.of("Release"):
            chart = release["inputs"]["values"]
            if allowed := chart.get("supportedInstanceLabels"):
                selected = node.labels[allowed["keys"][0]] in allowed["values"]
                assert (selected and lands(chart, node)) == ("fabric" in pool)
                continue
            controllers = [
                chart,
                chart.get("operator", {}),
                discovery["master"],
                discovery.get("gc", {}),
            ]
            for controller in controllers:
                assert not any(tolerates(controller.get("tolerations", ()), t) for t in node.taints)

    fast = any("fabric" in pool for pool in pools.values())
    assert bool(rendered.of("NicClusterPolicy")) == (fast and cloud == "aks")
    charts = {release["inputs"]["name"] for release in rendered.of("Release")}
    assert ("aws-efa-k8s-device-plugin" in charts) == (fast and cloud == "eks")
