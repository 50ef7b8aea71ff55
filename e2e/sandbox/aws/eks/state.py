"""What EKS holds for one account and region."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from sandbox.records import Json


@dataclass
class Update:
    """`fields` are as DescribeUpdate gives them. `effect` goes over the resource's at the end."""

    fields: Json
    effect: Json
    failure: Json | None
    started: float = field(default_factory=time.monotonic)


@dataclass
class Resource:
    """`fields` are as its Describe call gives them, apart from the tags."""

    arn: str
    fields: Json
    tags: dict[str, str]
    # When its creation or deletion began.
    since: float = field(default_factory=time.monotonic)
    # The health issue with which its creation will end.
    doom: Json | None = None
    updates: list[Update] = field(default_factory=list)

    @property
    def status(self) -> str:
        return str(self.fields.get("status", "ACTIVE"))

    @property
    def running_update(self) -> Update | None:
        return next((each for each in self.updates if each.fields["status"] == "InProgress"), None)

    def begin_deletion(self) -> None:
        if self.status != "DELETING":
            self.fields["status"], self.since = "DELETING", time.monotonic()

    def describe(self) -> Json:
        return self.fields | {"tags": dict(self.tags)}


@dataclass
class AccessEntry(Resource):
    policies: dict[str, Json] = field(default_factory=dict)
    # EKS made it for a node group or a Fargate profile, and removes it with the last of them.
    is_automatic: bool = False


@dataclass
class Cluster(Resource):
    zones: frozenset[str] = frozenset()
    # What it shows only once it is active.
    when_active: Json = field(default_factory=dict)
    versions_run: set[str] = field(default_factory=set)
    # Add-ons that run in it without being EKS's.
    self_managed: set[str] = field(default_factory=set)
    node_groups: dict[str, Resource] = field(default_factory=dict)
    profiles: dict[str, Resource] = field(default_factory=dict)
    addons: dict[str, Resource] = field(default_factory=dict)
    entries: dict[str, AccessEntry] = field(default_factory=dict)
    associations: dict[str, Resource] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.fields["name"])

    @property
    def version(self) -> str:
        return str(self.fields["version"])

    @property
    def has_entries(self) -> bool:
        return bool(self.fields["accessConfig"]["authenticationMode"] != "CONFIG_MAP")

    def child_arn(self, kind: str, *path: str) -> str:
        return "/".join([f"{self.arn.rpartition(':')[0]}:{kind}", self.name, *path])

    def with_children(self) -> Iterator[Resource]:
        yield self
        for each in (self.node_groups, self.profiles, self.addons, self.entries, self.associations):
            yield from each.values()


@dataclass
class Region:
    clusters: dict[str, Cluster] = field(default_factory=dict)
    # The parameters and the reply of each call, by its operation and client token.
    answered: dict[tuple[str, str], tuple[Json, Json]] = field(default_factory=dict)
