"""Finds the changes in AWS's schemas that would break an object which a release has stored."""

from collections import deque
from collections.abc import Iterator

from sandbox import Json

# A record, an owner tag or a stored spec depends on each of these facts from `windlass types`.
_MEANINGS = ("assigned", "nameField", "tagProperty", "ownerTag", "global", "holdsData")
# The step from a list or a map to what it holds.
_ELEMENT = "*"


def changed_schemas(old: dict[str, Json], new: dict[str, Json]) -> Iterator[str]:
    for name, before in old.items():
        after = new.get(name)
        if after is None:
            yield f"{name}: the type is dropped"
        elif after != before:
            yield from (f"{name}: {change}" for change in _changes(before, after))


def changed_meanings(before: list[Json], after: list[Json], old: dict[str, Json]) -> Iterator[str]:
    """Compares two outputs of `windlass types -o json`, for the types in `old`."""
    now = {each["type"]: each for each in after}
    for was in (each for each in before if each["type"] in old):
        name, summary = was["type"], now[was["type"]]
        for fact in (fact for fact in _MEANINGS if was[fact] != summary[fact]):
            yield f"{name}: {fact} changes from {was[fact]} to {summary[fact]}"
        # A secret's field has another name.
        for path in sorted(set(was["secrets"]) ^ set(summary["secrets"])):
            if path in was["secrets"] or _has_field(old[name], path):
                yield f"{name}: {path} starts or stops being a secret"


def _changes(old: Json, new: Json) -> Iterator[str]:
    if old["primaryIdentifier"] != new["primaryIdentifier"]:
        yield f"the identifier changes to {', '.join(new['primaryIdentifier'])}"
    was_read_only, is_read_only = (_paths(it, "readOnlyProperties") for it in (old, new))

    # Some definitions are recursive, so each pair of them is compared once.
    seen = set()
    places = deque([("", _parts(old, [old]), _parts(new, [new]))])
    while places:
        path, before, after = places.popleft()
        key = (*map(id, before), None, *map(id, after))
        if key in seen:
            continue
        seen.add(key)
        if _types(after) and not (_types(before) and _types(before) <= _types(after)):
            yield f"{path} changes its type"
            continue
        had, has = _children(before), _children(after)
        for step, schemas in had.items():
            inner = path if step == _ELEMENT else f"{path}.{step}".lstrip(".")
            if step not in has:
                yield f"{inner} is dropped"
            elif inner in is_read_only - was_read_only:
                yield f"{inner} becomes read-only"
            else:
                places.append((inner, _parts(old, schemas), _parts(new, has[step])))
        # The keys of a free object are sent as they are written. Those of fields are capitalised.
        if has and not had:
            yield f"{path} gets a structure, which changes how its keys are spelt"
        # A stored spec that lacks the field could no longer be reconciled.
        for field in sorted(_required(after) - _required(before)):
            yield f"{path}.{field} becomes required".lstrip(".")


def _paths(schema: Json, keyword: str) -> set[str]:
    steps = (pointer.split("/")[2:] for pointer in schema.get(keyword, []))
    return {".".join(step for step in each if step != _ELEMENT) for each in steps}


def _parts(root: Json, schemas: list[Json]) -> list[Json]:
    """The schemas, with what they refer to and with the branches of their unions."""
    found: list[Json] = []
    waiting = deque(schemas)
    while waiting:
        schema = waiting.popleft()
        if not isinstance(schema, dict) or any(schema is each for each in found):
            continue
        found.append(schema)
        if "$ref" in schema:
            target = root
            for step in schema["$ref"].split("/")[1:]:
                target = target.get(step, {})
            waiting.append(target)
        waiting.extend(it for key in ("allOf", "anyOf", "oneOf") for it in schema.get(key, []))
    return found


def _types(parts: list[Json]) -> set[str]:
    named = (part.get("type", []) for part in parts)
    types = {name for each in named for name in ([each] if isinstance(each, str) else each)}
    if any("properties" in part for part in parts):
        types.add("object")
    return types | {"integer"} if "number" in types else types


def _required(parts: list[Json]) -> set[str]:
    """What one branch of a union requires is left to AWS."""
    branches = [it for part in parts for key in ("anyOf", "oneOf") for it in part.get(key, [])]
    return {name for part in parts if part not in branches for name in part.get("required", [])}


def _children(parts: list[Json]) -> dict[str, list[Json]]:
    children: dict[str, list[Json]] = {}
    for part in parts:
        elements = [part.get("items"), part.get("additionalProperties")]
        elements += part.get("patternProperties", {}).values()
        for step, child in [
            *part.get("properties", {}).items(),
            *((_ELEMENT, e) for e in elements),
        ]:
            if isinstance(child, dict):
                children.setdefault(step, []).append(child)
    return children


def _has_field(root: Json, path: str) -> bool:
    """`path` is spelt as in a spec."""
    schemas = [root]
    for field in path.lower().split("."):
        children = _children(_parts(root, schemas))
        children |= _children(_parts(root, children.get(_ELEMENT, [])))
        schemas = next((it for name, it in children.items() if name.lower() == field), [])
    return bool(schemas)
