"""Finding resources, client tokens, lists and tags."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import wraps
from typing import Any, TypeVar

from sandbox.aws.eks.clock import region
from sandbox.aws.eks.errors import check, check_free, check_state, not_found
from sandbox.aws.eks.state import Cluster
from sandbox.aws.messages import require
from sandbox.aws.tags import MOST_TAGS, is_reserved, listed, read_tags
from sandbox.aws.world import Invocation
from sandbox.records import Json

T = TypeVar("T")
Handler = Callable[[Invocation], Json]


def idempotent(handler: Handler) -> Handler:
    """A client token that is sent again gets its first answer, whatever has happened since."""

    @wraps(handler)
    def answer(call: Invocation) -> Json:
        if "clientRequestToken" not in call.params:
            return handler(call)
        answered = region(call).answered
        key = (call.operation.name, call.params["clientRequestToken"])
        if key not in answered:
            answered[key] = (deepcopy(call.params), deepcopy(handler(call)))
        params, reply = answered[key]
        check(params == call.params, "The client request token was used with other parameters.")
        return reply

    return answer


def find(among: Mapping[str, T], name: str, missing: str) -> T:
    if name not in among:
        raise not_found(missing.format(name))
    return among[name]


def cluster_of(call: Invocation) -> Cluster:
    name = call.params.get("clusterName") or call.params["name"]
    return find(region(call).clusters, name, "No cluster found for name: {}.")


def active_cluster(call: Invocation) -> Cluster:
    cluster = cluster_of(call)
    is_up = cluster.status in ("ACTIVE", "UPDATING")
    check_state(is_up, f"Cluster '{cluster.name}' is not in ACTIVE status")
    return cluster


def check_idle(cluster: Cluster, action: str) -> None:
    update = cluster.running_update
    busy = f"currently has update {update and update.fields['id']} in progress"
    check_free(not update, f"Cannot {action} because cluster {cluster.name} {busy}")


def check_name(name: str, longest: int) -> None:
    valid = re.fullmatch(r"[0-9A-Za-z][A-Za-z0-9_-]*", name) and len(name) <= longest
    check(valid, f"The name {name} must match ^[0-9A-Za-z][A-Za-z0-9\\-_]* and fit {longest}")


def planned_failure(call: Invocation, code: str) -> Json | None:
    """The issue that a test wants the operation to end with."""
    message = call.settings.get("eks_failure")
    return {"code": code, "message": message} if message else None


def page_of(call: Invocation, member: str, items: Sequence[Any]) -> Json:
    page, token = call.page(items, call.params.get("nextToken"), call.params.get("maxResults", 100))
    return {member: page, "nextToken": token}


def tags_of(call: Invocation, code: str = "InvalidParameterException") -> dict[str, str]:
    tags = read_tags(listed(call.params.get("tags", {})), code, code)
    require(not any(map(is_reserved, tags)), "Tag keys cannot start with aws:", code)
    require(len(tags) <= MOST_TAGS, f"A resource can have {MOST_TAGS} tags at most", code)
    return tags
