"""The keys of one queue."""

from pydantic import Field

from gpufleet.spec.fields import Count, Model, Name, Set, Text


class QueueSpec(Model):
    namespaces: Set[Name] = Field(
        description="The namespaces whose jobs may use it. gpufleet creates those that are "
        "missing, and never deletes one."
    )
    quota: dict[Text, Count] = Field(
        description="By pool, how many GPUs, shares or MIG slices are its own. For one profile of "
        "a `mig.layout`, write `POOL/PROFILE`."
    )
    borrow: bool = Field(default=True, description="Whether it may use other queues' idle quota.")
