"""The GPU machines of EKS."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gpufleet.catalog.gpus import GPUS, Gpu
from gpufleet.catalog.machines import Machine, by_name, family


def _ec2(
    series: str,
    gpu: Gpu | str,
    gb_per_vcpu: float | list[float],
    counts: dict[Any, float],
    efa: dict[Any, tuple[int, int]] | None = None,
    **traits: Any,
) -> Iterator[Machine]:
    """Yields the machines of one series. Size N is Nxlarge, which has 4 x N vCPUs.

    `efa` gives a size's EFA interfaces and their Gbit/s together.
    """
    for index, (size, count) in enumerate(counts.items()):
        suffix = size if isinstance(size, str) else "xlarge" if size == 1 else f"{size}xlarge"
        vcpus = _OTHER_VCPUS[f"{series}.{size}"] if isinstance(size, str) else 4 * size
        ratio = gb_per_vcpu[index] if isinstance(gb_per_vcpu, list) else gb_per_vcpu
        nics, gbit = (efa or {}).get(size, (0, 0))
        yield from family(
            f"{series}.{{}}",
            gpu,
            {suffix: count},
            vcpus=vcpus,
            memory_gb=round(vcpus * ratio),
            quota_family=series[0].upper(),
            fabric="efa" if nics else None,
            nics=nics,
            gbit=gbit,
            **traits,
        )


_OTHER_VCPUS = {"g4dn.metal": 96, "g5g.metal": 64, "g6f.large": 2, "g7.metal": 192}
_G_SIZES: dict[Any, float] = {1: 1, 2: 1, 4: 1, 8: 1, 16: 1, 12: 4, 24: 4, 48: 8}
_G_EFA = {8: (1, 25), 12: (1, 40), 16: (1, 25), 24: (1, 50), 48: (1, 100)}
_G7_SIZES: dict[Any, float] = {2: 1, 4: 1, 8: 1, 12: 2, 24: 4, 48: 8}
_SLICED: dict[str, Any] = {
    "grid": True,
    "caveat": "It needs the GRID driver: check that the EKS image of your version has it.",
}

MACHINES = by_name(
    *_ec2(
        "g4dn",
        "T4",
        4,
        {1: 1, 2: 1, 4: 1, 8: 1, 16: 1, 12: 4, "metal": 8},
        {8: (1, 50), 12: (1, 50), 16: (1, 50), "metal": (1, 100)},
    ),
    *_ec2("g5", "A10G", 4, _G_SIZES, _G_EFA),
    *_ec2("g5g", "T4g", 2, {1: 1, 2: 1, 4: 1, 8: 1, 16: 2, "metal": 2}, arch="arm64"),
    *_ec2("g6", "L4", 4, _G_SIZES, _G_EFA),
    *_ec2("gr6", "L4", 8, {4: 1, 8: 1}, {8: (1, 25)}),
    *_ec2("g6f", "L4", 4, {"large": 1 / 8, 1: 1 / 8, 2: 1 / 4, 4: 1 / 2}, **_SLICED),
    *_ec2("gr6f", "L4", 8, {4: 1 / 2}, **_SLICED),
    *_ec2(
        "g6e",
        "L40S",
        8,
        _G_SIZES,
        {8: (1, 25), 12: (1, 100), 16: (1, 35), 24: (2, 200), 48: (4, 400)},
    ),
    *_ec2(
        "g7",
        "RTX-PRO-4500",
        4,
        {**_G7_SIZES, "metal": 8},
        {8: (1, 100), 12: (1, 175), 24: (1, 350), 48: (2, 700), "metal": (2, 700)},
    ),
    *_ec2(
        "g7e",
        "RTX-PRO-6000",
        [8, 8, 8, 32 / 3, 32 / 3, 32 / 3],
        _G7_SIZES,
        {8: (1, 100), 12: (1, 400), 24: (2, 800), 48: (4, 1600)},
    ),
    *_ec2("p3", "V100", 7.625, {2: 1, 8: 4, 16: 8}),
    *_ec2("p3dn", replace(GPUS["V100"], memory_gb=32), 8, {24: 8}, {24: (1, 100)}),
    *_ec2("p4d", "A100-40GB", 12, {24: 8}, {24: (4, 400)}),
    *_ec2("p4de", "A100-80GB", 12, {24: 8}, {24: (4, 400)}),
    *_ec2("p5", "H100", [16, 32 / 3], {4: 1, 48: 8}, {4: (1, 100), 48: (32, 3200)}),
    *_ec2("p5e", "H200", 32 / 3, {48: 8}, {48: (32, 3200)}),
    *_ec2("p5en", "H200", 32 / 3, {48: 8}, {48: (16, 3200)}),
    *_ec2("p6-b200", "B200", 32 / 3, {48: 8}, {48: (8, 3200)}),
    *_ec2("p6-b300", "B300", 64 / 3, {48: 8}, {48: (16, 6400)}, efa_cards=tuple(range(1, 17))),
    *_ec2(
        "p6e-gb200",
        "GB200",
        20 / 3,
        {36: 4},
        {36: (4, 1600)},
        efa_cards=(1, 5, 9, 13),
        arch="arm64",
        supports_mig=False,
        capacities=("capacity-block",),
        caveat="NVLink between its nodes needs NVIDIA's DRA driver, which gpufleet does not "
        "install.",
    ),
    *_ec2("p7-rubin", "Rubin", 16, {48: 8}, {48: (18, 6400)}, caveat="EKS may not support it yet."),
)
