"""The Pulumi program: the stack's configuration in, its outputs out."""

import pulumi

from gpufleet.api import build_plan
from gpufleet.clouds import provider_keys
from gpufleet.components.common import Refusal
from gpufleet.problems import RefusedError
from gpufleet.pulumi_private import config_keys, is_secret_key
from gpufleet.spec.config import StackConfig

from .fleet import Fleet, deploy


def run() -> Fleet:
    try:
        plan = build_plan(_stack_config())
    except RefusedError as refused:
        raise Refusal(*refused.problems) from None
    fleet = deploy(plan)
    for name, value in fleet.outputs.items():
        pulumi.export(name, value)
    return fleet


def _stack_config() -> StackConfig:
    # Every key, so that one that is misspelt, or nearly ours, does not go unseen.
    keys = [*config_keys(), *provider_keys()]
    found = {key: pulumi.Config(key.partition(":")[0]).get(key.partition(":")[2]) for key in keys}
    values = {key: value for key, value in found.items() if value is not None}
    secret_keys = frozenset(filter(is_secret_key, values))
    return StackConfig(pulumi.get_stack(), values, secret_keys, project=pulumi.get_project())
