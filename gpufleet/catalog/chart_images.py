"""The images that each pinned chart pulls, and the values that name them."""

from typing import NamedTuple

DISCOVERY = "node-feature-discovery"


class ChartImage(NamedTuple):
    # The dotted path of the map of values that names it.
    section: str
    # The defaults of its `repository` and `image`. Some charts put the name in the repository.
    repository: str
    name: str = ""
    # Empty: the chart's own version.
    tag: str = ""
    tag_key: str = "version"
    # The values that must have these settings for it to be pulled. None: it never is.
    needs: tuple[tuple[str, object], ...] | None = ()
    # The value that takes its pull secrets, and whether as `{name}` maps in place of names.
    secrets: str = ""
    secrets_are_maps: bool = False


def _operand(section: str, reference: str, *needs: tuple[str, object]) -> ChartImage:
    path, _, tag = f"nvcr.io/{reference}".partition(":")
    repository, _, name = path.rpartition("/")
    owner = section.partition(".")[0]
    switch = () if owner in ("operator", "validator") else ((f"{owner}.enabled", True),)
    secrets = f"{owner}.imagePullSecrets"
    return ChartImage(section, repository, name, tag, needs=(*switch, *needs), secrets=secrets)


_NATIVE = "nvidia/cloud-native"
_MANAGER = f"{_NATIVE}/k8s-driver-manager:v0.12.0"
_PLUGIN = "nvidia/k8s-device-plugin:v0.20.0"
_VMS = ("sandboxWorkloads.enabled", True)
_KUBEVIRT, _KATA = (("sandboxWorkloads.mode", mode) for mode in ("kubevirt", "kata"))

OPERATOR_IMAGES = {
    image.section: image
    for image in (
        _operand("operator", "nvidia/gpu-operator"),
        _operand("validator", "nvidia/gpu-operator"),
        _operand("nodeStatusExporter", "nvidia/gpu-operator"),
        _operand("driver.manager", _MANAGER),
        _operand("toolkit", "nvidia/k8s/container-toolkit:v1.20.0"),
        _operand("devicePlugin", _PLUGIN),
        _operand("gfd", _PLUGIN),
        _operand("dcgm", f"{_NATIVE}/dcgm:4.6.0-1-ubuntu24.04"),
        _operand("dcgmExporter", "nvidia/k8s/dcgm-exporter:4.6.0-4.8.3-distroless"),
        _operand("migManager", f"{_NATIVE}/k8s-mig-manager:v0.15.0"),
        # Each pool's NVIDIADriver names these two itself.
        _operand("gds", f"{_NATIVE}/nvidia-fs:2.29.4")._replace(needs=None),
        _operand("gdrcopy", f"{_NATIVE}/gdrdrv:v2.6")._replace(needs=None),
        _operand("vgpuManager.driverManager", _MANAGER, _VMS),
        _operand("vgpuDeviceManager", f"{_NATIVE}/vgpu-device-manager:v0.5.0", _VMS),
        _operand("vfioManager", _MANAGER, _VMS),
        _operand("vfioManager.driverManager", _MANAGER, _VMS),
        _operand(
            "sandboxDevicePlugin", "nvidia/kubevirt-gpu-device-plugin:v1.6.0", _VMS, _KUBEVIRT
        ),
        _operand(
            "kataSandboxDevicePlugin", f"{_NATIVE}/nvidia-sandbox-device-plugin:v0.0.5", _VMS, _KATA
        ),
        _operand("ccManager", f"{_NATIVE}/k8s-cc-manager:v0.4.3", _VMS, _KATA),
        ChartImage(
            f"{DISCOVERY}.image",
            "registry.k8s.io/nfd/node-feature-discovery",
            tag="v0.19.0",
            tag_key="tag",
            needs=(("nfd.enabled", True),),
            secrets=f"{DISCOVERY}.imagePullSecrets",
            secrets_are_maps=True,
        ),
    )
}
# The values under `needs` that a chart has off. It has the others as `needs` asks for them.
UNMET_BY_DEFAULT = (
    *((f"{owner}.enabled", True) for owner in ("nodeStatusExporter", "dcgm", "vgpuManager")),
    _VMS,
    _KATA,
)

# By the chart's name.
CHART_IMAGES: dict[str, tuple[ChartImage, ...]] = {
    "gpu-operator": tuple(OPERATOR_IMAGES.values()),
    "network-operator": (
        ChartImage(
            "operator",
            f"nvcr.io/{_NATIVE}",
            "network-operator",
            "v26.4.1",
            "tag",
            secrets="imagePullSecrets",
        ),
        ChartImage(
            "operator.ofedDriver.initContainer",
            "nvcr.io/nvidia/mellanox",
            "network-operator-init-container",
            "network-operator-v26.4.1",
            needs=(("operator.ofedDriver.initContainer.enable", True),),
        ),
    ),
    "aws-efa-k8s-device-plugin": (
        ChartImage(
            "image",
            "602401143452.dkr.ecr.us-west-2.amazonaws.com/eks/aws-efa-k8s-device-plugin",
            tag="v0.5.20",
            tag_key="tag",
            secrets="imagePullSecrets",
            secrets_are_maps=True,
        ),
    ),
    "cluster-autoscaler": (
        ChartImage(
            "image",
            "registry.k8s.io/autoscaling/cluster-autoscaler",
            tag="v1.35.0",
            tag_key="tag",
            secrets="image.pullSecrets",
        ),
    ),
    "kueue": (
        ChartImage(
            "controllerManager.manager.image",
            "registry.k8s.io/kueue/kueue",
            tag="v0.19.2",
            tag_key="tag",
            secrets="controllerManager.imagePullSecrets",
            secrets_are_maps=True,
        ),
    ),
}
