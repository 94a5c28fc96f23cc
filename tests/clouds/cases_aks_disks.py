"""The cases of the rule on ephemeral disks."""

from tests.rules.stacks import WARNS
from tests.support import stack_with_pool


def disk(size, **overrides):
    return stack_with_pool("aks", diskGb=size, overrides={"nodePool": overrides})


CASES = {
    "ephemeral_disk_fits_the_machine": [
        (disk(1024, osDiskType="Ephemeral"), r"work.diskGb: .* 176 GiB .* Use 176 or less", WARNS, disk(176, osDiskType="Ephemeral")),
        (disk(177, os_disk_type="Ephemeral"), "or remove overrides.nodePool.osDiskType", WARNS, disk(177)),
    ],
}  # fmt: skip
VALID = [disk(1024, osDiskType="Managed")]
