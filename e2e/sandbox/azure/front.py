"""Takes Azure's calls through the same records and rules as AWS's, and on to Azurite."""

import time
from pathlib import Path
from threading import Lock

from sandbox.aws.identity import Principal
from sandbox.aws.interference import Rule
from sandbox.aws.messages import Reply, Request
from sandbox.aws.pipeline import Pipeline
from sandbox.azure import entra
from sandbox.azure.azurite import Azurite
from sandbox.azure.names import BLOB_PATH, TOKEN_PATH, storage_account_of
from sandbox.records import Call

# By method, `restype` and `comp`.
_OPERATIONS = {
    ("GET", "container", ""): "GetContainerProperties",
    ("PUT", "container", ""): "CreateContainer",
    ("DELETE", "container", ""): "DeleteContainer",
    ("PUT", "container", "metadata"): "SetContainerMetadata",
    ("GET", "container", "acl"): "GetContainerAcl",
    ("PUT", "container", "acl"): "SetContainerAcl",
    ("GET", "container", "list"): "ListBlobs",
    ("GET", "", "list"): "ListContainers",
}
_FAULTS = {
    "throttle": (503, "ServerBusy"),
    "server-error": (500, "InternalError"),
    "expire": (401, "InvalidAuthenticationInfo"),
    "deny": (403, "AuthorizationPermissionMismatch"),
}


def is_for_azure(request: Request) -> bool:
    return request.path.startswith(BLOB_PATH) or request.path.endswith(TOKEN_PATH)


def _failure(status: int, code: str) -> Reply:
    body = f"<Error><Code>{code}</Code><Message>RequestId:{time.time()}</Message></Error>"
    return Reply(status, body.encode(), {"x-ms-error-code": code}, code)


class Front:
    def __init__(self, pipeline: Pipeline):
        self._pipeline, self._starting = pipeline, Lock()
        self._azurite: Azurite | None = None
        # Azurite frees a deleted container's name at once, and Azure does not.
        self._held_until: dict[str, float] = {}

    def azurite(self) -> Azurite:
        """Few tests need it, so it starts on the first use. It ends with this process."""
        with self._starting:
            self._azurite = self._azurite or Azurite(Path("azurite").resolve()).__enter__()
            return self._azurite

    def answer(self, request: Request) -> Reply | None:
        """None means that the connection is to be reset."""
        pipeline, identities = self._pipeline, self._pipeline.world.identities
        is_sign_in = request.path.endswith(TOKEN_PATH)
        caller = entra.bearer(identities, request)
        if is_sign_in:
            caller = identities.principals.get(request.form.get("client_id", ""))
        call = self._record(request, caller, is_sign_in)
        rule = pipeline.disturb(call)
        if call.fault in ("hang", "reset"):
            return None
        if rule and call.fault != "lose-reply":
            reply = _injected(call, rule)
        else:
            reply = entra.issue(caller, request) if is_sign_in else self._act(request, call)
        return pipeline.deliver(call, reply)

    def _record(self, request: Request, caller: Principal | None, is_sign_in: bool) -> Call:
        shape = (request.method, request.query.get("restype", ""), request.query.get("comp", ""))
        resource = request.path.removeprefix(BLOB_PATH).rstrip("/")
        headers = {k.lower(): v for k, v in request.headers.items() if k.lower() != "authorization"}
        with self._pipeline.lock:
            call = Call(
                sequence=0,
                time=time.monotonic(),
                account=caller.account if caller else "",
                access_key=caller.key.id if caller else "",
                region="",
                service="entra" if is_sign_in else "blob",
                operation="GetToken" if is_sign_in else _OPERATIONS.get(shape, request.method),
                write=not is_sign_in and request.method != "GET",
                params={"resource": resource, **headers},
                resource=resource,
                source="operator" if "azsdk-rust" in headers.get("user-agent", "") else "test",
            )
            self._pipeline.enter(call)
        return call

    def _act(self, request: Request, call: Call) -> Reply:
        if not call.account or call.resource.partition("/")[0] != storage_account_of(call.account):
            return _failure(401, "InvalidAuthenticationInfo")
        is_held = time.monotonic() < self._held_until.get(call.resource, 0)
        if call.operation == "CreateContainer" and is_held:
            return _failure(409, "ContainerBeingDeleted")
        reply = self.azurite().send(request)
        if call.operation == "DeleteContainer" and not reply.error:
            seconds = self._pipeline.world.settings[call.account]["deletion_seconds"]
            self._held_until[call.resource] = time.monotonic() + seconds
        return reply


def _injected(call: Call, rule: Rule) -> Reply:
    if call.fault == "ignore":
        return Reply({"CreateContainer": 201, "DeleteContainer": 202}.get(call.operation, 200))
    status, code = _FAULTS.get(call.fault or "") or (rule.error["status"], rule.error["code"])
    return entra.refusal(status, 90033) if call.service == "entra" else _failure(status, code)
