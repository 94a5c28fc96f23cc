"""Pieces of pod specs, for the layers and for workloads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from gpufleet.catalog import versions
from gpufleet.merging import Json
from gpufleet.plan.inputs import Late, manifest
from gpufleet.plan.model import Plan, Toleration
from gpufleet.scripts import script

SMALL = {"requests": {"cpu": "10m", "memory": "16Mi"}}
VALIDATIONS = "/run/nvidia/validations"
# How long a job's first pod waits for its last. A pool may have to start a node, install its
# driver and pull a large image first.
START_SECONDS = 45 * 60


class PodSpec(TypedDict, total=False):
    """The fields of Kubernetes's PodSpec that gpufleet writes."""

    containers: list[Json]
    initContainers: list[Json]
    volumes: list[Json]
    nodeSelector: dict[str, str]
    affinity: Json
    tolerations: list[Toleration]
    resourceClaims: list[Json]
    imagePullSecrets: list[Json]
    securityContext: Json
    runtimeClassName: Any
    priorityClassName: str
    serviceAccountName: str
    automountServiceAccountToken: bool
    restartPolicy: str
    subdomain: str
    hostIPC: bool
    hostNetwork: bool
    hostPID: bool


class PodTemplate(TypedDict):
    metadata: Json
    spec: PodSpec


@dataclass
class PodParts:
    """A workload's pod while the add-ons wire it."""

    spec: PodSpec
    # The user's container.
    main: Json
    # The GPU resource that it requests, and how much.
    resource: str
    gpus: int
    # Whether it takes all GPUs of its node.
    whole_node: bool
    # False for a pod that takes only some GPUs of one node: it leaves the NICs to others.
    uses_fabric: bool = True
    annotations: dict[str, str] = field(default_factory=dict)
    # A shell file of NCCL settings that the user's command must load first.
    profile: str | None = None
    # Objects that must exist in its namespace.
    needs: list[Json] = field(default_factory=list)
    # What the NCCL test advises where the fabric works, but too slowly.
    if_slow: str = ""

    def mount_host(self, container: Json, volume: str, on_host: str, inside: str) -> None:
        self.spec["volumes"].append(host_path(volume, on_host))
        container["volumeMounts"] += mounts({volume: inside})

    def mount_text(self, config_map: str, path: str, text: str) -> None:
        """Puts a file in the user's container, in a folder of its own."""
        folder, _, file = path.rpartition("/")
        volume = folder.rpartition("/")[2]
        self.needs.append(manifest("v1", "ConfigMap", config_map, data={file: text}))
        self.spec["volumes"].append({"name": volume, "configMap": {"name": config_map}})
        self.main["volumeMounts"] += mounts({volume: folder})


def env(variables: Mapping[str, str]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in variables.items()]


def host_path(name: str, path: str, kind: str | None = None) -> Json:
    return {"name": name, "hostPath": {"path": path} | ({"type": kind} if kind else {})}


def mounts(paths_by_volume: Mapping[str, str], read_only: bool = False) -> list[Json]:
    return [
        {"name": volume, "mountPath": path} | ({"readOnly": True} if read_only else {})
        for volume, path in paths_by_volume.items()
    ]


def pull_secrets(plan: Plan) -> PodSpec:
    secrets = [{"name": name} for name in plan.spec.registry.pull_secrets]
    return {"imagePullSecrets": secrets} if secrets else {}


def run_script(name: str, *arguments: str) -> list[str]:
    return ["sh", "-c", script(name), name, *arguments]


def run_on_host(name: str) -> list[str]:
    """Runs a script with the host's own shell, so that nothing is installed. Needs hostPID."""
    return ["nsenter", "-t", "1", "-m", "-n", "--", *run_script(name)]


def privileged(name: str, image: str, **settings: object) -> Json:
    rights = {"privileged": True}
    return {"name": name, "image": image, "securityContext": rights, "resources": SMALL} | settings


def install_then_idle(plan: Plan, steps: list[Json], volumes: list[Json]) -> PodSpec:
    return {
        "hostNetwork": True,
        "hostPID": True,
        "initContainers": steps,
        "containers": [{"name": "idle", "image": plan.image(versions.PAUSE), "resources": SMALL}],
        "volumes": volumes,
    }


def with_nvml(pod: PodSpec, plan: Plan) -> PodSpec:
    """Gives a pod NVML, even on a node that has just joined.

    containerd picks the runtime when it creates the pod's sandbox, which init containers share.
    So waiting is not enough: the RuntimeClass holds the sandbox back until its runtime exists,
    and only then does the first init container wait for the driver.
    """
    wait = {
        "name": "wait-for-toolkit",
        "image": plan.image(versions.BUSYBOX),
        "command": run_script("wait-for-toolkit.sh"),
        # It must start before there is a driver to inject.
        "env": env({"NVIDIA_VISIBLE_DEVICES": "void"}),
        "resources": SMALL,
        "volumeMounts": mounts({"nvidia-validations": VALIDATIONS}, read_only=True),
    }
    if plan.spec.cluster.openshift:
        wait["securityContext"] = {"seLinuxOptions": {"type": "spc_t"}}
    return pod | {
        "runtimeClassName": Late("runtimeClass", plan.operator.runtime_class),
        # The operator lifts this label to clear a node before it restarts the driver.
        "nodeSelector": {**pod.get("nodeSelector", {}), plan.operator.client_label: "true"},
        "initContainers": [wait, *map(_seeing_all_gpus, pod.get("initContainers", ()))],
        "containers": list(map(_seeing_all_gpus, pod["containers"])),
        "volumes": [
            *pod.get("volumes", ()),
            host_path("nvidia-validations", VALIDATIONS, "DirectoryOrCreate"),
        ],
    }


def _seeing_all_gpus(container: Json) -> Json:
    own = list(container.get("env", ()))
    defaults = {"NVIDIA_VISIBLE_DEVICES": "all", "NVIDIA_DRIVER_CAPABILITIES": "compute,utility"}
    taken = [variable["name"] for variable in own]
    return container | {"env": own + [item for item in env(defaults) if item["name"] not in taken]}
