"""What only GKE needs in the cluster."""

from collections.abc import Iterator

from gpufleet.catalog.names import GKE_DRIVER_DIR
from gpufleet.clouds.gke.priorities import compute_classes
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.objects import RBAC, cluster_role, own_layer
from gpufleet.plan.pods import (
    PodSpec,
    env,
    host_path,
    install_then_idle,
    mounts,
    privileged,
    run_script,
)

# Part of every COS node image, and in no registry.
COS_DRIVER_INSTALLER = "cos-nvidia-installer:fixed"
# The operator puts about seven critical pods on each node.
CRITICAL_PODS = "9999"


def layers(pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
    if pool.os == "cos":
        reason = "GKE installs no driver without its own plugin"
        yield own_layer(pool, "nvidia-driver-installer", reason, _driver_installer)


def operator_prerequisites(plan: Plan, namespace: KubernetesObject) -> Iterator[KubernetesObject]:
    """Yields a quota for critical pods. GKE admits them only to a namespace that has one."""
    classes = ["system-node-critical", "system-cluster-critical"]
    critical = {"scopeName": "PriorityClass", "operator": "In", "values": classes}
    spec = {"hard": {"pods": CRITICAL_PODS}, "scopeSelector": {"matchExpressions": [critical]}}
    body = manifest("v1", "ResourceQuota", "critical-pods", plan.operator.namespace, spec=spec)
    yield KubernetesObject("critical-pods", body, (namespace,), if_missing="GKE admits no operand.")


def objects(plan: Plan) -> Iterator[KubernetesObject]:
    yield from compute_classes(plan)
    # Google's own roles would apply to every cluster of the project.
    if admins := plan.spec.cluster.admins:
        body = manifest(
            f"{RBAC}/v1",
            "ClusterRoleBinding",
            "gpufleet-admins",
            roleRef=cluster_role("cluster-admin"),
            subjects=[{"apiGroup": RBAC, "kind": "User", "name": admin} for admin in admins],
        )
        yield KubernetesObject("admins", body, after=())


def _driver_installer(plan: Plan, pool: PoolPlan) -> PodSpec:
    # The installer is told each folder twice: where the host has it, and where it sees it.
    folders = {
        "NVIDIA_INSTALL_DIR": ("driver", GKE_DRIVER_DIR, "/usr/local/nvidia"),
        "VULKAN_ICD_DIR": ("vulkan", f"{GKE_DRIVER_DIR}/vulkan/icd.d", "/etc/vulkan/icd.d"),
        "COS_TOOLS_DIR": ("cos-tools", "/var/lib/cos-tools", "/build/cos-tools"),
    }
    variables = {"ROOT_MOUNT_DIR": "/root", "DRIVER_VERSION": pool.driver.version or ""}
    for variable, (_, on_host, inside) in folders.items():
        variables |= {f"{variable}_HOST": on_host, f"{variable}_CONTAINER": inside}
    volumes = [*folders.values(), ("dev", "/dev", "/dev"), ("host", "/", "/root")]
    installer = privileged(
        "install",
        COS_DRIVER_INSTALLER,
        imagePullPolicy="Never",
        command=run_script("cos-driver.sh"),
        env=env({name: value for name, value in variables.items() if value}),
        volumeMounts=mounts({volume: inside for volume, _, inside in volumes}),
    )
    host_paths = [host_path(volume, on_host) for volume, on_host, _ in volumes]
    return install_then_idle(plan, [installer], host_paths)
