"""Nested dictionaries, as chart values and provider inputs are."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

Json = dict[str, Any]
Path = tuple[str, ...]

# Lists that an override adds to, and the field that makes two entries the same one.
ADDITIVE_LISTS = {"tolerations": None, "extraObjects": None, "env": "name", "extraEnvs": "name"}


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> Json:
    merged = dict(base)
    for key, new in over.items():
        old = merged.get(key)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            merged[key] = merge(old, new)
        elif key in ADDITIVE_LISTS and isinstance(old, list) and isinstance(new, list):
            merged[key] = _extended(old, new, ADDITIVE_LISTS[key])
        else:
            merged[key] = new
    return merged


def _extended(old: list[Any], new: list[Any], identity: str | None) -> list[Any]:
    def identify(item: Any) -> str:
        return digest(item.get(identity) if identity and isinstance(item, dict) else item)

    return list({identify(item): item for item in (*old, *new)}.values())


def leaves(tree: Mapping[str, Any], prefix: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every value that is not a map, with its path. A list is one value."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from leaves(value, (*prefix, key))
        else:
            yield (*prefix, key), value


def dig(tree: Any, *path: str, default: Any = None) -> Any:
    for key in path:
        if not isinstance(tree, Mapping) or tree.get(key) is None:
            return default
        tree = tree[key]
    return tree


def is_under(path: str, *prefixes: str) -> bool:
    """Whether a dotted path is one of the prefixes, or lies below one."""
    return any(f"{path}.".startswith(f"{prefix}.") for prefix in prefixes)


def normalize_key(name: str) -> str:
    """The same text for the camelCase and the snake_case of a name."""
    return name.lower().replace("_", "")


def nest(path: Path, value: Any) -> Json:
    return {path[0]: nest(path[1:], value) if path[1:] else value}


def without_empty(tree: Mapping[str, Any]) -> Json:
    return {key: value for key, value in tree.items() if value not in (None, {}, [])}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def is_free_map(key: str) -> bool:
    """Whether the keys of this map are the user's own words, as those of labels are."""
    return key.lower().endswith(("tags", "labels", "metadata", "sysctls"))


def overlay(ours: Mapping[str, Any], theirs: Mapping[str, Any], exact: bool = False) -> Json:
    """Merges a user's provider inputs, in camelCase or snake_case, over ours."""
    merged, spelling = dict(ours), {} if exact else {normalize_key(key): key for key in ours}
    for written, new in theirs.items():
        key = spelling.get(normalize_key(written), written)
        both_maps = isinstance(merged.get(key), Mapping) and isinstance(new, Mapping)
        merged[key] = overlay(merged[key], new, is_free_map(key)) if both_maps else new
    return merged


def overridden(overrides: Any, path: str, default: Any = None) -> Any:
    """Returns what a user's overrides hold at a dotted path, in either spelling."""
    for part in normalize_key(path).split("."):
        fields = overrides if isinstance(overrides, Mapping) else {}
        overrides = next((v for key, v in fields.items() if normalize_key(key) == part), None)
    return default if overrides is None else overrides


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def without(tree: Mapping[str, Any], *paths: str) -> Json:
    """Returns a copy that lacks these dotted paths."""
    return {
        key: without(value, *(p.removeprefix(f"{key}.") for p in paths if p.startswith(f"{key}.")))
        if isinstance(value, Mapping)
        else value
        for key, value in tree.items()
        if key not in paths
    }
