"""Finds the plan of a stack whose file does not hold it: one built in a program, or from ESC."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gpufleet.api import build_plan
from gpufleet.live.access import stack_outputs
from gpufleet.plan.model import Plan
from gpufleet.problems import FailedError, Problem, RefusedError
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.spec.record import config_in, describes_a_fleet, is_record
from gpufleet.spec.stack_file import read_stack

_EXPORT = 'Add pulumi.export("fleet", software.record) to the program, and run pulumi up.'


class Found(NamedTuple):
    plan: Plan
    # Whether the plan is that of the last update, and not that of the stack file.
    is_deployed: bool = False
    # That fleet's, where the program has one.
    kubeconfig: str | None = None


def find_plan(stack: str, output: str | None = None) -> Found:
    """Returns the stack file's plan, or else the one in the stack's outputs.

    `output` names the stack output to read, where a program has several fleets.
    """
    try:
        config = read_stack(stack)
    except RefusedError:
        try:
            return _deployed(stack, None, output)  # a stack needs no file
        except FailedError:
            pass
        raise
    has_pools = f"{NAMESPACE}:pools" in config.values
    if describes_a_fleet(config) and not (output or config.unreadable_imports):
        return Found(build_plan(config))
    try:
        return _deployed(stack, config, output)
    except FailedError as failed:
        if has_pools and not output:  # the import may hold no more than credentials
            return Found(build_plan(config))
        # A kubeconfig is no way out here, as the plan itself is missing.
        cause = re.sub(r"(, or| Or) pass --kubeconfig\.", "", str(failed))
        raise FailedError(f"The fleet is to be read from the stack's outputs. {cause}") from None


def _deployed(stack: str, file: StackConfig | None, output: str | None) -> Found:
    # As typed, since a full name also says whose stack it is.
    name = file.stack if file and file.path == Path(stack).absolute() else stack
    folder = file.project_dir if file else None
    records = {key: value for key, value in stack_outputs(name, folder).items() if is_record(value)}
    if not records:
        raise FailedError(f"Those of {name} hold none. {_EXPORT}")
    if output not in records and (output or len(records) > 1):
        fix = f"Use one of {', '.join(sorted(records))}."
        raise RefusedError(Problem("--fleet", "must name the output that holds the fleet.", fix))
    record = records[output or min(records)]
    plan = build_plan(replace(config_in(record), project_dir=folder))
    return Found(plan, is_deployed=True, kubeconfig=record.get("kubeconfig"))
