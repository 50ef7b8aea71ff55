"""A test's view of an account's Cloud Control resources, and its say in how requests end."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, Unpack

from sandbox.control import Control
from sandbox.records import Json, RequestFailure, Settings


class CloudControl:
    """Properties have AWS's names. A test's own request ends at once, unless requests are held."""

    def __init__(self, control: Control, account: str, region: str, client: Callable[[], Any]):
        self._control, self._account, self._region, self._client = control, account, region, client

    def create(self, type_name: str, /, **properties: Any) -> str:
        """Returns the identifier."""
        document = json.dumps(properties)
        return self._ended(
            self._client().create_resource(TypeName=type_name, DesiredState=document)
        )

    def update(self, type_name: str, identifier: str, /, **properties: Any) -> None:
        """Sets whole properties through the API, by its rules. None removes one."""
        patch = [
            {"op": "remove", "path": f"/{name}"}
            if value is None
            else {"op": "add", "path": f"/{name}", "value": value}
            for name, value in properties.items()
        ]
        which = {"TypeName": type_name, "Identifier": identifier}
        self._ended(self._client().update_resource(**which, PatchDocument=json.dumps(patch)))

    def delete(self, type_name: str, identifier: str) -> None:
        self._ended(self._client().delete_resource(TypeName=type_name, Identifier=identifier))

    def resources(self, type_name: str) -> dict[str, Json]:
        """All that each resource holds, write-only properties too, by its identifier."""
        return dict(self._command("cloud_control_resources", type_name=type_name))

    def tamper(self, type_name: str, identifier: str, /, **properties: Any) -> None:
        """Like `update`, but as the service's own API would: without its rules or a record."""
        which = {"type_name": type_name, "identifier": identifier}
        self._command("cloud_control_tamper", **which, properties=properties)

    def plant(self, type_name: str, identifier: str) -> None:
        """Makes a resource that has only its identifier, for others to name."""
        self._command("cloud_control_plant", type_name=type_name, identifier=identifier)

    def fail(
        self, operation: Literal["CREATE", "UPDATE", "DELETE"], **how: Unpack[RequestFailure]
    ) -> None:
        """Decides how the next such request ends. It replaces every earlier decision."""
        self._configure({"request_failures": {operation: how}})

    def stop_failing(self) -> None:
        self._configure({"request_failures": {}})

    @contextmanager
    def holding_requests(self) -> Iterator[None]:
        """Requests stay in progress, without effect, until the block ends."""
        self._configure({"holds_requests": True})
        try:
            yield
        finally:
            self._configure({"holds_requests": False})

    def age_requests(self, seconds: float) -> None:
        """Makes the requests so far that much older, with their client tokens."""
        self._control("cloud_control_age_requests", account=self._account, seconds=seconds)

    def _configure(self, settings: Settings) -> None:
        self._control("configure", account=self._account, settings=settings)

    def _command(self, name: str, **arguments: object) -> Any:
        return self._control(name, account=self._account, region=self._region, **arguments)

    def _ended(self, reply: Json) -> str:
        token = reply["ProgressEvent"]["RequestToken"]
        event = self._client().get_resource_request_status(RequestToken=token)["ProgressEvent"]
        if event["OperationStatus"] != "SUCCESS":
            raise RuntimeError(f"the request has not succeeded: {event}")
        return str(event["Identifier"])
