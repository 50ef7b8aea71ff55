"""An account's resources, and the requests that change them when their time has come."""

import time
from dataclasses import dataclass, field

from sandbox.aws.cloud_control.naming import is_global
from sandbox.aws.cloud_control.schemas import child, schema_of, tag_property, types_of
from sandbox.aws.world import GLOBAL_REGION, World
from sandbox.records import Json, RequestFailure

# The region, the type and the identifier.
Key = tuple[str, str, str]


def key_of(region: str, type_name: str, identifier: str) -> Key:
    return GLOBAL_REGION if is_global(type_name) else region, type_name, identifier


def not_found(key: Key) -> str:
    return f"Resource of type '{key[1]}' with identifier '{key[2]}' was not found."


@dataclass
class Resource:
    type_name: str
    arn: str
    # With the write-only properties.
    model: Json

    @property
    def tags(self) -> dict[str, str]:
        held = self.model.get(tag_property(schema_of(self.type_name)), {})
        if isinstance(held, dict):
            return dict(held)
        pairs = [tag for tag in held if isinstance(tag, dict)]
        return {
            it.get("Key") or it.get("TagKey", ""): it.get("Value") or it.get("TagValue", "")
            for it in pairs
        }

    def add_tags(self, tags: dict[str, str]) -> None:
        schema = schema_of(self.type_name)
        name = tag_property(schema)
        if "array" in types_of(child(schema, schema, name)):
            kept = [tag for tag in self.model.get(name, []) if tag.get("Key") not in tags]
            self.model[name] = kept + [{"Value": it, "Key": key} for key, it in tags.items()]
        else:
            self.model[name] = self.model.get(name, {}) | tags


@dataclass
class Request:
    token: str
    client_token: str | None
    # What a retry with the same client token has to repeat.
    parameters: Json
    region: str
    key: Key
    operation: str
    # The resource as a create or an update leaves it.
    result: Resource | None
    failure: RequestFailure | None
    started: float
    ends: float
    # The ProgressEvent's members that change.
    progress: Json

    @property
    def is_running(self) -> bool:
        return bool(self.progress["OperationStatus"] == "IN_PROGRESS")


@dataclass
class Store:
    resources: dict[Key, Resource] = field(default_factory=dict)
    requests: dict[str, Request] = field(default_factory=dict)

    def finish(self, request: Request) -> None:
        key, failure = request.key, request.failure or RequestFailure()
        code, message = failure.get("code"), failure.get("message", "Injected failure.")
        exists, is_create = key in self.resources, request.operation == "CREATE"
        shown = failure.get("identifier", True)
        if exists and is_create and not code:
            code = "AlreadyExists"
            message = f"Resource of type '{key[1]}' with identifier '{key[2]}' already exists."
        elif not exists and not is_create:
            code, message = "NotFound", not_found(key)
        elif failure.get("acts", not code) and exists != is_create:
            self.resources.pop(key, None)
            self.resources |= {key: request.result} if request.result else {}
        request.progress |= {"OperationStatus": "SUCCESS"}
        if code:
            request.progress |= {"OperationStatus": "FAILED", "ErrorCode": code}
            request.progress["StatusMessage"] = message
        if shown:
            request.progress["Identifier"] = key[2] if shown is True else shown


def store_of(world: World, account: str) -> Store:
    """The store, once every request that is due has ended."""
    store: Store = world.states.setdefault(account, {}).setdefault((Store, ""), Store())
    for request in (each for each in store.requests.values() if each.is_running):
        if world.settings[account].get("holds_requests"):
            request.ends = max(request.ends, time.time())
        elif request.ends <= time.time():
            store.finish(request)
    return store


def tags_by_arn(world: World, account: str, region: str) -> dict[str, dict[str, str]]:
    resources = store_of(world, account).resources
    return {each.arn: each.tags for key, each in resources.items() if key[0] == region}
