from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from botocore.exceptions import ClientError

from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from tests.operator.tenant import EXTERNAL_NAME, OWNER, Tenant, unique

# The parameters with which AWS answers a repeated create with the first one's result.
TOKENS = ("ClientToken", "clientRequestToken", "CallerReference", "IdempotencyToken")
TAG_QUOTAS = {"tags": 50, "tags.*": 256}


@dataclass
class Field:
    """One field, with two declared values and what the cloud must then hold.

    `first` and `second` are (forProvider, expected). `tamper` changes the cloud away from
    `second`. After `without` is declared in their place, the cloud must hold `finally_`.
    Each is declared over the kind's `least`, and a field that is dropped goes back to that.
    """

    path: str
    first: tuple[dict, object]
    second: tuple[dict, object]
    read: Callable[[str], object]
    tamper: Callable[[str], object]
    finally_: object
    without: dict | None = None

    def to_second(self, least):
        """What `Object.declare` takes to go from `first` to `second`."""
        return {key: least.get(key) for key in self.first[0]} | self.second[0]

    def to_last(self, least):
        return self.without or {key: least.get(key) for key in self.second[0]}


@dataclass
class Settings:
    """Settings that Windlass has no field for, and an edit whose call could drop them.

    The object starts with `start` over the kind's `least`. `plant` then makes the settings in the
    cloud, and `read` shows them. If they cannot be kept, `refused_for` is what the refusal names.
    """

    plant: Callable[[], object]
    read: Callable[[], object]
    edit: dict
    start: dict = field(default_factory=dict)
    refused_for: str | None = None


class Drift(NamedTuple):
    """`read` must give the same before `tamper` and after the repair of `field`."""

    field: str
    read: Callable[[], object]
    tamper: Callable[[], object]


@dataclass
class Listing:
    """A call that lists one sort of thing for the census. `ids` is a JMESPath into its answer."""

    sort: str
    service: str
    operation: str
    ids: str
    parameters: dict = field(default_factory=dict)


def without(found, *keys):
    return {key: value for key, value in found.items() if key not in keys}


def unless_missing(call, *codes):
    try:
        return call()
    except ClientError as error:
        if error.response["Error"]["Code"] not in codes:
            raise
        return None


def bare(reply):
    return reply and {key: value for key, value in reply.items() if key != "ResponseMetadata"}


def example(file, name):
    """The forProvider of an object in examples/."""
    objects = documents((REPOSITORY / "examples" / file).read_text())
    [found] = [each for each in objects if each["metadata"]["name"] == name]
    return found["spec"]["forProvider"]


class Kind(ABC):
    """Reads and changes the cloud with boto3, so it shares no code with the product.

    `name` is always the name of the object. The driver knows what that is in the cloud.
    """

    kind: str
    api_version: str
    # Where the name in the cloud comes from: the object's name, the spec, or AWS.
    naming: Literal["given", "derived", "assigned"] = "given"
    # Without tags, `tags` and `set_tags` stand for the owner's mark alone.
    takes_tags = True
    # False if it has no mark at all, so that only the object's record proves ownership.
    is_marked = True
    # False if only the mark tells a resource from a later one of the same name.
    outlives_its_mark = True
    # The field of forProvider that holds the tags.
    tags_path = "tags"
    tenant = Tenant
    # False where AWS takes no tags in the create call.
    marked_by_create = True
    # The operations that open each look at the cloud, create the resource, and delete it.
    first_read: str
    create_call: str
    delete_call: str
    # What opens the look in place of `first_read` while no id is known, if that differs.
    search_read: str | None = None
    # The error code and status with which that first read says "absent"; None for an empty list.
    not_found: tuple[str, int] | None
    # Cases by name, each a function of (account, name). The suites add one for tags.
    fields: dict[str, Callable[..., Field]]
    # False if applying the manifest again brings back all that it held. If True, see `add_data`.
    holds_data: bool
    # False if its object stops when it has vanished, because a new one would lack its data.
    is_made_again = True
    # The paths of the parts of `least` that get the resource's tags too.
    tagged_parts: tuple[str, ...] = ()
    # The polls after which its status is at rest. A kind that stays Ready during a change needs 2.
    polls_to_settle = 1
    # What it can leave behind in an account. A kind that goes with its cluster or zone has none.
    listings: tuple[Listing, ...] = ()
    # The IAM prefixes that differ from boto3's name for the service, and the IAM actions that
    # differ from the operation's name.
    iam_prefixes: ClassVar[dict[str, str]] = {}
    iam_actions: ClassVar[dict[str, str]] = {}
    # The cloud's quotas and maximums, by field. No limit in the CRD may be lower.
    quotas: ClassVar[dict[str, int]]
    # The fields that have no fixed default, so that an import has to write them out.
    chosen_at_creation: tuple[str, ...] = ()
    # Whether `windlass convert` takes Crossplane's form of the kind.
    has_converter = True
    # The functions that `unmodelled_case` has added, or else the reason why no edit can lose a
    # setting.
    unmodelled: tuple[Callable[..., Settings], ...] = ()
    nothing_to_lose: str | None = None

    def unmodelled_case(self, case):
        """Decorates a function of (account, name) that returns `Settings`."""
        self.unmodelled += (case,)
        return case

    def platform_drifts(self, account, objects):
        """A `Drift` for its object in examples/platform, unless platform_drift.py has one."""
        return {}

    def add_data(self, account, it):
        """Puts data into the resource of the object `it`."""
        raise NotImplementedError(f"{self.kind} holds data, so its driver needs add_data")

    @property
    def group(self):
        return self.api_version.partition("/")[0]

    @property
    def qualified(self):
        """The kind as the API server must be told it: Kubernetes has a Role of its own."""
        return f"{self.kind}.{self.group}"

    @abstractmethod
    def least(self, account, name) -> dict:
        """The least forProvider, with literal ids. It seeds what that needs, once.

        It gives the same answer each time, and two names never clash in one account.
        """

    @abstractmethod
    def rich(self, account, name) -> dict:
        """Like `least`, with most fields set."""

    @abstractmethod
    def edit(self, account, name) -> dict:
        """Whole fields to declare over `rich`, for a real update. None removes one."""

    def external_name(self, account, name) -> str:
        """What status.externalName must be."""
        return name

    @abstractmethod
    def inventory(self, account) -> list[str]:
        """The `name` of each of this kind, and another string for a child, stray or duplicate.

        What `least` seeded, or AWS made, is left out.
        """

    @abstractmethod
    def snapshot(self, account, name) -> dict:
        """All that the resource holds, without ids that differ from one creation to the next."""

    @abstractmethod
    def tags(self, account, name) -> dict[str, str]: ...

    @abstractmethod
    def set_tags(self, account, name, tags) -> None:
        """Replaces them all."""

    @abstractmethod
    def create(self, account, name) -> None:
        """Makes one by hand that fits `least`, and returns once it is usable."""

    @abstractmethod
    def race(self, account, call) -> None:
        """Makes by hand, without tags, what a create call that is on its way asks for."""

    @abstractmethod
    def destroy(self, account, name) -> None: ...

    def pointer(self, account, name, object_name):
        """The annotations with which an object that has the same fields names this resource."""
        if self.naming == "assigned":
            return {EXTERNAL_NAME: self.external_name(account, name)}
        return {EXTERNAL_NAME: name} if self.named_after_object and object_name != name else {}

    def assert_described(self, account, name, status):
        external_name = self.external_name(account, name)
        assert status["externalName"] == external_name
        assert status["atProvider"]
        # A derived name joins its parts in a way of its own, which no ARN repeats.
        assert self.naming == "derived" or external_name in status["atProvider"]["arn"]

    @property
    def named_after_object(self):
        """Whether the object's name, or the annotation in its place, is part of the cloud's."""
        return self.naming == "given"

    def is_create(self, call):
        """A kind whose create call also updates tells the two apart here."""
        return call.operation == self.create_call

    def is_delete(self, call):
        return call.operation == self.delete_call

    def sent_deletes(self, account):
        return list(filter(self.is_delete, account.writes(operation=self.delete_call)))

    def sent_creates(self, account):
        return list(filter(self.is_create, account.writes(operation=self.create_call)))

    def accepted_creates(self, account):
        """How many the cloud has accepted. A repeat with the same token is none."""
        accepted = [call for call in self.sent_creates(account) if call.status in range(200, 300)]
        return len(
            {next(filter(None, map(call.params.get, TOKENS)), call.sequence) for call in accepted}
        )

    def seem_absent(self, account):
        """A rule by which the next look at the cloud finds nothing."""
        # An id that has led nowhere is followed by a search for the owner tag.
        match = {"operation": self.first_read, "times": 2 if self.naming == "assigned" else 1}
        return account.fail(*self.not_found, **match) if self.not_found else account.blank(**match)

    def plant_reserved_tags(self, account, name):
        """Adds `aws:` tags where the gateway can, and returns them."""
        return {}

    def disown_parts(self, account, name):
        """Takes the owner tag off those of its parts that have one."""
        return

    def someone_elses(self, account):
        """Makes one by hand, tagged for another team, and returns its name."""
        name = unique()
        self.create(account, name)
        if self.takes_tags:
            self.set_tags(account, name, {"team": "theirs"})
        return name

    def tagged(self, **tags):
        """The field that declares these tags, if the kind has it."""
        return {self.tags_path: tags} if self.takes_tags else {}

    def lingering_arn(self, account, name):
        """The resource's ARN, if the kind goes on showing for a while after its deletion."""
        return

    def belongs_to(self, account, name, it):
        return self.tags(account, name).get(OWNER) == it.owner_tag

    def add_tags(self, account, name, tags):
        self.set_tags(account, name, self.tags(account, name) | tags)

    def user_tags(self, account, name):
        return {k: v for k, v in self.tags(account, name).items() if k != OWNER}

    def tags_field(self, account, _name):
        return Field(
            "tags",
            ({"tags": {"team": "web", "old": "1"}}, {"team": "web", "old": "1"}),
            ({"tags": {"team": "ops", "팀": ""}}, {"team": "ops", "팀": ""}),
            lambda name: self.user_tags(account, name),
            lambda name: self.add_tags(account, name, {"team": "x", "stray": "y"}),
            {},
        )
