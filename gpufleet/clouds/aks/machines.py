"""The GPU machines of AKS."""

from collections.abc import Iterator
from typing import Any

from gpufleet.catalog.machines import Machine, by_name, family


def _series(
    pattern: str, gpu: str, quota_family: str, counts: dict[Any, float], **traits: Any
) -> Iterator[Machine]:
    """Yields the sizes of one series. A size's number is its vCPUs."""
    name = f"Standard_{pattern}"
    return family(name, gpu, counts, vcpus=list(counts), quota_family=quota_family, **traits)


_IB: dict[str, Any] = {"fabric": "infiniband", "nics": 8}
_RTX_SIZES = {36: 1 / 4, 72: 1 / 2, 144: 1, 288: 2}
_RTX: dict[str, Any] = {"grid": True, "caveat": "Its GPU count comes from third-party tables."}
_GRACE: dict[str, Any] = {
    "fabric": "infiniband",
    "nics": 4,
    "gbit": 1600,
    "arch": "arm64",
    "caveat": "Its AKS image has its own OFED, peermem and device plugin, which may clash with "
    "ours, and its InfiniBand device IDs are unconfirmed.",
}
_A10, _NC_H100 = "StandardNVADSA10v5Family", "StandardNCadsH100v5Family"
_RTX_FAMILY = "StandardNCdsRTXPRO6000BSEv6XLFamily"

MACHINES = by_name(
    *_series(
        "NC{}as_T4_v3",
        "T4",
        "Standard NCASv3_T4 Family",
        {4: 1, 8: 1, 16: 1, 64: 4},
        memory_gb=[28, 56, 110, 440],
        own_disk_gb=[176, 352, 352, 2816],
    ),
    *_series(
        "NV{}ads_A10_v5",
        "A10",
        _A10,
        {6: 1 / 6, 12: 1 / 3, 18: 1 / 2, 36: 1, 72: 2},
        memory_gb=[55, 110, 220, 440, 880],
        own_disk_gb=[180, 360, 720, 1440, 2880],
        grid=True,
    ),
    *_series("NV{}adms_A10_v5", "A10", _A10, {36: 1}, memory_gb=880, own_disk_gb=2880, grid=True),
    *_series(
        "NC{}ads_A10_v4",
        "A10",
        "StandardNCADSA10v4Family",
        {8: 1, 16: 1, 32: 1},
        memory_gb=[100, 200, 400],
        grid=True,
        caveat="Its GPU count is unconfirmed; the plan assumes one.",
    ),
    *_series(
        "NC{}ads_A100_v4",
        "A100-80GB",
        "StandardNCADSA100v4Family",
        {24: 1, 48: 2, 96: 4},
        memory_gb=[220, 440, 880],
        own_disk_gb=[256, 0, 0],
    ),
    *_series(
        "ND{}asr_v4",
        "A100-40GB",
        "Standard NDASv4_A100 Family",
        {96: 8},
        memory_gb=900,
        own_disk_gb=6000,
        gbit=1600,
        **_IB,
    ),
    *_series(
        "ND{}amsr_A100_v4",
        "A100-80GB",
        "standard NDAMSv4_A100Family",
        {96: 8},
        memory_gb=1900,
        own_disk_gb=6400,
        gbit=1600,
        **_IB,
    ),
    *_series("NC{}ads_H100_v5", "H100-NVL", _NC_H100, {40: 1}, memory_gb=320, own_disk_gb=3576),
    *_series("NC{}adis_H100_v5", "H100-NVL", _NC_H100, {80: 2}, memory_gb=640, own_disk_gb=7152),
    *_series(
        "NCC{}ads_H100_v5",
        "H100-NVL",
        "StandardNCCads2023Family",
        {40: 1},
        memory_gb=320,
        own_disk_gb=800,
        caveat="AKS may not support it.",
    ),
    *_series(
        "ND{}isr_H100_v5",
        "H100",
        "standardNDSH100v5Family",
        {96: 8},
        memory_gb=1900,
        own_disk_gb=1024,
        gbit=3200,
        **_IB,
    ),
    *_series(
        "ND{}isr_H200_v5",
        "H200",
        "standardNDISRH200V5Family",
        {96: 8},
        memory_gb=1850,
        gbit=3200,
        **_IB,
    ),
    *_series("NC{}ds_xl_RTXPRO6000BSE_v6", "RTX-PRO-6000", _RTX_FAMILY, _RTX_SIZES, **_RTX),
    *_series(
        "NC{}lds_xl_RTXPRO6000BSE_v6",
        "RTX-PRO-6000",
        _RTX_FAMILY,
        {24: 1 / 4, **_RTX_SIZES},
        **_RTX,
    ),
    *_series(
        "ND{}isr_NDR_GB200_v6",
        "GB200",
        "standardNDISRGB200V6NDRFamily",
        {128: 4},
        memory_gb=900,
        **_GRACE,
    ),
    *_series(
        "ND{}isr_GB300_v6", "GB300", "standardNDISRGB300V6Family", {128: 4}, memory_gb=864, **_GRACE
    ),
)
