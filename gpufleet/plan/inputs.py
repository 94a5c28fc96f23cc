"""Resources as plain data. A component sends this data, and `plan --against` compares it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gpufleet.merging import Json

# The names of a cloud's resources, which are also those of their `overrides` keys.
Role = Literal["cluster", "systemPool", "nodePool", "launchTemplate"]
# What an object may wait for, besides another object.
Stage = Literal["pools", "operator", "everything"]


@dataclass(frozen=True)
class Secret:
    """A value that Pulumi must encrypt in its state."""

    value: Any


@dataclass(frozen=True)
class Late:
    """A value that only the deployment knows, such as an ID. The component fills it in by name."""

    name: str
    # The settings that it follows from, so that a comparison can tell when it changes.
    basis: Any = None
    convert: Callable[[Any], Any] | None = field(default=None, compare=False)


class CloudResource(NamedTuple):
    # As the provider spells them, with the user's overrides merged in. None means absent.
    inputs: Json
    # None leaves it to the parent.
    protect: bool | None = None
    ignore_changes: tuple[str, ...] = ()
    replace_on_changes: tuple[str, ...] = ()


class Effects(NamedTuple):
    """What the inputs of one kind of resource mean for a change, as camelCase paths."""

    # The cloud takes these at creation only. Providers preview some as an update, which the cloud
    # then rejects, so we tell Pulumi to replace the resource.
    create_only: tuple[str, ...] = ()
    # For these the provider replaces the resource by itself.
    provider_replaces: tuple[str, ...] = ()
    # The cloud applies these by recreating the nodes of a pool that stays. "*" is every input.
    rolling: tuple[str, ...] = ()
    # Exceptions to `rolling`.
    in_place: tuple[str, ...] = ()
    # Removing one of these does nothing: the resource keeps the value that it has.
    kept_if_removed: tuple[str, ...] = ()
    # Likewise, but only when no other input of its block is left.
    kept_with_block: tuple[str, ...] = ()
    # Inputs that follow from the stack file, and the key that sets each. Overriding one would let
    # the pool and its software disagree.
    derived: Mapping[str, str] = {}


class Group(NamedTuple):
    """A component of its own that some objects lie under. Both fields are part of their URNs."""

    kind: str
    name: str
    # Whether version 1 named it without the fleet's name in front.
    was_unprefixed: bool = False


@dataclass(frozen=True, eq=False)
class KubernetesObject:
    # Pulumi's name for it, after its parent's.
    name: str
    manifest: Json
    after: tuple["KubernetesObject | Stage", ...] = ("operator",)
    group: Group | None = None
    # The pool that it belongs to, if it serves only one.
    pool: str | None = None
    # What breaks without it, for `verify` to say.
    if_missing: str = ""
    # The status condition that must be True once it works, for `verify` to check.
    ready_condition: str = ""
    # More of Pulumi's resource options.
    options: Mapping[str, bool | str | Late] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return str(self.manifest["kind"])


def manifest(api_version: str, kind: str, name: str, namespace: str = "", **body: Any) -> Json:
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    metadata |= body.pop("metadata", {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}
