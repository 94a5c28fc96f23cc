"""Turns configuration into a spec, naming every mistake by its key."""

import json
from typing import Any, NamedTuple, cast

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gpufleet.merging import Json, leaves
from gpufleet.problems import Problem, RefusedError
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.spec.fields import OPAQUE, is_opaque
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.near_misses import near_misses
from gpufleet.spec.unknown_keys import fix_for_unknown

MAX_POOLS = 500
MAX_DEPTH = 32

_EXPECTED = {
    "missing": "is required.",
    "string_type": "must be text, and not a map or a list.",
    "string_unicode": "must be valid Unicode.",
    "model_type": "must be a map.",
    "dict_type": "must be a map, with a name and a colon before each entry.",
    "tuple_type": "must be a list.",
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false."),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number."),
}


class Parsed(NamedTuple):
    # With the malformed keys left out, so that the rules can still check the rest.
    spec: FleetSpec
    problems: tuple[Problem, ...]
    # The keys whose values we cannot decrypt.
    opaque: tuple[str, ...]
    # Warnings of keys that are nearly ours. They go with a refusal too, as they may explain it.
    near_misses: tuple[Problem, ...]
    # The keys that were left out.
    malformed: tuple[str, ...] = ()


def parse(config: StackConfig) -> Parsed:
    data = _decode(config)
    if isinstance(data.get("pools"), dict) and len(data["pools"]) > MAX_POOLS:
        raise RefusedError(Problem("pools", f"has more than {MAX_POOLS} pools. Split the stack."))
    opaque = tuple(".".join(path) for path, value in leaves(data) if OPAQUE.search(str(value)))
    misses = tuple(near_misses(config))
    try:
        return Parsed(FleetSpec.model_validate(data), (), opaque, misses)
    except ValidationError as invalid:
        errors = invalid.errors(include_url=False)
    problems = tuple(dict.fromkeys(_explain(error) for error in errors))
    malformed = tuple(dict.fromkeys(_prune(data, error["loc"]) for error in errors))
    try:
        return Parsed(FleetSpec.model_validate(data), problems, opaque, misses, malformed)
    except ValidationError:
        raise RefusedError(*problems, *config.unreadable_imports, *misses) from None


def _decode(config: StackConfig) -> Json:
    data = {}
    for full_key, text in config.values.items():
        namespace, _, key = full_key.partition(":")
        if namespace == NAMESPACE and text:
            try:
                structured = text.lstrip().startswith(("{", "[")) and not is_opaque(text)
                data[key] = json.loads(text) if structured else text
                check_depth(data[key])
            except (ValueError, RecursionError):
                message = f"is not JSON, or nests over {MAX_DEPTH} deep. Write it as a YAML map."
                raise RefusedError(Problem(key, message)) from None
    return data


def check_depth(value: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, depth + 1)


def _prune(data: Json, location: tuple[int | str, ...]) -> str:
    """Removes the pool key, or the key of a section, that holds the error. Returns that key."""
    path = [part for part in location if part != "[key]"][: 3 if location[0] == "pools" else 2]
    key, parent = ".".join(map(str, path)), cast(Any, data)
    while len(path) > 1 and isinstance(child := parent.get(path[0]), dict) and path[1] in child:
        parent, path = child, path[1:]
    parent.pop(path[0], None)
    return key


def _explain(error: ErrorDetails) -> Problem:
    location, kind = error["loc"], error["type"]
    key = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part[:300]}"
        for part in location
        if part != "[key]"
    )[1:]
    if kind == "extra_forbidden":
        fix = fix_for_unknown(location)
        return Problem(key, "is not a key that gpufleet knows.", fix, "unknown_key")
    if is_opaque(error["input"]):
        return Problem(
            key,
            "is encrypted, but the plan depends on it.",
            "Store it as plain text.",
            "opaque_value",
        )
    if kind == "value_error":
        cause, stop, fix = str(error["ctx"]["error"]).partition(". ")
        return Problem(key, cause + stop.strip(), fix)
    if kind == "missing":
        where = f"{NAMESPACE}:{key} under `config:`" if len(location) == 1 else "it"
        return Problem(key, "is required.", f"Add {where}.", "missing_key")
    # Pydantic's own messages never repeat the input, which may be a secret.
    return Problem(key, _EXPECTED.get(kind) or error["msg"].replace("Input should", "must") + ".")
