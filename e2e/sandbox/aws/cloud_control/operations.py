"""The operations of the API. A write is checked at once, and carried out later."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from sandbox.aws import reproducible, tags
from sandbox.aws.cloud_control import naming
from sandbox.aws.cloud_control.patching import patched
from sandbox.aws.cloud_control.rewriting import as_stored, without
from sandbox.aws.cloud_control.schemas import listed, schema_of, tag_property
from sandbox.aws.cloud_control.state import Key, Request, Resource, key_of, not_found, store_of
from sandbox.aws.cloud_control.validation import validate
from sandbox.aws.messages import AwsError, require
from sandbox.aws.world import Invocation
from sandbox.records import Json, RequestFailure

_CLIENT_TOKEN_SECONDS = 36 * 3600
_REQUEST_SECONDS = 7 * 24 * 3600
# The resource, what the request leaves of it, and its first ProgressEvent.
_Prepared = tuple[Key, Resource | None, Json]


def create_resource(call: Invocation) -> Json:
    def prepare(schema: Json) -> _Prepared:
        model = _parsed(call.params["DesiredState"])
        validate(schema, model)
        given = naming.identifier_of(schema, model)
        arn = naming.assign(schema, model, call.account, call.region)
        result = Resource(schema["typeName"], arn, as_stored(schema, model, call.settings))
        parts = (naming.identifier_of(schema, model) or "").split("|")
        rewritten = call.settings.get("rewritten_values", {})
        key = key_of(call.region, result.type_name, "|".join(rewritten.get(it, it) for it in parts))
        return key, result, {"Identifier": given}

    return _start(call, "CREATE", prepare)


def update_resource(call: Invocation) -> Json:
    def prepare(schema: Json) -> _Prepared:
        before = _existing(call)
        model = patched(schema, before.model, _parsed(call.params["PatchDocument"]))
        result = Resource(before.type_name, before.arn, as_stored(schema, model, call.settings))
        if reserved := {key: it for key, it in before.tags.items() if tags.is_reserved(key)}:
            result.add_tags(reserved)
        shown = without(schema, without(schema, model, "writeOnlyProperties"), "readOnlyProperties")
        return _key(call), result, {"Identifier": _key(call)[2], "ResourceModel": _text(shown)}

    return _start(call, "UPDATE", prepare)


def delete_resource(call: Invocation) -> Json:
    return _start(call, "DELETE", lambda _: (_key(call), None, {"Identifier": _key(call)[2]}))


def get_resource(call: Invocation) -> Json:
    schema = _schema(call, "read")
    shown = without(schema, _existing(call).model, "writeOnlyProperties")
    description = {"Identifier": _key(call)[2], "Properties": _text(shown)}
    return {"TypeName": schema["typeName"], "ResourceDescription": description}


def list_resources(call: Invocation) -> Json:
    schema, asked = _schema(call, "list"), _parsed(call.params.get("ResourceModel", "{}"))
    needed = schema["handlers"]["list"].get("handlerSchema", {}).get("required", [])
    message = (
        f"Missing or invalid ResourceModel property in {schema['typeName']} list handler request"
        f" input. Required property: [{', '.join(needed)}]"
    )
    require(asked.keys() >= set(needed), message, "InvalidRequestException")
    place = key_of(call.region, schema["typeName"], "")[:2]
    # A list promises the identifier alone, and never has tags.
    shown = {path[0] for path in listed(schema, "primaryIdentifier")} | {"Arn"}
    found = [
        {
            "Identifier": key[2],
            "Properties": _text({k: v for k, v in it.model.items() if k in shown}),
        }
        for key, it in sorted(store_of(call.world, call.account).resources.items())
        if key[:2] == place and all(it.model.get(name) == asked[name] for name in asked)
    ]
    return {"TypeName": schema["typeName"]} | _paged(call, "ResourceDescriptions", found)


def get_resource_request_status(call: Invocation) -> Json:
    return {"ProgressEvent": _event(_request(call))}


def list_resource_requests(call: Invocation) -> Json:
    wanted = call.params.get("ResourceRequestStatusFilter", {})
    events = [
        event | {"ResourceModel": None}
        for event in map(_event, _requests(call))
        if event["Operation"] in wanted.get("Operations", [event["Operation"]])
        and event["OperationStatus"] in wanted.get("OperationStatuses", [event["OperationStatus"]])
    ]
    return _paged(call, "ResourceRequestStatusSummaries", events)


def cancel_resource_request(call: Invocation) -> Json:
    request = _request(call)
    message = f"Request {request.token} is already in status {request.progress['OperationStatus']}"
    require(request.is_running, message, "ValidationException")
    request.progress["OperationStatus"], request.ends = "CANCEL_COMPLETE", time.time()
    return {"ProgressEvent": _event(request) | {"OperationStatus": "CANCEL_IN_PROGRESS"}}


def _start(call: Invocation, operation: str, prepare: Callable[[Json], _Prepared]) -> Json:
    schema, client_token = _schema(call, operation.lower()), call.params.get("ClientToken")
    store, now = store_of(call.world, call.account), time.time()
    for first in _requests(call) if client_token else ():
        if first.client_token == client_token and now - first.started < _CLIENT_TOKEN_SECONDS:
            is_taken = first.parameters == call.params and not call.settings.get("retries_conflict")
            message = (
                f"ClientToken {client_token} is already associated with an existing operation"
                f" with RequestToken {first.token}"
            )
            require(is_taken, message, "ClientTokenConflictException")
            return {"ProgressEvent": _event(first)}
    key, result, progress = prepare(schema)
    for other in (each for each in store.requests.values() if each.is_running and each.key == key):
        message = (
            f"Concurrent operation found for resource with identifier {key[2]} and"
            f" RequestToken {other.token}"
        )
        raise AwsError("ConcurrentOperationException", message)
    failure = _planned_failure(call, operation)
    if result and failure and failure.get("drops_tags"):
        result.model.pop(tag_property(schema), None)
    seconds = call.settings["deletion_seconds" if result is None else "provisioning_seconds"]
    # A test would only wait for its own request.
    ends = now + seconds if "aws-sdk-rust" in call.request.headers.get("User-Agent", "") else now
    token, progress = str(reproducible.uuid4()), progress | {"OperationStatus": "IN_PROGRESS"}
    store.requests[token] = Request(
        token,
        client_token,
        call.params,
        call.region,
        key,
        operation,
        result,
        failure,
        now,
        ends,
        progress,
    )
    return {"ProgressEvent": _event(store.requests[token])}


def _planned_failure(call: Invocation, operation: str) -> RequestFailure | None:
    failure = call.settings.get("request_failures", {}).get(operation)
    if failure is None or failure.get("times") == 0:
        return None
    failure["times"] = failure.get("times", 1) - 1
    return failure


def _schema(call: Invocation, handler: str) -> Json:
    schema = schema_of(call.params["TypeName"])
    message = f"Resource type {schema['typeName']} does not support {handler.upper()} action"
    require(handler in schema["handlers"], message, "UnsupportedActionException")
    return schema


def _key(call: Invocation) -> Key:
    """An identifier is its parts joined by bars, or an object that has them."""
    schema, identifier = schema_of(call.params["TypeName"]), call.params["Identifier"]
    if identifier.startswith("{"):
        identifier = naming.identifier_of(schema, _parsed(identifier)) or ""
    parts = schema["primaryIdentifier"]
    message = (
        f"Identifier {call.params['Identifier']} is not valid for identifier [{', '.join(parts)}]"
    )
    require(len(parts) in (1, identifier.count("|") + 1), message, "ValidationException")
    is_arn = (
        len(parts) == 1
        and parts[0].endswith("Arn")
        and parts[0] in schema.get("readOnlyProperties", [])
    )
    require(identifier.startswith("arn:") or not is_arn, message, "InvalidRequestException")
    return key_of(call.region, schema["typeName"], identifier)


def _existing(call: Invocation) -> Resource:
    resources, key = store_of(call.world, call.account).resources, _key(call)
    message = (
        f"{key[1]} Handler returned status FAILED: {not_found(key)}"
        f" (HandlerErrorCode: NotFound, RequestToken: {reproducible.uuid4()})"
    )
    require(key in resources, message, "ResourceNotFoundException")
    return resources[key]


def _requests(call: Invocation) -> list[Request]:
    known, oldest = store_of(call.world, call.account).requests, time.time() - _REQUEST_SECONDS
    return [it for it in known.values() if it.region == call.region and it.started > oldest]


def _request(call: Invocation) -> Request:
    token = call.params["RequestToken"]
    found = [each for each in _requests(call) if each.token == token]
    require(found, f"Request with token {token} was not found", "RequestTokenNotFoundException")
    return found[0]


def _event(request: Request) -> Json:
    moment = request.started if request.is_running else request.ends
    return request.progress | {
        "TypeName": request.key[1],
        "RequestToken": request.token,
        "Operation": request.operation,
        "EventTime": datetime.fromtimestamp(moment, UTC),
    }


def _paged(call: Invocation, key: str, items: list[Json]) -> Json:
    page, token = call.page(items, call.params.get("NextToken"), call.params.get("MaxResults", 20))
    return {key: page, "NextToken": token}


def _parsed(text: str) -> Any:
    with suppress(ValueError):
        if isinstance(document := json.loads(text), dict | list):
            return document
    raise AwsError("ValidationException", "The document is not valid JSON")


def _text(model: Json) -> str:
    return json.dumps(model, separators=(",", ":"), ensure_ascii=False)
