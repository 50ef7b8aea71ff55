"""Ids, client tokens, address ranges, and the filtering and paging of every Describe call."""

import re
from collections.abc import Callable, Iterable
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any

from sandbox.aws import reproducible
from sandbox.aws.ec2.lookup import not_found
from sandbox.aws.ec2.state import Region
from sandbox.aws.messages import AwsError, require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.tags import listed
from sandbox.aws.world import Invocation
from sandbox.records import Json

INVALID = "InvalidParameterValue"
IN_USE = "DependencyViolation"


def new_id(prefix: str) -> str:
    return f"{prefix}-{reproducible.token_hex(9)[:17]}"


def once(call: Invocation, create: Callable[[], str]) -> str:
    """The id that `create` gives, or that it gave when the client token was first used."""
    if "ClientToken" not in call.params:
        return create()
    token, tokens = call.params["ClientToken"], call.state(Region).tokens
    require(len(token) <= 64, "The client token may have 64 characters at most", INVALID)
    key = (call.operation.name, token)
    if key not in tokens:
        tokens[key] = (call.params, create())
    message = "The client token has already been used with different parameters"
    require(tokens[key][0] == call.params, message, "IdempotentParameterMismatch")
    return tokens[key][1]


def block(text: str, parameter: str, version: int = 4) -> IPv4Network | IPv6Network:
    """AWS clears the host bits."""
    message = (
        f"Value ({text}) for parameter {parameter} is invalid. This is not a valid CIDR block."
    )
    try:
        parsed = ip_network(text, strict=False)
    except ValueError:
        raise AwsError(INVALID, message) from None
    require("/" in text and parsed.version == version, message, INVALID)
    return parsed


def tags_of(call: Invocation, resource_id: str) -> list[Json] | None:
    return listed(ec2(call).tags.get(resource_id, {})) or None


def arn(call: Invocation, path: str) -> str:
    return f"arn:aws:ec2:{call.region}:{call.account}:{path}"


def describe(
    call: Invocation,
    plural: str,
    items: Iterable[Json],
    id_field: str,
    filters: dict[str, str],
    *,
    page: int | None = None,
    refuses_unknown: bool = True,
) -> Json:
    """`filters` gives each filter's path. Unless there is a `page`, only MaxResults makes pages."""
    found = [item | {"Tags": tags_of(call, item[id_field])} for item in items]
    if ids := call.params.get(f"{id_field}s"):
        if refuses_unknown and (missing := set(ids) - {item[id_field] for item in found}):
            raise not_found(min(missing))
        found = [item for item in found if item[id_field] in ids]
    # DescribeNatGateways alone has it in the singular.
    for each in call.params.get("Filters", []) + call.params.get("Filter", []):
        name, patterns = each["Name"], [_pattern(value) for value in each.get("Values", [])]
        is_known = name in filters or name == "tag-key" or name.startswith("tag:")
        message = "The maximum number of filter values specified on a single call is 200"
        require(len(patterns) <= 200, message, "FilterLimitExceeded")
        require(is_known, f"The filter '{name}' is invalid", INVALID)
        found = [
            item
            for item in found
            if any(p.fullmatch(text) for text in _offered(item, name, filters) for p in patterns)
        ]
    if not (size := call.params.get("MaxResults", page)):
        return {plural: found}
    shown, token = call.page(found, call.params.get("NextToken"), size)
    return {plural: shown, "NextToken": token}


def _pattern(value: str) -> re.Pattern[str]:
    wildcards = {"*": ".*", "?": ".?"}
    parts = re.findall(r"\\.|.", value, re.DOTALL)
    return re.compile(
        "".join(wildcards.get(part, re.escape(part[-1])) for part in parts), re.DOTALL
    )


def _offered(item: Json, name: str, filters: dict[str, str]) -> list[str]:
    if name.startswith("tag:"):
        return [tag["Value"] for tag in item["Tags"] or [] if tag["Key"] == name[4:]]
    values: list[Any] = [item]
    for step in filters.get(name, "Tags.Key").split("."):
        inner = [value[step] for value in values if value.get(step) is not None]
        values = [each for value in inner for each in (value if type(value) is list else [value])]
    return [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
