"""The keys of one queue."""

from pydantic import Field

from gpufleet.spec.fields import Count, Model, Name, Set, Text


class QueueSpec(Model):
    namespaces: Set[Name] = Field(description="The namespaces whose jobs may use it.")
    quota: dict[Text, Count] = Field(description="By pool, how many GPUs are its own.")
    borrow: bool = Field(default=True, description="Whether it may use other queues' idle quota.")
