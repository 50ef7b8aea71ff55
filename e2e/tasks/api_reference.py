"""The API reference, as Markdown, from the CRDs' schemas."""

import copy
import json
import re
from collections.abc import Iterator

from sandbox import Json

_NOTICE = "<!-- Written by ./dev generate, from the CRDs. -->"
_SHARED_PAGE = "shared.md"
_RULES = "x-kubernetes-validations"
_PARTS = ("spec", "status")
_LIMITS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "maxItems": "At most {} items.",
    "maxProperties": "At most {} keys.",
}


def pages(crds: list[Json]) -> dict[str, str]:
    """By file name."""
    crds = copy.deepcopy(crds)
    resources = [crd for crd in crds if _is_resource(crd)]
    for crd in resources:
        _undo_values_from(_schema(crd)["properties"]["spec"])
    shared = {part: _shared_fields(resources, part) for part in _PARTS}
    bodies = {"README.md": _index(crds), _SHARED_PAGE: _shared_page(shared)}
    bodies |= {_file_name(crd): _kind_page(crd, shared) for crd in crds}
    return {name: "\n\n".join([_NOTICE, *blocks]) + "\n" for name, blocks in bodies.items()}


def _undo_values_from(spec: Json) -> None:
    """Puts back the required fields and the rules that apply unless `valuesFrom` is set."""

    def require(schema: Json, moved: Json) -> None:
        schema.setdefault("required", []).extend(moved.get("required", []))
        if "items" in moved:
            require(schema["items"], moved["items"])
        for name, inner in moved.get("properties", {}).items():
            require(schema["properties"][name], inner)

    require(spec, spec.pop("anyOf", [{}])[0])
    rules = spec.pop(_RULES, [])
    for rule in rules:
        place = spec
        for name in re.findall(
            r"!has\([\w.]+\.(\w+)\) \|\| ", rule["rule"].partition(" (")[0] + " "
        ):
            place = place["properties"][name.strip("_")]
            place = place.get("items", place)
        place.setdefault(_RULES, []).append(rule)


def _is_resource(crd: Json) -> bool:
    return "forProvider" in _schema(crd)["properties"]["spec"]["properties"]


def _file_name(crd: Json) -> str:
    return f"{crd['spec']['group'].partition('.')[0]}-{crd['spec']['names']['singular']}.md"


def _api_version(crd: Json) -> str:
    return f"{crd['spec']['group']}/{crd['spec']['versions'][0]['name']}"


def _schema(crd: Json) -> Json:
    schema: Json = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    return schema


def _shared_fields(resources: list[Json], part: str) -> Json:
    first, *others = (_schema(crd)["properties"][part]["properties"] for crd in resources)
    return {name: it for name, it in first.items() if all(o.get(name) == it for o in others)}


def _index(crds: list[Json]) -> Iterator[str]:
    yield "# API reference"
    yield f"Every kind with a `spec.forProvider` also has the [shared fields]({_SHARED_PAGE})."
    rows = [
        f"| [{crd['spec']['names']['kind']}]({_file_name(crd)}) | `{_api_version(crd)}` "
        f"| {crd['spec']['scope']} | {_prose(_schema(crd)['description'])} |"
        for crd in crds
    ]
    yield "\n".join(["| Kind | apiVersion | Scope | Is |", "|---|---|---|---|", *rows])


def _shared_page(shared: Json) -> Iterator[str]:
    yield "# Shared fields"
    yield "Every [managed resource](../managed-resources.md) with a `spec.forProvider` has these."
    for part, fields in shared.items():
        yield from _section(part, {"properties": fields})


def _kind_page(crd: Json, shared: Json) -> Iterator[str]:
    yield f"# {crd['spec']['names']['kind']}"
    scope = "namespaced" if crd["spec"]["scope"] == "Namespaced" else "cluster-scoped"
    yield f"`{_api_version(crd)}`, {scope}. {_prose(_schema(crd)['description'])}"
    if _is_resource(crd):
        yield f"It also has the [shared fields]({_SHARED_PAGE})."
    for part in _PARTS:
        schema = _schema(crd)["properties"].get(part, {"properties": {}})
        fields = dict(schema["properties"])
        if _is_resource(crd):
            fields = {name: it for name, it in fields.items() if name not in shared[part]}
            inner = "forProvider" if part == "spec" else "atProvider"
            yield from _section(f"{part}.{inner}", fields.pop(inner))
        if fields:
            yield from _section(part, schema | {"properties": fields})


def _section(title: str, schema: Json) -> Iterator[str]:
    yield f"## `{title}`"
    if rules := _rules(schema):
        yield "\n".join(f"- {rule}" for rule in rules)
    yield "\n".join(["| Field | Type | Meaning |", "|---|---|---|", *_rows(schema, "", {})])


def _rows(schema: Json, prefix: str, told: dict[str, str]) -> Iterator[str]:
    """`told` has the path at which each set of fields was first listed."""
    for name, field in schema.get("properties", {}).items():
        path, inner = prefix + name, field.get("items", field)
        below = f"{path}[]" if "items" in field else path
        notes = list(_notes(field))
        first = below
        if len(inner.get("properties", {})) > 1:
            first = told.setdefault(json.dumps(inner["properties"], sort_keys=True), below)
        if first != below:
            notes.append(f"Has the fields of `{first}`.")
        required = ", required" if name in schema.get("required", []) else ""
        yield f"| `{path}` | {_type(field)}{required} | {' '.join(notes)} |"
        if first == below:
            yield from _rows(inner, f"{below}.", told)


def _type(field: Json) -> str:
    if "items" in field:
        return f"list of {_type(field['items'])}"
    if isinstance(values := field.get("additionalProperties"), dict):
        return f"map of {_type(values)}"
    return str(field.get("type", "any"))


def _notes(field: Json) -> Iterator[str]:
    yield _prose(field["description"])
    if choices := field.get("items", field).get("enum"):
        yield f"Values: {', '.join(f'`{it}`' for it in choices if it is not None)}."
    if "default" in field:
        default = field["default"]
        yield f"Default: `{default if isinstance(default, str) else json.dumps(default)}`."
    yield from (text.format(int(field[key])) for key, text in _LIMITS.items() if key in field)
    if rules := _rules(field) + _rules(field.get("items", {})):
        yield f"*Checked: {'; '.join(rules)}.*"


def _rules(schema: Json) -> list[str]:
    rules = schema.get(_RULES, [])
    return [_prose(rule.get("message", rule["rule"])) for rule in rules]


def _prose(text: str) -> str:
    """On one line, with Markdown's marks escaped outside of code spans."""
    spans = " ".join(text.split()).split("`")
    spans[::2] = [re.sub(r"[*<]", r"\\\g<0>", span) for span in spans[::2]]
    return "`".join(spans).replace("|", "\\|")
