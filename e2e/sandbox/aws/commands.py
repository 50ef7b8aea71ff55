"""The server side of the control API. Each public method but `run` is one command."""

import json
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from sandbox.aws import acm, events, iam, moto_tags, route53, sqs
from sandbox.aws.autoscaling.tagging import plant as plant_on_scaling_group
from sandbox.aws.cloud_control.schemas import listed, schema_of
from sandbox.aws.cloud_control.state import Resource, key_of, store_of
from sandbox.aws.ec2 import tagging as ec2_tagging
from sandbox.aws.eks import tagging as eks_tagging
from sandbox.aws.elbv2 import snapshot
from sandbox.aws.events.delivery import deliver
from sandbox.aws.identity import Role
from sandbox.aws.interference import Rule
from sandbox.aws.moto_bridge import MOTO_SERVICES
from sandbox.aws.pipeline import Pipeline
from sandbox.aws.rds import clock as rds
from sandbox.aws.world import World
from sandbox.records import Json, Match, Settings, matches

_LIVE_TAGS: dict[str, Callable[[World, str], dict[str, str]]] = {
    "ec2": lambda _, arn: ec2_tagging.planted(arn),
    "eks": eks_tagging.planted,
    "events": events.tags_of,
    "iam": iam.tags_of,
    "route53": route53.tags_of,
    "sqs": sqs.tags_of,
}


class Commands:
    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self._world = pipeline.world
        self._identities = pipeline.world.identities

    def run(self, name: str, arguments: Json) -> bytes:
        with self._pipeline.lock:
            return json.dumps(getattr(self, name)(**arguments), default=str).encode()

    def new_account(self) -> str:
        return self._identities.new_account()

    def new_key(self, account: str, user: str) -> Json:
        return asdict(self._identities.issue(account, f"arn:aws:iam::{account}:user/{user}").key)

    def revoke_key(self, key: str) -> None:
        self._identities.principals[key].revoked = True

    def set_role(
        self, arn: str, external_id: str | None, session_seconds: float | None, tag_session: bool
    ) -> None:
        self._identities.roles[arn] = Role(external_id, session_seconds, tag_session)

    def configure(self, account: str, settings: Settings) -> None:
        self._world.settings[account].update(settings)

    def plant_tags(self, resource: str, tags: dict[str, str]) -> None:
        service = resource.split(":")[2] if resource.startswith("arn:") else "s3"
        stores = [store_of(self._world, account) for account in resource.split(":")[4:5]]
        if generic := [
            it for each in stores for it in each.resources.values() if it.arn == resource
        ]:
            generic[0].add_tags(tags)
        elif service == "autoscaling":
            plant_on_scaling_group(self._world, resource, tags)
        elif service in MOTO_SERVICES:
            moto_tags.plant(resource, tags)
        elif service in _LIVE_TAGS:
            _LIVE_TAGS[service](self._world, resource).update(tags)
        else:
            self._resource(resource).tags.update(tags)

    def set_balancer_state(self, arn: str, state: str | None, reason: str | None) -> None:
        self._resource(arn).pinned_state = {"Code": state, "Reason": reason} if state else None

    def set_target_health(self, group: str, state: str, ids: list[str]) -> None:
        targets = self._resource(group).targets
        if missing := set(ids) - {target_id for target_id, _ in targets}:
            raise LookupError(f"not registered: {sorted(missing)}")
        for (target_id, _), target in targets.items():
            if not ids or target_id in ids:
                target.health = state

    def set_certificate(self, arn: str, status: str, more_names: list[str]) -> None:
        acm.change(arn, status, more_names)

    def database_password(self, arn: str) -> str:
        return str(rds.by_arn(self._world, arn)._master_user_password)

    def set_database_status(self, arn: str, status: str | None) -> None:
        rds.progress(rds.by_arn(self._world, arn)).pinned = status

    def cloud_control_resources(self, account: str, region: str, type_name: str) -> dict[str, Json]:
        held = store_of(self._world, account).resources.items()
        return {key[2]: it.model for key, it in held if key == key_of(region, type_name, key[2])}

    def cloud_control_tamper(
        self, account: str, region: str, type_name: str, identifier: str, properties: Json
    ) -> None:
        found = store_of(self._world, account).resources[key_of(region, type_name, identifier)]
        found.model = {key: it for key, it in (found.model | properties).items() if it is not None}

    def cloud_control_plant(
        self, account: str, region: str, type_name: str, identifier: str
    ) -> None:
        names = [path[0] for path in listed(schema_of(type_name), "primaryIdentifier")]
        arn = f"arn:aws:planted:{region}:{account}:{identifier}"
        planted = Resource(type_name, arn, dict(zip(names, identifier.split("|"), strict=True)))
        resources = store_of(self._world, account).resources
        resources.setdefault(key_of(region, type_name, identifier), planted)

    def cloud_control_age_requests(self, account: str, seconds: float) -> None:
        for request in store_of(self._world, account).requests.values():
            request.started, request.ends = request.started - seconds, request.ends - seconds

    def take_withheld_events(self, account: str) -> list[Json]:
        return self._pipeline.recorder.withheld.pop(account, [])

    def deliver_events(self, events: list[Json]) -> None:
        for event in events:
            deliver(self._world, event)

    def mark(self) -> int:
        return len(self._pipeline.calls)

    def calls(self, since: int, source: str | None, match: Match) -> list[Json]:
        # Tests poll this, and the calls of all earlier tests would be searched under the lock.
        known = self._pipeline.calls
        if match.get("account", "").isdigit():
            known = self._pipeline.calls_by_account[match["account"]]
        recent = known[bisect_right(known, since, key=lambda call: call.sequence) :]
        return [
            vars(call) for call in recent if source in (None, call.source) and matches(match, call)
        ]

    def routing(self, account: str, since: int) -> list[Json]:
        return [vars(each) for each in self._pipeline.routing[account] if each.sequence > since]

    def snapshot(self, account: str, region: str) -> Json:
        return snapshot.of(self._world.elb(account, region))

    def snapshots(self, account: str, since: int) -> list[str]:
        return [text for sequence, text in self._pipeline.snapshots[account] if sequence > since]

    def add_rule(self, **definition: Any) -> int:
        self._pipeline.rules.append(Rule(**definition))
        return len(self._pipeline.rules) - 1

    def caught_calls(self, rule: int) -> list[Json]:
        return [vars(call) for call in self._pipeline.rules[rule].caught]

    def injected(self, rule: int) -> dict[str, int]:
        return self._pipeline.rules[rule].injected

    def remove_rule(self, rule: int) -> None:
        self._pipeline.rules[rule].removed.set()

    def _resource(self, name: str) -> Any:
        if not name.startswith("arn:"):
            return self._world.buckets[name]
        region, account = name.split(":")[3:5]
        return self._world.elb(account, region).tagged(name)
