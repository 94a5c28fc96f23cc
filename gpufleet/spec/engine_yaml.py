"""Reads YAML and JSON as the Pulumi engine does. PyYAML by itself takes `on` for true."""

import json
import math
import re
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import yaml

from gpufleet.merging import leaves
from gpufleet.problems import Problem, RefusedError, warning
from gpufleet.spec.parse import MAX_DEPTH, check_depth

MAX_BYTES = 1 << 20
# Counted with every alias expanded.
MAX_VALUES = 100_000
MAX_CHARACTERS = 8 << 20

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# By what a line that cannot be read holds, the likely fix.
_PASTED = {
    "\t": "Replace the tab with spaces.",
    "\xa0": "Retype the non-breaking space.",
    "```": "Remove the lines with ```.",
}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|0|[1-9][0-9]*)")
_OCTAL = re.compile(r"[-+]?0[0-7]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9:]{8}(Z|[-+][0-9:]{5})| [0-9:]{8})?")


def read_scalar(text: str) -> Any:
    """What an unquoted scalar means to the engine."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    if _DATE.fullmatch(text):
        return _as_go_prints_dates(text)
    digits = text.replace("_", "")
    if _NOT_FINITE.fullmatch(text):
        raise ValueError("is not a finite number")
    if _OCTAL.fullmatch(digits) or _INTEGER.fullmatch(digits):
        whole = int(digits[:80], 8 if _OCTAL.fullmatch(digits) else 0)
        if abs(whole) >= 2**63:
            raise ValueError("is too large a number for Pulumi")
        return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return int(number) if number.is_integer() and abs(number) < 1e21 else number
    return text


def _as_go_prints_dates(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return text
    zone = f"{moment:%z} {moment:%z}" if moment.utcoffset() else "+0000 UTC"
    return f"{moment:%Y-%m-%d %H:%M:%S} {zone}"


def _no_number(text: str) -> NoReturn:
    raise ValueError(text)


def scalar_text(value: Any) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


class Document:
    """One file's data, and a warning for each scalar that does not mean what it says."""

    def __init__(self, path: Path) -> None:
        self.warnings: list[Problem] = []
        self._name = path.name
        self._values = self._characters = 0
        self._tagged_as_text: set[int] = set()
        text = self._read(path)
        self.data = self._json(text) if path.suffix == ".json" else self._yaml(text)

    def _json(self, text: str) -> Any:
        try:
            data = json.loads(text, parse_float=read_scalar, parse_constant=_no_number)
            check_depth(data)
        except json.JSONDecodeError as error:
            where = f"{self._name}:{error.lineno}"
            raise RefusedError(Problem(where, f"is not valid JSON: {error.msg}.")) from None
        except ValueError:
            cause = "holds a number that Pulumi cannot read, such as NaN or Infinity."
            raise RefusedError(Problem(self._name, cause)) from None
        except RecursionError:
            raise RefusedError(Problem(self._name, f"nests more than {MAX_DEPTH} deep.")) from None
        for path, value in leaves(data) if isinstance(data, dict) else ():
            if value is None:
                self._note_empty(path)
        return data

    def _yaml(self, text: str) -> Any:
        try:
            root = yaml.compose(text[: self._scan(text)], Loader=_LOADER)
        except yaml.YAMLError as error:
            # Not str(error), which quotes the file.
            mark = getattr(error, "problem_mark", None)
            cause = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
            where = f"{self._name}:{mark.line + 1}" if mark else self._name
            line = "".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1]) if mark else ""
            hint = next((fix for sign, fix in _PASTED.items() if sign in line), "")
            raise RefusedError(Problem(where, f"is not valid YAML: {cause}.", hint)) from None
        return self._build(root, ()) if root else None

    def _read(self, path: Path) -> str:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) <= MAX_BYTES:
                is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
                return content.decode("utf-16" if is_wide else "utf-8-sig")
            cause = "is larger than 1 MiB, comments included. Split the stack."
        except OSError as error:
            cause = f"cannot be read: {error.strerror}."
        except UnicodeDecodeError:
            cause = "is not UTF-8. Save it in that encoding."
        raise RefusedError(Problem(str(path), cause))

    def _scan(self, text: str) -> int:
        """Returns where the first document ends, as Pulumi reads no other.

        It also checks the depth, since composing recurses in C and would crash on a deep file.
        """
        depth = 0
        for event in yaml.parse(text, Loader=_LOADER):
            if isinstance(event, yaml.DocumentEndEvent) and event.end_mark:
                self._note_ignored(text[event.end_mark.index :], event.end_mark.line)
                return event.end_mark.index
            if getattr(event, "tag", None) == "tag:yaml.org,2002:str" and event.start_mark:
                self._tagged_as_text.add(event.start_mark.index)
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise RefusedError(Problem(self._name, f"nests more than {MAX_DEPTH} deep."))
        return len(text)

    def _note_ignored(self, rest: str, line: int) -> None:
        if re.sub(r"(?m)#.*|^(---|\.\.\.)", "", rest).strip():
            cause = "ends the file's first document, and Pulumi ignores all that follows."
            fix = "Move those settings above this line."
            self.warnings.append(warning(f"{self._name}:{line + 1}", cause, fix))

    def _key(self, path: tuple[str, ...]) -> str:
        key = ".".join(path).removeprefix("config.").removeprefix("gpufleet:")
        return key[:300] or self._name

    def _refusal(self, node: yaml.Node, path: tuple[str, ...], message: str) -> RefusedError:
        where = f"{self._name}, line {node.start_mark.line + 1}"
        return RefusedError(Problem(self._key(path), f"{message} ({where})"))

    def _build(self, node: yaml.Node, path: tuple[str, ...]) -> Any:
        self._values += 1
        self._characters += len(node.value)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS or len(path) > MAX_DEPTH:
            limits = f"{MAX_VALUES:,} values, 8 MiB or {MAX_DEPTH} levels"
            raise self._refusal(node, (), f"its aliases expand to more than {limits}.")
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*path, str(i))) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        return self._scalar(node, path)

    def _scalar(self, node: Any, path: tuple[str, ...]) -> Any:
        if node.style or node.start_mark.index in self._tagged_as_text:
            return node.value
        try:
            value = read_scalar(node.value)
        except ValueError as error:
            raise self._refusal(node, path, f"{error}. If it is meant as text, quote it.") from None
        if value is None:
            self._note_empty(path)
        elif isinstance(value, float | int) and path[-1:] == ("pricePerHour",):
            pass  # 31.50 is 31.5
        elif not isinstance(value, bool) and str(value) != node.value:
            cause = f"Pulumi reads {node.value} as {value}."
            self.warnings.append(warning(self._key(path), cause, "Quote it to keep it as written."))
        return value

    def _note_empty(self, path: tuple[str, ...]) -> None:
        if any(part.startswith("gpufleet:") for part in path):
            cause = "has no value, so it counts as absent."
            self.warnings.append(warning(self._key(path), cause, "Fill it in, or remove it."))

    def _mapping(self, node: yaml.MappingNode, path: tuple[str, ...]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self._refusal(key_node, path, "has a map or a list as a key.")
            if key_node.value == "<<" and not key_node.style:
                sources = self._build(value_node, (*path, "<<"))
                for source in sources if isinstance(sources, list) else [sources]:
                    if not isinstance(source, dict):
                        raise self._refusal(key_node, path, "can only merge maps with <<.")
                    inherited = source | inherited
                continue
            key = scalar_text(self._build(key_node, (*path, key_node.value)))
            if key in own:
                raise self._refusal(key_node, (*path, key), "is a duplicate key. Remove one.")
            own[key] = self._build(value_node, (*path, key))
        return inherited | own
