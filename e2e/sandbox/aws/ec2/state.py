"""What moto does not keep of one account's EC2 in one region."""

import time
from dataclasses import dataclass, field

from sandbox.records import Json


@dataclass
class NatGateway:
    fields: Json
    address: Json
    ready_at: float
    failure: Json | None
    deleted_at: float | None = None
    # The address and the interface are let go of after the gateway shows as deleted.
    released_at: float | None = None

    @property
    def state(self) -> str:
        now = time.monotonic()
        if self.deleted_at is not None:
            return "deleted" if now >= self.deleted_at else "deleting"
        if now < self.ready_at:
            return "pending"
        return "failed" if self.failure else "available"

    @property
    def has_interface(self) -> bool:
        released = self.released_at is not None and time.monotonic() >= self.released_at
        return not (self.failure or released)


@dataclass
class RouteTable:
    id: str
    vpc: str
    is_main: bool = False
    # By destination, without the local and the propagated ones.
    routes: dict[str, Json] = field(default_factory=dict)
    # Subnets by the association's id.
    associations: dict[str, str] = field(default_factory=dict)
    propagating: list[str] = field(default_factory=list)


@dataclass
class Template:
    id: str
    name: str
    versions: dict[int, Json] = field(default_factory=dict)
    default: int = 1
    numbered: int = 0


@dataclass
class Region:
    # The VPC that each is attached to.
    internet_gateways: dict[str, str | None] = field(default_factory=dict)
    nat_gateways: dict[str, NatGateway] = field(default_factory=dict)
    route_tables: dict[str, RouteTable] = field(default_factory=dict)
    rules: dict[str, Json] = field(default_factory=dict)
    # The rules that moto made itself, and that have been copied into `rules`.
    copied_rules: set[str] = field(default_factory=set)
    templates: dict[str, Template] = field(default_factory=dict)
    # The static routes of each virtual private gateway.
    vpn_routes: dict[str, list[str]] = field(default_factory=dict)
    # By operation and client token: the first request, and the id of what it made.
    tokens: dict[tuple[str, str], tuple[Json, str]] = field(default_factory=dict)
    # How many things have been made in moto. A lagging read sees none with a higher number.
    made: int = 0
