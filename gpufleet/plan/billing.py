"""What cost and quota ask of a cloud. The defaults describe one that bills nothing."""

from collections.abc import Mapping
from typing import NamedTuple

from gpufleet.catalog.gpus import Gpu
from gpufleet.catalog.machines import Machine
from gpufleet.plan.model import Plan
from gpufleet.spec.pool import CapacityType


class Quota(NamedTuple):
    # As the cloud's API calls it, and as its console does.
    code: str
    name: str
    unit: str

    def __str__(self) -> str:
        return f'"{self.name}"' + (f" ({self.code})" if self.code != self.name else "")

    def amount(self, count: int) -> str:
        return f"{count:,} {self.unit.removesuffix('s') if count == 1 else self.unit}"


class Billing:
    # Whose prices are shown, and named, where the stack's own region has none.
    reference_region = ""
    # Whether `quotas` can tell what the CPU pool takes.
    counts_system_pool = False
    # Whether spot nodes may be spending the quota of on-demand ones.
    mixes_quotas = False

    def control_plane_price(self, plan: Plan) -> float | None:
        """Returns its list price in US dollars an hour, where that is known."""
        return None

    def system_machine(self, name: str) -> Machine:
        """Describes a machine without GPUs, as far as its name tells."""
        return cpu_machine(name)

    def quotas(self, machine: Machine, capacity: CapacityType) -> Mapping[Quota, int]:
        """Returns what one node outside a reservation takes. Empty where that is unknown."""
        return {}

    def how_to_raise(self, quota: Quota, limit: int, plan: Plan) -> str:
        """Returns the command, or the page, that asks for a higher limit."""
        return ""


def cpu_machine(name: str, vcpus: int = 0, quota_family: str = "") -> Machine:
    return Machine(name, Gpu(""), 0, known=False, vcpus=vcpus, quota_family=quota_family)
