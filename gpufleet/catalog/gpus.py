"""GPU models."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

# By compute capability: the first driver branch from it on, and the last one below it.
_FIRST_BRANCH = ((10.0, 570), (8.9, 520))
_LAST_BRANCH = ((5.0, 470), (7.5, 580))
_MIG_DEVICES = {
    "A30": "20B7",
    "A100-40GB": "20B0 20B1 20F1",
    "A100-80GB": "20B2 20B5",
    "H100": "2330 2331",
    "H100-NVL": "2321",
    "H200": "2335 233B",
    "B200": "2901",
    "GB200": "2941",
    "B300": "3182",
    "RTX-PRO-6000": "2BB5",
}
# For a model that the catalog lacks: how the names of a generation go, where that decides the
# driver, and its least compute capability.
_GENERATIONS = (
    (r"k(620|1200|2200)", 5.0),
    (r"k\d{2,4}(?!\d)|gtx[67][6-9]0|(gtx)?titan(black|z)?$", 3.0),
    (r"m\d{1,4}(?!\d)|gtx(750|9\d0)|(gtx)?titanx(?!p)", 5.0),
    (r"g?p\d{1,4}(?!\d)|gtx?10\d0|titanxp", 6.0),
    (r"g?v100|titanv", 7.0),
    (r"g?b[123]00|gb10|rtx50[5-9]0|rtxpro|.*blackwell", 10.0),
)


@dataclass(frozen=True)
class Gpu:
    model: str
    memory_gb: int | None = None
    compute_capability: float | None = None
    gke_accelerator: str | None = None
    # Instances per GPU of each profile. Empty: no MIG. None: we do not know the profiles.
    mig: Mapping[str, int] | None = field(default_factory=dict)

    @property
    def pci_ids(self) -> list[str]:
        """The device and vendor IDs by which a MIG manager's file tells models apart."""
        return [f"0x{device}10DE" for device in _MIG_DEVICES.get(self.model, "").split()]

    @property
    def balanced(self) -> dict[str, int]:
        """The instances per GPU of NVIDIA's `all-balanced` layout. Empty where we know none."""
        profiles = list(self.mig or ())
        counts = (2, 1) if len(profiles) == 3 else (2, 0, 1, 1)
        return {profile: n for profile, n in zip(profiles, counts, strict=False) if n}

    @property
    def driver_branches(self) -> range:
        """The branches of NVIDIA's driver that can drive it, as far as we know."""
        if self.compute_capability is None:
            return range(1000)
        first = next((b for since, b in _FIRST_BRANCH if self.compute_capability >= since), 0)
        last = next((b for below, b in _LAST_BRANCH if self.compute_capability < below), 999)
        return range(first, last + 1)

    @property
    def predates_turing(self) -> bool:
        return self.compute_capability is not None and self.compute_capability < 7.5

    @property
    def needs_open_modules(self) -> bool:
        return self.compute_capability is not None and self.compute_capability >= 10

    @property
    def max_mps_clients(self) -> int:
        return 16 if self.predates_turing else 48


def _seven_slices(one: int, double: int, two: int, half: int, whole: int) -> dict[str, int]:
    return {
        f"1g.{one}gb": 7,
        f"1g.{double}gb": 4,
        f"2g.{two}gb": 3,
        f"3g.{half}gb": 2,
        f"4g.{half}gb": 1,
        f"7g.{whole}gb": 1,
    }


def _four_slices(one: int) -> dict[str, int]:
    return {f"1g.{one}gb": 4, f"2g.{2 * one}gb": 2, f"4g.{4 * one}gb": 1}


GPUS = {
    gpu.model: gpu
    for gpu in (
        Gpu("P4", 8, 6.1, "nvidia-tesla-p4"),
        Gpu("P40", 24, 6.1),
        Gpu("P100", 16, 6.0, "nvidia-tesla-p100"),
        Gpu("V100", 16, 7.0, "nvidia-tesla-v100"),
        Gpu("T4", 16, 7.5, "nvidia-tesla-t4"),
        Gpu("T4g", 16, 7.5),
        Gpu("A10", 24, 8.6),
        Gpu("A10G", 24, 8.6),
        Gpu("A30", 24, 8.0, mig=_four_slices(6)),
        Gpu("L4", 24, 8.9, "nvidia-l4"),
        Gpu("L40S", 48, 8.9),
        Gpu("A100-40GB", 40, 8.0, "nvidia-tesla-a100", _seven_slices(5, 10, 10, 20, 40)),
        Gpu("A100-80GB", 80, 8.0, "nvidia-a100-80gb", _seven_slices(10, 20, 20, 40, 80)),
        Gpu("H100", 80, 9.0, "nvidia-h100-80gb", _seven_slices(10, 20, 20, 40, 80)),
        Gpu("H100-NVL", 94, 9.0, mig=_seven_slices(12, 24, 24, 47, 94)),
        Gpu("H200", 141, 9.0, "nvidia-h200-141gb", _seven_slices(18, 35, 35, 71, 141)),
        Gpu("B200", 180, 10.0, "nvidia-b200", _seven_slices(23, 45, 45, 90, 180)),
        Gpu("GB200", 186, 10.0, "nvidia-gb200", _seven_slices(23, 47, 47, 93, 186)),
        Gpu("B300", 269, 10.3, mig=_seven_slices(34, 67, 67, 135, 269)),
        Gpu("GB300", 288, 10.3, mig=None),
        Gpu("RTX-PRO-4500", 32, 12.0, mig=None),
        Gpu("RTX-PRO-6000", 96, 12.0, "nvidia-rtx-pro-6000", _four_slices(24)),
        Gpu("Rubin", 249, mig=None),
    )
}


def normalize_gpu_name(model: str) -> str:
    return re.sub(r"nvidia|tesla|[^a-z0-9]", "", model.lower())


def find_gpu(model: str) -> Gpu:
    """The catalog's entry, or a GPU of which only the name is known."""
    wanted = normalize_gpu_name(model)
    for gpu in GPUS.values():
        spellings = (
            normalize_gpu_name(gpu.model),
            normalize_gpu_name(f"{gpu.model}{gpu.memory_gb}gb"),
        )
        if wanted in spellings or model.lower() == gpu.gke_accelerator:
            return gpu
    accelerator = model.lower() if model.lower().startswith("nvidia-") else None
    bare = re.sub("geforce|quadro|grid", "", wanted)
    # A memory size may follow the model's number, as in Tesla-P40-24GB.
    bare = re.sub(r"(?<=\d)(4|8|12|16|24|32)gb$", "", bare)
    capability = next((least for names, least in _GENERATIONS if re.match(names, bare)), None)
    return Gpu(model, compute_capability=capability, gke_accelerator=accelerator, mig=None)
