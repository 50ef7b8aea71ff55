"""The event buses of one account and region."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sandbox.aws.messages import require
from sandbox.aws.world import Invocation
from sandbox.records import Json

NOT_FOUND = "ResourceNotFoundException"


@dataclass
class Rule:
    fields: Json
    tags: dict[str, str]
    targets: dict[str, Json] = field(default_factory=dict)


@dataclass
class Buses:
    rules: dict[str, dict[str, Rule]] = field(default_factory=lambda: {"default": {}})

    def by_arn(self) -> dict[str, Rule]:
        return {rule.fields["Arn"]: rule for bus in self.rules.values() for rule in bus.values()}


def bus_name(call: Invocation) -> str:
    """The parameter is a name or an ARN."""
    return str(call.params.get("EventBusName", "default")).rpartition(":event-bus/")[2]


def the_bus(call: Invocation) -> dict[str, Rule]:
    buses, name = call.state(Buses).rules, bus_name(call)
    require(name in buses, f"Event bus {name} does not exist.", NOT_FOUND)
    return buses[name]


def the_rule(call: Invocation) -> Rule:
    bus, name = the_bus(call), call.params.get("Rule") or call.params["Name"]
    require(name in bus, f"Rule {name} does not exist on EventBus {bus_name(call)}.", NOT_FOUND)
    return bus[name]


def valid(condition: object, message: str) -> None:
    require(condition, message, "ValidationException")


def paged(call: Invocation, key: str, items: Sequence[Json]) -> Json:
    page, token = call.page(items, call.params.get("NextToken"), call.params.get("Limit", 100))
    return {key: page} | ({"NextToken": token} if token else {})
