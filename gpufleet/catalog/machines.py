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


def family(
    pattern: str, gpu: Gpu | str, counts: dict[Any, float], **traits: Any
) -> Iterator[Machine]:
    """Yields one machine for each size. A count below 1 is a slice of one GPU."""
    model = GPUS[gpu] if isinstance(gpu, str) else gpu
    for size, count in counts.items():
        yield Machine(pattern.format(size), model, max(1, int(count)), min(1, count), **traits)


def by_name(*machines: Machine) -> dict[str, Machine]:
    return {machine.name.lower(): machine for machine in machines}
