"""The checks of a pool. Each test breaks one thing in a healthy cluster."""

import json
import shlex
from dataclasses import replace

import pytest

from gpufleet.live.access import Stack
from gpufleet.live.kube import required_terms, satisfies
from gpufleet.live.verify.nodes import gpu_model
from tests.live.clusters import Cluster, ago, conditions, daemon_set, taint, thing
from tests.support import A100, EXISTING, FAST, MACHINES, PLAIN, ROCE, SLICED

GPU, PLUGIN = "nvidia.com/gpu", "nvidia-device-plugin-daemonset"
DRAIN = "gpufleet drain prod work --node work-0"
THEIRS = {"create": False, "selector": {"karpenter.sh/nodepool": "gpu"}, "machine": "g6.xlarge"}


def with_pool(cloud="aks", sizes=None, keys=None, **pool):
    return Cluster(cloud, {"work": PLAIN[cloud] | pool}, sizes, **keys or {})


def with_their_pool(sizes=None, **pool):
    return with_pool("eks", sizes, {"cluster": EXISTING["eks"]}, **THEIRS | pool)


def failures(cluster):
    return {f.check: f"{f.detail} {f.next_step}" for f in cluster.verify().awaited}


def test_too_few_and_too_many_nodes():
    assert "1 match gpufleet/pool=work; the plan has at least 2" in (
        with_pool(nodes=2, sizes={"work": 1}).failure("nodes")
    )
    assert "2 at most, not 3" in with_pool(nodes=2, sizes={"work": 3}).only("warning", "nodes")


def test_a_named_node_that_does_not_exist():
    cluster = with_pool("none", nodeNames=["a", "b"])
    cluster.nodes.pop()
    assert "On b: no such node exists." in cluster.failure("nodes")


def test_an_empty_pool_is_unchecked_unless_the_stack_never_created_it():
    cluster = with_pool(nodes={"max": 2}, sizes={"work": 0})
    assert "scaled to zero" in cluster.only("unchecked", "nodes")
    cluster.stack = Stack(deployed_pools=frozenset({"work"}))
    cluster.only("unchecked", "nodes")
    cluster.stack = Stack(deployed_pools=frozenset({"other"}))
    assert "did not have this pool. Next: pulumi up" in cluster.failure("nodes")


@pytest.mark.parametrize(
    ("statuses", "cause"),
    [
        ({"Ready": "Unknown"}, "is not Ready"),
        ({"Ready": "True", "DiskPressure": "True"}, "has DiskPressure"),
        ({"Ready": "True", "MemoryPressure": "True", "DiskPressure": "False"}, "MemoryPressure"),
        ({"Ready": "True", "PIDPressure": "True"}, "has PIDPressure"),
    ],
)
def test_a_node_that_takes_no_pod(statuses, cause):
    cluster = with_pool()
    cluster.node()["status"]["conditions"] = conditions(**statuses)
    assert cause in cluster.failure("nodes")
    assert cluster.failure("nodes").endswith("kubectl describe node work-0")


def test_a_cordoned_node_and_who_cordoned_it():
    cluster = with_pool()
    cluster.node()["spec"]["unschedulable"] = True
    assert cluster.failure("nodes").endswith("is cordoned. Next: kubectl uncordon work-0")
    cluster.labels()["nvidia.com/gpu-driver-upgrade-state"] = "pod-deletion-required"
    assert "cordoned for a driver upgrade" in cluster.failure("nodes")
    cluster.node()["metadata"]["annotations"] = {"gpufleet/drained": "true"}
    assert cluster.failure("nodes").endswith(f"{DRAIN} --undo")


@pytest.mark.parametrize(
    ("cloud", "kind", "healthy", "broken", "status"),
    [
        ("aks", "GPUMissing", "False", "True", "failed"),
        ("aks", "XIDErrors", "False", "True", "failed"),
        ("aks", "NVLinkStatusInactive", "False", "True", "failed"),
        ("aks", "IBLinkFlapping", "False", "True", "failed"),
        ("aks", "GPUClockThrottling", "False", "True", "warning"),
        ("eks", "AcceleratedHardwareReady", "True", "False", "failed"),
        ("gke", "XidCriticalError", "False", "True", "failed"),
        ("none", "XIDErrors", "False", "True", "failed"),
    ],
)
def test_a_fault_that_the_cloud_reports(cloud, kind, healthy, broken, status):
    cluster = with_pool(cloud)
    reported = {"type": kind, "status": healthy, "message": "XID 79"}
    cluster.node()["status"]["conditions"].append(reported)
    assert cluster.fine()["GPU health"] == "no fault reported"
    reported["status"] = broken
    assert cluster.only(status, "GPU health").endswith(f"XID 79 Next: {DRAIN}")


@pytest.mark.parametrize(
    ("model", "right", "wrong"),
    [
        ("T4", "Tesla-T4-SHARED", "NVIDIA-T4G"),
        ("A10", "NVIDIA-A10-4Q", "NVIDIA-A10G"),
        ("L4", "NVIDIA-L4", "NVIDIA-L40S"),
        ("A100-40GB", "NVIDIA-A100-SXM4-40GB-MIG-1g.5gb", "NVIDIA-A100-SXM4-80GB-MIG-3g.40gb"),
        ("A100-80GB", "NVIDIA-A100-80GB-PCIe", "NVIDIA-A100-PCIE-40GB"),
        ("H100", "NVIDIA-H100-80GB-HBM3", "NVIDIA-H100-NVL"),
        ("H100-NVL", "NVIDIA-H100-NVL-SHARED", "NVIDIA-H100-PCIe"),
        ("B200", "NVIDIA-B200", "NVIDIA-GB200"),
        ("RTX-PRO-6000", "NVIDIA-RTX-PRO-6000-Blackwell-Server-Edition", "NVIDIA-GeForce-GTX-1650"),
        ("RTX4090", "NVIDIA-GeForce-RTX-4090", "NVIDIA-L4"),
    ],
)
def test_another_gpu_model(model, right, wrong):
    cluster = with_pool("none", gpu=model)
    cluster.labels()["nvidia.com/gpu.product"] = right
    assert cluster.fine()["GPU model"] == model
    cluster.labels()["nvidia.com/gpu.product"] = wrong
    assert f"the plan has {model}. Next: Correct pools.work.gpu" in cluster.failure("GPU model")


def test_the_gpu_of_every_machine_is_recognised():
    cluster = with_pool()
    for machine in (each for machines in MACHINES.values() for each in machines.values()):
        cluster.labels()["nvidia.com/gpu.product"] = f"NVIDIA-{machine.gpu.model}"
        pool = replace(cluster.plan.pool("work"), machine=machine)
        assert not list(gpu_model(cluster.node(), pool)), machine.name


def test_two_names_that_the_catalog_lacks_are_only_a_warning():
    cluster = with_pool("none", gpu="Ada 6000")
    cluster.labels()["nvidia.com/gpu.product"] = "NVIDIA-RTX-6000"
    assert "its GPU is NVIDIA-RTX-6000" in cluster.only("warning", "GPU model")


def test_another_driver_version():
    label = "nvidia.com/cuda.driver-version.full"
    cluster = with_pool(driver={"source": "operator", "version": "580.173.02"})
    cluster.labels()[label] = "580.173.02"
    assert cluster.fine()["driver version"] == "580.173.02"
    cluster.labels()[label] = "580.65.06"
    assert "is 580.65.06; the plan has 580.173.02" in cluster.failure("driver version")
    # The cloud chooses its own, and so does the owner of a preinstalled operator.
    for theirs in (with_pool(), with_pool("none", keys={"operator": {"delivery": "preinstalled"}})):
        theirs.labels()[label] = "580.65.06"
        assert "driver version" not in theirs.fine()


@pytest.mark.parametrize(
    ("cloud", "own", "right", "wrong"),
    [
        ("aks", {}, "v1.35.2", "v1.34.9"),
        ("aks", {"version": "1.34.2"}, "v1.34.2", "v1.34.20"),
        ("eks", {}, "v1.35.2-eks-ecaa3a6", "v1.34.2-eks-ecaa3a6"),
        ("eks", {"version": "1.34"}, "v1.34.2-eks-ecaa3a6", "v1.35.2-eks-ecaa3a6"),
        ("gke", {"version": "1.34.2-gke.100"}, "v1.34.2-gke.100", "v1.34.2-gke.200"),
    ],
)
def test_another_kubernetes_version(cloud, own, right, wrong):
    cluster = with_pool(cloud, keys={"cluster": {"version": "1.35"}}, **own)
    cluster.node()["status"]["nodeInfo"]["kubeletVersion"] = right
    assert "Kubernetes version" in cluster.fine()
    cluster.node()["status"]["nodeInfo"]["kubeletVersion"] = wrong
    assert f"it runs Kubernetes {wrong}" in cluster.failure("Kubernetes version")


def test_gke_chooses_the_version_of_a_pool_that_is_not_held():
    cluster = with_pool("gke", keys={"cluster": {"version": "1.35"}})
    cluster.node()["status"]["nodeInfo"]["kubeletVersion"] = "v1.36.1-gke.1"
    assert "Kubernetes version" not in cluster.fine()


def test_a_lost_label_and_one_too_many():
    cluster = with_pool(**SLICED)
    del cluster.labels()["nvidia.com/device-plugin.config"]
    fix = "kubectl label node work-0 --overwrite nvidia.com/device-plugin.config=work"
    assert cluster.failure("labels").endswith(fix)
    cluster = with_pool()
    cluster.labels()["nvidia.com/mig.config"] = "all-disabled"
    cluster.fine()
    cluster.labels()["nvidia.com/mig.config"] = "all-1g.10gb"
    assert cluster.failure("labels").endswith("--overwrite nvidia.com/mig.config-")


def test_a_lost_taint_and_a_stray_one():
    cluster = with_pool()
    cluster.node()["spec"]["taints"].append(taint("oops=1:NoExecute"))
    assert "kubectl taint node work-0 oops=1:NoExecute-" in cluster.failure("taints")
    cluster.pods.remove(cluster.pod(PLUGIN))
    assert "does not tolerate the taint oops=1:NoExecute" in failures(cluster)["device-plugin"]
    cluster = with_pool()
    cluster.node()["spec"]["taints"].clear()
    assert "nvidia.com/gpu=present:NoSchedule is missing" in cluster.failure("taints")


def test_a_taint_that_only_the_operands_tolerate():
    cluster = with_pool(keys={"operator": {"tolerations": ["team"]}})
    cluster.node()["spec"]["taints"].append(taint("team=a:NoSchedule"))
    assert "workloads must also tolerate team=a" in cluster.only("warning", "taints")


def test_a_layer_without_a_pod():
    cluster = with_pool()
    cluster.pod(PLUGIN)["metadata"]["deletionTimestamp"] = ago(seconds=1)
    assert "has no pod" in cluster.failure("device-plugin")
    cluster.daemon_set(PLUGIN)["spec"]["template"]["spec"]["nodeSelector"] = {"a": "b"}
    assert "waits for the node label a=b" in cluster.failure("device-plugin")
    cluster.daemon_sets.remove(cluster.daemon_set(PLUGIN))
    assert "the DaemonSet of device-plugin does not exist" in cluster.failure("device-plugin")


def make_unready(pod, reason=None):
    pod["status"]["conditions"] = conditions(Ready="False")
    state = {"waiting": {"reason": reason}} if reason else {"running": {}}
    pod["status"]["containerStatuses"][0] |= {"ready": False, "state": state}


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("ImagePullBackOff", "the image example.com/a:1 does not pull"),
        ("CrashLoopBackOff", f"kubectl logs -n gpu-operator {PLUGIN}-work-0 -c main --previous"),
        ("ContainerCreating", "its pod has not started"),
        (None, "its container main is not ready"),
    ],
)
def test_a_pod_that_is_not_ready(reason, expected):
    cluster = with_pool()
    make_unready(cluster.pod(PLUGIN), reason)
    assert expected in cluster.failure("device-plugin")


def test_a_pod_that_lacks_room_or_its_config_map():
    cluster = with_pool()
    make_unready(pod := cluster.pod(PLUGIN))
    pod["spec"]["volumes"] = [{"configMap": {"name": "gone"}}]
    assert "needs the missing ConfigMap gone" in cluster.failure("device-plugin")
    pinned = {"nodeSelectorTerms": [{"matchFields": [{"values": ["work-0"]}]}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": pinned}
    pod["spec"] = {"affinity": {"nodeAffinity": required}}
    pod["status"]["conditions"] = [{"type": "PodScheduled", "status": "False", "message": "full"}]
    assert "cannot be scheduled: full" in cluster.failure("device-plugin")


def test_peermem_that_does_not_load_is_only_a_warning():
    cluster = with_pool(**FAST["aks"])
    make_unready(cluster.pod("nvidia-peermem-reloader-work"))
    assert "nvidia-peermem is not loaded" in cluster.only("warning", "nvidia-peermem-reloader")


def test_a_mig_layout_that_failed():
    cluster = with_pool(machine=A100, mig="1g.10gb")
    assert cluster.fine()["mig"] == "1g.10gb"
    cluster.labels()["nvidia.com/mig.config.state"] = "failed"
    assert "the MIG layout is failed" in cluster.failure("mig")


@pytest.mark.parametrize("resource", [GPU, "rdma/ib"])
def test_a_wrong_count_leads_to_drain(resource):
    cluster = with_pool(**FAST["aks"])
    status = cluster.node()["status"]
    status["allocatable"][resource] = "7"
    assert cluster.failure(resource).endswith(f"has 8. A device is unhealthy. Next: {DRAIN}")
    status["capacity"][resource] = "7"
    assert cluster.failure(resource).endswith(f"If a device is lost: {DRAIN}")
    del status["allocatable"][resource]
    assert f"it advertises 0 {resource}" in cluster.failure(resource)


def test_a_count_that_the_plan_does_not_know():
    cluster = with_pool("none", **SLICED)
    cluster.node()["status"]["allocatable"][GPU] = "1k"
    assert cluster.fine()[GPU] == "some on each node"
    cluster.node()["status"]["allocatable"][GPU] = "6"
    assert "a multiple of 4" in cluster.failure(GPU)


def test_rdma_nics_count_whether_published_or_held():
    cluster = Cluster("gke", {"work": ROCE})
    lost = cluster.slices[0]["spec"]["devices"].pop()
    assert "publishes 7 RDMA NICs" in cluster.failure("RDMA NICs")
    request = {"exactly": {"deviceClassName": "mrdma.google.com"}}
    held = {"devices": {"results": [{"pool": "work-0", "device": lost["name"]}]}}
    claim = thing("a", "ml", spec={"devices": {"requests": [request]}}, status={"allocation": held})
    cluster.claims.append(claim)
    cluster.fine()


def test_nodes_with_one_cause_share_a_line():
    cluster = with_pool(nodes=5)
    for node in cluster.nodes:
        node["spec"]["unschedulable"] = True
    assert cluster.failure("nodes").startswith("On work-0, work-1, work-2 and 2 more: ")


def start(cluster, name, **age):
    """Makes a node look as it does soon after it joins, and the operator say so."""
    node = cluster.node(name)
    node["metadata"]["creationTimestamp"] = ago(**age)
    node["status"] |= {"allocatable": {}, "conditions": conditions(Ready="False")}
    node["spec"]["taints"].append(taint("node.cilium.io/agent-not-ready:NoSchedule"))
    cluster.pods = [pod for pod in cluster.pods if pod["spec"]["nodeName"] != name]
    error = {"type": "Error", "status": "True", "reason": "OperandNotReady"}
    cluster.policy["status"] = {"state": "notReady", "conditions": [error]}


@pytest.mark.parametrize("owner", ["ours", "theirs"])
def test_a_node_that_was_just_added_is_starting(owner):
    sizes = {"work": 2}
    cluster = (
        with_pool("eks", sizes, nodes={"max": 3}) if owner == "ours" else with_their_pool(sizes)
    )
    start(cluster, "work-1", minutes=1)
    report = cluster.verify()
    assert report.passed and not report.settled
    details = [found.detail for found in report.pools["work"] if found.check == "nodes"]
    assert details == ["Just added, and still starting: work-1.", "1 ready"]
    cluster.node("work-1")["metadata"]["creationTimestamp"] = ago(minutes=16)
    assert {"nodes", "device-plugin", GPU, "ClusterPolicy"} <= failures(cluster).keys()
    assert not cluster.verify().passed


def test_a_pool_whose_only_node_is_starting_is_unchecked():
    cluster = with_pool(nodes={"max": 3})
    start(cluster, "work-0", minutes=1)
    assert [found.status for found in cluster.verify().pools["work"]] == ["unchecked"]


@pytest.mark.parametrize("nodes", [1, {"min": 1, "max": 3}])
def test_a_starting_node_that_the_pool_must_have_fails(nodes):
    cluster = with_pool(nodes=nodes)
    start(cluster, "work-0", minutes=1)
    assert not cluster.verify().passed


def test_a_new_node_is_not_excused_for_what_time_does_not_mend():
    cluster = with_pool(nodes={"max": 3})
    cluster.node()["metadata"]["creationTimestamp"] = ago(minutes=1)
    make_unready(cluster.pod(PLUGIN), "ImagePullBackOff")
    assert "does not pull" in cluster.failure("device-plugin")


@pytest.mark.parametrize("key", ["ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted", None])
def test_a_node_that_is_being_removed(key):
    cluster = with_pool(nodes={"max": 3}, sizes={"work": 2})
    node = cluster.node("work-1")
    node["spec"] = {"unschedulable": True, "taints": [taint(f"{key}:NoSchedule")] if key else []}
    node["metadata"] |= {} if key else {"deletionTimestamp": ago(seconds=5)}
    node["status"] = {}
    assert "Being removed, and not checked: work-1." in cluster.only("warning", "nodes")


def patched_terms(text):
    words = shlex.split(text.partition("Next: ")[2])
    patch = json.loads(words[words.index("-p") + 1])
    return required_terms(patch["spec"]["template"]["spec"])


def lands_on(terms, labels):
    return any(satisfies(labels, term["matchExpressions"]) for term in terms)


def test_eksctls_plugin_on_our_nodes():
    cluster = with_pool("eks")
    cluster.labels()["eks.amazonaws.com/nodegroup"] = "work"
    cluster.run(daemon_set(PLUGIN, "kube-system"), "another-node")
    cluster.fine()
    cluster.run(daemon_set(PLUGIN, "kube-system"), "work-0")
    text = cluster.failure("one device plugin")
    assert f"kube-system/{PLUGIN}, which eksctl installs" in text
    assert not lands_on(patched_terms(text), cluster.labels())
    assert lands_on(patched_terms(text), {"eks.amazonaws.com/nodegroup": "theirs"})
    # It does not stand in for ours, though it has the same name.
    cluster.pods.remove(next(pod for pod in cluster.pods if PLUGIN in pod["metadata"]["name"]))
    assert "has no pod" in failures(cluster)["device-plugin"]


def test_the_patch_keeps_the_plugins_own_affinity_and_its_other_nodes():
    cluster = with_their_pool(selector={"a": "1", "b": "2"})
    terms = [{"matchExpressions": [{"key": "gpu", "operator": "Exists"}]}]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    theirs = daemon_set("nvdp-nvidia-device-plugin", "nvdp", affinity={"nodeAffinity": required})
    cluster.run(theirs, "work-0")
    terms = patched_terms(cluster.failure("one device plugin"))
    nodes = [{"gpu": "", "a": "1", "b": "2"}, {"gpu": "", "a": "1"}, {"a": "9"}]
    assert [lands_on(terms, labels) for labels in nodes] == [False, True, False]


def test_gkes_plugin_is_kept_off_by_a_label():
    cluster = with_pool("gke")
    cluster.labels()["cloud.google.com/gke-nodepool"] = "work"
    cluster.run(daemon_set("nvidia-gpu-device-plugin-large-cos", "kube-system"), "work-0")
    assert "gke-no-default-nvidia-gpu-device-plugin=true" in cluster.failure("one device plugin")


def test_other_device_plugins_are_no_second_one():
    cluster = with_pool(sharing={"mode": "mps", "replicas": 2})
    for name in (
        "aws-efa-k8s-device-plugin",
        "network-operator-sriov-device-plugin",
        "nvdp-nvidia-device-plugin-gpu-feature-discovery",
    ):
        cluster.run(daemon_set(name, "kube-system"), "work-0")
    assert cluster.fine()["one device plugin"] == "no second one"


def test_their_nodes_come_and_go():
    assert with_their_pool({"work": 5}).fine()["nodes"] == "5 ready"
    text = with_their_pool({"work": 0}).only("unchecked", "nodes")
    assert "No node matches karpenter.sh/nodepool=gpu" in text


@pytest.mark.parametrize(
    ("keys", "label"),
    [
        (SLICED, "nvidia.com/device-plugin.config"),
        ({"machine": "p5.48xlarge", "mig": "1g.10gb"}, "nvidia.com/mig.config"),
    ],
)
def test_their_nodes_need_the_label_of_sharing_or_mig(keys, label):
    cluster = with_their_pool(**keys)
    value = cluster.labels().pop(label)
    assert f"{label}={value} is missing. Next: Add it to the template" in cluster.failure("labels")


def test_nodes_with_their_own_software():
    cluster = with_their_pool(software=False)
    cluster.policy, cluster.deployments, cluster.daemon_sets = None, [], []
    cluster.labels()["nvidia.com/device-plugin.config"] = "theirs"
    cluster.run(daemon_set(PLUGIN, "kube-system"), "work-0")
    assert cluster.fine().keys() == {"nodes", "labels", "taints", "one device plugin", GPU}
    cluster.run(daemon_set(PLUGIN, "gpu-operator"), "work-0")
    assert "nvidia.com/gpu.deploy.operands=false" in cluster.failure("one device plugin")
    cluster.pods.clear()
    cluster.node()["status"]["allocatable"].clear()
    assert "Look for the pod of its device plugin" in cluster.failure(GPU)


def test_a_node_that_the_clusters_own_discovery_has_not_reached():
    cluster = with_pool("eks", keys={"operator": {"values": {"nfd": {"enabled": False}}}})
    assert "Let its worker tolerate the pool's taints" in cluster.failure("node-discovery")
    cluster.labels()["feature.node.kubernetes.io/pci-0302_10de.present"] = "true"
    cluster.fine()


def test_another_plugin_in_place_of_the_operators():
    cluster = with_pool(keys={"operator": {"values": {"devicePlugin": {"enabled": False}}}})
    cluster.run(daemon_set("hami-device-plugin", "kube-system"), "work-0")
    cluster.node()["status"]["allocatable"].clear()
    assert GPU not in cluster.fine()
    cluster.run(daemon_set(PLUGIN, "kube-system"), "work-0")
    assert "two device plugins run: kube-system/hami" in cluster.failure("one device plugin")


@pytest.mark.parametrize("profile", ["3g.40gb", "2g.20gb"])
def test_each_resource_of_a_mig_layout(profile):
    cluster = with_pool(machine=A100, mig={"layout": {"3g.40gb": 1, "2g.20gb": 2}})
    cluster.fine()
    del cluster.node()["status"]["allocatable"][resource := f"nvidia.com/mig-{profile}"]
    assert f"it advertises 0 {resource}" in cluster.failure(resource)
