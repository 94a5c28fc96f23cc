"""Stands in for what running pods do to their node: discovery labels it, plugins advertise."""

import json
import re
from collections.abc import Iterable

import yaml

from gpufleet.catalog.gpus import find_gpu
from gpufleet.live.kube import Api, daemon_set_of, is_ready, labels_of, name_of
from gpufleet.merging import Json, as_list, dig
from gpufleet.sandbox.nodes import NODES, Hardware

GPU, MIG_CONFIG = "nvidia.com/gpu", "nvidia.com/mig.config"
FEATURE = "feature.node.kubernetes.io"
POLICIES = "/apis/nvidia.com/v1/clusterpolicies"
NIC_POLICIES = "/apis/mellanox.com/v1alpha1/nicclusterpolicies"
_DRIVERS = "nvidia-(gpu-driver|driver-daemonset|driver-installer)"
# The real operator picks a driver image by these.
_SYSTEM_LABELS = {
    f"{FEATURE}/system-os_release.ID": "ubuntu",
    f"{FEATURE}/system-os_release.VERSION_ID": "24.04",
    f"{FEATURE}/kernel-version.full": "6.8.0",
}
_ADAPTER = {"vendor": "15b3", "device": "101e", "class": "0207"}


def set_labels(api: Api, node: Json, labels: Json) -> None:
    """Sets labels on a node. None removes one."""
    if any(labels_of(node).get(key) != value for key, value in labels.items()):
        api.patch(f"{NODES}/{name_of(node)}", {"metadata": {"labels": labels}})


class NodeAgents:
    """One pass over the cluster."""

    def __init__(self, api: Api, pods: Iterable[Json]) -> None:
        self._api = api
        self._policy = dig(next(iter(api.items(POLICIES)), None), "spec", default={})
        self._nic_policy = dig(next(iter(api.items(NIC_POLICIES)), None), "spec", default={})
        rule_sets = api.items("/apis/nfd.k8s-sigs.io/v1alpha1/nodefeaturerules")
        self._rules = [rule for rule_set in rule_sets for rule in rule_set["spec"]["rules"]]
        self._running: dict[str, list[Json]] = {}
        for pod in filter(is_ready, pods):
            self._running.setdefault(pod["spec"]["nodeName"], []).append(pod)

    def _pod(self, node: Json, daemon_set: str) -> Json | None:
        pods = self._running.get(name_of(node), ())
        return next((pod for pod in pods if re.search(daemon_set, daemon_set_of(pod) or "")), None)

    def visit(self, node: Json) -> None:
        hardware = Hardware.of(node)
        if not hardware.gpus:
            return
        labels, resources = self._discover(node, hardware), self._nics(node, hardware)
        if hardware.foreign_plugin:
            resources[GPU] = hardware.gpus
        elif hardware.host_driver or self._pod(node, _DRIVERS):
            resources |= self._gpus(node, hardware, labels)
        set_labels(self._api, node, labels)

        allocatable = dig(node, "status", "allocatable", default={})
        wanted = dict.fromkeys(name for name in allocatable if "/" in name)
        wanted |= {name: str(count) for name, count in resources.items()}
        if any(allocatable.get(name) != count for name, count in wanted.items()):
            status = {"capacity": wanted, "allocatable": wanted}
            self._api.patch(f"{NODES}/{name_of(node)}/status", {"status": status})

    def _discover(self, node: Json, hardware: Hardware) -> dict[str, str]:
        if not self._pod(node, "node-feature-discovery-worker"):
            return {}
        labels = _SYSTEM_LABELS | {f"{FEATURE}/pci-10de.present": "true"}
        for rule in self._rules if hardware.infiniband else ():
            tests = rule["matchFeatures"][0]["matchExpressions"]
            if all(_ADAPTER.get(field) in test["value"] for field, test in tests.items()):
                labels |= rule["labels"]
        return labels

    def _gpus(self, node: Json, hardware: Hardware, labels: dict[str, str]) -> dict[str, int]:
        """Returns the GPU resources, and adds the labels of feature discovery and MIG manager."""
        devices = {GPU: hardware.gpus}
        if manager := self._pod(node, "nvidia-mig-manager"):
            slices = self._mig_slices(node, hardware, manager["metadata"]["namespace"])
            labels["nvidia.com/mig.config.state"] = "failed" if slices is None else "success"
            if slices and dig(self._policy, "mig", "strategy") == "mixed":
                devices = {f"nvidia.com/mig-{profile}": n for profile, n in slices.items()}
            elif slices:
                # The strategy `single` takes only one profile on a node.
                devices = {GPU: sum(slices.values()) if len(slices) == 1 else 0}

        if kuartis := self._pod(node, "kuartis"):
            shares = re.search(r"--vgpu=(\d+)", " ".join(kuartis["spec"]["containers"][0]["args"]))
            return {
                "k8s.kuartis.com/vgpu": sum(devices.values()) * int(shares[1] if shares else 10)
            }
        plugin = self._pod(node, "nvidia-device-plugin-daemonset")
        config = self._plugin_config(node, plugin) if plugin else None
        if config is None:
            return {}
        mps = dig(config, "sharing", "mps")
        if self._pod(node, "gpu-feature-discovery"):
            labels["nvidia.com/gpu.product"] = f"NVIDIA-{hardware.gpu}".replace(" ", "-")
            labels["nvidia.com/mig.capable"] = str(find_gpu(hardware.gpu).mig != {}).lower()
            labels["nvidia.com/mps.capable"] = str(bool(mps)).lower()
        if mps and not self._pod(node, "mps-control-daemon"):
            return {}
        sharing = mps or dig(config, "sharing", "timeSlicing", default={})
        suffix = ".shared" if sharing.get("renameByDefault") else ""
        for entry in sharing.get("resources", ()):
            if (name := entry["name"]) in devices:
                devices[name + suffix] = devices.pop(name) * entry["replicas"]
        return devices

    def _mig_slices(self, node: Json, hardware: Hardware, namespace: str) -> dict[str, int] | None:
        """Returns a node's instances by profile, or None where the MIG manager would fail."""
        name, gpu = labels_of(node).get(MIG_CONFIG, "all-disabled"), find_gpu(hardware.gpu)
        profile = name.removeprefix("all-")
        per_gpu: dict[str, int] | None
        if config_map := dig(self._policy, "migManager", "config", "name"):
            found = self._api.get(f"/api/v1/namespaces/{namespace}/configmaps/{config_map}")
            parted = yaml.safe_load(dig(found, "data", "config.yaml", default=""))
            fitting = (
                entry.get("mig-devices") or {}
                for entry in dig(parted, "mig-configs", name, default=())
                if "device-filter" not in entry
                or not set(as_list(entry["device-filter"])).isdisjoint(gpu.pci_ids)
            )
            per_gpu = next(fitting, None)
        elif profile == "disabled":
            per_gpu = {}
        elif profile == "balanced":
            per_gpu = gpu.balanced or None
        else:
            count = 1 if gpu.mig is None else gpu.mig.get(profile)
            per_gpu = {profile: count} if count else None
        return per_gpu and {each: count * hardware.gpus for each, count in per_gpu.items()}

    def _plugin_config(self, node: Json, plugin: Json) -> Json | None:
        """None where the node asks for a configuration that is not there."""
        source = dig(self._policy, "devicePlugin", "config", default={})
        key = labels_of(node).get("nvidia.com/device-plugin.config") or source.get("default")
        if not key or not source.get("name"):
            return {}
        path = f"/api/v1/namespaces/{plugin['metadata']['namespace']}/configmaps/{source['name']}"
        text = dig(self._api.get(path), "data", key)
        config: Json | None = text and yaml.safe_load(text)
        return config

    def _nics(self, node: Json, hardware: Hardware) -> dict[str, int]:
        if hardware.efa and self._pod(node, "aws-efa-k8s-device-plugin"):
            return {"vpc.amazonaws.com/efa": hardware.efa}
        for daemon_set, plugin, listing in (
            ("sriov-device-plugin", "sriovDevicePlugin", "resourceList"),
            ("rdma-shared-dp", "rdmaSharedDevicePlugin", "configList"),
        ):
            if self._pod(node, daemon_set) and plugin in self._nic_policy:
                entry = json.loads(self._nic_policy[plugin]["config"])[listing][0]
                name = f"{entry['resourcePrefix']}/{entry['resourceName']}"
                return {name: entry.get("rdmaHcaMax", hardware.infiniband)}
        return {}
