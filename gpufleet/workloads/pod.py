"""Pods that run on a pool, wired to its GPUs and its fabric."""

from collections.abc import Sequence
from typing import cast

from gpufleet.catalog import versions
from gpufleet.merging import Json, without_empty
from gpufleet.plan.inputs import manifest
from gpufleet.plan.model import Plan
from gpufleet.plan.pods import PodParts, PodSpec, PodTemplate, mounts, pull_secrets


def wired_pod(
    plan: Plan, pool: str, image: str | None = None, command: Sequence[str] = ()
) -> PodParts:
    """Returns a pod for the pool, after each add-on has added what it needs."""
    target = plan.pool(pool)
    # A job on a fabric takes the whole node.
    whole_node = bool(target.fabric) and not (target.sharing or target.spec.mig)
    main: Json = {
        "name": "main",
        "image": image or plan.image(versions.CUDA),
        "command": list(command or (() if image else ["nvidia-smi"])),
        "env": [],
        "resources": {"limits": {target.resource_name: target.machine.count if whole_node else 1}},
        "volumeMounts": [],
    }
    spec: PodSpec = {
        "nodeSelector": target.node_selector,
        "tolerations": target.tolerations,
        "volumes": [],
    }
    pod = PodParts(spec | pull_secrets(plan), main, whole_node)
    # MPS talks to its daemon through /dev/shm, which a volume of the pod's own would hide.
    if target.sharing in (None, "time-slicing"):
        pod.spec["volumes"].append({"name": "shared-memory", "emptyDir": {"medium": "Memory"}})
        main["volumeMounts"] += mounts({"shared-memory": "/dev/shm"})
    for addon in plan.addons:
        addon.wire_pod(pod, target, plan)
    if pod.profile and main["command"]:
        # The user's words stay arguments; the shell never parses them.
        main["command"][:0] = ["bash", "-c", f'source {pod.profile} && exec "$@"', "bash"]
    return pod


def as_template(pod: PodParts) -> PodTemplate:
    spec = without_empty({"containers": [without_empty(pod.main)], **pod.spec})
    return {
        "metadata": without_empty({"annotations": pod.annotations}),
        "spec": cast(PodSpec, spec),
    }


def pod_template(
    plan: Plan, pool: str, image: str | None = None, command: Sequence[str] = ()
) -> PodTemplate:
    """Returns `{metadata, spec}`, for a Pod or a controller. Its first container is yours.

    On a TCPXO or RoCE pool, give `command`: it is wrapped to load the plugin's NCCL settings.
    On a RoCE pool it names a ResourceClaimTemplate, which `workload_manifests` includes.
    """
    return as_template(wired_pod(plan, pool, image, command))


def workload_manifests(
    plan: Plan, pool: str, image: str | None = None, command: Sequence[str] = ()
) -> list[Json]:
    """Returns a Pod that runs once on the pool, after whatever it needs."""
    pod = wired_pod(plan, pool, image, command)
    pod.spec["restartPolicy"] = "Never"
    name = plan.pool(pool).object_name("workload")
    return [*pod.needs, manifest("v1", "Pod", name, **as_template(pod))]
