"""A deployed fleet's settings, as the stack's outputs hold them for the live commands."""

import json
from dataclasses import replace

from gpufleet.merging import Json
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.spec.python_values import config_of

_MARK = "gpufleetSettings"


def record_of(settings: Json, config: StackConfig) -> Json:
    """Returns the settings in one order, so that writing them in another changes no output."""
    # As text, since the engine would turn whole numbers into floats.
    text = json.dumps(settings, sort_keys=True)
    secret_keys = sorted(key for key in config.secret_keys if key.startswith(f"{NAMESPACE}:"))
    return {_MARK: text, "stack": config.stack, "secretKeys": secret_keys}


def describes_a_fleet(config: StackConfig) -> bool:
    """Whether the fleet is in the configuration, and not in the project's program."""
    return any(f"{NAMESPACE}:{key}" in config.values for key in ("cloud", "pools"))


def is_record(output: object) -> bool:
    return isinstance(output, dict) and isinstance(output.get(_MARK), str)


def config_in(record: Json) -> StackConfig:
    config = config_of(json.loads(record[_MARK]), record["stack"])
    return replace(config, secret_keys=frozenset(record["secretKeys"]))
