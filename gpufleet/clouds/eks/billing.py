"""What AWS charges for, and the quotas that it counts."""

import re
import shlex

from gpufleet.catalog.machines import Machine
from gpufleet.catalog.versions import numbers
from gpufleet.clouds.eks.limits import LIMITS
from gpufleet.plan.billing import Billing, Quota, cpu_machine
from gpufleet.plan.model import Plan
from gpufleet.spec.pool import CapacityType

_STANDARD = "Standard (A, C, D, H, I, M, R, T, Z)"
# By quota family, and by whether the nodes are spot.
QUOTAS = {
    ("G", False): Quota("L-DB2E81BA", "Running On-Demand G and VT instances", "vCPUs"),
    ("G", True): Quota("L-3819A6DF", "All G and VT Spot Instance Requests", "vCPUs"),
    ("P", False): Quota("L-417A185B", "Running On-Demand P instances", "vCPUs"),
    ("P", True): Quota("L-7212CCBC", "All P Spot Instance Requests", "vCPUs"),
    ("Standard", False): Quota("L-1216C47A", f"Running On-Demand {_STANDARD} instances", "vCPUs"),
}


class EksBilling(Billing):
    reference_region = "us-east-1"
    counts_system_pool = True

    def control_plane_price(self, plan: Plan) -> float:
        version = numbers(plan.spec.cluster.version or "")
        is_in_extended_support = version and version < LIMITS.oldest_version
        return 0.60 if is_in_extended_support else 0.10

    def system_machine(self, name: str) -> Machine:
        size = re.fullmatch(r"(?:[cmr][5-9]|t[34])[-a-z]*\.(?:large|(\d*)(xlarge))", name)
        if not size:
            return cpu_machine(name)
        return cpu_machine(name, 4 * int(size[1] or 1) if size[2] else 2, "Standard")

    def quotas(self, machine: Machine, capacity: CapacityType) -> dict[Quota, int]:
        quota = QUOTAS.get((machine.quota_family, capacity == "spot"))
        return {quota: machine.vcpus} if quota else {}

    def how_to_raise(self, quota: Quota, limit: int, plan: Plan) -> str:
        return (
            "aws service-quotas request-service-quota-increase --service-code ec2 "
            f"--quota-code {quota.code} --desired-value {limit} --region {shlex.quote(plan.region)}"
        )


BILLING = EksBilling()
