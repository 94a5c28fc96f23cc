"""Builds a stack's configuration from its file, without the engine."""

import json
import sys
from collections.abc import Callable, Iterator
from os.path import realpath
from pathlib import Path
from typing import Any

from gpufleet.merging import Json, digest
from gpufleet.problems import Problem, RefusedError, suggestion, warning
from gpufleet.spec.config import NAMESPACE, UNREADABLE_IMPORTS, StackConfig
from gpufleet.spec.engine_yaml import Document, scalar_text
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.project import STACK_FILE, Project, as_map, find_stack, project_in, project_of

# The engine hands all settings to the program in the variable PULUMI_CONFIG. Linux takes 128 KiB
# for one variable, with its name and the byte that ends it.
MAX_SETTINGS_BYTES = (128 << 10) - len("PULUMI_CONFIG=\0")

_TOP_KEYS = ("config", "environment", "secretsprovider", "encryptedkey", "encryptionsalt")
# The fields with which a project declares a key.
_DECLARATION = {"value", "default", "type", "description", "secret", "items"}
_GO_ESCAPES = {ord(letter): f"\\u{ord(letter):04x}" for letter in "<>&\u2028\u2029"}


def read_stack(stack: str | Path, newer_version: StackConfig | None = None) -> StackConfig:
    """Reads a stack, given its name or its file.

    An earlier version of a file takes its name from the `newer_version`, and its project too,
    unless it lies in one.
    """
    path = find_stack(str(stack))
    document = Document(path)
    data = as_map(document.data, path.name)
    project = project_of(path)
    warnings = [*document.warnings, *_stray_keys(data), *_ignored_by_pulumi(path, project)]
    if not project and newer_version and newer_version.project_dir:
        project = project_in(newer_version.project_dir)
    project_name = project.name if project else NAMESPACE
    named = STACK_FILE.fullmatch(path.name)

    settings: Json = {}
    for written, value in as_map(data.get("config"), "config").items():
        if (key := _full_key(written, project_name)) in settings:
            cause = "is set twice, in two spellings, and Pulumi may take either."
            warnings.append(warning(key, cause, "Remove one."))
        settings[key] = value
    for key, value in _project_settings(project) if project else ():
        settings = _with_default(settings, key.split("."), value)

    values = {key: _as_text(value, _placeholder) for key, value in settings.items()}
    secret_keys = {
        key for key, value in settings.items() if _without_secrets(value, _placeholder) != value
    }
    if data.get("environment"):
        message = "imports settings that only the engine can read. This plan goes without them."
        warnings.append(warning("environment", message, code=UNREADABLE_IMPORTS))
    if named and not newer_version:
        warnings += _too_large(settings)

    own_name = named[1] if named else path.stem
    return StackConfig(
        stack=newer_version.stack if newer_version else own_name,
        values=values,
        secret_keys=frozenset(secret_keys),
        path=path,
        project=project_name,
        project_dir=project.file.parent if project else None,
        warnings=tuple(warnings),
    )


def _full_key(written: str, project: str) -> str:
    match written.split(":"):
        case [name]:
            return f"{project}:{name}"
        case [namespace, name] | [namespace, "config", name]:
            return f"{namespace}:{name}"
        case parts:
            fix = f"Write a map under {':'.join(parts[:2])}."
            raise RefusedError(Problem(written, "has more colons than Pulumi takes in a key.", fix))


def _stray_keys(data: Json) -> Iterator[Problem]:
    cause = "is outside `config:`, so Pulumi ignores it."
    for key in data:
        if key.startswith(f"{NAMESPACE}:"):
            raise RefusedError(Problem(key, cause, "Indent it."))
        if key in FleetSpec.keys():  # noqa: SIM118
            yield warning(key, cause, f"Indent it, and write {NAMESPACE}:{key}.")
        elif key not in _TOP_KEYS and (hint := suggestion(key, _TOP_KEYS, cutoff=0.8)):
            yield warning(key, "Pulumi ignores this key.", hint)


def _ignored_by_pulumi(path: Path, project: Project | None) -> Iterator[Problem]:
    if not project:
        return
    for key in project.data:
        if key.startswith(f"{NAMESPACE}:"):
            cause = f"is outside `config:` in {project.file.name}, so Pulumi ignores it."
            yield warning(key, cause, "Move it to the stack file's `config:`.")
    named = STACK_FILE.fullmatch(path.name)
    if named and realpath(path) != realpath(expected := project.file_of(named[1])):
        cause = "is not the file that Pulumi reads for this stack."
        yield warning(path.name, cause, f"Move its settings to {expected}.")


def _project_settings(project: Project) -> Iterator[tuple[str, Any]]:
    declared = project.data.get("config")
    for key, entry in sorted(declared.items()) if isinstance(declared, dict) else ():
        if isinstance(entry, dict) and not entry.keys() <= _DECLARATION:
            cause = f"is a map in {project.file.name}, where Pulumi refuses a bare one."
            raise RefusedError(Problem(key, cause, "Put the map under `value:`."))
        value = entry.get("value", entry.get("default")) if isinstance(entry, dict) else entry
        if value is not None:
            yield _full_key(key, project.name), value


def _with_default(tree: Any, path: list[str], value: Any) -> Any:
    """Sets a project's key, which may be a dotted path, unless the stack has set the same one."""
    if not isinstance(tree, dict) or (path[0] in tree and not path[1:]):
        return tree
    inner = _with_default(tree.get(path[0], {}), path[1:], value) if path[1:] else value
    return tree | {path[0]: inner}


def _too_large(settings: Json) -> Iterator[Problem]:
    texts = {key: _as_text(value, _filler) for key, value in settings.items()}
    size = len(_go_json(texts).encode(errors="replace"))
    if size > MAX_SETTINGS_BYTES:
        largest = max(texts, key=lambda key: len(texts[key]))
        problem = Problem(
            "config",
            f"comes to {size:,} bytes as Pulumi hands it to the program, and on Linux pulumi up "
            f"fails above {MAX_SETTINGS_BYTES:,}.",
            f"Shorten {largest}, which is the largest key, or split the stack.",
            "settings_too_large",
            is_warning=sys.platform != "linux",
        )
        if not problem.is_warning:
            raise RefusedError(problem)
        yield problem


def _go_json(value: Any) -> str:
    """Returns JSON as the engine writes it, but for the order of keys."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).translate(_GO_ESCAPES)


def _as_text(value: Any, stand_in: Callable[[Json], str]) -> str:
    plain = _without_secrets(value, stand_in)
    return _go_json(plain) if isinstance(plain, dict | list) else scalar_text(plain)


def _placeholder(secret: Json) -> str:
    return f"[secret:{digest(secret)}]"


def _filler(secret: Json) -> str:
    """Returns text no longer than the secret: its base64, less room for a nonce and a tag."""
    return "x" * (len(secret["secure"]) * 3 // 4 - 64)


def _without_secrets(value: Any, stand_in: Callable[[Json], str]) -> Any:
    if isinstance(value, dict) and set(value) == {"secure"} and isinstance(value["secure"], str):
        return stand_in(value)
    if isinstance(value, dict):
        return {key: _without_secrets(item, stand_in) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item, stand_in) for item in value]
    return value
