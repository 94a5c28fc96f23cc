"""Writes the JSON Schema and the reference pages from the models and the catalog: `make docs`."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_origin

from pydantic.fields import FieldInfo

from gpufleet.catalog.gpus import GPUS
from gpufleet.catalog.machines import Machine
from gpufleet.clouds import every_cloud
from gpufleet.merging import Json
from gpufleet.spec.fields import Model, models_in
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.schema import schema
from tools import components

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Written by `make docs`. Edit the source, not this page. -->"
INTRODUCTION = """\
# Stack file keys

Each key goes under `config:` with the prefix `gpufleet:`. Some maps have a short form, which
sets only one of their keys. For example, the type of `capacity` is "map, or its `type`", so
`capacity: spot` means `capacity: {type: spot}`.
[Stack files](stack-files.md) says how the file is read.
"""


def _type_of(described: Json) -> str:
    if choices := [each for each in described.get("anyOf", ()) if each.get("type") != "null"]:
        return ", or ".join(map(_type_of, choices))
    if "enum" in described:
        return ", ".join(f"`{choice}`" for choice in described["enum"])
    words = {"array": "list", "object": "map", "integer": "number", "boolean": "true, false"}
    return words.get(str(described.get("type")), "text")


def _default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if isinstance(field.default, str | int):
        return f"`{str(field.default).lower()}`"
    return ""


def _rows(model: type[Model], prefix: str) -> Iterator[str]:
    described = model.model_json_schema()["properties"]
    for field in model.model_fields.values():
        key, origin = f"{prefix}{field.alias}", get_origin(field.annotation)
        inner = next(models_in(field.annotation), None) if origin is not tuple else None
        kind = _type_of(described[field.alias])
        if inner and origin is not dict:
            kind = f"map, or its `{inner.keys()[0]}`" if inner.shorthand else "map"
        yield f"| `{key}` | {kind} | {_default_of(field)} | {field.description} |"
        if inner:
            yield from _rows(inner, f"{key}.NAME." if origin is dict else f"{key}.")


def _table(title: str, columns: str, rows: Iterator[str] | list[str]) -> str:
    rule = "|---" * (columns.count("|") + 1) + "|"
    return "\n".join([f"## {title}", "", f"| {columns} |", rule, *rows, ""])


def configuration() -> str:
    rows = list(_rows(FleetSpec, ""))
    sections = {"Pools": "| `pools", "The cluster": "| `cl", "The operator": "| `operator"}
    grouped = {title: [r for r in rows if r.startswith(start)] for title, start in sections.items()}
    grouped["Everything else"] = [r for r in rows if not r.startswith(tuple(sections.values()))]
    tables = (
        _table(title, "Key | Type | Default | Meaning", rows) for title, rows in grouped.items()
    )
    return "\n".join([GENERATED, INTRODUCTION, *tables])


def _machine_row(machine: Machine) -> str:
    count = f"1/{round(1 / machine.fraction)}" if machine.fraction < 1 else machine.count
    notes = {
        machine.arch: machine.arch != "amd64",
        "GRID driver": machine.grid,
        f"{machine.local_ssds} local SSDs": machine.local_ssds,
        f"only {' or '.join(machine.capacities or ())}": machine.capacities,
    }
    fabric = f"{machine.fabric} x {machine.nics}" if machine.fabric else ""
    remarks = ", ".join(note for note, holds in notes.items() if holds)
    return f"| `{machine.name}` | {count} x {machine.gpu.model} | {fabric} | {remarks} |"


def machines() -> str:
    introduction = (
        "# Machines\n\nFor any other machine, and for GKE's N1, add `gpu: {model, count}` to the "
        "pool.\n"
    )
    gpus = [
        f"| `{gpu.model}` | {gpu.memory_gb} | "
        + ("unknown" if gpu.mig is None else ", ".join(f"`{p}` x {n}" for p, n in gpu.mig.items()))
        + " |"
        for gpu in GPUS.values()
    ]
    tables = [
        _table(
            cloud.title,
            "Machine | GPUs | Fabric | Notes",
            map(_machine_row, cloud.machines.values()),
        )
        for cloud in every_cloud()
        if cloud.machines
    ]
    profiles = _table("GPUs", "Model | GB | MIG profiles, with instances per GPU", gpus)
    return "\n".join([GENERATED, introduction, profiles, *tables])


PAGES = {
    "components.md": lambda: f"{GENERATED}\n{components.page()}",
    "stack.schema.json": schema,
    "configuration.md": configuration,
    "machines.md": machines,
}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (DOCS / name).write_text(write())
