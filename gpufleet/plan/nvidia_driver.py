"""The NVIDIADriver of each pool that takes its driver from the operator."""

from collections.abc import Sequence

from gpufleet.catalog import versions
from gpufleet.catalog.chart_images import OPERATOR_IMAGES
from gpufleet.catalog.gpus import Gpu
from gpufleet.merging import Json, dig, merge, without_empty
from gpufleet.plan.mirror import in_mirror, redirected
from gpufleet.plan.model import Driver, PoolPlan, image_fields, mirrored
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.pool import DriverSource, PoolSpec

# The fields that name an image beside the driver's, and the chart's default for each.
SIDECARS = {"gds": "gds", "gdrcopy": "gdrcopy", "manager": "driver.manager"}
_IMAGE_FIELDS = {"repository", "image", "version"}


def is_precompiled(spec: PoolSpec) -> bool:
    return spec.overrides.nvidia_driver.get("usePrecompiled") is True


def has_sidecar(spec: PoolSpec, name: str) -> bool:
    return dig(spec.overrides.nvidia_driver, name, "enabled") is True


def gds_needs_open_modules(spec: PoolSpec) -> bool:
    version = versions.numbers(str(dig(spec.overrides.nvidia_driver, "gds", "version")))
    return has_sidecar(spec, "gds") and not (version and version < (2, 17, 5))


def plan_driver(spec: PoolSpec, gpu: Gpu, default_source: DriverSource) -> Driver:
    source, version = spec.driver.source or default_source, spec.driver.version
    if source == "cloud":
        return Driver(source, version, None)
    default = versions.PRE_TURING_DRIVER_VERSION if gpu.predates_turing else versions.DRIVER_VERSION
    if is_precompiled(spec):
        default = default.partition(".")[0]  # those images are tagged by branch
    # For GDS the operator does not take auto, even where that would pick the open modules.
    modules = spec.driver.kernel_modules or "auto"
    is_open = modules == "auto" and gds_needs_open_modules(spec)
    return Driver(source, version or default, "open" if is_open else modules)


def _sidecar_images(fleet: FleetSpec, spec: PoolSpec) -> Json:
    """Completes each image that is in use. The operator has no default for a part of one."""
    completed = {}
    for name, section in SIDECARS.items():
        given, default = spec.overrides.nvidia_driver.get(name), OPERATOR_IMAGES[section]
        named = _IMAGE_FIELDS & given.keys() if isinstance(given, dict) else set()
        # An image with neither repository nor version is a whole reference.
        if named != {"image"} and (named if name == "manager" else has_sidecar(spec, name)):
            repository = mirrored(fleet, default.repository)
            completed[name] = {"repository": repository, "image": default.name}
            completed[name]["version"] = default.tag
    return completed


def _redirected(fleet: FleetSpec, spec: Json) -> Json:
    inner = {key: _redirected(fleet, spec[key]) for key in SIDECARS if dig(spec, key, "image")}
    if repository := spec.get("repository"):
        return spec | inner | {"repository": in_mirror(fleet, str(repository), str(spec["image"]))}
    return spec | inner | {"image": redirected(fleet, str(spec["image"]))}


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
        if pool.driver.source != "operator" or not pool.has_software:
            continue
        spec = {
            "default": False,
            "driverType": "gpu",
            **image_fields(fleet, versions.DRIVER),
            "version": pool.driver.version,
            "kernelModuleType": pool.driver.kernel_modules,
            "nodeSelector": pool.node_selector,
            "tolerations": pool.tolerations + extra_tolerations(fleet),
            **_sidecar_images(fleet, pool.spec),
        }
        # Open modules reach the NICs through dma-buf; the others need the operator's peermem.
        if pool.fabric_type == "infiniband" and pool.driver.kernel_modules == "proprietary":
            spec["rdma"] = {"enabled": True, "useHostMofed": False}
        spec = merge(merge(spec, without_empty(inherited)), pool.spec.overrides.nvidia_driver)
        # usePrecompiled is immutable, so it takes an object of another name.
        prefix = "precompiled" if is_precompiled(pool.spec) else "gpufleet"
        drivers.append(
            {
                "apiVersion": "nvidia.com/v1alpha1",
                "kind": "NVIDIADriver",
                "metadata": {"name": pool.object_name(prefix)},
                "spec": without_empty(_redirected(fleet, spec)),
            }
        )
    return drivers
