"""The keys that differ between two stacks, each of which can be applied or taken back alone."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic.alias_generators import to_camel

from gpufleet.merging import Path
from gpufleet.plan.derive import derive
from gpufleet.plan.model import Plan
from gpufleet.spec.fields import Model

# The maps whose entries count as keys of their own.
_SPLIT = ("cluster", "cluster.systemPool", "operator", "operator.argocd", "overrides")
_SPLIT_WHOLE = "overrides.nodePool"
MAX_SHOWN_LENGTH = 60


class Edit(NamedTuple):
    """One key. A pool's key is one edit for all pools, so that many pools take no longer."""

    key: str
    # Where it differs in the spec, by the pool's name. "" is for a key of no pool.
    paths: dict[str, Path]

    def name_for(self, pool: str) -> str:
        if "" in self.paths:
            return self.key
        return f"pools.{pool if pool in self.paths else min(self.paths)}.{self.key}"


def _child(value: Any, name: str) -> Any:
    if isinstance(value, Model):
        return getattr(value, name)
    return value.get(name) if isinstance(value, dict) else None


def _at(value: Any, path: Path) -> Any:
    return _at(_child(value, path[0]), path[1:]) if path else value


def _with(value: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    child = _with(_child(value, path[0]), path[1:], new)
    if isinstance(value, Model):
        return value.model_copy(update={path[0]: child})
    entries = {**(value if isinstance(value, dict) else {}), path[0]: child}
    return {key: item for key, item in entries.items() if item is not None}


def _differing(old: Any, new: Any, key: str = "", path: Path = ()) -> Iterator[tuple[str, Path]]:
    names: dict[str, str] = {}
    if isinstance(old, Model) and (not key or key in _SPLIT):
        names = {name: to_camel(name) for name in type(old).model_fields}
    elif key.startswith(_SPLIT_WHOLE) and all(isinstance(side, dict | None) for side in (old, new)):
        names = {name: name for name in (old or {}) | (new or {})}
    for name, written in names.items():
        inner = f"{key}.{written}".lstrip(".")
        yield from _differing(_child(old, name), _child(new, name), inner, (*path, name))
    if not names and _written(old, exclude_unset=False) != _written(new, exclude_unset=False):
        yield key, path


def edits_between(old: Plan, new: Plan) -> list[Edit]:
    edits = [
        Edit(key, {"": path}) for key, path in _differing(old.spec, new.spec) if key != "pools"
    ]
    for key in (new.platform.project_key, *new.platform.location_keys):
        if old.config.values.get(key) != new.config.values.get(key):
            edits.append(Edit(key, {"": ()}))
    by_key: dict[str, dict[str, Path]] = {}
    for pool in sorted(old.spec.pools.keys() & new.spec.pools.keys()):
        for key, path in _differing(old.spec.pools[pool], new.spec.pools[pool]):
            by_key.setdefault(key, {})[pool] = ("pools", pool, *path)
    edits += [Edit(key, paths) for key, paths in by_key.items()]
    if come_or_go := old.spec.pools.keys() ^ new.spec.pools.keys():
        edits.append(Edit("pools", {"": ()} | {pool: ("pools", pool) for pool in come_or_go}))
    return edits


def applied(edit: Edit, source: Plan, base: Plan) -> Plan:
    """Returns the base plan with this one key as the source has it."""
    spec, config = base.spec, base.config
    for path in filter(None, edit.paths.values()):
        spec = _with(spec, path, _at(source.spec, path))
    if ":" in edit.key:
        values = {**config.values, edit.key: source.config.values.get(edit.key, "")}
        config = replace(config, values=values)
    return derive(spec, config, base.platform, base.addons)


def _written(value: Any, exclude_unset: bool = True) -> Any:
    if isinstance(value, Model):
        fields = value.model_dump(by_alias=True, exclude_unset=exclude_unset)
        is_short = exclude_unset and value.shorthand and list(fields) == value.keys()[:1]
        return next(iter(fields.values())) if is_short else fields or None
    if isinstance(value, dict):
        return {key: _written(item, exclude_unset) for key, item in value.items()}
    return [_written(item, exclude_unset) for item in value] if isinstance(value, tuple) else value


def shown_value(edit: Edit, plan: Plan, pool: str) -> str:
    """Returns the key's value in this plan, short enough for one line."""
    path = edit.paths.get(pool) or next(iter(edit.paths.values()))
    if edit.key == "nodes":
        return str(plan.pool(path[1]).size)
    value = _written(_at(plan.spec, path)) if path else plan.config.values.get(edit.key)
    if edit.key == "pools":
        value = sorted(plan.spec.pools)
    # A kubeconfig may be the file's contents, with a credential in it.
    if edit.key == "cluster.kubeconfig" or edit.key.partition(".")[0] in plan.secret_keys - {
        "pools",
        "cluster",
    }:
        return "(not shown)"
    if value in (None, [], {}):
        return "(absent)"
    text = value if isinstance(value, str) else json.dumps(value).replace('"', "")
    return text if len(text) <= MAX_SHOWN_LENGTH else f"{text[: MAX_SHOWN_LENGTH - 3]}..."
