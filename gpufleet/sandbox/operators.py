"""Stands in for the GPU and Network Operators' controllers, from the live custom resources."""

from collections.abc import Iterator

from gpufleet.live.kube import Api, is_ready, labels_of, name_of
from gpufleet.merging import Json, dig, digest, without_empty
from gpufleet.sandbox.node_agents import FEATURE, NIC_POLICIES, POLICIES, set_labels

DEPLOY = "nvidia.com/gpu.deploy"
STAND_IN = "sandbox.gpufleet/revision"
# DaemonSet name: the ClusterPolicy's section, and the node label that asks for it.
_OPERANDS = {
    "nvidia-driver-daemonset": ("driver", "driver"),
    "nvidia-container-toolkit-daemonset": ("toolkit", "container-toolkit"),
    "nvidia-operator-validator": ("validator", "operator-validator"),
    "nvidia-device-plugin-daemonset": ("devicePlugin", "device-plugin"),
    "nvidia-device-plugin-mps-control-daemon": ("devicePlugin", "device-plugin"),
    "gpu-feature-discovery": ("gfd", "gpu-feature-discovery"),
    "nvidia-dcgm-exporter": ("dcgmExporter", "dcgm-exporter"),
    "nvidia-mig-manager": ("migManager", "mig-manager"),
}
_NIC_OPERANDS = {
    "mofed-ubuntu24.04-ds": "ofedDriver",
    "network-operator-sriov-device-plugin": "sriovDevicePlugin",
    "rdma-shared-dp-ds": "rdmaSharedDevicePlugin",
}


def reconcile(api: Api, nodes: list[Json], pods: list[Json]) -> None:
    """A controller acts only while its own pod runs."""
    running = {
        labels_of(pod).get("app.kubernetes.io/name"): pod["metadata"]["namespace"]
        for pod in filter(is_ready, pods)
    }
    wanted: list[Json] = []
    if namespace := running.get("gpu-operator"):
        for policy in api.items(POLICIES):
            gpu_nodes = _label_gpu_nodes(api, nodes)
            wanted += _operands(policy, namespace)
            wanted += _drivers(api, policy, namespace)
            _cluster_objects(api, policy, namespace)
            _report(api, policy, gpu_nodes)
    if namespace := running.get("network-operator"):
        for policy in api.items(NIC_POLICIES):
            wanted += _nic_operands(policy, namespace)

    live = {name_of(d): d for d in api.items(f"/apis/apps/v1/daemonsets?labelSelector={STAND_IN}")}
    for daemon_set in wanted:
        present = live.pop(name_of(daemon_set), None)
        if not present or labels_of(present)[STAND_IN] != labels_of(daemon_set)[STAND_IN]:
            api.apply(_collection(daemon_set), daemon_set, manager="operator")
    for stale in live.values():
        if stale["metadata"]["namespace"] in running.values():
            api.delete(f"{_collection(stale)}/{name_of(stale)}")


def _collection(daemon_set: Json) -> str:
    return f"/apis/apps/v1/namespaces/{daemon_set['metadata']['namespace']}/daemonsets"


def _owned_by(owner: Json) -> Json:
    reference = {key: owner[key] for key in ("apiVersion", "kind")}
    return {
        "ownerReferences": [reference | {"name": name_of(owner), "uid": owner["metadata"]["uid"]}]
    }


def _daemon_set(name: str, namespace: str, owner: Json, image: Json, pod: Json) -> Json:
    container = {"name": "main", "image": f"{image.get('repository', 'stand-in')}/{name}"}
    template = {
        "metadata": {"labels": {"app": name}},
        "spec": without_empty(pod) | {"containers": [container]},
    }
    labels = {STAND_IN: digest(template)}
    return {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": {"name": name, "namespace": namespace, "labels": labels} | _owned_by(owner),
        "spec": {
            "selector": {"matchLabels": {"app": name}},
            "template": template,
            "updateStrategy": {"rollingUpdate": {"maxUnavailable": "100%"}},
        },
    }


def _label_gpu_nodes(api: Api, nodes: list[Json]) -> int:
    found = [node for node in nodes if f"{FEATURE}/pci-10de.present" in labels_of(node)]
    for node in found:
        labels = labels_of(node)
        switches = {f"{DEPLOY}.{part}" for part in ("client", *(p for _, p in _OPERANDS.values()))}
        if labels.get(f"{DEPLOY}.operands") == "false":
            changes: Json = dict.fromkeys(switches & labels.keys())
        else:
            if labels.get("nvidia.com/mig.capable") != "true":
                switches.remove(f"{DEPLOY}.mig-manager")
            changes = dict.fromkeys(switches - labels.keys(), "true")
        set_labels(api, node, {"nvidia.com/gpu.present": "true"} | changes)
    return len(found)


def _operands(policy: Json, namespace: str) -> Iterator[Json]:
    spec = policy["spec"]
    per_pool_drivers = dig(spec, "driver", "useNvidiaDriverCRD")
    config_map = dig(spec, "devicePlugin", "config", "name")
    for name, (section, label) in _OPERANDS.items():
        if not dig(spec, section, "enabled", default=True) or (
            section == "driver" and per_pool_drivers
        ):
            continue
        pod = {
            "nodeSelector": {f"{DEPLOY}.{label}": "true"},
            "tolerations": dig(spec, "daemonsets", "tolerations"),
        }
        if "mps" in name:
            pod["nodeSelector"]["nvidia.com/mps.capable"] = "true"
        if config_map and section in ("devicePlugin", "gfd"):
            pod["volumes"] = [{"name": config_map, "configMap": {"name": config_map}}]
        yield _daemon_set(name, namespace, policy, dig(spec, section, default={}), pod)


def _drivers(api: Api, policy: Json, namespace: str) -> Iterator[Json]:
    if not dig(policy, "spec", "driver", "useNvidiaDriverCRD"):
        return
    always = {"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}
    for driver in api.items("/apis/nvidia.com/v1alpha1/nvidiadrivers"):
        spec = driver["spec"]
        pod = {
            "nodeSelector": {f"{DEPLOY}.driver": "true"} | spec.get("nodeSelector", {}),
            "tolerations": [always, *spec.get("tolerations", ())],
        }
        name = f"nvidia-gpu-driver-{digest(name_of(driver))}"
        yield _daemon_set(name, namespace, driver, spec, pod)


def _cluster_objects(api: Api, policy: Json, namespace: str) -> None:
    def ensure(api_version: str, kind: str, collection: str, name: str, **body: object) -> None:
        path = f"/apis/{api_version}/{collection}"
        if not api.get(f"{path}/{name}") and api.get(path):
            head = {"apiVersion": api_version, "kind": kind}
            metadata = {"name": name} | _owned_by(policy)
            api.apply(path, {**head, "metadata": metadata, **body}, manager="operator")

    own_class = dig(policy, "spec", "operator", "runtimeClass", default="nvidia")
    for name in (own_class, "nvidia-legacy"):
        ensure("node.k8s.io/v1", "RuntimeClass", "runtimeclasses", name, handler=name)
    if dig(policy, "spec", "dcgmExporter", "serviceMonitor", "enabled"):
        name, monitors = "nvidia-dcgm-exporter", f"namespaces/{namespace}/servicemonitors"
        spec = {"selector": {"matchLabels": {"app": name}}, "endpoints": [{"port": "gpu-metrics"}]}
        ensure("monitoring.coreos.com/v1", "ServiceMonitor", monitors, name, spec=spec)


def _report(api: Api, policy: Json, gpu_nodes: int) -> None:
    """Ready whatever becomes of the pods: `verify` must not lean on it."""
    ready = {"type": "Ready", "status": "True", "message": ""}
    ready |= {"reason": "Reconciled" if gpu_nodes else "NoGPUNodes"}
    status = {
        "state": "ready",
        "conditions": [ready | {"lastTransitionTime": "2026-01-01T00:00:00Z"}],
    }
    if policy.get("status") != status:
        api.patch(f"{POLICIES}/{name_of(policy)}/status", {"status": status})


def _nic_operands(policy: Json, namespace: str) -> Iterator[Json]:
    spec = policy["spec"]
    pod = {
        "nodeSelector": {f"{FEATURE}/pci-15b3.present": "true"},
        "affinity": without_empty({"nodeAffinity": spec.get("nodeAffinity")}),
        "tolerations": spec.get("tolerations"),
    }
    for name, section in _NIC_OPERANDS.items():
        if section in spec:
            yield _daemon_set(name, namespace, policy, spec[section], pod)


def release_applications(api: Api) -> None:
    """Argo CD is not rehearsed, but an Application that waits for it could never be deleted."""
    base = "/apis/argoproj.io/v1alpha1"
    for application in api.items(f"{base}/applications"):
        if (metadata := application["metadata"]).get("deletionTimestamp"):
            path = f"{base}/namespaces/{metadata['namespace']}/applications/{metadata['name']}"
            api.patch(path, {"metadata": {"finalizers": None}})
