"""The kuartis virtual GPU plugin, which shares a GPU through MPS."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpufleet.catalog.names import LAYER_LABEL
from gpufleet.catalog.versions import CUDA
from gpufleet.merging import Json, dig
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.objects import SKIP_AWAIT, own_layer
from gpufleet.plan.pods import SMALL, PodParts, PodSpec, env, host_path, mounts, with_nvml
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning
from gpufleet.spec.fleet import FleetSpec

IMAGE = "ghcr.io/kuartis/kuartis-virtual-gpu-device-plugin:0.7.0"
PLUGIN = "kuartis-device-plugin"
RESOURCE = "k8s.kuartis.com/vgpu"
LABEL = "k8s.kuartis.com/accelerator"
MAX_REPLICAS = 48
METRICS_PORT = 8080
SOCKETS = "/var/lib/kubelet/device-plugins"
MPS_PIPE_DIR = "/tmp/nvidia-mps"


class Kuartis(Addon):
    name = "kuartis"
    daemon_set_names = (PLUGIN,)

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        if pool.sharing != self.name:
            return pool
        labels = {LABEL: "vgpu"} if pool.has_software else {}
        return replace(pool, resource_name=RESOURCE).with_labels(labels)

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        if not any(pool.sharing == self.name for pool in pools):
            return {}
        # CDI brings the RuntimeClass nvidia-legacy, which the NRI plugin would delete.
        cdi = {"enabled": True, "nriPluginEnabled": False}
        return {"devicePlugin": {"enabled": False}, "cdi": cdi}

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
        if pool.sharing == self.name:
            yield own_layer(pool, PLUGIN, f"advertises {RESOURCE}", _pod)

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        """Yields the Service of its metrics, and the ServiceMonitor."""
        if not any(pool.sharing == self.name for pool in plan.software_pools):
            return
        namespace, labels = plan.operator.namespace, {LAYER_LABEL: PLUGIN}
        service = manifest(
            "v1",
            "Service",
            PLUGIN,
            namespace,
            metadata={"labels": labels, "annotations": SKIP_AWAIT},
            spec={"selector": labels, "ports": [{"name": "metrics", "port": METRICS_PORT}]},
        )
        yield KubernetesObject(PLUGIN, service)
        # Without the Prometheus CRDs this would fail the update. OpenShift always has them.
        if plan.spec.monitoring.enabled or plan.spec.cluster.openshift:
            endpoint = {"port": "metrics", "path": "/metrics", "interval": "15s"}
            monitor = manifest(
                "monitoring.coreos.com/v1",
                "ServiceMonitor",
                PLUGIN,
                namespace,
                metadata={"labels": labels | plan.spec.monitoring.labels},
                spec={"selector": {"matchLabels": labels}, "endpoints": [endpoint]},
            )
            yield KubernetesObject(PLUGIN, monitor)

    def wire_pod(self, pod: PodParts, pool: PoolPlan, plan: Plan) -> None:
        if pool.sharing != self.name:
            return
        # The plugin names GPUs by UUID, which the operator's CDI runtime cannot resolve.
        has_toolkit = dig(plan.operator.values, "toolkit", "enabled", default=True)
        pod.spec["runtimeClassName"] = (
            "nvidia-legacy" if has_toolkit else plan.operator.runtime_class
        )
        pod.spec["hostIPC"] = True
        pod.mount_host(pod.main, "mps", MPS_PIPE_DIR, MPS_PIPE_DIR)


def _pod(plan: Plan, pool: PoolPlan) -> PodSpec:
    assert pool.spec.sharing
    # nvidia-smi and the MPS daemon come with the driver, which the runtime mounts into the image.
    cuda = plan.image(CUDA)
    compute_mode = {
        "name": "set-compute-mode",
        "image": cuda,
        "command": ["nvidia-smi", "--compute-mode=EXCLUSIVE_PROCESS"],
        "securityContext": {"capabilities": {"add": ["SYS_ADMIN"]}},
    }
    plugin = {
        "name": "plugin",
        "image": plan.image(IMAGE),
        "command": ["/usr/bin/virtual-gpu-device-plugin"],
        "args": [
            f"--vgpu={pool.replicas}",
            f"--allowmultigpu={str(pool.spec.sharing.allow_multi_gpu).lower()}",
        ],
        "env": [{"name": "NODE_NAME", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
        "ports": [{"name": "metrics", "containerPort": METRICS_PORT}],
        "resources": SMALL,
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        "volumeMounts": mounts({"sockets": SOCKETS}) + mounts({"proc": "/host/proc"}, True),
    }
    mps = {
        "name": "mps",
        "image": cuda,
        "command": ["nvidia-cuda-mps-control", "-f"],
        "env": env({"CUDA_MPS_PIPE_DIRECTORY": MPS_PIPE_DIR}),
        "resources": SMALL,
        "volumeMounts": mounts({"mps": MPS_PIPE_DIR}),
    }
    pod: PodSpec = {
        "hostIPC": True,
        "nodeSelector": {LABEL: "vgpu"},
        "initContainers": [compute_mode],
        "containers": [plugin, mps],
        "volumes": [
            host_path("sockets", SOCKETS),
            host_path("proc", "/proc"),
            host_path("mps", MPS_PIPE_DIR, "DirectoryOrCreate"),
        ],
    }
    if plan.spec.cluster.openshift:
        # SELinux keeps an ordinary container away from the kubelet's sockets.
        pod["securityContext"] = {"seLinuxOptions": {"type": "spc_t"}}
    return with_nvml(pod, plan)


@pool_rule()
def kuartis_settings_fit(pool: PoolPlan, plan: Plan) -> Problems:
    if pool.spec.labels.get(LABEL) != pool.own_labels.get(LABEL) and LABEL in pool.spec.labels:
        yield Problem(
            f"labels.{LABEL}", "is reserved. It follows from sharing: kuartis.", "Use that key."
        )
    if pool.sharing == "kuartis" and pool.replicas > MAX_REPLICAS:
        yield Problem("sharing.replicas", f"kuartis takes {MAX_REPLICAS} at most.")
    if pool.sharing == "kuartis" and pool.replicas == 1:
        yield warning("sharing.replicas", "1 shares nothing.", "Raise it, or remove sharing.")


@fleet_rule()
def kuartis_is_all_or_none(plan: Plan) -> Problems:
    users = [pool for pool in plan.software_pools if pool.sharing == "kuartis"]
    if not users:
        return
    yield warning(
        f"{users[0].key}.sharing",
        "The kuartis plugin is unmaintained since 2022, and its metrics need a dockershim that "
        "no longer exists.",
        "Prefer mode: mps.",
    )
    for pool in plan.software_pools:
        if pool.sharing != "kuartis":
            yield Problem(
                f"{pool.key}.sharing",
                f"would have no device plugin: kuartis on {users[0].name} turns the operator's "
                "off for the whole cluster.",
                "Use kuartis on all pools, or mps instead.",
            )
