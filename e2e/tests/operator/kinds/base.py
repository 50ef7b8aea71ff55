from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import yaml
from botocore.exceptions import ClientError

from sandbox.paths import REPOSITORY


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
    documents = yaml.safe_load_all((REPOSITORY / "examples" / file).read_text())
    [found] = [each for each in documents if each["metadata"]["name"] == name]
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
    # The operations that open each look at the cloud, create the resource, and delete it.
    first_read: str
    create_call: str
    delete_call: str
    # The error code and status with which that first read says "absent"; None for an empty list.
    not_found: tuple[str, int] | None
    # Cases by name, each a function of (account, name). The suites add one for tags.
    fields: dict[str, Callable[..., Field]]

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

    def lingering_arn(self, account, name):
        """The resource's ARN, if the kind goes on showing for a while after its deletion."""
        return

    def add_tags(self, account, name, tags):
        self.set_tags(account, name, self.tags(account, name) | tags)

    def user_tags(self, account, name):
        return {k: v for k, v in self.tags(account, name).items() if k != "windlass.dev/owner"}

    def tags_field(self, account, _name):
        return Field(
            "tags",
            ({"tags": {"team": "web", "old": "1"}}, {"team": "web", "old": "1"}),
            ({"tags": {"team": "ops", "팀": ""}}, {"team": "ops", "팀": ""}),
            lambda name: self.user_tags(account, name),
            lambda name: self.add_tags(account, name, {"team": "x", "stray": "y"}),
            {},
        )
