"""Registers Nodes from a pool resource's own inputs, plus what its cloud adds."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field

from gpufleet.catalog.gpus import find_gpu
from gpufleet.clouds import find_cloud
from gpufleet.live.kube import Api, is_ready, labels_of, name_of
from gpufleet.merging import Json, dig, digest
from gpufleet.spec.fleet import CloudName, FleetSpec
from gpufleet.spec.pool import PoolSpec
from gpufleet.testing.cloud import AKS_CLUSTER

NODES = "/api/v1/nodes"
HARDWARE = "sandbox.gpufleet/hardware"
GROUP = "sandbox.gpufleet/group"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
_EFFECTS = {
    "NO_SCHEDULE": "NoSchedule",
    "NO_EXECUTE": "NoExecute",
    "PREFER_NO_SCHEDULE": "PreferNoSchedule",
}


@dataclass
class Hardware:
    """What a real node's agents would find out by looking. It rides on the Node's annotation."""

    gpu: str = ""
    gpus: int = 0
    host_driver: bool = False
    infiniband: int = 0
    efa: int = 0
    roce: int = 0
    arch: str = "amd64"
    # Whether a device plugin that the sandbox does not show advertises its GPUs.
    foreign_plugin: bool = False

    @classmethod
    def of(cls, node: Json) -> "Hardware":
        return cls(**json.loads(dig(node, "metadata", "annotations", HARDWARE, default="{}")))


@dataclass
class Group:
    name: str
    size: int = 1
    labels: dict[str, str] = field(default_factory=dict)
    taints: list[Json] = field(default_factory=list)
    hardware: Hardware = field(default_factory=Hardware)
    node_names: tuple[str, ...] = ()


# By machine name: the GPU model and count that the stack file claims for one the catalog lacks.
Claims = Mapping[str, tuple[str, int]]


def _hardware(cloud: CloudName, machine_name: str, claims: Claims, host_driver: bool) -> Hardware:
    machine = find_cloud(cloud).machines.get(machine_name.lower())
    if not machine:
        gpu, count = claims.get(machine_name.lower(), ("", 0))
        return Hardware(gpu, count, host_driver, infiniband=count if cloud == "aks" else 0)
    infiniband = machine.nics if machine.fabric == "infiniband" else 0
    return Hardware(machine.gpu.model, machine.count, host_driver, infiniband, arch=machine.arch)


def group_of(kind: str, inputs: Json, template: Json, claims: Claims) -> Group | None:
    """The nodes that a cloud resource stands for. `template` is an EKS pool's launch template."""
    if kind == AKS_CLUSTER:
        profile = inputs["agentPoolProfiles"][0]
        return Group(profile["name"], int(profile["count"]))
    if kind.endswith(":AgentPool"):
        return _aks(inputs, claims)
    if kind.endswith(":NodePool"):
        return _gke(inputs)
    if kind.endswith(":NodeGroup"):
        return _eks(inputs, template, claims)
    return None


def _aks(inputs: Json, claims: Claims) -> Group:
    name = inputs["agentPoolName"]
    labels = inputs.get("nodeLabels", {}) | {"kubernetes.azure.com/agentpool": name}
    labels[INSTANCE_TYPE] = inputs["vmSize"]
    texts = set(inputs.get("nodeTaints", ()))
    if inputs.get("scaleSetPriority") == "Spot":
        labels["kubernetes.azure.com/scalesetpriority"] = "spot"
        texts.add("kubernetes.azure.com/scalesetpriority=spot:NoSchedule")
    fields = ("key", "value", "effect")
    taints = [dict(zip(fields, t.replace("=", ":").split(":"), strict=True)) for t in sorted(texts)]
    host_driver = dig(inputs, "gpuProfile", "driver") != "None"
    hardware = _hardware("aks", inputs["vmSize"], claims, host_driver)
    labels |= {"kubernetes.azure.com/accelerator": "nvidia"} if hardware.gpus else {}
    return Group(name, int(inputs["count"]), labels, taints, hardware)


def _taints(config: Json) -> list[Json]:
    return [taint | {"effect": _EFFECTS[taint["effect"]]} for taint in config.get("taints", ())]


def _gke(inputs: Json) -> Group:
    config, name = inputs["nodeConfig"], inputs["name"]
    per_zone = inputs.get("nodeCount") or inputs.get("initialNodeCount", 0)
    labels = config.get("labels", {}) | {"cloud.google.com/gke-nodepool": name}
    labels[INSTANCE_TYPE] = config["machineType"]
    group = Group(name, int(per_zone) * len(inputs["nodeLocations"]), labels, _taints(config))
    for attached in config.get("guestAccelerators", ()):
        driver = dig(attached, "gpuDriverInstallationConfig", "gpuDriverVersion")
        # GKE's own install only completes where its own plugin runs.
        by_gke = "gke-no-default-nvidia-gpu-device-plugin" not in labels
        model = "H100" if "h100" in attached["type"] else find_gpu(attached["type"]).model
        has_driver = by_gke and driver != "INSTALLATION_DISABLED"
        arch = _hardware("gke", config["machineType"], {}, has_driver).arch
        group.hardware = Hardware(model, int(attached["count"]), has_driver, arch=arch)
        labels["cloud.google.com/gke-accelerator"] = attached["type"]
        if not any(taint["key"] == "nvidia.com/gpu" for taint in group.taints):
            group.taints.append(
                {"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}
            )
    if dig(inputs, "networkConfig", "acceleratorNetworkProfile") == "auto":
        labels["gke.networks.io/accelerator-network-profile"] = "auto"
        if labels.get("cloud.google.com/gke-networking-dra-driver") == "true":
            group.hardware.roce = group.hardware.gpus
    return group


def _eks(inputs: Json, template: Json, claims: Claims) -> Group:
    name, machine = (
        inputs["nodeGroupName"],
        template.get("instanceType") or inputs["instanceTypes"][0],
    )
    hardware = _hardware("eks", machine, claims, inputs["amiType"].endswith("_NVIDIA"))
    interfaces = template.get("networkInterfaces", ())
    hardware.efa = sum(nic["interfaceType"].startswith("efa") for nic in interfaces)
    added = {"eks.amazonaws.com/nodegroup": name, INSTANCE_TYPE: machine}
    size = int(inputs["scalingConfig"]["desiredSize"])
    return Group(name, size, inputs.get("labels", {}) | added, _taints(inputs), hardware)


def existing_groups(spec: FleetSpec, present: list[Json]) -> list[Group]:
    """Returns the nodes that the stack file says are there already, but for those that are."""
    groups = [] if spec.cloud != "none" and spec.cluster.create else [Group("existing-cpu")]
    for name, pool in spec.pools.items():
        others = (labels_of(node) for node in present if labels_of(node).get(GROUP) != name)
        is_there = pool.selector and any(pool.selector.items() <= each.items() for each in others)
        if (spec.cloud == "none" or not pool.create) and not is_there:
            groups.append(_described(name, pool, spec.cloud))
    return groups


def _described(name: str, pool: PoolSpec, cloud: CloudName) -> Group:
    has_driver = (pool.driver.source or find_cloud(cloud).default_driver) == "cloud"
    machine = next(iter(pool.machines), "")
    hardware = _hardware(cloud, machine, {}, has_driver)
    if not hardware.gpus:
        hardware.gpu, hardware.gpus = (pool.gpu.model, pool.gpu.count) if pool.gpu else ("H100", 1)
    hardware.foreign_plugin = not pool.software
    labels = dict(pool.selector) | ({INSTANCE_TYPE: machine} if machine else {})
    taints = [taint.model_dump() for taint in dict.fromkeys(pool.taints)]
    size = pool.nodes.count or pool.nodes.min or 1
    return Group(name, size, labels, taints, hardware, pool.node_names)


def register(api: Api, group: Group) -> None:
    """Even an empty pool gets one node, or there would be nothing to rehearse on."""
    stem = group.name if group.name == group.name.lower().replace("_", "") else digest(group.name)
    wanted = group.node_names or [f"{stem[:55]}-{index}" for index in range(max(1, group.size))]
    # Not merely present: a killed update may have left a node without its status.
    ready = set(map(name_of, filter(is_ready, _members(api, group.name))))
    remove(api, group.name, keep=wanted)
    for name in wanted:
        labels = {
            "kubernetes.io/os": "linux",
            "kubernetes.io/arch": group.hardware.arch,
            "kubernetes.io/hostname": name[:63].rstrip("-."),
        }
        metadata = {
            "name": name,
            "labels": labels | group.labels | {GROUP: group.name},
            "annotations": {HARDWARE: json.dumps(asdict(group.hardware))},
        }
        node = {"apiVersion": "v1", "kind": "Node", "metadata": metadata}
        api.apply(NODES, node | {"spec": {"taints": group.taints}}, manager="cloud")
        if name not in ready or group.hardware.efa:
            api.patch(f"{NODES}/{name}/status", {"status": _status(group.hardware)})
        if group.hardware.roce:
            _publish_rdma_nics(api, name, group.hardware.roce)


def _members(api: Api, group_name: str) -> list[Json]:
    return api.items(f"{NODES}?labelSelector={GROUP}%3D{group_name}")


def remove(api: Api, group_name: str, keep: Iterable[str] = ()) -> None:
    for name in set(map(name_of, _members(api, group_name))).difference(keep):
        api.delete(f"{NODES}/{name}")
        api.delete(f"/apis/resource.k8s.io/v1/resourceslices/{name}")


def _status(hardware: Hardware) -> Json:
    room = {"cpu": "96", "memory": "1Ti", "pods": "110", "ephemeral-storage": "1Ti"}
    room |= {"hugepages-2Mi": f"{5128 * 2}Mi"} if hardware.efa else {}
    return {
        "capacity": room,
        "allocatable": room,
        "conditions": [{"type": "Ready", "status": "True"}],
        "nodeInfo": {"containerRuntimeVersion": "containerd://2.0.0"},
    }


def _publish_rdma_nics(api: Api, node: str, count: int) -> None:
    """As GKE's DRA driver for networks does."""
    base, head = "/apis/resource.k8s.io/v1", {"apiVersion": "resource.k8s.io/v1"}
    device_class = {"kind": "DeviceClass", "metadata": {"name": "mrdma.google.com"}, "spec": {}}
    api.apply(f"{base}/deviceclasses", head | device_class, manager="cloud")
    spec = {
        "driver": "dra.net",
        "nodeName": node,
        "pool": {"name": node, "generation": 1, "resourceSliceCount": 1},
        "devices": [
            {"name": f"gpu{index}rdma0", "attributes": {"dra.net/rdma": {"bool": True}}}
            for index in range(count)
        ],
    }
    published = {"kind": "ResourceSlice", "metadata": {"name": node}, "spec": spec}
    api.apply(f"{base}/resourceslices", head | published, manager="cloud")
