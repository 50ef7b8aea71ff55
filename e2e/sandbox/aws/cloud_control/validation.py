"""Validates a model against its schema, as Cloud Control does before it starts a handler."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sandbox.aws.cloud_control.schemas import matches, resolved, types_of
from sandbox.aws.messages import require
from sandbox.records import Json

_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}
_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
}


def validate(schema: Json, model: Any, excused: Iterable[str] = ()) -> None:
    found = sorted(set(faults(schema, schema, model)) - set(excused))
    require(
        not found, "Model validation failed ({})".format("\n".join(found)), "ValidationException"
    )


def faults(schema: Json, node: Json, value: Any, at: str = "#") -> Iterator[str]:
    node, actual = resolved(schema, node), _TYPES[type(value)]
    allowed = types_of(node)
    if allowed and actual not in allowed and not (actual == "integer" and "number" in allowed):
        yield f"{at}: expected type: {_java(allowed[0])}, found: {_java(actual)}"
        return
    if value not in node.get("enum", [node.get("const", value)]):
        yield f"{at}: {value} is not a valid enum value"
    if actual == "string" and not matches(node.get("pattern", ""), value):
        yield f"{at}: failed validation constraint for keyword [pattern]"
    if actual in _BOUNDS:
        size = len(value) if actual in ("string", "array") else value
        least, most = _BOUNDS[actual]
        if size < node.get(least, size) or size > node.get(most, size):
            keyword = least if size < node.get(least, size) else most
            yield f"{at}: failed validation constraint for keyword [{keyword}]"
    if actual == "array":
        texts = {json.dumps(item, sort_keys=True) for item in value}
        if node.get("uniqueItems") and len(texts) < len(value):
            yield f"{at}: array items are not unique"
        for index, item in enumerate(value):
            yield from faults(schema, node.get("items", {}), item, f"{at}/{index}")
    if actual == "object":
        yield from _members(schema, node, value, at)
    for part in node.get("allOf", []):
        yield from faults(schema, part, value, at)
    for options in filter(None, (node.get("oneOf"), node.get("anyOf"))):
        if all(any(faults(schema, option, value, at)) for option in options):
            yield f"{at}: no subschema matched out of the total {len(options)} subschemas"


def _members(schema: Json, node: Json, value: Json, at: str) -> Iterator[str]:
    for key in node.get("required", []):
        if key not in value:
            yield f"{at}: required key [{key}] not found"
    for key, member in value.items():
        nodes = [it for name, it in node.get("patternProperties", {}).items() if matches(name, key)]
        if key in node.get("properties", {}):
            nodes = [node["properties"][key]]
        if not nodes and node.get("additionalProperties") is False:
            yield f"{at}: extraneous key [{key}] is not permitted"
        for each in nodes:
            yield from faults(schema, each, member, f"{at}/{key}")


def _java(name: str) -> str:
    return f"JSON{name.title()}" if name in ("object", "array") else name.title()
