"""Finds a stack's file and builds its configuration without the engine."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gpufleet.merging import Json, digest
from gpufleet.problems import Problem, RefusedError, suggestion, warning
from gpufleet.spec.config import NAMESPACE, UNREADABLE_IMPORTS, StackConfig
from gpufleet.spec.engine_yaml import Document, scalar_text

_STACK_FILE = re.compile(r"Pulumi\.(.+)\.ya?ml")
_TOP_KEYS = ("config", "environment", "secretsprovider", "encryptedkey", "encryptionsalt")


def read_stack(stack: str | Path, newer_version: StackConfig | None = None) -> StackConfig:
    """`stack` is a stack's name or its file.

    An earlier version of a file takes its name from the `newer_version`, and its project too,
    unless it lies in one.
    """
    path = _find(str(stack))
    document = Document(path)
    data = _as_map(document.data, path.name)
    warnings = [*document.warnings, *_stray_keys(data)]

    project_file = _project_file(
        path.parent, (newer_version and newer_version.project_dir) or path.parent
    )
    project = _as_map(Document(project_file).data, "Pulumi.yaml") if project_file else {}
    project_name = str(project.get("name") or NAMESPACE)
    # A stack's key replaces the project's whole: the engine does not merge the two.
    settings = {
        key if ":" in key else f"{project_name}:{key}": value
        for key, value in (
            *_project_settings(project),
            *_as_map(data.get("config"), "config").items(),
        )
    }

    values, secret_keys = {}, set()
    for key, value in settings.items():
        plain = _hide_secrets(value)
        values[key] = json.dumps(plain) if isinstance(plain, dict | list) else scalar_text(plain)
        if plain != value:
            secret_keys.add(key)
    if data.get("environment"):
        message = "imports settings that only the engine can read. This plan goes without them."
        warnings.append(warning("environment", message, code=UNREADABLE_IMPORTS))

    named = _STACK_FILE.fullmatch(path.name)
    own_name = named[1] if named else path.stem
    return StackConfig(
        stack=newer_version.stack if newer_version else own_name,
        values=values,
        secret_keys=frozenset(secret_keys),
        path=path,
        project=project_name,
        project_dir=project_file.parent if project_file else None,
        warnings=tuple(warnings),
    )


def _find(stack: str) -> Path:
    if os.path.exists(stack) and not os.path.isdir(stack):
        return Path(stack).absolute()
    project_file = _project_file(Path.cwd(), *Path.cwd().parents)
    folder = project_file.parent if project_file else Path.cwd()
    stacks = {
        match[1]: path for path in folder.iterdir() if (match := _STACK_FILE.fullmatch(path.name))
    }
    # A full name is organisation/project/stack.
    if (name := stack.rpartition("/")[2]) in stacks:
        return stacks[name]
    hint = suggestion(stack, stacks) or f" Stacks here: {', '.join(sorted(stacks)) or 'none'}."
    raise RefusedError(Problem(stack, f"is neither a stack of this project nor a file.{hint}"))


def _project_file(*folders: Path) -> Path | None:
    candidates = (folder / name for folder in folders for name in ("Pulumi.yaml", "Pulumi.yml"))
    return next(filter(Path.is_file, candidates), None)


def _as_map(value: Any, key: str) -> Json:
    if not isinstance(value, dict | None):
        raise RefusedError(Problem(key, "must be a map, with gpufleet's keys under `config:`."))
    return value or {}


def _stray_keys(data: Json) -> Iterator[Problem]:
    for key in data:
        if key.startswith(f"{NAMESPACE}:"):
            raise RefusedError(
                Problem(key, "is outside `config:`, so Pulumi ignores it. Indent it.")
            )
        if key not in _TOP_KEYS and (hint := suggestion(key, _TOP_KEYS, cutoff=0.8)):
            yield warning(key, f"Pulumi ignores this key.{hint}")


def _project_settings(project: Json) -> Iterator[tuple[str, Any]]:
    declared = project.get("config")
    for key, entry in declared.items() if isinstance(declared, dict) else ():
        value = entry.get("value", entry.get("default")) if isinstance(entry, dict) else entry
        if value is not None:
            yield key, value


def _hide_secrets(value: Any) -> Any:
    if isinstance(value, dict) and set(value) == {"secure"} and isinstance(value["secure"], str):
        return f"[secret:{digest(value)}]"
    if isinstance(value, dict):
        return {key: _hide_secrets(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_hide_secrets, value))
    return value
