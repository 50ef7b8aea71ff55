"""HTTP messages and errors, apart from any socket or protocol."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl

from werkzeug.datastructures import Headers, MultiDict


@dataclass
class Request:
    method: str
    target: str
    headers: Headers
    body: bytes
    # Whether the caller has hung up.
    is_abandoned: Callable[[], bool] = lambda: False

    @property
    def path(self) -> str:
        """Still percent-encoded."""
        return self.target.partition("?")[0]

    @cached_property
    def query(self) -> MultiDict[str, str]:
        return MultiDict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @cached_property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(errors="replace"), keep_blank_values=True))


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    error: str | None = None


class AwsError(Exception):
    def __init__(
        self, code: str, message: str, status: int = 400, headers: dict[str, str] | None = None
    ):
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.status = status
        self.headers = headers or {}


def require(condition: object, message: str, code: str = "ValidationError") -> None:
    if not condition:
        raise AwsError(code, message)


def not_emulated(what: str) -> AwsError:
    return AwsError("NotImplemented", f"The sandbox does not emulate {what}.", 501)
