"""The NVIDIADriver of each pool that takes its driver from the operator."""

from collections.abc import Sequence

from gpufleet.catalog import versions
from gpufleet.merging import Json, dig, merge, without_empty
from gpufleet.plan.model import PoolPlan, image_fields
from gpufleet.spec.fleet import FleetSpec

# The fields of an NVIDIADriver's spec that the plan leaves to the user.
NVIDIA_DRIVER_FIELDS = (
    "annotations",
    "args",
    "certConfig",
    "env",
    "gdrcopy",
    "gds",
    "hostNetwork",
    "image",
    "imagePullPolicy",
    "imagePullSecrets",
    "kernelModuleConfig",
    "labels",
    "licensingConfig",
    "livenessProbe",
    "manager",
    "podSecurityContext",
    "priorityClassName",
    "rdma",
    "readinessProbe",
    "repoConfig",
    "repository",
    "resources",
    "secretEnv",
    "startupProbe",
    "upgradePolicy",
    "virtualTopologyConfig",
)


def extra_tolerations(fleet: FleetSpec) -> list[Json]:
    return [
        {
            **toleration.model_dump(exclude_none=True),
            "operator": toleration.operator or ("Equal" if toleration.value else "Exists"),
        }
        for toleration in fleet.operator.tolerations
    ]


def nvidia_drivers(fleet: FleetSpec, pools: Sequence[PoolPlan]) -> list[Json]:
    """One NVIDIADriver per pool. It inherits nothing from the chart's values."""
    for_all_operands = dig(fleet.operator.values, "daemonsets")
    inherited = {
        key: dig(for_all_operands, key)
        for key in ("annotations", "labels", "priorityClassName", "tolerations")
    }
    drivers = []
    for pool in pools:
        if pool.driver.source != "operator":
            continue
        spec = {
            "default": False,
            "driverType": "gpu",
            **image_fields(fleet, versions.DRIVER),
            "version": pool.driver.version,
            "kernelModuleType": pool.driver.kernel_modules,
            "nodeSelector": pool.node_selector,
            "tolerations": pool.tolerations + extra_tolerations(fleet),
        }
        # Open modules reach the NICs through dma-buf; the others need the operator's peermem.
        if pool.fabric_type == "infiniband" and pool.driver.kernel_modules == "proprietary":
            spec["rdma"] = {"enabled": True, "useHostMofed": False}
        spec = merge(merge(spec, without_empty(inherited)), pool.spec.overrides.nvidia_driver)
        drivers.append(
            {
                "apiVersion": "nvidia.com/v1alpha1",
                "kind": "NVIDIADriver",
                "metadata": {"name": pool.object_name("gpufleet")},
                "spec": without_empty(spec),
            }
        )
    return drivers
