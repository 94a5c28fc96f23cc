"""The GPU machines of AKS."""

from typing import Any

from gpufleet.catalog.machines import by_name, family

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

MACHINES = by_name(
    *family("Standard_NC{}as_T4_v3", "T4", {4: 1, 8: 1, 16: 1, 64: 4}),
    *family(
        "Standard_NV{}ads_A10_v5", "A10", {6: 1 / 6, 12: 1 / 3, 18: 1 / 2, 36: 1, 72: 2}, grid=True
    ),
    *family("Standard_NV{}adms_A10_v5", "A10", {36: 1}, grid=True),
    *family(
        "Standard_NC{}ads_A10_v4",
        "A10",
        {8: 1, 16: 1, 32: 1},
        grid=True,
        caveat="Its GPU count is unconfirmed; the plan assumes one.",
    ),
    *family("Standard_NC{}ads_A100_v4", "A100-80GB", {24: 1, 48: 2, 96: 4}),
    *family("Standard_ND{}asr_v4", "A100-40GB", {96: 8}, gbit=1600, **_IB),
    *family("Standard_ND{}amsr_A100_v4", "A100-80GB", {96: 8}, gbit=1600, **_IB),
    *family("Standard_NC{}_H100_v5", "H100-NVL", {"40ads": 1, "80adis": 2}),
    *family("Standard_NCC{}ads_H100_v5", "H100-NVL", {40: 1}, caveat="AKS may not support it."),
    *family("Standard_ND{}isr_H100_v5", "H100", {96: 8}, gbit=3200, **_IB),
    *family("Standard_ND{}isr_H200_v5", "H200", {96: 8}, gbit=3200, **_IB),
    *family("Standard_NC{}ds_xl_RTXPRO6000BSE_v6", "RTX-PRO-6000", _RTX_SIZES, **_RTX),
    *family(
        "Standard_NC{}lds_xl_RTXPRO6000BSE_v6", "RTX-PRO-6000", {24: 1 / 4, **_RTX_SIZES}, **_RTX
    ),
    *family("Standard_ND{}isr_NDR_GB200_v6", "GB200", {128: 4}, **_GRACE),
    *family("Standard_ND{}isr_GB300_v6", "GB300", {128: 4}, **_GRACE),
)
