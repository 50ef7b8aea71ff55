"""Checks a rule's conditions, and fills them in as AWS does on reading."""

import re
from ipaddress import ip_network

from sandbox.aws.messages import AwsError, require
from sandbox.records import Json

_CONFIGS = {
    "host-header": "HostHeaderConfig",
    "path-pattern": "PathPatternConfig",
    "http-header": "HttpHeaderConfig",
    "http-request-method": "HttpRequestMethodConfig",
    "query-string": "QueryStringConfig",
    "source-ip": "SourceIpConfig",
}
_REPEATABLE = ("http-header", "query-string")
_WITH_PLAIN_VALUES = ("host-header", "path-pattern")
_MOST_VALUES = 5
_MOST_WILDCARDS = 6


def normalised_conditions(conditions: list[Json]) -> list[Json]:
    require(conditions, "A rule needs at least one condition")
    result = [_normalised(condition) for condition in conditions]
    single = [each["Field"] for each in result if each["Field"] not in _REPEATABLE]
    require(len(set(single)) == len(single), "A rule can only have one condition of this type")
    configs = [each[_CONFIGS[each["Field"]]] for each in result]
    values = [value for config in configs for value in config.get("Values", [])]
    count = len(values) + sum(len(config.get("RegexValues", [])) for config in configs)
    require(count <= _MOST_VALUES, f"A rule can only have '{_MOST_VALUES}' condition values")
    wildcards = len(re.findall(r"[*?]", str(values)))
    require(wildcards <= _MOST_WILDCARDS, f"A rule can only have '{_MOST_WILDCARDS}' wildcards")
    return result


def _normalised(condition: Json) -> Json:
    field = condition.pop("Field", "")
    require(field in _CONFIGS, f"Condition field '{field}' must be one of {list(_CONFIGS)}")
    member = _CONFIGS[field]
    if field in _WITH_PLAIN_VALUES and condition.keys() <= {"Values", "RegexValues"}:
        condition = {member: condition}
    require(list(condition) == [member], f"A '{field}' condition takes {member} and nothing else")
    config = condition[member]
    values = config.get("Values", [])
    require(values or config.get("RegexValues"), f"A '{field}' condition needs a value")
    require(field != "http-header" or config.get("HttpHeaderName"), "A header name must be given")
    for value in values:
        _check_value(field, value)
    return {
        "Field": field,
        member: config,
        "Values": values if field in _WITH_PLAIN_VALUES else None,
    }


def _check_value(field: str, value: str | Json) -> None:
    text = value.get("Value", "") if isinstance(value, dict) else value
    require(1 <= len(text) <= 128, "A condition value must be 1 to 128 characters long")
    if field == "http-request-method":
        require(re.fullmatch(r"[A-Z_-]{1,40}", text), f"The method '{text}' is not valid")
    if field == "source-ip":
        require("/" in text, f"'{text}' is not a valid CIDR block")
        try:
            ip_network(text, strict=False)
        except ValueError:
            raise AwsError("ValidationError", f"'{text}' is not a valid CIDR block") from None
