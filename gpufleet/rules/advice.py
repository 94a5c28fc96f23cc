"""The lines of a stack file that a problem tells the user to write."""

from typing import Any

import yaml

from gpufleet.merging import Json
from gpufleet.plan.model import Plan
from gpufleet.spec.config import NAMESPACE
from gpufleet.spec.fields import SECRET


def to_write(key: str, value: Json) -> tuple[str, ...]:
    """Returns YAML to merge into what is under `config:`."""
    return yaml_lines({f"{NAMESPACE}:{key}": value})


def yaml_lines(document: Json) -> tuple[str, ...]:
    dumper = type("Dumper", (yaml.SafeDumper,), {"ignore_aliases": lambda *_: True})
    text = yaml.dump(document, Dumper=dumper, default_flow_style=None, sort_keys=False, width=1000)
    return tuple(text.splitlines())


def quotable(plan: Plan, value: Any) -> Any:
    """Returns a part of `operator.values`, without its text where any of that may be a secret."""
    if "operator" not in plan.secret_keys or isinstance(value, bool):
        return value
    if isinstance(value, dict):
        return {key: quotable(plan, item) for key, item in value.items()}
    return [quotable(plan, item) for item in value] if isinstance(value, list) else SECRET
