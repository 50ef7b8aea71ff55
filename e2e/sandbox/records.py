"""What the gateway's process and its clients tell each other."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Literal, TypedDict, get_args

Json = dict[str, Any]
Fault = Literal["throttle", "server-error", "hang", "lose-reply", "reset", "expire", "deny"]
FAULTS: tuple[Fault, ...] = get_args(Fault)
Health = Literal["initial", "healthy", "unhealthy", "unused", "draining"]
# On the reply to a write, with the operation's name, so that a relay need not decode the call.
WRITE_HEADER = "x-sandbox-write"
# The `detail-type` of each sort of event.
API_CALL, TAG_CHANGE = "AWS API Call via CloudTrail", "Tag Change on Resource"
TAG_INDEX = "resourcegroupstaggingapi"
CLOUD_CONTROL = "cloudcontrol"


@dataclass
class Call:
    """One request to AWS.

    `time` is its arrival, in monotonic seconds. `status` is None until AWS has an answer, which the
    caller may never get. `fault` names what disturbed it: a rule's effect, `rate-limit` or `lag`.
    `seed` and `date` decide the ids and the creation times of what it makes.
    """

    sequence: int
    time: float
    account: str
    access_key: str
    region: str
    service: str
    operation: str
    write: bool
    params: Json
    resource: str
    source: Literal["operator", "test"]
    status: int | None = None
    error: str | None = None
    fault: str | None = None
    seed: int = 0
    date: float = 0


@dataclass(frozen=True)
class Routing:
    """A listener just after the call `sequence` changed it. `rules` are in priority order."""

    sequence: int
    operation: str
    listener_arn: str
    port: int
    rules: list[Json]
    default_actions: list[Json]


class Match(TypedDict, total=False):
    """Selects calls. Text is matched as a glob; `resource` also by a name inside an ARN."""

    account: str
    region: str
    service: str
    operation: str
    resource: str
    write: bool


class RequestFailure(TypedDict, total=False):
    """How a request to Cloud Control ends."""

    # The handler's error code and message. Without a code, the request succeeds.
    code: str
    message: str
    # The handler has done its work all the same. By default it has only if there is no code.
    acts: bool
    # The resource is left without tags.
    drops_tags: bool
    # False leaves an assigned identifier out of the last event, and a text takes its place.
    identifier: bool | str
    # For how many requests this holds: 1 by default, and -1 for all.
    times: int


class Settings(TypedDict, total=False):
    """How AWS behaves towards one account."""

    provisioning_seconds: float
    draining_seconds: float
    deletion_seconds: float
    lag_seconds: float
    enforce_rates: bool
    page_size: int
    record_routing: bool
    record_snapshots: bool
    # Unless it is empty, EKS's creates and updates that start now end in failure with this text.
    eks_failure: str
    # Add-ons whose fields somebody has changed inside the cluster.
    edited_addons: list[str]
    # How many of the next entries of EventBridge's PutTargets and RemoveTargets fail.
    failed_entries: int
    # ELBv2's quotas that differ from the defaults, by their names in DescribeAccountLimits.
    quotas: dict[str, int]
    # EC2's quota of rules in one direction of a security group.
    rules_per_security_group: int
    # The ids of interfaces that AWS manages, and hides from a call that does not ask for them.
    managed_interfaces: list[str]
    # The number of free addresses in these subnets.
    free_addresses: dict[str, int]
    # What the targets that are registered from now on show.
    new_target_health: Health
    # GetResources goes on listing what it has listed once.
    index_keeps_deleted: bool
    # The tags that GetResources shows for these ARNs, whatever is true. None leaves one out.
    index_overrides: dict[str, dict[str, str] | None]
    # The ids of KMS keys whose waiting period ends as soon as their deletion is scheduled.
    expired_keys: list[str]
    # How Cloud Control's next requests end, by CREATE, UPDATE or DELETE.
    request_failures: dict[str, RequestFailure]
    # Its requests stay in progress.
    holds_requests: bool
    # An identical retry gets ClientTokenConflictException, and not the first request's event.
    retries_conflict: bool
    # By type: the properties that its handlers add to a model that lacks them.
    added_properties: dict[str, Json]
    # What its handlers store in the place of these texts.
    rewritten_values: dict[str, Any]
    # Its handlers store every number and boolean as text.
    numbers_as_strings: bool
    withhold_events: bool
    # The `seed` and `date` of a recorded call, for the calls from now on.
    replaying: tuple[int, float] | None


def matches(match: Match, call: Call) -> bool:
    for name, wanted in match.items():
        actual = getattr(call, name)
        if isinstance(wanted, str):
            candidates = [actual, *actual.split("/")[1:]] if name == "resource" else [actual]
            if not any(fnmatchcase(candidate, wanted) for candidate in candidates):
                return False
        elif actual != wanted:
            return False
    return True
