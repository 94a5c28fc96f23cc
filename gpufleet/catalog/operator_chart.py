"""What the pinned GPU Operator chart reads, and the defaults that the plan may overrule."""

from functools import cache
from pathlib import Path
from typing import Any

from gpufleet.catalog.chart_images import DISCOVERY, OPERATOR_IMAGES
from gpufleet.catalog.versions import DRIVER_VERSION

# A test compares these with the chart. An empty default needs no entry.
DEFAULTS: dict[str, Any] = {
    "devicePlugin.mps.root": "/run/nvidia/mps",
    "driver.hostNetwork": False,
    "driver.image": "driver",
    "driver.imagePullPolicy": "IfNotPresent",
    "driver.kernelModuleType": "auto",
    "driver.licensingConfig.nlsEnabled": True,
    "driver.manager.imagePullPolicy": "IfNotPresent",
    "driver.nvidiaDriverCRD.deployDefaultCR": True,
    "driver.nvidiaDriverCRD.driverType": "gpu",
    "driver.nvidiaDriverCRD.enabled": False,
    "driver.rdma.enabled": False,
    "driver.rdma.useHostMofed": False,
    "driver.repository": "nvcr.io/nvidia",
    "driver.startupProbe.failureThreshold": 120,
    "driver.startupProbe.initialDelaySeconds": 60,
    "driver.startupProbe.periodSeconds": 10,
    "driver.startupProbe.timeoutSeconds": 60,
    "driver.upgradePolicy.autoUpgrade": True,
    "driver.upgradePolicy.drain.deleteEmptyDir": False,
    "driver.upgradePolicy.drain.enable": False,
    "driver.upgradePolicy.drain.force": False,
    "driver.upgradePolicy.drain.timeoutSeconds": 300,
    "driver.upgradePolicy.gpuPodDeletion.deleteEmptyDir": False,
    "driver.upgradePolicy.gpuPodDeletion.force": False,
    "driver.upgradePolicy.gpuPodDeletion.timeoutSeconds": 300,
    "driver.upgradePolicy.maxParallelUpgrades": 1,
    "driver.upgradePolicy.maxUnavailable": "25%",
    "driver.upgradePolicy.waitForCompletion.timeoutSeconds": 0,
    "driver.usePrecompiled": False,
    "driver.version": DRIVER_VERSION,
    "hostPaths.driverInstallDir": "/run/nvidia/driver",
    "operator.runtimeClass": "nvidia",
    "toolkit.installDir": "/usr/local/nvidia",
    f"{DISCOVERY}.worker.config.sources.pci.deviceClassWhitelist": (
        ["02", "0200", "0207", "0300", "0302"]
    ),
    f"{DISCOVERY}.worker.config.sources.pci.deviceLabelFields": ["vendor"],
    **{
        f"{sidecar.section}.{key}": value
        for sidecar in (OPERATOR_IMAGES["gds"], OPERATOR_IMAGES["gdrcopy"])
        for key, value in (
            ("repository", sidecar.repository),
            ("image", sidecar.name),
            ("version", sidecar.tag),
            ("imagePullPolicy", "IfNotPresent"),
        )
    },
}


@cache
def chart_keys() -> frozenset[str]:
    listing = Path(__file__).with_name("operator_values.txt").read_text().splitlines()
    rows = (line.partition(": ") for line in listing if not line.startswith("#"))
    return frozenset(
        f"{parent}.{key}".lstrip(".") for parent, _, keys in rows for key in keys.split()
    )


def chart_reads(path: tuple[str, ...]) -> bool:
    # A key that holds a dot is one key to Helm, not a path.
    parts = [part.replace(".", "\\.") for part in path]
    return any(".".join(parts[:length]) in chart_keys() for length in range(1, len(path) + 1))
