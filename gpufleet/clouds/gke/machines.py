"""The GPU machines of GKE."""

from dataclasses import replace
from typing import Any

from gpufleet.catalog.gpus import GPUS
from gpufleet.catalog.machines import Machine, by_name, family

_H100_MEGA = replace(GPUS["H100"], gke_accelerator="nvidia-h100-mega-80gb")
_ROCE: dict[str, Any] = {
    "fabric": "roce",
    "nics": 8,
    "gbit": 3200,
    "local_ssds": 32,
    "capacities": ("spot", "flex-start", "reservation"),
}

MACHINES = by_name(
    *family("g2-standard-{}", "L4", {4: 1, 8: 1, 12: 1, 16: 1, 32: 1, 24: 2, 48: 4, 96: 8}),
    *family("g4-standard-{}", "RTX-PRO-6000", {48: 1, 96: 2, 192: 4, 384: 8}),
    *family("a2-highgpu-{}g", "A100-40GB", {1: 1, 2: 2, 4: 4, 8: 8}),
    *family("a2-megagpu-{}g", "A100-40GB", {16: 16}),
    *(Machine(f"a2-ultragpu-{n}g", GPUS["A100-80GB"], n, local_ssds=n) for n in (1, 2, 4, 8)),
    *(
        Machine(
            f"a3-highgpu-{n}g", GPUS["H100"], n, local_ssds=2 * n, capacities=("spot", "flex-start")
        )
        for n in (1, 2, 4)
    ),
    Machine("a3-highgpu-8g", GPUS["H100"], 8, fabric="tcpx", nics=4, local_ssds=16),
    Machine("a3-megagpu-8g", _H100_MEGA, 8, fabric="tcpxo", nics=8, gbit=1600, local_ssds=16),
    Machine("a3-ultragpu-8g", GPUS["H200"], 8, **_ROCE),
    Machine("a4-highgpu-8g", GPUS["B200"], 8, **_ROCE),
    Machine(
        "a4x-highgpu-4g",
        GPUS["GB200"],
        4,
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
