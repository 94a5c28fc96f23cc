"""The cases of the rules on a cloud's answers. tests/components/preflight has their lookups."""

from gpufleet.clouds.eks.billing import QUOTAS
from gpufleet.cost.facts import (
    ClusterNow,
    Offering,
    Places,
    QuotaUse,
    Reservation,
    Silence,
    Unanswered,
    Versions,
)
from tests.rules.advice import ELSEWHERE
from tests.rules.stacks import WARNS, Case
from tests.support import RESERVED, stack, stack_with_pool

NEW = ClusterNow("absent")
EIGHT_VCPUS = QuotaUse(NEW, QUOTAS["G", False], 8, 0)


def reserved(**pool):
    return stack_with_pool("eks", **RESERVED["eks"] | pool)


def reservation(machine="g6.xlarge", zone="us-east-1c", **fields):
    return Reservation(NEW, ["work"], [Places(machine, zone, 2)], **fields)


def at(version):
    return stack("aks", cluster={"version": version})


CASES = {
    "quota_is_enough": [
        Case(stack_with_pool("eks", nodes=3), "12 vCPUs more .* limit is 8.*--desired-value 12 --region us-east-1", followed=stack_with_pool("eks", nodes=2), facts=EIGHT_VCPUS),
        Case(stack_with_pool("eks", nodes={"max": 3}), "At its largest .* 12 vCPUs", WARNS, stack_with_pool("eks", nodes={"max": 2}), EIGHT_VCPUS),
    ],
    # Their advice changes the question, so it is followed in the tests of the lookups.
    "machine_is_offered": [
        Case(stack_with_pool("aks", zones=["1"]), "in zone 1. Use 2, 3", followed=ELSEWHERE, facts=Offering(NEW, "work", ["1"], ["2", "3"])),
        Case(stack("aks"), "work.machine: .* no on-demand Standard_NC4as", followed=ELSEWHERE, facts=Offering(NEW, "work", [], [], in_region=False)),
    ],
    "reservation_fits": [
        Case(reserved(), "holds g5.xlarge", followed=reserved(machine="g5.xlarge"), facts=reservation("g5.xlarge")),
        Case(reserved(), "is in zone us-east-1a", followed=reserved(zones=["us-east-1a"]), facts=reservation(zone="us-east-1a")),
        Case(reserved(), "is scheduled", followed=reserved(nodes=0), facts=reservation(unusable_as="scheduled")),
        Case(reserved(nodes=0), "is scheduled", WARNS, facts=reservation(unusable_as="scheduled")),
    ],
    "reservation_has_room": [
        Case(reserved(nodes=3), "needs 3 more .* has 2", followed=reserved(nodes=2), facts=reservation()),
        Case(reserved(nodes={"max": 3}), "may grow to 3", WARNS, reserved(nodes={"max": 2}), reservation()),
    ],
    "version_is_offered": [
        Case(at("1.40"), "Use one of 1.35, 1.36", followed=at("1.36"), facts=Versions(NEW, ["1.36", "1.35", "1.35.2"])),
        Case(at("1.35.1"), "Use 1.35.10,", WARNS, at("1.35.10"), Versions(NEW, ["1.35", "1.35.10", "1.35.9"])),
    ],
    "preflight_got_answers": [
        Case(stack("eks"), r"quota \(denied\).* They need a:B", WARNS, ELSEWHERE, facts=Unanswered([Silence("quota", "denied", "a:B")])),
    ],
}  # fmt: skip
