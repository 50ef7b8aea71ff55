"""Whether an event matches a rule's pattern."""

import re
from typing import Any

from sandbox.aws.messages import not_emulated
from sandbox.aws.resource_policy import many
from sandbox.records import Json


def matches(pattern: Json, event: Json) -> bool:
    return all(_holds(key, wanted, event) for key, wanted in pattern.items())


def _holds(key: str, wanted: Any, event: Json) -> bool:
    if key == "$or":
        return any(matches(each, event) for each in wanted)
    values = many(event[key]) if key in event else []
    if isinstance(wanted, dict):
        objects = [each for each in values if isinstance(each, dict)]
        return any(matches(wanted, each) for each in objects or [{}])
    leaves = [each for each in values if not isinstance(each, dict)]
    return any(_is_met(test, leaves) for test in wanted)


def _is_met(test: Any, leaves: list[Any]) -> bool:
    if isinstance(test, dict) and "exists" in test:
        return bool(test["exists"] == bool(leaves))
    return any(_accepts(test, leaf) for leaf in leaves)


def _accepts(test: Any, value: Any) -> bool:
    if not isinstance(test, dict):
        return bool(test == value)
    [(operator, operand)] = test.items()
    if operator == "anything-but":
        return not any(_accepts(each, value) for each in many(operand))
    return isinstance(value, str) and any(_fits(operator, each, value) for each in many(operand))


def _fits(operator: str, operand: str, text: str) -> bool:
    match operator:
        case "prefix":
            return text.startswith(operand)
        case "suffix":
            return text.endswith(operand)
        case "equals-ignore-case":
            return text.lower() == operand.lower()
        case "wildcard":
            return bool(re.fullmatch(".*".join(map(re.escape, operand.split("*"))), text))
    raise not_emulated(f"{operator} in event patterns")
