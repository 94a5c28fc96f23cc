"""Every use of a part of the Pulumi SDK that is not public. A new SDK can break only this file."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

import pulumi
from pulumi import _types
from pulumi.runtime import config, mocks, rpc, settings, stack, sync_await

Result = TypeVar("Result")

MockMonitor = mocks.MockMonitor
is_secret_on_the_wire = rpc.is_rpc_secret
is_secret_key = config.is_config_secret
unwrap_type = _types.unwrap_type


def config_keys() -> list[str]:
    """Returns every key of the stack's configuration, which pulumi.Config cannot list."""
    return list({**config.get_config_env(), **config.CONFIG.get()})


def input_fields(annotation: Any) -> dict[str, tuple[str, Any]] | None:
    """Returns, by each field's name on the wire, its name in Python and its type.

    None where the annotation is not one of an SDK's input types.
    """
    if not (isinstance(annotation, type) and _types.is_input_type(annotation)):
        return None
    types = _types.input_type_types(annotation)
    names = _types.input_type_py_to_pulumi_names(annotation)
    return {wire: (python, types[wire]) for python, wire in names.items()}


def input_as_dict(value: Any) -> Mapping[str, Any] | None:
    """Returns the fields of an Args object. None for anything else."""
    return _types.input_type_to_dict(value) if _types.is_input_type(type(value)) else None


def output_of(resource: pulumi.Resource, name: str) -> pulumi.Output[Any]:
    """Returns an output that the resource's class has no property for."""
    output: pulumi.Output[Any] = vars(resource)[name]
    return output


def state_of(resource: pulumi.Resource) -> Mapping[str, Any]:
    """Waits until the resource is registered, and returns its known outputs by their wire names.

    A provider's class has no property for some of its arguments, such as AWS's assumeRoles.
    """
    urn = wait_for(resource.urn.future())
    found: Mapping[str, Any] = pulumi.runtime.invoke(
        "pulumi:pulumi:getResource", {"urn": urn}
    ).value
    return dict(found["state"])


def is_protected(resource: pulumi.Resource) -> bool:
    """Whether its options protect it, or those of an ancestor."""
    return bool(resource._protect)


def wait_for(awaitable: Awaitable[Result]) -> Result:
    """Blocks on a coroutine while the program's event loop goes on, as a plain invoke does."""
    result: Result = sync_await._sync_await(awaitable)
    return result


async def run_program(program: Callable[[], None]) -> None:
    """Runs a program to its end, as the engine's language host does."""
    await stack.run_pulumi_func(program)


def forget_unfinished_work() -> None:
    """Clears what outlives a context. A refused run leaves work there that never ends."""
    settings.SETTINGS.rpc_manager.clear()
    settings.SETTINGS.outputs.clear()
