"""A record's `requestParameters` and `responseElements`, which each service spells its own way."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from sandbox.aws.messages import Reply
from sandbox.aws.world import Invocation
from sandbox.records import Json

# EC2's newer calls are logged as they were on the wire, inside `<name>Request`.
_WRAPPED = re.compile(
    "LaunchTemplate|NatGateway|VpcEndpoint|PrefixList|TransitGateway|CidrBlock|SecurityGroupRule"
)
_EC2_LISTS = {
    "Resources": "resourcesSet",
    "Tags": "tagSet",
    "TagSpecifications": "tagSpecificationSet",
    "UserIdGroupPairs": "groups",
}


def request(call: Invocation) -> Json | None:
    operation, shape = call.operation, call.operation.model.input_shape
    if operation.service == "s3":
        return _s3_request(call)
    if operation.service == "ec2" and _WRAPPED.search(operation.name):
        return {f"{operation.name}Request": _from_form(call.request.form)}
    if operation.service == "ec2":
        return _older_ec2(shape, call.params, on_the_wire=False) or None
    logged: Json = _lowered(shape, call.params) if shape else {}
    if operation.service == "eks":
        # What is part of the path is logged as it stands there, so `clusterName` becomes `name`.
        for name, member in shape.members.items():
            if member.serialization.get("location") == "uri":
                logged[member.serialization["name"]] = quote(logged.pop(name), safe="")
    return logged or None


def response(call: Invocation, reply: Reply, result: Json) -> Json | None:
    operation, shape = call.operation, call.operation.model.output_shape
    if operation.service == "ec2" and _WRAPPED.search(operation.name):
        return _from_xml(reply.body)
    if operation.service == "ec2":
        own = _older_ec2(shape, result, on_the_wire=True) if shape else {"return": True}
        renamed = {"_return" if key == "return" else key: value for key, value in own.items()}
        return {"requestId": result["ResponseMetadata"].get("RequestId"), **renamed}
    return (_lowered(shape, result) or None) if shape and operation.service != "s3" else None


def _lower_first(name: str) -> str:
    return name[0].lower() + name[1:]


def _lowered(shape: Any, value: Any) -> Any:
    if shape.metadata.get("sensitive"):
        return "HIDDEN_DUE_TO_SECURITY_REASONS"
    if shape.type_name == "structure" and not shape.is_document_type:
        given = (name for name in shape.members if name in value)
        # Secrets Manager leaves a value out altogether.
        given = (name for name in given if name not in ("SecretString", "SecretBinary"))
        return {_lower_first(name): _lowered(shape.members[name], value[name]) for name in given}
    if shape.type_name == "list":
        return [_lowered(shape.member, item) for item in value]
    return _scalar(value)


def _older_ec2(shape: Any, value: Any, *, on_the_wire: bool) -> Any:
    """Lists are `{"items": [...]}`, and their items are always objects."""
    if shape.type_name == "list":
        items = [_older_ec2(shape.member, item, on_the_wire=on_the_wire) for item in value]
        name = "resourceId" if shape.name == "ResourceIdList" else _item_name(shape)
        return {"items": [item if isinstance(item, dict) else {name: item} for item in items]}
    if shape.type_name != "structure":
        return _scalar(value)
    logged = {}
    for name, member in shape.members.items():
        if name in value:
            key = member.serialization.get("name", name) if on_the_wire else name
            key = _EC2_LISTS.get(key) or _lower_first(key)
            logged[key] = _older_ec2(member, value[name], on_the_wire=on_the_wire)
    return logged


def _item_name(of_list: Any) -> str:
    return _lower_first(of_list.name.removesuffix("List").removesuffix("String"))


def _scalar(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.strftime("%b %-d, %Y %-I:%M:%S %p")
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _s3_request(call: Invocation) -> Json:
    host = f"s3.{call.region}.amazonaws.com"
    logged = {"bucketName": call.params.get("Bucket"), "Host": host, **call.request.query.to_dict()}
    # A body that S3 refuses as malformed is left out.
    with suppress(ValueError, ElementTree.ParseError):
        body = call.request.body
        logged |= {"bucketPolicy": json.loads(body)} if "policy" in logged else _from_xml(body)
    return logged


def _from_xml(document: bytes) -> Json:
    root = ElementTree.fromstring(document)
    namespace, _, name = root.tag.removeprefix("{").rpartition("}")
    return {name: {"xmlns": namespace, **(_content(root) or {})}}


def _content(element: ElementTree.Element) -> Any:
    children = defaultdict(list)
    for child in element:
        children[child.tag.rpartition("}")[2]].append(_content(child))
    found = {name: _alone_or_all(items) for name, items in children.items()}
    return found or _typed((element.text or "").strip())


def _from_form(form: dict[str, str]) -> Any:
    tree: Json = {}
    for key in sorted(form.keys() - {"Action", "Version"}):
        *parents, last = key.split(".")
        node = tree
        for step in parents:
            node = node.setdefault(step, {})
        node[last] = _typed(form[key])
    return _with_lists(tree)


def _with_lists(node: Any) -> Any:
    """A list's item carries its position as `tag`, and a plain value as `content`."""
    if not isinstance(node, dict):
        return node
    inner = {key: _with_lists(value) for key, value in node.items()}
    if not inner or not all(map(str.isdigit, inner)):
        return inner
    items = [
        {"tag": int(key)} | (item if isinstance(item, dict) else {"content": item})
        for key, item in inner.items()
    ]
    return _alone_or_all(items)


def _alone_or_all(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def _typed(text: str) -> Any:
    return json.loads(text) if re.fullmatch(r"true|false|0|-?[1-9][0-9]{0,8}", text) else text
