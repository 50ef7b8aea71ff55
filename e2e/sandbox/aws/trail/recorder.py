"""Watches the writes of accounts that have a rule to hear of them."""

import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from sandbox.aws import encode
from sandbox.aws.events.delivery import deliver, listening_rules
from sandbox.aws.messages import AwsError, Reply
from sandbox.aws.tag_index import TagsByArn, present_tags, type_of
from sandbox.aws.trail import record
from sandbox.aws.world import GLOBAL_REGION, Invocation
from sandbox.records import API_CALL, TAG_CHANGE, Json


class Recorder:
    def __init__(self) -> None:
        # By account, while its `withhold_events` is set.
        self.withheld: dict[str, list[Json]] = defaultdict(list)
        self._tag_versions: Counter[str] = Counter()

    def watch(self, call: Invocation, act: Callable[[], Reply]) -> Reply:
        if not record.is_management_write(call):
            return act()
        if call.operation.service in ("iam", "route53"):
            call = replace(call, region=GLOBAL_REGION)
        if not listening_rules(call.world, call.account, call.region):
            return act()
        before = _tags_in_reach(call)
        try:
            reply = act()
        except AwsError as error:
            reply = encode.failure(call.operation, error)
        events = [_event(call, API_CALL, record.service_of(call), [], record.of(call, reply))]
        events += self._tag_changes(call, before, _tags_in_reach(call))
        if call.settings.get("withhold_events"):
            self.withheld[call.account] += events
        else:
            for event in events:
                deliver(call.world, event)
        return reply

    def _tag_changes(self, call: Invocation, before: TagsByArn, after: TagsByArn) -> Iterator[Json]:
        for arn in before | after:
            old, new = before.get(arn, {}), after.get(arn, {})
            if old == new:
                continue
            self._tag_versions[arn] += 1
            service, resource_type = type_of(arn)
            detail = {
                "changed-tag-keys": [key for key in old | new if old.get(key) != new.get(key)],
                "service": service,
                "resource-type": resource_type,
                "version-timestamp": str(int(time.time() * 1000)),
                "version": self._tag_versions[arn],
                "tags": new,
            }
            yield _event(call, TAG_CHANGE, "tag", [arn], detail)


def _tags_in_reach(call: Invocation) -> TagsByArn:
    service = record.service_of(call)
    return present_tags(call, service, [record.bucket_arn(call)] if service == "s3" else None)


def _event(call: Invocation, type_: str, source: str, resources: list[str], detail: Json) -> Json:
    return {
        "version": "0",
        "id": str(uuid.uuid4()),
        "detail-type": type_,
        "source": f"aws.{source}",
        "account": call.account,
        "time": detail.get("eventTime") or record.now(),
        "region": call.region,
        "resources": resources,
        "detail": detail,
    }
