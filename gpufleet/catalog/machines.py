"""What we know of a GPU machine. Each cloud's folder has its table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gpufleet.catalog.gpus import GPUS, Gpu


@dataclass(frozen=True)
class Machine:
    name: str
    gpu: Gpu
    count: int
    # Below 1 on machines that get a slice of one GPU.
    fraction: float = 1
    arch: str = "amd64"
    fabric: str | None = None
    nics: int = 0
    # Nominal bandwidth of all NICs together.
    gbit: int = 0
    # Where the cloud sells it in some ways only.
    capacities: tuple[str, ...] | None = None
    # Needs NVIDIA's licensed vGPU driver, which only the cloud can install.
    grid: bool = False
    supports_mig: bool = True
    local_ssds: int = 0
    # Where the network cards with an EFA are not the first `nics`.
    efa_cards: tuple[int, ...] | None = None
    # Something unusual that its user should be warned of.
    caveat: str = ""
    # False where the catalog lacks it, and the stack file describes it.
    known: bool = True
    # These are 0 where no source gives them.
    vcpus: int = 0
    memory_gb: int = 0
    # The largest of its own disks that can hold an ephemeral boot disk.
    own_disk_gb: int = 0
    # The cloud's name for the machines with which it shares a quota.
    quota_family: str = ""

    @property
    def gpus(self) -> str:
        """Such as "8 x H100" or "1/4 x L4"."""
        count = f"1/{round(1 / self.fraction)}" if self.fraction < 1 else self.count
        return f"{count} x {self.gpu.model}"


def family(
    pattern: str, gpu: Gpu | str, counts: dict[Any, float], **traits: Any
) -> Iterator[Machine]:
    """Yields one machine for each size. A count below 1 is a slice of one GPU.

    A trait that is a list has one value for each size.
    """
    model = GPUS[gpu] if isinstance(gpu, str) else gpu
    for index, (size, count) in enumerate(counts.items()):
        own = {key: v[index] if isinstance(v, list) else v for key, v in traits.items()}
        yield Machine(pattern.format(size), model, max(1, int(count)), min(1, count), **own)


def by_name(*machines: Machine) -> dict[str, Machine]:
    return {machine.name.lower(): machine for machine in machines}
