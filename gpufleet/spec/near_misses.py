"""Keys that are nearly ours. Pulumi accepts any key, and gpufleet would never read these."""

import re
from collections.abc import Iterator

from gpufleet.problems import Problem, closest, warning
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.spec.fleet import FleetSpec


def near_misses(config: StackConfig) -> Iterator[Problem]:
    """Warns, and does not refuse, as such a key may belong to the user's own program."""
    for key in config.values:
        namespace, _, name = key.partition(":")
        if namespace == NAMESPACE:
            continue
        # Pulumi gives a key that has no prefix the project's name for one.
        is_bare = namespace == config.project
        if is_bare and (meant := _meant_by(name)):
            cause = f"is not read by gpufleet: in this project it means {key}."
            yield warning(name, cause, f"If it is for gpufleet, write {meant}.", "near_miss")
        elif not is_bare and closest(namespace, [NAMESPACE], cutoff=0.8):
            meant = closest(name, FleetSpec.keys()) or name
            cause = f"is not read by gpufleet, whose keys begin with {NAMESPACE}:."
            yield warning(key, cause, f"Did you mean {NAMESPACE}:{meant}?", "near_miss")


def _meant_by(name: str) -> str | None:
    """Returns what to write in place of `cluster`, `gpufleet.cluster` or `cluster.create`."""
    if name.lower() == NAMESPACE:
        return f"each key in it as {NAMESPACE}:KEY, straight under `config:`"
    first, _, inner = re.sub(rf"(?i)^{NAMESPACE}[-_./ ]", "", name).partition(".")
    key = closest(first, FleetSpec.keys(), cutoff=0.9)
    return key and (f"{inner} in the map {NAMESPACE}:{key}" if inner else f"{NAMESPACE}:{key}")
