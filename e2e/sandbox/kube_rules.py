"""Requests to Kubernetes as the proxy sees them, and the rules that disturb them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from random import Random
from threading import Event
from typing import Literal, Self, TypedDict
from urllib.parse import parse_qs

from sandbox.wait import eventually

KubeFault = Literal["conflict", "refuse", "lose-reply", "hold"]

_PATH = re.compile(
    r"(?P<prefix>/api/v1|/apis/[^/]+/[^/]+)(?:/namespaces/(?P<namespace>[^/]+)(?=/))?"
    r"/(?P<resource>[^/]+)(?:/(?P<name>[^/]+))?(?:/(?P<subresource>[^/]+))?"
)
_WRITES = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}


class KubeMatch(TypedDict, total=False):
    """Selects requests. Text is matched as a glob."""

    verb: str
    resource: str
    subresource: str
    namespace: str
    name: str
    write: bool


@dataclass(frozen=True)
class KubeRequest:
    """A part that the request does not have is the empty string."""

    verb: str
    prefix: str = ""
    namespace: str = ""
    resource: str = ""
    name: str = ""
    subresource: str = ""

    @classmethod
    def parse(cls, method: str, target: str) -> Self:
        path, _, query = target.partition("?")
        found = _PATH.fullmatch(path)
        parts = found.groupdict("") if found else {}
        if method in _WRITES:
            return cls(_WRITES[method], **parts)
        if parse_qs(query).get("watch") == ["true"]:
            return cls("watch", **parts)
        return cls("list" if parts and not parts["name"] else "get", **parts)

    @property
    def write(self) -> bool:
        return self.verb in _WRITES.values()

    def matches(self, match: KubeMatch) -> bool:
        return all(
            fnmatchcase(str(getattr(self, name)), str(wanted)) for name, wanted in match.items()
        )

    def __str__(self) -> str:
        return f"{self.verb} {self.resource}/{self.subresource}".rstrip("/")


class KubeRule:
    """In force from its creation until `remove`, or the end of a `with` block."""

    def __init__(
        self,
        faults: Sequence[KubeFault],
        match: KubeMatch,
        times: int | None = None,
        *,
        seed: int = 0,
        rate: float = 1,
        status: int = 500,
    ):
        self.status = status
        self.removed = Event()
        self._faults, self._match, self._times, self._rate = faults, match, times, rate
        self._random = Random(seed)
        self._caught: list[tuple[KubeRequest, KubeFault]] = []

    def draw(self, request: KubeRequest) -> KubeFault | None:
        """What the rule does to this request, if anything."""
        used_up = self._times is not None and len(self._caught) >= self._times
        # Only a write can conflict.
        possible = [fault for fault in self._faults if request.write or fault != "conflict"]
        if used_up or self.removed.is_set() or not (possible and request.matches(self._match)):
            return None
        if self._random.random() >= self._rate:
            return None
        fault = self._random.choice(possible)
        self._caught.append((request, fault))
        return fault

    def calls(self) -> list[KubeRequest]:
        """The requests that the rule has caught."""
        return [request for request, _ in self._caught]

    def injected(self) -> Counter[str]:
        """How many times the rule has caused each fault."""
        return Counter(fault for _, fault in self._caught)

    def wait(self, count: int = 1, timeout: float = 30) -> KubeRequest:
        """Waits until the rule has caught `count` requests, and returns the last of them."""
        what = f"a rule to catch {count} request(s)"
        caught = eventually(self.calls, lambda got: len(got) >= count, timeout=timeout, what=what)
        return caught[count - 1]

    def remove(self) -> None:
        """Ends the rule, and lets go of the requests that it holds."""
        self.removed.set()

    release = remove

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()
