"""An update's JSON Patch, and Cloud Control's rules about what it may change."""

from copy import deepcopy
from typing import Any

from sandbox.aws.cloud_control.rewriting import without
from sandbox.aws.cloud_control.schemas import Path, listed, values_at
from sandbox.aws.cloud_control.validation import faults, validate
from sandbox.aws.messages import AwsError, require
from sandbox.records import Json

_INVALID = "ValidationException"


def patched(schema: Json, stored: Json, patch: Any) -> Json:
    """The patch applies to what a read returns, so a write-only value that it omits is lost."""
    require(isinstance(patch, list), "The patch document is not a list of operations", _INVALID)
    before, write_only = without(schema, stored, "writeOnlyProperties"), "writeOnlyProperties"
    after = deepcopy(before)
    for operation in patch:
        try:
            steps = [
                it.replace("~1", "/").replace("~0", "~") for it in operation["path"].split("/")
            ]
            if tuple(steps[1:]) in listed(schema, write_only) and operation["op"] != "add":
                rule = "can only be updated using 'add' operation"
                raise AwsError(_INVALID, _refusal(write_only, [tuple(steps[1:])], rule))
            _apply(after, steps[1:], operation)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise AwsError(_INVALID, "Invalid patch update: no such path or operation") from None
    fixed = listed(schema, "createOnlyProperties")
    for key, paths, code in (
        ("readOnlyProperties", listed(schema, "readOnlyProperties"), _INVALID),
        (
            "createOnlyProperties",
            fixed + listed(schema, "primaryIdentifier"),
            "NotUpdatableException",
        ),
    ):
        changed = [
            it for it in dict.fromkeys(paths) if values_at(before, it) != values_at(after, it)
        ]
        require(not changed, _refusal(key, changed, "cannot be updated"), code)
    # What the handler itself has added or rewritten is not held against the patch.
    validate(schema, after, excused=faults(schema, schema, stored))
    return after | {name: value for name, value in stored.items() if (name,) in fixed}


def _refusal(key: str, paths: list[Path], rule: str) -> str:
    pointers = ", ".join("/".join(["/properties", *path]) for path in paths)
    return f"Invalid patch update: {key} [{pointers}] {rule}"


def _apply(model: Any, steps: list[str], operation: Json) -> None:
    for step in steps[:-1]:
        model = model[int(step) if isinstance(model, list) else step]
    key: Any = steps[-1]
    if isinstance(model, list):
        key = len(model) if key == "-" else range(len(model) + 1)[int(key)]
    if operation["op"] not in ("add", "replace", "remove"):
        raise ValueError(operation["op"])
    if operation["op"] != "add":
        del model[key]
    if operation["op"] != "remove" and isinstance(model, list):
        model.insert(key, operation["value"])
    elif operation["op"] != "remove":
        model[key] = operation["value"]
