"""The base of all components."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pulumi

from .sending import filled_in

Steps = Sequence[pulumi.Input[pulumi.Resource]]


def is_not_found(error: Exception) -> bool:
    """Whether a failed lookup means that the thing is absent. Providers say so in words only."""
    return bool(re.search(r"not ?found|couldn't find|\b404\b", str(error), re.IGNORECASE))


def known_after(resource: pulumi.CustomResource, name: str) -> pulumi.Output[str]:
    """Returns a name that a preview knows, unless its resource is created or replaced.

    A provider may blank its other outputs for an update, and then every pool that reads one
    would be previewed as replaced.
    """
    return resource.id.apply(lambda _: name)


def after(opts: pulumi.ResourceOptions | None, steps: Steps) -> pulumi.ResourceOptions:
    return pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(depends_on=list(steps)))


class Component(pulumi.ComponentResource):
    def __init__(
        self,
        kind: str,
        name: str,
        opts: pulumi.ResourceOptions | None,
        inputs: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(f"gpufleet:index:{kind}", name, filled_in(inputs), opts)
        self.prefix = name
        # Pulumi does not pass a component's dependencies on to its children.
        self._depends_on = opts.depends_on if opts else None

    def child(self, after: Steps = (), **options: Any) -> pulumi.ResourceOptions:
        own = pulumi.ResourceOptions(parent=self, depends_on=list(after), **options)
        return pulumi.ResourceOptions(depends_on=self._depends_on).merge(own)

    def _start(
        self, args_type: type, name: str, given: Sequence[Any], named: Mapping[str, Any]
    ) -> None:
        """Follows whichever of its two signatures a component was called with."""
        first = given[0] if given else named.get("args")
        if isinstance(first, args_type):
            self._from_args(name, *given, **named)
        elif isinstance(first, Mapping) or type(first).__name__.endswith("Args"):
            kinds = type(self).__name__, args_type.__name__, type(first).__name__
            raise TypeError("{} takes {}, not {}.".format(*kinds))
        else:
            self._from_plan(name, *given, **named)

    def _from_args(self, *given: Any, **named: Any) -> None:
        raise NotImplementedError

    def _from_plan(self, *given: Any, **named: Any) -> None:
        raise NotImplementedError
