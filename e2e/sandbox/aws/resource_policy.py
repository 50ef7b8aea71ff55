"""Policies that name principals, such as a role's trust and a queue's, as AWS stores them."""

import json
import re
from typing import Any

from sandbox.records import Json


def many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def parsed(text: str) -> Json | None:
    """The policy with its version and a list of statements, or None if it is not well formed."""
    try:
        policy = json.loads(text)
    except ValueError:
        return None
    if not isinstance(policy, dict) or not policy.keys() <= {"Version", "Id", "Statement"}:
        return None
    policy = {"Version": "2008-10-17", **policy, "Statement": many(policy.get("Statement", []))}
    statements = policy["Statement"]
    valid = policy["Version"] in ("2008-10-17", "2012-10-17") and all(map(_is_whole, statements))
    return policy if valid and statements else None


def rewritten(policy: Json) -> Json:
    return policy | {"Statement": [_stored(each) for each in policy["Statement"]]}


def _is_whole(statement: Any) -> bool:
    return (
        isinstance(statement, dict)
        and statement.get("Effect") in ("Allow", "Deny")
        and bool(statement.get("Action") or statement.get("NotAction"))
    )


def _stored(value: Any, key: str = "") -> Any:
    """One-item lists collapse, scalars become text, and an account id becomes its root's ARN.

    AWS returns principals in an order of its own, which reversing them stands for.
    """
    if isinstance(value, dict):
        return {name: _stored(item, name) for name, item in value.items()}
    if isinstance(value, list):
        items = [_stored(item, key) for item in value]
        if key in ("AWS", "Service"):
            items = sorted(set(items), reverse=True)
        return items[0] if len(items) == 1 else items
    text = value if isinstance(value, str) else json.dumps(value)
    return f"arn:aws:iam::{text}:root" if key == "AWS" and re.fullmatch(r"\d{12}", text) else text
