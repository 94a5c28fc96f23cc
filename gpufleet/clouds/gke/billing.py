"""What Google charges for, and the quotas that it counts."""

import re
from urllib.parse import quote

from gpufleet.catalog.machines import Machine
from gpufleet.plan.billing import Billing, Quota
from gpufleet.plan.model import Plan
from gpufleet.spec.pool import CapacityType

# One quota, with a limit for each of the newer models.
PER_FAMILY = "GPUS_PER_GPU_FAMILY"
_ATTACHED = ("T4", "V100", "P4", "P100")


def _named(metric: str, unit: str = "GPUs") -> Quota:
    return Quota(metric, metric, unit)


def preemptible(family: str) -> Quota:
    return _named(f"PREEMPTIBLE_NVIDIA_{family}_GPUS")


def per_family(family: str) -> Quota:
    return Quota(f"NVIDIA_{family}", PER_FAMILY, "GPUs")


ALL_REGIONS = _named("GPUS_ALL_REGIONS")
CPUS, PREEMPTIBLE_CPUS = _named("CPUS", "vCPUs"), _named("PREEMPTIBLE_CPUS", "vCPUs")
# By quota family. H200 and later are not sold on demand.
ON_DEMAND = {
    **{name: _named(f"NVIDIA_{name}_GPUS") for name in (*_ATTACHED, "L4", "A100", "A100_80GB")},
    **{name: per_family(name) for name in ("RTX_PRO_6000", "H100", "H100_MEGA")},
}
# A project that was never granted a preemptible quota spends this one instead.
STANDARD_FOR = {preemptible(name): quota for name, quota in ON_DEMAND.items()}
STANDARD_FOR[PREEMPTIBLE_CPUS] = CPUS


class GkeBilling(Billing):
    reference_region = "us-central1"
    mixes_quotas = True

    def control_plane_price(self, plan: Plan) -> float:
        return 0.10

    def quotas(self, machine: Machine, capacity: CapacityType) -> dict[Quota, int]:
        n1 = re.match(r"n1-[a-z]+-(\d{1,3})\b", machine.name)
        family = (
            machine.gpu.model if n1 and machine.gpu.model in _ATTACHED else machine.quota_family
        )
        on_demand = capacity == "on-demand"
        gpus = ON_DEMAND.get(family) if on_demand else preemptible(family)
        if not (family and gpus):
            return {}
        cpus = {CPUS if on_demand else PREEMPTIBLE_CPUS: int(n1[1])} if n1 else {}
        return {gpus: machine.count, ALL_REGIONS: machine.count, **cpus}

    def how_to_raise(self, quota: Quota, limit: int, plan: Plan) -> str:
        return f"https://console.cloud.google.com/iam-admin/quotas?project={quote(plan.project)}"


BILLING = GkeBilling()
