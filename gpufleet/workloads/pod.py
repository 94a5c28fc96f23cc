"""Pods that run on a pool or a group, wired to its GPUs and its fabric."""

from collections.abc import Sequence
from typing import cast

from gpufleet.catalog import versions
from gpufleet.merging import Json, digest, without_empty
from gpufleet.plan.inputs import manifest
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.pods import PodParts, PodSpec, PodTemplate, env, mounts, pull_secrets
from gpufleet.workloads import options

TOPOLOGY_FILE = "/etc/nccl-topology/topology.xml"


def has_whole_gpus(pool: PoolPlan) -> bool:
    return not (pool.sharing or pool.spec.mig)


def wired_pod(
    plan: Plan,
    pool: str,
    image: str | None = None,
    command: Sequence[str] = (),
    *,
    gpus: int | None = None,
    resource: str | None = None,
    nccl_topology: str | None = None,
) -> PodParts:
    """Returns a pod for the pool or the group, after each add-on has added what it needs."""
    target = plan.target(pool)
    resource = options.chosen_resource(target, resource)
    options.check_count("--gpus", gpus)
    # A job on a fabric takes the whole node, unless it asks for less.
    all_gpus = target.machine.count if target.fabric and has_whole_gpus(target) else 0
    gpus = gpus or all_gpus or 1
    options.check_gpus(target, resource, gpus)
    main: Json = {
        "name": "main",
        "image": image or plan.image(versions.CUDA),
        "command": options.words_of(command) or ([] if image else ["nvidia-smi"]),
        "env": [],
        "resources": {"limits": {resource: gpus}},
        "volumeMounts": [],
    }
    spec: PodSpec = {
        "nodeSelector": target.node_selector,
        "tolerations": target.tolerations,
        "volumes": [],
    }
    spec |= pull_secrets(plan)
    pod = PodParts(
        spec, main, resource, gpus, whole_node=gpus == all_gpus, uses_fabric=gpus >= all_gpus
    )
    # MPS talks to its daemon through /dev/shm, which a volume of the pod's own would hide.
    if target.sharing in (None, "time-slicing"):
        pod.spec["volumes"].append({"name": "shared-memory", "emptyDir": {"medium": "Memory"}})
        main["volumeMounts"] += mounts({"shared-memory": "/dev/shm"})
    for addon in plan.addons:
        addon.wire_pod(pod, target, plan)
    if nccl_topology:
        pod.mount_text(f"nccl-topology-{digest(nccl_topology)}", TOPOLOGY_FILE, nccl_topology)
        main["env"] += env({"NCCL_TOPO_FILE": TOPOLOGY_FILE})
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


def in_namespace(manifests: list[Json], namespace: str | None) -> list[Json]:
    options.check_name("--namespace", namespace)
    place = {"namespace": namespace} if namespace else {}
    return [item | {"metadata": item["metadata"] | place} for item in manifests]


def pod_template(
    plan: Plan,
    pool: str,
    image: str | None = None,
    command: Sequence[str] = (),
    *,
    gpus: int | None = None,
    resource: str | None = None,
) -> PodTemplate:
    """Returns `{metadata, spec}`, for a Pod or a controller. Its first container is yours.

    `pool` may also name a group. `resource` chooses among those of a pool with a MIG layout.
    On a TCPXO or RoCE pool, give `command`: it is wrapped to load the plugin's NCCL settings.
    On a RoCE pool it names a ResourceClaimTemplate, which `workload_manifests` includes.
    """
    return as_template(wired_pod(plan, pool, image, command, gpus=gpus, resource=resource))


def workload_manifests(
    plan: Plan,
    pool: str,
    image: str | None = None,
    command: Sequence[str] = (),
    *,
    resource: str | None = None,
    name: str | None = None,
    namespace: str | None = None,
    nccl_topology: str | None = None,
) -> list[Json]:
    """Returns a Pod that runs once on the pool or the group, after whatever it needs."""
    options.check_name("--name", name)
    pod = wired_pod(plan, pool, image, command, resource=resource, nccl_topology=nccl_topology)
    pod.spec["restartPolicy"] = "Never"
    name = name or plan.target(pool).object_name("workload")
    return in_namespace([*pod.needs, manifest("v1", "Pod", name, **as_template(pod))], namespace)
