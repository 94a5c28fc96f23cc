"""Checks of what a caller asks for. Python's arguments have the names of the command's flags."""

import re
import shlex
from collections.abc import Sequence

from gpufleet.plan.model import PoolPlan
from gpufleet.plan.room import devices_of, resource_named
from gpufleet.problems import Problem, RefusedError, suggestion
from gpufleet.spec.fields import DNS_LABEL


def refusal(key: str, cause: str, fix: str = "") -> RefusedError:
    return RefusedError(Problem(key, cause, fix))


def words_of(command: Sequence[str] | None) -> list[str]:
    if isinstance(command, str) and command:
        fix = f"Write it as a list, such as {['sh', '-c', command]}."
        if not re.search(r"[^-\w ./=:,]", command):
            fix = f"Write it as a list: {shlex.split(command)}."
        raise refusal("command", "is one string.", fix)
    return list(command or ())


def check_count(flag: str, count: int | None) -> None:
    if count is not None and (type(count) is not int or count < 1):
        raise refusal(flag, "must be a whole number above 0.")


def check_name(flag: str, name: str | None) -> None:
    if name is not None and not re.fullmatch(DNS_LABEL, name):
        rule = "up to 63 lower-case letters, digits and '-', with no '-' at either end"
        raise refusal(flag, f"must be {rule}.")


def chosen_resource(target: PoolPlan, wanted: str | None) -> str:
    """Returns the GPU resource that `wanted` names, in full or by its MIG profile."""
    offered = devices_of(target)
    if wanted is None:
        return target.resource_name
    if found := resource_named(wanted, offered):
        return found
    hint = suggestion(wanted, offered) or f"Use one of {', '.join(offered)}."
    raise refusal("--resource", f"{target.name} does not advertise {wanted}.", hint)


def check_gpus(target: PoolPlan, resource: str, gpus: int) -> None:
    most = devices_of(target)[resource]
    if gpus > 1 and grants_one_share(target):
        raise refusal("--gpus", f"{target.name} gives each pod one share of a GPU.", "Remove it.")
    if most and gpus > most:
        cause = f"A node of {target.name} has {most} {resource}."
        raise refusal("--gpus", cause, f"Ask for {most} at most. It counts for each node.")


def grants_one_share(pool: PoolPlan) -> bool:
    """Whether NVIDIA's device plugin fails a pod that asks for more."""
    modes = (pool.plugin_config or {}).get("sharing", {})
    return any(mode["failRequestsGreaterThanOne"] for mode in modes.values())
