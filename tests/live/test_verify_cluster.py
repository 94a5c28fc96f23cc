"""The checks that belong to no one pool, and the report."""

import json
import random
from copy import deepcopy
from dataclasses import replace

import pytest

from gpufleet.cli import main
from gpufleet.live.verify.findings import REPAIR
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import KubernetesObject, manifest
from tests.fleets import random_fleet
from tests.live.clusters import Cluster, ago, conditions, daemon_set, taint, thing
from tests.support import FAST, PLAIN, ROCE, SLICED, write_stack

CLOUDS = ("aks", "gke", "eks", "none")
SHARED = {"work": PLAIN["aks"] | SLICED}


@pytest.mark.parametrize("cloud", CLOUDS)
def test_any_healthy_fleet_passes(cloud):
    for seed in range(10):
        pools, keys = random_fleet(cloud, seed)
        report = Cluster(cloud, pools, **keys).verify()
        assert report.settled, report.as_text()


def test_the_released_json_and_check_names():
    pools = {"work": FAST["aks"], "shared": PLAIN["aks"] | SLICED}
    report = json.loads(Cluster("aks", pools, monitoring=True).verify().as_json())
    assert list(report) == ["passed", "cluster", "pools"]
    assert (report["passed"], report["cluster"]["status"]) == (True, "ok")
    names = [check["check"] for check in report["cluster"]["checks"]]
    for name in ("ClusterPolicy", "sharing settings", "NicClusterPolicy", "monitoring"):
        assert names.count(name) == 1
    checks = report["pools"]["work"]["checks"]
    assert checks[0] == {"check": "nodes", "status": "ok", "detail": "2 ready", "nextStep": ""}
    released = {"labels", "taints", "device-plugin", "ofed-driver", "nvidia.com/gpu", "rdma/ib"}
    assert released <= {check["check"] for check in checks}
    on_gke = Cluster("gke", {"work": FAST["gke"]}).fine()
    assert on_gke["Network"] == on_gke["GKENetworkParamSet"] == "present"


def test_a_deleted_operator_under_a_stale_policy():
    cluster = Cluster("aks")
    cluster.deployments.clear()
    assert "helm get manifest -n gpu-operator gpu-operator |" in cluster.failure("gpu-operator")


@pytest.mark.parametrize(("index", "name"), [(0, "gpu-operator"), (1, "network-operator")])
def test_a_controller_without_a_pod(index, name):
    cluster = Cluster("aks", {"work": FAST["aks"]})
    cluster.deployments[index]["status"] = {}
    assert f"kubectl describe deployment -n {name} {name}" in cluster.failure(name)


def test_a_policy_that_is_missing_or_not_ready():
    cluster = Cluster("aks")
    error = {"type": "Error", "status": "True", "message": "no driver image"}
    cluster.policy["status"] = {"state": "notReady", "conditions": [error]}
    assert "It is notReady: no driver image" in cluster.failure("ClusterPolicy")
    cluster.policy = None
    assert "cluster-policy does not exist" in cluster.failure("ClusterPolicy")


def test_a_ready_policy_that_sees_no_gpu_node():
    cluster = Cluster("aks")
    cluster.policy["status"]["conditions"][0]["reason"] = "NoGPUNodes"
    assert "NoGPUNodes" in cluster.failure("ClusterPolicy")
    cluster = Cluster("aks", {"work": PLAIN["aks"] | {"nodes": {"max": 1}}}, sizes={"work": 0})
    cluster.policy["status"]["conditions"][0]["reason"] = "NoGPUNodes"
    assert cluster.verify().passed
    assert cluster.verify().as_text().startswith("cluster: unchecked")


def test_a_preinstalled_policy_that_disagrees():
    cluster = Cluster("none", operator={"delivery": "preinstalled"})
    cluster.fine()
    cluster.policy["spec"]["devicePlugin"]["enabled"] = False
    assert "kubectl patch clusterpolicy" in cluster.failure("ClusterPolicy")


def test_sharing_settings_that_are_edited_or_missing():
    cluster = Cluster("aks", SHARED)
    cluster.config_maps[0]["data"]["work"] = "version: v1"
    assert f"was edited. Next: {REPAIR}" in cluster.failure("sharing settings")
    cluster.config_maps.clear()
    assert "is missing" in cluster.failure("sharing settings")


def test_an_object_or_its_kind_is_missing():
    cluster = Cluster("aks", monitoring=True)
    cluster.objects["PrometheusRule"].clear()
    assert "Missing: PrometheusRule gpu-operator/" in cluster.failure("monitoring")
    assert [found.check for found in cluster.verify().cluster].count("monitoring") == 1
    del cluster.objects["PrometheusRule"]
    assert "Install the CRDs of monitoring.coreos.com/v1" in cluster.failure("monitoring")


def test_the_quota_that_gke_needs_for_operands():
    cluster = Cluster("gke")
    cluster.objects["ResourceQuota"].clear()
    assert "critical-pods" in cluster.failure("ResourceQuota")


class TwoQueues(Addon):
    name = "two"

    def expected_objects(self, plan):
        for namespace in "ab":
            body = manifest("example.com/v1", "Line", "q", namespace)
            yield KubernetesObject("q", body, if_missing="Jobs wait.", ready_condition="Active")


def test_an_object_must_show_its_ready_condition():
    cluster = Cluster("aks")
    cluster.plan = replace(cluster.plan, addons=(TwoQueues(),))
    queues = [thing("q", name, status={"conditions": conditions(Active="True")}) for name in "ab"]
    cluster.objects["Line"] = queues
    assert cluster.fine()["Line"] == "active"
    queues[1]["status"]["conditions"] = [{"type": "Active", "status": "False", "reason": "Stopped"}]
    assert (
        cluster.failure("Line") == "b/q is not Active: Stopped Next: kubectl describe line q -n b"
    )
    del queues[1]["status"]
    assert "No controller has said yet" in cluster.only("unchecked", "Line")
    del queues[1]
    assert "Missing: Line b/q. Jobs wait." in cluster.failure("Line")


@pytest.mark.parametrize(
    ("labels", "version", "cloud"),
    [
        ({"kubernetes.azure.com/agentpool": "gpu"}, "v1.35.2", "aks"),
        ({"cloud.google.com/gke-nodepool": "gpu"}, "v1.35.2-gke.1", "gke"),
        ({"eks.amazonaws.com/nodegroup": "gpu"}, "", "eks"),
        ({"karpenter.sh/nodepool": "gpu"}, "v1.35.2-eks-ecaa3a6", "eks"),
    ],
)
def test_cloud_none_on_a_managed_cloud(labels, version, cloud):
    cluster = Cluster("none")
    cluster.labels().update(labels)
    cluster.node()["status"]["nodeInfo"]["kubeletVersion"] = version
    assert f"Use cloud: {cloud}, with create: false" in cluster.only("warning", "cloud")


@pytest.mark.parametrize(
    ("name", "labels", "info"),
    [
        ("k3s", {}, {"kubeletVersion": "v1.35.2+k3s1"}),
        ("rke2", {}, {"kubeletVersion": "v1.35.2+rke2r1"}),
        ("microk8s", {"microk8s.io/cluster": "true"}, {}),
        ("talos", {}, {"osImage": "Talos (v1.13.4)"}),
    ],
)
def test_a_distribution_that_the_stack_does_not_name(name, labels, info):
    def running_it(**keys):
        cluster = Cluster("none", cluster={"context": "lab", **keys})
        cluster.labels().update(labels)
        cluster.node()["status"]["nodeInfo"] = info
        return cluster

    assert f"Set cluster.distribution: {name}." in running_it().only("warning", "distribution")
    assert running_it(distribution=name).fine()["distribution"] == name


def test_what_a_cluster_reports_stays_text(command):
    cluster, hostile = Cluster("aks"), "\x1b]0;title\x07\n::error::forged\x9b\u202e"
    fault = {"type": "XIDErrors", "status": "True", "message": hostile}
    cluster.node()["status"]["conditions"].append(fault)
    for flags in ((), ("--format", "json")):
        _, text = command(None, [cluster], *flags)
        assert "forged" in text
        assert all(line.isprintable() and not line.startswith("::") for line in text.split("\n"))


# The API server guarantees these wherever their parent is there.
REQUIRED = {"metadata", "name", "namespace", "type", "key", "effect", "kind"}


def _drop_fields(tree, dice, chance):
    if isinstance(tree, dict):
        for key in [key for key in tree if key not in REQUIRED and dice.random() < chance]:
            del tree[key]
    for child in (
        tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    ):
        _drop_fields(child, dice, chance)


@pytest.mark.parametrize(
    ("cloud", "pool", "keys"),
    [
        ("aks", FAST["aks"], {"monitoring": True, "cluster": {"version": "1.35"}}),
        ("gke", ROCE | {"nodes": {"max": 4}}, {}),
        ("none", SLICED, {"operator": {"delivery": "preinstalled"}}),
        ("none", {"nodeNames": ["work-0"], "gpu": "H100", "mig": "1g.10gb"}, {}),
    ],
)
def test_no_missing_optional_field_raises(cloud, pool, keys):
    full = Cluster(cloud, {"work": pool}, sizes={"work": 3}, **keys)
    full.run(daemon_set("nvidia-device-plugin-daemonset", "kube-system"), "work-0")
    full.node()["spec"] |= {"unschedulable": True, "taints": [taint("odd=1:NoSchedule")]}
    full.node()["metadata"]["creationTimestamp"] = ago(minutes=1)
    full.labels().update({"nvidia.com/gpu.product": "Tesla-T4", "nvidia.com/mig.config": "odd"})
    for pod in full.pods[::2]:
        pod["spec"]["volumes"] = [{"configMap": {"name": "settings", "optional": True}}]
        pod["status"]["conditions"] = conditions(Ready="False", PodScheduled="True")
        waiting = {"ready": False, "state": {"waiting": {"reason": "ErrImagePull"}}}
        pod["status"]["containerStatuses"][0] |= waiting
    for seed in range(150):
        dice, cluster = random.Random(seed), deepcopy(full, {id(full.plan): full.plan})
        parts = [part for part in vars(cluster).values() if isinstance(part, list)]
        objects = [*parts, cluster.policy, *cluster.objects.values()]
        _drop_fields(objects, dice, dice.choice((0.02, 0.1, 0.4)))
        report = cluster.verify()
        assert json.loads(report.as_json())["passed"] == ("FAILED" not in report.as_text()), seed


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `gpufleet verify` on a series of snapshots, one for each try."""
    (kubeconfig := tmp_path / "kubeconfig").touch()
    monkeypatch.setattr("gpufleet.live.verify.cluster.Api", lambda *_: None)
    monkeypatch.setattr("gpufleet.cli.verify.SECONDS_BETWEEN_TRIES", 0)

    def run(pools, clusters, *flags):
        series = (cluster.snapshot() for cluster in clusters)
        monkeypatch.setattr("gpufleet.live.verify.cluster.read_snapshot", lambda *_: next(series))
        path = write_stack(tmp_path, "aks", pools)
        status = main(["verify", str(path), "--kubeconfig", str(kubeconfig), *flags])
        return status, capsys.readouterr().out

    return run


def test_the_exit_status_and_waiting(command):
    pools = {"work": PLAIN["aks"] | {"nodes": {"max": 2}}}
    broken, starting, healthy = (Cluster("aks", pools) for _ in range(3))
    broken.deployments.clear()
    starting.pods.clear()
    starting.node()["metadata"]["creationTimestamp"] = ago(minutes=1)
    assert command(pools, [broken])[0] == 1
    assert command(pools, [starting])[0] == 0
    status, output = command(pools, [broken, starting, healthy], "--wait", "--format", "json")
    assert (status, json.loads(output)["pools"]["work"]["status"]) == (0, "ok")


def test_a_queue_that_is_not_active():
    cluster = Cluster("eks", queues={"ml": {"namespaces": ["a", "b"], "quota": {"work": 1}}})
    assert cluster.fine()["ClusterQueue"] == cluster.fine()["LocalQueue"] == "active"
    cluster.objects["LocalQueue"][1]["status"]["conditions"] = conditions(Active="False")
    assert "b/ml is not Active" in cluster.failure("LocalQueue")
