"""The JSON Schema of a stack file, with which editors complete and check its keys."""

import json
from collections.abc import Iterator
from typing import Any

from gpufleet.spec.config import NAMESPACE
from gpufleet.spec.fields import Model, models_in
from gpufleet.spec.fleet import FleetSpec

SECURE = {
    "type": "object",
    "properties": {"secure": {"type": "string"}},
    "required": ["secure"],
    "additionalProperties": False,
}


def all_models(model: type[Model]) -> Iterator[type[Model]]:
    """Yields a model, and every model below it."""
    yield model
    for field in model.model_fields.values():
        for inner in models_in(field.annotation):
            yield from all_models(inner)


def _loosened(node: Any) -> Any:
    """Adds what the validators take besides the plain types, and drops pydantic's titles."""
    if isinstance(node, list):
        return list(map(_loosened, node))
    if not isinstance(node, dict):
        return node
    schema = {key: _loosened(value) for key, value in node.items() if key != "title"}
    notes = {key: schema.pop(key) for key in ("description",) if key in schema}
    if "$ref" in schema or schema.get("default", "") is None:
        schema.pop("default", None)
    if schema.get("type") == "array":
        schema = {"anyOf": [schema, schema["items"]]}
    elif schema.get("type") == ["string", "integer", "boolean"]:
        schema = {"anyOf": [schema, {"$ref": "#/$defs/Secure"}]}
    return notes | schema


def schema() -> str:
    """Returns the schema as the text of a file."""
    fleet = _loosened(FleetSpec.model_json_schema())
    definitions = fleet["$defs"] | {"Secure": SECURE}
    for model in set(all_models(FleetSpec)):
        if model.shorthand:
            as_map = definitions[model.__name__]
            first = as_map["properties"][model.keys()[0]]
            definitions[model.__name__] = {"anyOf": [as_map, first]}
    config = {
        "type": "object",
        "properties": {f"{NAMESPACE}:{key}": value for key, value in fleet["properties"].items()},
        # Other namespaces are the providers'.
        "patternProperties": {f"^(?!{NAMESPACE}:)": True},
        "additionalProperties": False,
    }
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A gpufleet stack file",
        "type": "object",
        "properties": {"config": config},
        "$defs": definitions,
    }
    return json.dumps(document, indent=1) + "\n"
