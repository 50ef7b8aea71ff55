"""AWS's published schemas, without the product's corrections."""

import gzip
import json
import re
import warnings
from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate
from typing import Any

from sandbox.aws.messages import require
from sandbox.paths import REPOSITORY
from sandbox.records import Json

_FOLDER = REPOSITORY / "providers/aws/schemas"
Path = tuple[str, ...]


@cache
def _places() -> dict[str, tuple[int, int]]:
    rows = [line.split("\t") for line in (_FOLDER / "index.tsv").read_text().splitlines()]
    ends = accumulate(int(row[1]) for row in rows)
    return {row[0]: (end - int(row[1]), int(row[1])) for row, end in zip(rows, ends, strict=True)}


def bundled_types() -> Collection[str]:
    return _places().keys()


@cache
def schema_of(type_name: str) -> Json:
    message = f"The type '{type_name}' cannot be found."
    require(type_name in _places(), message, "TypeNotFoundException")
    start, size = _places()[type_name]
    with (_FOLDER / "schemas.jsonl.gz").open("rb") as bundle:
        bundle.seek(start)
        schema: Json = json.loads(gzip.decompress(bundle.read(size)))
    return schema


def resolved(schema: Json, node: Json) -> Json:
    """The node, with what its `$ref` points at."""
    while "$ref" in node:
        target = schema
        for step in node["$ref"].partition("#/")[2].split("/"):
            target = target.get(step, {})
        node = target | {key: value for key, value in node.items() if key != "$ref"}
    return node


def child(schema: Json, node: Json, key: str) -> Json:
    """The node of an object's member, in whichever alternative has it."""
    for each in (node, *node.get("oneOf", []), *node.get("anyOf", []), *node.get("allOf", [])):
        option = resolved(schema, each)
        patterns = option.get("patternProperties", {}).values()
        if found := option.get("properties", {}).get(key) or next(iter(patterns), None):
            return resolved(schema, found)
    return {}


def types_of(node: Json) -> list[str]:
    said = node.get("type", [])
    return [said] if isinstance(said, str) else list(said)


def matches(pattern: str, text: str) -> bool:
    """The patterns are Java's. One that Python cannot read lets everything through."""
    with warnings.catch_warnings(action="error"):
        try:
            return bool(re.search(pattern, text))
        except (re.error, FutureWarning):
            return True


def listed(schema: Json, key: str) -> list[Path]:
    """The paths in a list such as `readOnlyProperties`."""
    return [tuple(pointer.split("/")[2:]) for pointer in schema.get(key, [])]


def holders(value: Any, path: Path) -> Iterator[Json]:
    """The objects that have the last step of the path. Schemas often leave out a list's `*`."""
    if isinstance(value, list):
        for item in value:
            yield from holders(item, path[1:] if path[:1] == ("*",) else path)
    elif isinstance(value, dict) and path and path[0] in value:
        yield from holders(value[path[0]], path[1:]) if path[1:] else [value]


def values_at(model: Json, path: Path) -> list[Any]:
    return [holder[path[-1]] for holder in holders(model, path)]


def tag_property(schema: Json) -> str:
    return str(schema.get("tagging", {}).get("tagProperty", "Tags")).removeprefix("/properties/")


def permissions(type_name: str, handler: str) -> set[str]:
    return set(schema_of(type_name)["handlers"].get(handler, {}).get("permissions", []))
