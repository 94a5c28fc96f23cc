"""Short ways to write the stacks that trip a rule."""

from typing import NamedTuple

from gpufleet.spec.config import StackConfig
from tests.support import (
    FAST,
    PLAIN,
    stack,
    stack_with_pool,
)

WARNS = True
AUTOSCALED = {"nodes": {"min": 0, "max": 2}}
BLOCK = {"capacity": {"type": "capacity-block", "id": "cr-1"}}
TWO_ZONES = {"zones": ["us-central1-a", "us-central1-b"]}


class Case(NamedTuple):
    config: StackConfig
    # A pattern that one of the rule's problems must match.
    words: str
    warns: bool = False
    # The stack with the problem's fix applied, or a way to apply it from advice.py. The result
    # must be accepted, and be rid of the problem. "Remove it." is followed without being told.
    followed: object = None
    # For a rule on facts: what the cloud answered, or a function of the plan that returns it.
    facts: object = None

    @classmethod
    def of(cls, row):
        """Reads a table's row, which may go straight from `words` to `followed`."""
        skips_warns = len(row) == 3 and not isinstance(row[2], bool)
        return cls(*row[:2], followed=row[2]) if skips_warns else cls(*row)


def values(cloud="aks", pool=None, **given):
    return stack(cloud, {"work": PLAIN[cloud] | (pool or {})}, operator={"values": given})


def mps(replicas):
    return {"sharing": {"mode": "mps", "replicas": replicas}}


def fabric(cloud, **options):
    return stack_with_pool(cloud, **FAST[cloud] | {"fabric": {"type": "auto", **options}})


def on_prem(first, second):
    return stack("none", {"a": {"gpu": "T4"} | first, "b": {"gpu": "T4"} | second})
