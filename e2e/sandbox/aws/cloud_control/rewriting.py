"""The ways in which what a handler reads back differs from what it was given."""

import json
import re
from contextlib import suppress
from copy import deepcopy
from typing import Any

from sandbox.aws.cloud_control.schemas import child, holders, listed, resolved, types_of
from sandbox.records import Json, Settings

# Services parse the JSON in these, and keep any other text as it is.
_DOCUMENTS = re.compile("Policy|Document|Pattern$|Definition$|Body$")
_ONE_OR_MORE = ("Action", "NotAction", "Resource", "NotResource", "AWS", "Service")


def as_stored(schema: Json, model: Json, settings: Settings) -> Json:
    """Storing the result again changes nothing."""
    added = settings.get("added_properties", {}).get(schema["typeName"], {})
    stored: Json = deepcopy(added) | _rewritten(schema, schema, "", model, settings)
    for name in schema["properties"]:
        node = child(schema, schema, name)
        is_optional = not node.get("minItems") and not schema.keys() & {"oneOf", "anyOf"}
        if types_of(node) == ["array"] and is_optional and name.endswith(("Policies", "Tags")):
            stored.setdefault(name, [])
    return stored


def without(schema: Json, model: Json, key: str) -> Json:
    """A copy that lacks the properties of a list such as `writeOnlyProperties`."""
    model = deepcopy(model)
    for path in listed(schema, key):
        for holder in list(holders(model, path)):
            del holder[path[-1]]
    return model


def _rewritten(schema: Json, node: Json, name: str, value: Any, settings: Settings) -> Any:
    if isinstance(value, str) and value in settings.get("rewritten_values", {}):
        return settings["rewritten_values"][value]
    if isinstance(value, str) and _DOCUMENTS.search(name):
        with suppress(ValueError):
            if isinstance(parsed := json.loads(value), dict):
                parsed = _policy(parsed) if "Statement" in parsed else parsed
                is_object = "object" in types_of(node)
                return parsed if is_object else json.dumps(parsed, indent=2, sort_keys=True)
    if isinstance(value, dict) and "Statement" in value and "properties" not in node:
        return _policy(value)
    if isinstance(value, dict):
        nodes = {key: child(schema, node, key) for key in (*node.get("properties", {}), *value)}
        defaults = {key: it["default"] for key, it in nodes.items() if "default" in it}
        members = reversed((defaults | value).items())
        return {key: _rewritten(schema, nodes[key], key, it, settings) for key, it in members}
    if isinstance(value, list):
        of_item = resolved(schema, node.get("items", {}))
        items = [_rewritten(schema, of_item, name, item, settings) for item in value]
        if node.get("insertionOrder") is False:
            items.sort(key=lambda item: json.dumps(item, sort_keys=True), reverse=True)
        return items
    takes_text = "string" in types_of(node) or settings.get("numbers_as_strings")
    return json.dumps(value) if isinstance(value, int | float) and takes_text else value


def _policy(value: Any, key: str = "") -> Any:
    """As IAM returns one: a list of one is its item, and a condition's values are text."""
    if isinstance(value, dict):
        return {name: _policy(member, name) for name, member in value.items()}
    if isinstance(value, list):
        items = [_policy(item) for item in value]
        return items[0] if len(items) == 1 and key in _ONE_OR_MORE else items
    return json.dumps(value) if isinstance(value, int | float) else value
