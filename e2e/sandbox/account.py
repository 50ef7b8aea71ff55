"""An AWS account of the gateway's. One for each test keeps tests apart."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Unpack

from sandbox.azure.storage import Storage
from sandbox.clients import Key, aws_client
from sandbox.cloud_control import CloudControl
from sandbox.control import Control
from sandbox.observer import Observer
from sandbox.records import CLOUD_CONTROL, Health, Json, Routing, Settings
from sandbox.snapshot import Snapshot

DEFAULT_REGION = "ap-northeast-2"


class Account(Observer):
    def __init__(self, control: Control, id_: str | None = None):
        self.id: str = id_ or control("new_account")
        super().__init__(control, {"account": self.id})
        self.endpoint = control.url
        self.key = self.new_key()
        self.credentials_file = self.key.credentials_file
        # The test's own clients use another key, so they go on working when `key` is revoked.
        self._own_key = self.new_key()
        self._clients: dict[tuple[str, str, Key], Any] = {}

    def client(self, service: str, region: str = DEFAULT_REGION, key: Key | None = None) -> Any:
        """A boto3 client."""
        identity = (service, region, key or self._own_key)
        if identity not in self._clients:
            self._clients[identity] = aws_client(service, region, self.endpoint, identity[2])
        return self._clients[identity]

    @cached_property
    def azure(self) -> Storage:
        """Its storage account. Calls to it are recorded and disturbed like those to AWS."""
        return Storage(self._control, self.id, self.key, self._own_key)

    @property
    def cloud_control(self) -> CloudControl:
        return self.cloud_control_in(DEFAULT_REGION)

    def cloud_control_in(self, region: str) -> CloudControl:
        return CloudControl(
            self._control, self.id, region, lambda: self.client(CLOUD_CONTROL, region)
        )

    def new_key(self, user: str = "sandbox") -> Key:
        return Key(**self._control("new_key", account=self.id, user=user))

    def revoke(self, key: Key) -> None:
        self._control("revoke_key", key=key.id)

    def role(
        self,
        name: str,
        *,
        external_id: str | None = None,
        session_seconds: float | None = None,
        tag_session: bool = False,
    ) -> str:
        """Sets the terms on which a role is assumed, and returns its ARN."""
        arn = f"arn:aws:iam::{self.id}:role/{name}"
        self._control(
            "set_role",
            arn=arn,
            external_id=external_id,
            session_seconds=session_seconds,
            tag_session=tag_session,
        )
        return arn

    def configure(self, **settings: Unpack[Settings]) -> None:
        self._control("configure", account=self.id, settings=settings)

    def plant_tags(self, resource: str, tags: dict[str, str]) -> None:
        """Adds tags as AWS itself can, `aws:` ones too, to a bucket's name or any other ARN."""
        self._control("plant_tags", resource=resource, tags=tags)

    def set_balancer_state(self, arn: str, state: str | None, reason: str | None = None) -> None:
        """Pins a load balancer's state. None lets it run its course again."""
        self._control("set_balancer_state", arn=arn, state=state, reason=reason)

    def set_target_health(self, group: str, state: Health, *ids: str) -> None:
        """Sets what these registered targets show, or all of them, while the group is in use."""
        self._control("set_target_health", group=group, state=state, ids=ids)

    def set_certificate(self, arn: str, status: str, more_names: Sequence[str] = ()) -> None:
        """Issues a certificate, lets it expire, or gives it more names than a request may have."""
        self._control("set_certificate", arn=arn, status=status, more_names=more_names)

    def database_password(self, arn: str) -> str:
        """The master password with which a client could log in now."""
        return str(self._control("database_password", arn=arn))

    def set_database_status(self, arn: str, status: str | None) -> None:
        """Pins the status of a DB instance or cluster. None lets it run its course again."""
        self._control("set_database_status", arn=arn, status=status)

    @contextmanager
    def withholding_events(self) -> Iterator[list[Json]]:
        """No rule sees the block's events. When it ends, the list holds them."""
        events: list[Json] = []
        self.configure(withhold_events=True)
        try:
            yield events
        finally:
            self.configure(withhold_events=False)
            events += self._control("take_withheld_events", account=self.id)

    def deliver(self, *events: Json) -> None:
        """Puts each event on the default bus of the account and region that it names."""
        self._control("deliver_events", events=events)

    def snapshot(self, region: str = DEFAULT_REGION) -> Snapshot:
        """The load balancers and target groups as they are now."""
        return Snapshot(self._control("snapshot", account=self.id, region=region))

    def snapshots(self, since: int = 0) -> list[Snapshot]:
        """As they were after each write to ELBv2. Needs `configure(record_snapshots=True)`."""
        texts = self._control("snapshots", account=self.id, since=since)
        return [Snapshot(json.loads(text)) for text in texts]

    def routing(self, since: int = 0) -> list[Routing]:
        """Every state the operator left a listener in. Needs `configure(record_routing=True)`."""
        return [Routing(**each) for each in self._control("routing", account=self.id, since=since)]
