"""Names, selection and paging, which work alike for every ELBv2 resource."""

import re
from collections.abc import Iterable

from sandbox.aws.elbv2.state import R
from sandbox.aws.messages import require
from sandbox.aws.world import Invocation
from sandbox.records import Json

MISCONFIGURED = "InvalidConfigurationRequest"
_NAME = re.compile(r"(?!-)[A-Za-z0-9-]{1,32}(?<!-)")


def check_name(name: str) -> None:
    message = (
        f"The name '{name}' must be 1 to 32 letters, digits or hyphens, with no hyphen at an end"
    )
    require(_NAME.fullmatch(name), message)


def by_names(resources: Iterable[R], member: str, names: list[str], code: str) -> list[R]:
    """One missing name fails the whole call."""
    named = {resource.fields[member]: resource for resource in resources}
    for name in names:
        check_name(name)
        require(name in named, f"'{name}' not found", code)
    return [named[name] for name in names]


def selector(call: Invocation, *choices: str) -> str | None:
    """Which of a describe call's ways of selecting was used; they cannot be combined."""
    used = [choice for choice in choices if call.params.get(choice)]
    require(len(used) <= 1, f"{' and '.join(used)} cannot be specified at the same time")
    for choice in used:
        value = call.params[choice]
        require(isinstance(value, str) or len(value) <= 20, f"{choice} takes at most 20 items")
    return used[0] if used else None


def paged(call: Invocation, member: str, items: list[Json]) -> Json:
    page, marker = call.page(items, call.params.get("Marker"), call.params.get("PageSize", 400))
    return {member: page, "NextMarker": marker}


def picked(params: Json, *names: str) -> Json:
    return {name: params[name] for name in names if name in params}
