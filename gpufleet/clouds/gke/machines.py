"""The GPU machines of GKE."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gpufleet.catalog.gpus import GPUS, Gpu
from gpufleet.catalog.machines import Machine, by_name, family

_H100_MEGA = replace(GPUS["H100"], gke_accelerator="nvidia-h100-mega-80gb")
_ROCE: dict[str, Any] = {
    "fabric": "roce",
    "nics": 8,
    "gbit": 3200,
    "local_ssds": 32,
    "capacities": ("spot", "flex-start", "reservation"),
}


def _series(
    pattern: str,
    gpu: Gpu | str,
    quota_family: str,
    counts: dict[Any, float],
    vcpus: list[int],
    memory_gb: list[int],
    **traits: Any,
) -> Iterator[Machine]:
    return family(
        pattern, gpu, counts, quota_family=quota_family, vcpus=vcpus, memory_gb=memory_gb, **traits
    )


_G2: dict[Any, float] = {4: 1, 8: 1, 12: 1, 16: 1, 32: 1, 24: 2, 48: 4, 96: 8}
_G4: dict[Any, float] = {48: 1, 96: 2, 192: 4, 384: 8}
_A2: dict[Any, float] = {1: 1, 2: 2, 4: 4, 8: 8}
_A2_VCPUS = [12, 24, 48, 96]

MACHINES = by_name(
    *_series("g2-standard-{}", "L4", "L4", _G2, list(_G2), [4 * vcpus for vcpus in _G2]),
    *_series(
        "g4-standard-{}", "RTX-PRO-6000", "RTX_PRO_6000", _G4, list(_G4), [180, 360, 720, 1440]
    ),
    *_series("a2-highgpu-{}g", "A100-40GB", "A100", _A2, _A2_VCPUS, [85, 170, 340, 680]),
    *_series("a2-megagpu-{}g", "A100-40GB", "A100", {16: 16}, [96], [1360]),
    *_series(
        "a2-ultragpu-{}g",
        "A100-80GB",
        "A100_80GB",
        _A2,
        _A2_VCPUS,
        [170, 340, 680, 1360],
        local_ssds=[1, 2, 4, 8],
    ),
    *_series(
        "a3-highgpu-{}g",
        "H100",
        "H100",
        {1: 1, 2: 2, 4: 4},
        [26, 52, 104],
        [234, 468, 936],
        local_ssds=[2, 4, 8],
        capacities=("spot", "flex-start"),
    ),
    *_series(
        "a3-highgpu-{}g",
        "H100",
        "H100",
        {8: 8},
        [208],
        [1872],
        fabric="tcpx",
        nics=4,
        local_ssds=16,
    ),
    *_series(
        "a3-megagpu-{}g",
        _H100_MEGA,
        "H100_MEGA",
        {8: 8},
        [208],
        [1872],
        fabric="tcpxo",
        nics=8,
        gbit=1600,
        local_ssds=16,
    ),
    *_series("a3-ultragpu-{}g", "H200", "H200", {8: 8}, [224], [2952], **_ROCE),
    *_series("a4-highgpu-{}g", "B200", "B200", {8: 8}, [224], [3968], **_ROCE),
    *_series(
        "a4x-highgpu-{}g",
        "GB200",
        "GB200",
        {4: 4},
        [140],
        [884],
        arch="arm64",
        fabric="roce",
        nics=4,
        gbit=1600,
        local_ssds=4,
        capacities=("reservation",),
        caveat="NVLink between its nodes needs NVIDIA's DRA driver, which gpufleet does not "
        "install, and a workload policy, which goes in fabric.placement.",
    ),
)

# N1 machines come without GPUs: the counts that can be attached, and the most vCPUs for each.
N1_GPUS = {
    "T4": {1: 48, 2: 48, 4: 96},
}
