"""Reads what a Node says of itself: its pool, its state, its GPUs and its cloud."""

import re
from collections.abc import Iterable, Sequence

from gpufleet.catalog import names
from gpufleet.catalog.gpus import GPUS, Gpu
from gpufleet.clouds import every_cloud
from gpufleet.live.kube import is_deleted, labels_of, name_of, quantity
from gpufleet.merging import Json, dig
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.model import PoolPlan, Taint
from gpufleet.spec.fleet import Distribution

# Marks a node that `gpufleet drain` has cordoned, so that --undo frees no other.
DRAINED_ANNOTATION = "gpufleet/drained"
MACHINE_LABEL = "node.kubernetes.io/instance-type"
# Set by GPU feature discovery.
PRODUCT_LABEL = "nvidia.com/gpu.product"
DRIVER_VERSION_LABEL = "nvidia.com/cuda.driver-version.full"

# The operator takes any of these, from node discovery, for the sign of a GPU node.
_DISCOVERY_LABELS = [
    f"feature.node.kubernetes.io/pci-{device}.present"
    for device in ("10de", "0302_10de", "0300_10de")
]
# An autoscaler sets one of these on a node that it is about to delete.
_REMOVAL_TAINTS = ("ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted")
# Kubernetes sets and clears these as a node's state changes.
_STATE_TAINTS = ("node.kubernetes.io/", *_REMOVAL_TAINTS)


def members(pool: PoolPlan, nodes: Iterable[Json]) -> list[Json]:
    def belongs(node: Json) -> bool:
        labels = labels_of(node)
        if not pool.selector:
            return is_marked_as_gpu_node(node) or allocatable(node, pool.resource_name) > 0
        return pool.selector.items() <= labels.items() or name_of(node) in pool.spec.node_names

    return list(filter(belongs, nodes))


def is_marked_as_gpu_node(node: Json) -> bool:
    return "true" in map(labels_of(node).get, (names.GPU_PRESENT_LABEL, *_DISCOVERY_LABELS))


def comes_and_goes(pool: PoolPlan) -> bool:
    """Whether something besides `pulumi up` adds and removes the pool's nodes."""
    return pool.size.autoscaled or not (pool.spec.create or pool.spec.node_names)


def allocatable(node: Json, resource: str) -> int:
    return quantity(dig(node, "status", "allocatable"), resource)


def node_info(node: Json, field: str) -> str:
    return str(dig(node, "status", "nodeInfo", field, default=""))


def taints_of(node: Json) -> list[Taint]:
    return [
        Taint(taint["key"], taint.get("value") or "", taint["effect"])
        for taint in dig(node, "spec", "taints", default=())
    ]


def blocking_taints(node: Json) -> list[Taint]:
    """Returns the taints that keep pods off, without those that only mirror the node's state."""
    return [
        taint
        for taint in taints_of(node)
        if taint.effect != "PreferNoSchedule" and not taint.key.startswith(_STATE_TAINTS)
    ]


def is_cordoned(node: Json) -> bool:
    return bool(dig(node, "spec", "unschedulable"))


def is_leaving(node: Json) -> bool:
    return is_deleted(node) or any(taint.key in _REMOVAL_TAINTS for taint in taints_of(node))


def product_of(node: Json) -> str:
    """Returns the GPU's name as the driver gives it, without the marks of MIG and sharing."""
    return re.sub(r"-MIG-.*|-SHARED$", "", labels_of(node).get(PRODUCT_LABEL, ""))


def gpu_named(product: str) -> Gpu | None:
    """Returns the catalog's GPU for a name such as NVIDIA-A100-SXM4-40GB."""
    words = set(product.upper().split("-"))
    fitting = [gpu for gpu in GPUS.values() if set(gpu.model.upper().split("-")) <= words]
    return max(fitting, key=lambda gpu: len(gpu.model), default=None)


def managed_cloud(nodes: Sequence[Json]) -> Cloud | None:
    """Returns the cloud whose managed Kubernetes these nodes belong to, if any."""
    for cloud in every_cloud():
        for node in nodes:
            in_its_pool = cloud.nodes.pool_label in labels_of(node)
            version = node_info(node, "kubeletVersion")
            if in_its_pool or re.search(cloud.nodes.kubelet_version, version):
                return cloud
    return None


def distribution_of(nodes: Iterable[Json]) -> Distribution | None:
    for node in nodes:
        version = node_info(node, "kubeletVersion")
        signs: dict[Distribution, bool] = {
            "k3s": "+k3s" in version,
            "rke2": "+rke2" in version,
            "microk8s": "microk8s.io/cluster" in labels_of(node),
            "talos": node_info(node, "osImage").startswith("Talos"),
        }
        if found := next((name for name, shown in signs.items() if shown), None):
            return found
    return None
