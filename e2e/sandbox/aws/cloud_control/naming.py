"""What AWS decides about a new resource: its missing names, its ids and its ARN."""

import json
import re
from typing import Any

from sandbox.aws import reproducible
from sandbox.aws.cloud_control.schemas import child, listed, types_of, values_at
from sandbox.records import Json

GLOBAL_SERVICES = ("CloudFront", "IAM", "Organizations", "Route53")
# The end of the ARNs that do not have the form `<kind>/<name or id>`.
_ARN_ENDS = {
    "AWS::Logs::LogGroup": "log-group:{name}:*",
    "AWS::SNS::Subscription": "{parent}:{name}",
    "AWS::SNS::Topic": "{name}",
}
_SETTLED = ("ACTIVE", "AVAILABLE", "READY", "ENABLED", "CREATED")


def is_global(type_name: str) -> bool:
    return type_name.split("::")[1] in GLOBAL_SERVICES


def identifier_of(schema: Json, model: Json) -> str | None:
    parts = [values_at(model, path) for path in listed(schema, "primaryIdentifier")]
    if not all(parts):
        return None
    return "|".join(it if isinstance(it, str) else json.dumps(it) for it, *_ in parts)


def assign(schema: Json, model: Json, account: str, region: str) -> str:
    """Completes the model of a create, and returns the resource's ARN."""
    type_name = schema["typeName"]
    kind = type_name.rpartition("::")[2]
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z][a-z0-9]*", kind)
    identifier = listed(schema, "primaryIdentifier")
    read_only = [path for path in listed(schema, "readOnlyProperties") if "*" not in path]
    own_id = f"{''.join(word[0] for word in words).lower()}-0{reproducible.token_hex(8)}"

    def is_own(path: tuple[str, ...], ending: str) -> bool:
        stem = path[-1].lower().removesuffix(ending)
        fits = kind.lower().endswith(stem) or stem.endswith(kind.lower()) or stem == "resource"
        return path[-1].lower().endswith(ending) and (fits or identifier == [path])

    # A handler makes up a name that it was not given.
    fixed = listed(schema, "createOnlyProperties")
    names = [path for path in fixed if is_own(path, "name") and len(path) == 1]
    for path in (path for path in identifier + names if path not in read_only):
        if not values_at(model, path):
            _put(model, path, _node(schema, path).get("default", reproducible.token_hex(12)))
    given = [path for path in identifier if path not in read_only] or names[:1]
    name = "/".join(str(values_at(model, path)[0]) for path in given).rpartition(":")[2]
    if any(is_own(path, "id") for path in read_only):
        name = own_id
    end = _ARN_ENDS.get(type_name, "-".join(words).lower() + "/{name}").format(
        name=name or reproducible.uuid4(), parent=str(model.get("TopicArn")).rpartition(":")[2]
    )
    arn = f"arn:aws:{_service(schema)}:{'' if is_global(type_name) else region}:{account}:{end}"
    for path in read_only:
        if path in identifier or len(path) == 1:
            own = arn if is_own(path, "arn") else own_id if is_own(path, "id") else None
            is_setting = path in identifier and type_name != "AWS::Organizations::Account"
            if is_setting and path[-1] in ("AccountId", "AwsAccountId", "RegistryId"):
                own = account
            value = own or _invented(path[-1], _node(schema, path), arn)
            if value is not None:
                _put(model, path, value)
    return arn.removesuffix(":*")


def _service(schema: Json) -> str:
    """Its name in ARNs, which is that in the actions of the delete handler."""
    own = str(schema["typeName"].split("::")[1]).lower()
    actions = schema["handlers"]["delete"].get("permissions", [])
    prefixes = [action.partition(":")[0].lower() for action in actions]
    return own if own in prefixes or not prefixes else str(max(prefixes, key=prefixes.count))


def _node(schema: Json, path: tuple[str, ...]) -> Json:
    return child(schema, _node(schema, path[:-1]), path[-1]) if path else schema


def _put(model: Json, path: tuple[str, ...], value: Any) -> None:
    for step in path[:-1]:
        model = model.setdefault(step, {})
    model[path[-1]] = value


def _invented(name: str, node: Json, arn: str) -> Any:
    if choices := node.get("enum"):
        return next((it for it in choices if str(it).upper() in _SETTLED), choices[0])
    if (type_ := next(iter(types_of(node)), "string")) != "string":
        return {"integer": 1, "number": 1, "boolean": False, "array": []}.get(type_)
    if re.search("(Time|Timestamp|Date|At)$", name):
        return reproducible.now().isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if name.lower().endswith("arn"):
        return ":".join([*arn.split(":")[:5], f"{name[:-3].lower()}/{reproducible.uuid4()}"])
    return "ACTIVE" if name.endswith(("Status", "State")) else reproducible.token_hex(8)
