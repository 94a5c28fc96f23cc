"""The operator's values, sharing, agents, delivery and images."""

import json
import re
import shlex

import pulumi_kubernetes as k8s
import pytest
import yaml

from gpufleet.api import build_plan
from gpufleet.components.layers import GpuAgent
from gpufleet.merging import merge
from gpufleet.plan.preinstalled import disagreement, policy_patch
from gpufleet.stacks import deploy, run
from gpufleet.testing.render import render
from tests.fleets import FEATURE_STACKS, feature_stack
from tests.support import A100, EXISTING, PLAIN, SLICED, Rendered, refusal, stack, stack_with_pool

PREINSTALLED = {"delivery": "preinstalled"}


def keys_of(tolerations):
    return [toleration["key"] for toleration in tolerations]


def test_release():
    inputs = Rendered(stack_with_pool("aks")).inputs("Release")
    assert {key: value for key, value in inputs.items() if key not in ("values", "compat")} == {
        "name": "gpu-operator",
        "namespace": "gpu-operator",
        "chart": "gpu-operator",
        "version": "v26.7.0",
        "repositoryOpts": {"repo": "https://helm.ngc.nvidia.com/nvidia"},
        "timeout": 1200,
        "disableOpenapiValidation": True,
    }


@pytest.mark.parametrize(
    ("location", "chart", "version"),
    [
        ("oci://example.com/charts", "oci://example.com/charts/gpu-operator", "v26.7.0"),
        ("oci://example.com/gpu-operator", "oci://example.com/gpu-operator", "v26.7.0"),
        ("./charts/operator", "./charts/operator", None),
    ],
)
def test_chart_locations(location, chart, version):
    inputs = Rendered(stack("none", charts={"gpu-operator": location})).inputs("Release")
    assert (inputs["chart"], inputs.get("version")) == (chart, version)
    assert "repositoryOpts" not in inputs


def test_overrides_add_to_our_lists():
    extra = {"name": "A", "value": "b"}
    operator = {
        "tolerations": ["both=x:NoSchedule"],
        "values": {
            "daemonsets": {"tolerations": [{"key": "operands", "operator": "Exists"}]},
            "toolkit": {"env": [extra]},
            "extraObjects": [{"kind": "ConfigMap"}],
        },
    }
    pool = PLAIN["aks"] | {"driver": "operator", "taints": ["sku=gpu:NoSchedule"]}
    values = Rendered(stack("aks", {"a": pool}, operator=operator)).values
    ours = ["nvidia.com/gpu", "sku", "both"]
    assert keys_of(values["daemonsets"]["tolerations"]) == [*ours, "operands"]
    assert keys_of(values["node-feature-discovery"]["worker"]["tolerations"])[1:] == ours
    assert values["toolkit"]["env"] == [{"name": "RUNTIME_CONFIG_SOURCE", "value": "file"}, extra]
    driver, theirs = values["extraObjects"]
    assert keys_of(driver["spec"]["tolerations"]) == [*ours, "operands"]
    assert theirs == {"kind": "ConfigMap"}


def test_each_pool_has_its_own_driver():
    pools = {
        "old": {"selector": {"a": "1"}, "gpu": "V100"},
        "new": {"selector": {"a": "2"}, "gpu": "H100", "driver": {"kernelModules": "open"}}
        | {"overrides": {"nvidiaDriver": {"repoConfig": {"name": "apt"}}}},
        "host": {"selector": {"a": "3"}, "gpu": "T4", "driver": "cloud"},
    }
    new, old = (found["spec"] for found in Rendered(stack("none", pools)).values["extraObjects"])
    assert (old["version"], old["nodeSelector"]) == ("580.173.02", {"a": "1"})
    assert (new["version"], new["kernelModuleType"]) == ("595.91.07", "open")
    assert new["repoConfig"] == {"name": "apt"}


def test_pools_with_different_sharing_share_a_cluster():
    options = {"renameByDefault": True, "failRequestsGreaterThanOne": True}
    pools = {
        "whole": PLAIN["aks"],
        "mps": PLAIN["aks"] | {"sharing": {"mode": "mps", "replicas": 3}},
        "mig": {"machine": A100, "mig": "1g.10gb", "sharing": SLICED["sharing"] | options},
    }
    config = stack("aks", pools)
    assert {pool.name: pool.advertised for pool in build_plan(config).pools} == {
        "whole": {"nvidia.com/gpu": 1},
        "mps": {"nvidia.com/gpu": 3},
        "mig": {"nvidia.com/gpu.shared": 28},
    }
    rendered = Rendered(config)
    data = {
        key: yaml.safe_load(text)
        for key, text in rendered.inputs("ConfigMap", "device-plugin")["data"].items()
    }
    resources = [{"name": "nvidia.com/gpu", "replicas": 4}]
    assert data["mig"] == {
        "version": "v1",
        "sharing": {"timeSlicing": options | {"resources": resources}},
    }
    assert (list(data), list(data["mps"]["sharing"])) == (["mig", "mps"], ["mps"])
    assert rendered.pool("mig")["inputs"]["nodeLabels"]["nvidia.com/mig.config"] == "all-1g.10gb"
    assert rendered.pool("whole")["inputs"]["nodeLabels"] == {"gpufleet/pool": "whole"}
    assert rendered.values["migManager"]["env"] == [{"name": "WITH_REBOOT", "value": "true"}]


def test_a_cloud_node_can_still_reboot_once_its_mig_layout_is_removed():
    env = Rendered(stack_with_pool("aks", machine=A100)).values["migManager"]["env"]
    assert env == [{"name": "WITH_REBOOT", "value": "true"}]


def test_the_mixed_strategy_renames_the_resource():
    pools = {"a": {"machine": A100, "mig": "3g.40gb"} | SLICED}
    (pool,) = build_plan(
        stack("aks", pools, operator={"values": {"mig": {"strategy": "mixed"}}})
    ).pools
    assert pool.advertised == {"nvidia.com/mig-3g.40gb": 8}
    assert "nvidia.com/mig-3g.40gb" in str(pool.plugin_config)


def test_editing_replicas_changes_only_the_plugins_config_map():
    def with_replicas(count):
        return Rendered(
            stack_with_pool("aks", driver="operator", sharing={"mode": "mps", "replicas": count})
        )

    two, three = with_replicas(2), with_replicas(3)
    name = three.inputs("ConfigMap", "device-plugin")["metadata"]["name"]
    assert name != two.inputs("ConfigMap", "device-plugin")["metadata"]["name"]
    assert three.values == merge(two.values, {"devicePlugin": {"config": {"name": name}}})
    assert three.pool() == two.pool()


def test_a_sole_pool_means_every_gpu_node():
    rendered = Rendered(stack_with_pool("none", **SLICED))
    assert rendered.values["devicePlugin"]["config"]["default"] == "work"
    assert "affinity" not in rendered.values["node-feature-discovery"]["worker"]
    assert not rendered.of("NodePatch")


def test_kuartis():
    pool = {
        "nodeNames": ["n1"],
        "sharing": {"mode": "kuartis", "replicas": 6, "allowMultiGpu": True},
    }
    cluster = {"context": "c", "openshift": True}
    rendered = Rendered(stack("none", {"a": pool}, cluster=cluster))
    pod = rendered.pod("kuartis-device-plugin-a")
    plugin, mps = pod["containers"]
    assert plugin["args"] == ["--vgpu=6", "--allowmultigpu=true"]
    assert mps["command"][0] == "nvidia-cuda-mps-control"
    assert "EXCLUSIVE_PROCESS" in pod["initContainers"][1]["command"][1]
    assert "dockershim" not in json.dumps(pod)
    assert (
        rendered.inputs("NodePatch")["metadata"]["labels"]["k8s.kuartis.com/accelerator"] == "vgpu"
    )
    assert rendered.values["devicePlugin"] == {"enabled": False}

    service, template = rendered.inputs("Service"), rendered.inputs("DaemonSet")["spec"]["template"]
    assert service["spec"]["selector"].items() <= template["metadata"]["labels"].items()
    monitored = rendered.inputs("ServiceMonitor")["spec"]["selector"]["matchLabels"]
    assert monitored.items() <= service["metadata"]["labels"].items()
    binding = rendered.inputs("RoleBinding")
    assert binding["roleRef"]["name"] == "system:openshift:scc:privileged"
    assert binding["subjects"][0]["name"] == pod["serviceAccountName"]


@pytest.mark.parametrize(
    ("cloud", "driver", "runtime_class"),
    [
        ("aks", "cloud", "nvidia-container-runtime"),
        ("aks", "operator", "nvidia"),
        ("gke", "cloud", "nvidia"),
        ("eks", "cloud", "nvidia"),
    ],
)
def test_agent(cloud, driver, runtime_class):
    agents = {"probe": {"image": "example.com/probe:1", "command": ["probe", "--every", 5]}}
    rendered = Rendered(stack(cloud, {"a": PLAIN[cloud] | {"driver": driver}}, agents=agents))
    pod = rendered.pod("probe")
    assert pod["runtimeClassName"] == runtime_class
    assert rendered.values.get("operator", {}).get("runtimeClass", "nvidia") == runtime_class
    assert pod["nodeSelector"] == {"nvidia.com/gpu.deploy.client": "true"}
    (wait,), (agent,) = pod["initContainers"], pod["containers"]
    assert {"name": "NVIDIA_VISIBLE_DEVICES", "value": "void"} in wait["env"]
    assert {"name": "NVIDIA_VISIBLE_DEVICES", "value": "all"} in agent["env"]
    assert agent["command"] == ["probe", "--every", "5"]
    assert "resources" not in agent
    assert rendered.inputs("DaemonSet", "probe")["metadata"]["annotations"]["pulumi.com/skipAwait"]


def with_agent(pod_spec):
    return lambda: GpuAgent("mine", run().software.operator, pod_spec, ["work"])


@pytest.mark.parametrize(
    "pod_spec",
    [
        {"nodeSelector": {"a": "b"}, "containers": [{"name": "c", "imagePullPolicy": "Always"}]},
        {"node_selector": {"a": "b"}, "containers": [{"name": "c", "image_pull_policy": "Always"}]},
        k8s.core.v1.PodSpecArgs(
            node_selector={"a": "b"},
            containers=[k8s.core.v1.ContainerArgs(name="c", image_pull_policy="Always")],
        ),
    ],
)
def test_agent_from_the_users_own_pod_spec(pod_spec):
    rendered = Rendered(stack_with_pool("eks"), program=with_agent(pod_spec))
    pod, daemon_set = rendered.pod("mine"), rendered.one("DaemonSet")
    assert pod["nodeSelector"] == {"a": "b", "nvidia.com/gpu.deploy.client": "true"}
    assert (pod["containers"][0]["imagePullPolicy"], pod["runtimeClassName"]) == (
        "Always",
        "nvidia",
    )
    assert rendered.providers[daemon_set["urn"]] == rendered.one("providers:kubernetes")["urn"]
    assert rendered.follows(daemon_set, rendered.one("Release"))


def test_an_agent_may_not_request_a_gpu():
    greedy = {"containers": [{"name": "c", "resources": {"limits": {"nvidia.com/gpu": "1"}}}]}
    message = refusal(stack_with_pool("none"), lambda config: render(config, with_agent(greedy)))
    assert message.startswith("agents.mine: requests a GPU")


@pytest.mark.parametrize("cloud", ["gke", "none"])
def test_argo_cd_carries_the_values_of_the_release(cloud):
    pools = {"a": PLAIN[cloud] | SLICED | {"driver": "operator", "taints": ["a=b:NoExecute"]}}
    keys = {"cluster": EXISTING[cloud]} if cloud in EXISTING else {}
    by_helm = Rendered(stack(cloud, pools, **keys))
    by_argo = Rendered(stack(cloud, pools, operator={"delivery": "argocd"}, **keys))
    application = by_argo.one("Application")
    metadata, spec = (application["inputs"][key] for key in ("metadata", "spec"))
    assert spec["source"]["helm"]["valuesObject"] == by_helm.values
    assert spec["source"]["targetRevision"] == by_helm.inputs("Release")["version"]
    assert spec["syncPolicy"] == {"automated": {"prune": True, "selfHeal": True}}
    assert metadata["finalizers"] == ["resources-finalizer.argocd.argoproj.io"]
    assert by_argo.follows(
        application, by_argo.one("Namespace"), by_argo.one("ConfigMap", "device-plugin")
    )
    assert not by_argo.of("Release")


def test_a_preinstalled_operator_is_left_alone():
    rendered = Rendered(stack("none", {"a": SLICED}, operator=PREINSTALLED))
    (only,) = [resource for resource in rendered.all if resource["type"].startswith("kubernetes:")]
    assert only["inputs"]["metadata"]["name"] == "gpufleet-device-plugin"
    assert only["options"]["retainOnDelete"]


def test_the_patch_keeps_the_owners_settings_and_settles_the_matter():
    pools = {"a": PLAIN["gke"] | SLICED | {"taints": ["team=a:NoSchedule", "theirs:NoExecute"]}}
    plan = build_plan(stack("gke", pools, cluster=EXISTING["gke"], operator=PREINSTALLED))
    theirs, variable = {"key": "theirs", "operator": "Exists"}, {"name": "A", "value": "b"}
    policy = {"daemonsets": {"tolerations": [theirs]}, "toolkit": {"env": [variable]}}
    command = shlex.split(disagreement(plan, policy).message.splitlines()[1])
    assert command[:-1] == [
        "kubectl",
        "patch",
        "clusterpolicy",
        "cluster-policy",
        "--type",
        "merge",
        "-p",
    ]
    patch = json.loads(command[-1])["spec"]
    assert keys_of(patch["daemonsets"]["tolerations"]) == ["theirs", "nvidia.com/gpu", "team"]
    assert patch["toolkit"]["env"][0] == variable
    assert patch["driver"] == {"enabled": False}
    assert disagreement(plan, merge(policy, patch)) is None


@pytest.mark.parametrize(
    ("pool", "policy", "patch"),
    [
        ({}, {"driver": {"enabled": False}}, {}),
        ({"sharing": "kuartis"}, {}, {"devicePlugin": {"enabled": False}}),
        (
            {},
            {"devicePlugin": {"config": {"name": "theirs", "default": "any"}}},
            {"devicePlugin": {"config": {"default": ""}}},
        ),
    ],
)
def test_the_patch_is_the_least_that_will_do(pool, policy, patch):
    assert (
        policy_patch(build_plan(stack("none", {"a": pool}, operator=PREINSTALLED)), policy) == patch
    )


def test_monitoring():
    rendered = feature_stack("aks-operator")
    labels = {"release": "prometheus"}
    monitor = rendered.values["dcgmExporter"]["serviceMonitor"]
    assert monitor == {"enabled": True, "additionalLabels": labels}
    alerts = rendered.one("PrometheusRule")
    assert alerts["inputs"]["metadata"]["labels"] == labels
    assert rendered.follows(alerts, *rendered.of("DaemonSet"), rendered.one("NicClusterPolicy"))
    assert not feature_stack("aks").of("PrometheusRule")


def images(tree):
    if isinstance(tree, dict):
        if isinstance(image := tree.get("image"), str):
            yield f"{tree['repository']}/{image}:{tree['version']}" if "version" in tree else image
        tree = list(tree.values())
    for item in tree if isinstance(tree, list) else ():
        yield from images(item)


def test_every_image_is_pinned():
    found = {image for name in FEATURE_STACKS for image in images(feature_stack(name).all)}
    assert len(found) > 12
    for image in found - {"cos-nvidia-installer:fixed"}:
        assert re.search(r"@sha256:[0-9a-f]{64}$|:[^/]*\d[^/]*$", image)


@pytest.mark.parametrize("name", ["aks-operator", "gke-existing"])
def test_the_registry_redirects_our_images(name):
    found = set(images(feature_stack(name).all)) - {
        "example.com/probe:1",
        "cos-nvidia-installer:fixed",
    }
    assert {image.partition("/")[0] for image in found} == {"mirror.example.com"}
    for daemon_set in feature_stack(name).of("DaemonSet"):
        assert daemon_set["inputs"]["spec"]["template"]["spec"]["imagePullSecrets"] == [
            {"name": "mirror"}
        ]


def test_two_fleets_may_each_have_an_agent_of_the_same_name():
    plan = build_plan(stack("none", agents={"probe": "example.com/probe:1"}))
    rendered = Rendered(
        stack("none"), program=lambda: [deploy(plan, name) for name in ("east", "west")]
    )
    assert len(rendered.by_urn) == len(rendered.all)
    east, west = (rendered.aliases[agent["urn"]] for agent in rendered.of("GpuAgent"))
    assert ([urn.rpartition("::")[2] for urn in east], west) == (["probe"], [])
