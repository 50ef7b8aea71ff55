from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import yaml
from botocore.exceptions import ClientError

from sandbox.paths import REPOSITORY


@dataclass
class Field:
    """One field, with two declared values and what the cloud must then hold.

    `first` and `second` are (forProvider, expected). `tamper` changes the cloud away from
    `second`. After `without` is declared in their place, the cloud must hold `finally_`.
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


class Kind(ABC):
    """Reads and changes the cloud with boto3, so it shares no code with the product."""

    kind: str
    api_version: str
    least: dict
    example_file: str
    example_name: str
    # The operations that open each look at the cloud, create the resource, and delete it.
    first_read: str
    create_call: str
    delete_call: str
    # The error code and status with which that first read says "absent".
    not_found: tuple[str, int]
    # Cases by name. Each is made for an account, since some need things to refer to.
    fields: dict[str, Callable[..., Field]]

    def example(self):
        documents = yaml.safe_load_all((REPOSITORY / "examples" / self.example_file).read_text())
        [found] = [each for each in documents if each["metadata"]["name"] == self.example_name]
        return found["spec"]["forProvider"]

    @abstractmethod
    def inventory(self, account) -> list[str]:
        """The names of everything of this kind in the account, children included."""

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
        """Makes one by hand that fits `least`."""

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

    def tags_field(self, account):
        return Field(
            "tags",
            ({"tags": {"team": "web", "old": "1"}}, {"team": "web", "old": "1"}),
            ({"tags": {"team": "ops", "팀": ""}}, {"team": "ops", "팀": ""}),
            lambda name: self.user_tags(account, name),
            lambda name: self.add_tags(account, name, {"team": "x", "stray": "y"}),
            {},
        )
