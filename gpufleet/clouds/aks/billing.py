"""What Azure charges for, and the quotas that it counts."""

import re

from gpufleet.catalog.machines import Machine
from gpufleet.merging import overridden
from gpufleet.plan.billing import Billing, Quota, cpu_machine
from gpufleet.plan.model import Plan
from gpufleet.spec.pool import CapacityType

REGIONAL = Quota("cores", "Total Regional vCPUs", "vCPUs")
SPOT = Quota("lowPriorityCores", "Total Regional Low-priority vCPUs", "vCPUs")


class AksBilling(Billing):
    reference_region = "eastus"
    counts_system_pool = True

    def control_plane_price(self, plan: Plan) -> float | None:
        tier = overridden(plan.spec.cluster.overrides, "sku.tier", "Standard")
        return 0.10 if tier == "Standard" else None

    def system_machine(self, name: str) -> Machine:
        # Before v3, the number in a name is not that of its vCPUs.
        size = re.fullmatch(r"(?i)Standard_[DE](\d+)[a-z]*_v[3-9]", name)
        if not size:
            return cpu_machine(name)
        is_dsv5 = name.lower() == f"standard_d{size[1]}s_v5"
        return cpu_machine(name, int(size[1]), "standardDSv5Family" if is_dsv5 else "")

    def quotas(self, machine: Machine, capacity: CapacityType) -> dict[Quota, int]:
        family = machine.quota_family
        on_demand = [Quota(family, family, "vCPUs"), REGIONAL] if family else [REGIONAL]
        quotas = [SPOT] if capacity == "spot" else on_demand
        return dict.fromkeys(quotas, machine.vcpus) if machine.vcpus else {}

    def how_to_raise(self, quota: Quota, limit: int, plan: Plan) -> str:
        return "https://portal.azure.com/#view/Microsoft_Azure_Capacity/QuotaMenuBlade/~/myQuotas"


BILLING = AksBilling()
