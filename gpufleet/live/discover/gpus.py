"""Tells from a node's labels and resources which GPUs it has, and how they are divided."""

import re
from typing import NamedTuple

from gpufleet.catalog.gpus import Gpu, find_gpu
from gpufleet.catalog.machines import Machine
from gpufleet.live.kube import labels_of, quantity
from gpufleet.live.nodes import (
    MACHINE_LABEL,
    PRODUCT_LABEL,
    gpu_named,
    is_marked_as_gpu_node,
    product_of,
)
from gpufleet.merging import Json, dig
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.pools import UNKNOWN_GPU

_RESOURCE = r"nvidia\.com/(gpu|mig-(?P<profile>\dg\.\d+gb))(?P<renamed>\.shared)?"


class Gpus(NamedTuple):
    # Keys of a pool.
    keys: Json
    # What had to be guessed.
    doubts: list[str]


def capacity_of(node: Json) -> dict[str, int]:
    """Returns the NVIDIA resources that a device plugin has found, unhealthy devices included."""
    capacity = dig(node, "status", "capacity", default={})
    counts = {name: quantity(capacity, name) for name in capacity if re.fullmatch(_RESOURCE, name)}
    return {name: count for name, count in sorted(counts.items()) if count}


def has_gpus(node: Json, cloud: Cloud) -> bool:
    is_named = product_of(node) or cloud.nodes.gpu_label in labels_of(node)
    is_seen = is_marked_as_gpu_node(node) or capacity_of(node)
    return bool(is_named or is_seen or _machine(node, cloud))


def _machine(node: Json, cloud: Cloud) -> Machine | None:
    return cloud.machines.get(labels_of(node).get(MACHINE_LABEL, "").lower())


def _number(node: Json, label: str) -> int:
    text = labels_of(node).get(label, "")
    return int(text) if text.isdecimal() else 0


def _model(node: Json, cloud: Cloud) -> Gpu:
    product = product_of(node)
    named = product.removeprefix("NVIDIA-") or labels_of(node).get(cloud.nodes.gpu_label)
    # A label may hold more than the key `gpu` takes.
    fitting = (named or UNKNOWN_GPU).replace(".", "-")[:50].rstrip("-")
    return gpu_named(product) or find_gpu(fitting)


def describe_gpus(node: Json, cloud: Cloud) -> Gpus:
    labels, machine, capacity = labels_of(node), _machine(node, cloud), capacity_of(node)
    gpu = machine.gpu if machine else _model(node, cloud)
    replicas = _number(node, "nvidia.com/gpu.replicas") or 1
    devices, doubts = sum(capacity.values()) // replicas, []
    slices = {
        match["profile"]: count // replicas
        for name, count in capacity.items()
        if (match := re.fullmatch(_RESOURCE, name)) and match["profile"]
    }
    # Under the single strategy the slices pass for GPUs, and only the product's name tells.
    profile = next(iter(re.findall(r"-MIG-(\dg\.\d+gb)", labels.get(PRODUCT_LABEL, ""))), None)
    per_gpu = (gpu.mig or {}).get(profile or "", 1)
    labelled = _number(node, "nvidia.com/gpu.count")
    count = machine.count if machine else (labelled or (0 if slices else devices)) // per_gpu

    keys: Json = {}
    if cloud.creates_nodes and MACHINE_LABEL in labels:
        keys["machine"] = machine.name if machine else labels[MACHINE_LABEL]
    if not machine:
        keys["gpu"] = {"model": gpu.model, "count": count or 1}
        doubts += ["the GPU model"] if gpu.model == UNKNOWN_GPU else []
        doubts += [] if count else ["the number of GPUs"]
    if slices and count and not any(total % count for total in slices.values()):
        keys["mig"] = {"layout": {name: total // count for name, total in slices.items()}}
    elif slices:
        doubts.append("the MIG layout of each GPU")
    elif profile:
        keys["mig"] = profile

    mode = "mps" if labels.get("nvidia.com/gpu.sharing-strategy") == "mps" else "time-slicing"
    if replicas == 1 and "mig" not in keys and not slices and count and devices >= 2 * count:
        replicas = devices // count
        doubts.append(f"how each GPU is divided in {replicas}: time-slicing is a guess")
    if replicas > 1:
        renamed = any(name.endswith(".shared") for name in capacity)
        keys["sharing"] = {"mode": mode, "replicas": replicas}
        keys["sharing"] |= {"renameByDefault": True} if renamed else {}
    return Gpus(keys, doubts)
