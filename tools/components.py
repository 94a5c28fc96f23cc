"""Writes the components' reference page from their classes."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import is_dataclass
from importlib import import_module
from itertools import pairwise
from typing import Literal, NamedTuple, get_args, get_origin, is_typeddict

INTRODUCTION = """\
# Components

Each is called as `Component(name, args, opts)`. An argument that is None is absent. A type that
ends in `Dict` is a plain dict, listed under [Maps](#maps). [Python](python.md) has examples, and
[Stack file keys](configuration.md) says more about each key.
"""
MODULES = ("aks", "gke", "eks", "layers")
SHARED = {"ClusterArgs": "Every cluster", "GpuPoolArgs": "Every pool"}


class Member(NamedTuple):
    name: str
    type: str
    meaning: str
    is_required: bool


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _type(annotation: ast.expr | None, owner: type) -> str:
    """Returns the annotation as it is written, but with the choices behind an alias."""
    assert annotation
    text = (
        str(annotation.value) if isinstance(annotation, ast.Constant) else ast.unparse(annotation)
    )
    names = vars(import_module(owner.__module__))

    def spelt_out(word: re.Match[str]) -> str:
        meaning = names.get(word[0])
        aliases = {"Ids": "Input[Sequence[Input[str]]]", "Tags": "Input[Mapping[str, Input[str]]]"}
        if get_origin(meaning) is Literal:
            return " | ".join(map(repr, get_args(meaning)))
        return aliases.get(word[0], word[0])

    text = re.sub(r"^(?:Not)?Required\[(.*)\]$", r"\1", text)
    text = re.sub(r"Literal\[(.*?)\]", lambda found: found[1].replace(", ", " | "), text)
    return re.sub(r"\w+", spelt_out, text).replace("pulumi.", "").replace("'", '"')


def own_members(owner: type) -> Iterator[Member]:
    """Returns the attributes and the properties of a class that have a docstring."""
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(owner))).body
    assert isinstance(node, ast.ClassDef)
    for line, following in pairwise(node.body):
        if isinstance(line, ast.AnnAssign) and isinstance(following, ast.Expr):
            name, text = ast.unparse(line.target), ast.literal_eval(following.value)
            required = line.value is None and is_dataclass(owner)
            required |= name in getattr(owner, "__required_keys__", ())
            yield Member(name, _type(line.annotation, owner), _one_line(text), required)
    for line in node.body:
        if isinstance(line, ast.FunctionDef) and line.name == "record":
            yield Member(
                line.name, _type(line.returns, owner), _one_line(ast.get_docstring(line)), False
            )


def members(owner: type, but: type = object) -> list[Member]:
    """Returns those of its bases too, except what `but` has."""
    bases = (base for base in owner.__mro__ if "components." in base.__module__)
    found = [m for base in bases if not issubclass(but, base) for m in own_members(base)]
    return sorted(found, key=lambda member: not member.is_required)


def _table(first_column: str, rows: list[Member]) -> str:
    lines = [f"| {first_column} | Type | Meaning |", "|---|---|---|"]
    for name, kind, meaning, is_required in rows:
        kind = (kind if first_column == "Attribute" else kind.removesuffix(" | None")).replace(
            "|", "\\|"
        )
        lines.append(f"| `{name}` | `{kind}` | {'Required. ' * is_required}{meaning} |")
    return "\n".join([*lines, ""])


def _sections() -> Iterator[str]:
    common = import_module("gpufleet.components.common")
    shared = {getattr(common, name): title for name, title in SHARED.items()}
    for args, title in shared.items():
        yield f"## {title}\n\n{_table('Argument', members(args))}"
    for module in (import_module(f"gpufleet.components.{name}") for name in MODULES):
        for name in sorted(name for name in vars(module) if name.endswith("Args")):
            args, component = getattr(module, name), getattr(module, name[: -len("Args")], None)
            base = next((base for base in shared if issubclass(args, base)), object)
            title = shared.get(base, "").lower()
            also = f", with the arguments of [{title}](#{title.replace(' ', '-')})" if title else ""
            yield f"## {component.__name__ if component else name}\n\n{_one_line(args.__doc__)}"
            yield f"\nFrom `{module.__name__}`. Takes `{name}`{also}.\n" if component else ""
            yield _table("Argument", members(args, base))
            if component:
                yield _table("Attribute", members(component))
    yield "## Maps\n"
    for name, kind in sorted(vars(common).items()):
        if is_typeddict(kind):
            yield f"### {name}\n\n{_table('Key', list(own_members(kind)))}"


def page() -> str:
    return "\n".join([INTRODUCTION, *_sections()])
