"""From a region's default bus to the queues that its rules name."""

import json
from fnmatch import fnmatchcase

from moto.sqs.models import sqs_backends

from sandbox.aws.events.patterns import matches
from sandbox.aws.events.state import Buses, Rule
from sandbox.aws.resource_policy import compact, many
from sandbox.aws.sqs.state import Queue, Queues
from sandbox.aws.world import World
from sandbox.records import Json


def listening_rules(world: World, account: str, region: str) -> list[Rule]:
    buses: Buses | None = world.states.get(account, {}).get((Buses, region))
    return [
        rule
        for rule in (buses.rules["default"].values() if buses else ())
        if rule.targets and "EventPattern" in rule.fields and rule.fields["State"] != "DISABLED"
    ]


def deliver(world: World, event: Json) -> None:
    """As in AWS, an event for a queue that is missing or closed to the rule is lost."""
    for rule in listening_rules(world, event["account"], event["region"]):
        if not matches(json.loads(rule.fields["EventPattern"]), event):
            continue
        for target in rule.targets.values():
            _, _, service, region, account, name = target["Arn"].split(":", 5)
            queues: Queues = world.states.get(account, {}).get((Queues, region), Queues())
            queue = (
                queues.by_name.get(name) if (service, region) == ("sqs", event["region"]) else None
            )
            if queue and _admits(queue, rule.fields["Arn"]):
                group = target.get("SqsParameters", {}).get("MessageGroupId")
                sqs_backends[account][region].send_message(
                    name, compact(event), deduplication_id=group and event["id"], group_id=group
                )


def _admits(queue: Queue, rule_arn: str) -> bool:
    statements = json.loads(queue.attributes.get("Policy", "{}")).get("Statement", [])
    arn = queue.attributes["QueueArn"]
    return {each["Effect"] for each in statements if _applies(each, arn, rule_arn)} == {"Allow"}


def _applies(statement: Json, queue_arn: str, rule_arn: str) -> bool:
    principal = statement.get("Principal", {})
    named = [principal] if principal == "*" else [p for of in principal.values() for p in many(of)]
    context = {
        "aws:sourcearn": rule_arn,
        "aws:sourceaccount": rule_arn.split(":")[4],
        "aws:securetransport": "true",
    }
    return (
        _covers(named, "events.amazonaws.com")
        and _covers([each.lower() for each in many(statement.get("Action", []))], "sqs:sendmessage")
        and _covers(statement.get("Resource", []), queue_arn)
        and all(
            _covers(values, context.get(key.lower(), "")) != ("Not" in operator)
            for operator, tests in statement.get("Condition", {}).items()
            for key, values in tests.items()
        )
    )


def _covers(globs: str | list[str], text: str) -> bool:
    return any(fnmatchcase(text, glob) for glob in many(globs))
