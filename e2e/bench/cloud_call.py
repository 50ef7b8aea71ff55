"""One call in ministack's log."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

_SIGNED_FOR = re.compile(r"([\w-]+)/aws4_request")


@dataclass(frozen=True)
class CloudCall:
    """`time` is when the emulator had acted, by the wall clock, as in the other logs."""

    time: float
    method: str
    target: str
    headers: dict[str, str]
    body: str
    status: int

    @property
    def service(self) -> str:
        signed = _SIGNED_FOR.search(self.headers.get("authorization", ""))
        return signed[1] if signed else ""

    @property
    def by_benchmark(self) -> bool:
        """Whether it sets something up or tampers with it."""
        return self.headers.get("user-agent", "").startswith("Boto3")

    @property
    def bucket(self) -> str:
        """The one bucket that it is about, if any."""
        if self.service != "s3":
            return ""
        url = urlsplit(self.target)
        named = re.split("/|%3A|:", url.path.rstrip("/"))[-1]
        return named or parse_qs(url.query).get("prefix", [""])[0]

    @property
    def is_bucket_write(self) -> bool:
        return bool(self.bucket) and self.method not in ("GET", "HEAD")

    @property
    def operation(self) -> str:
        """AWS's name where the request has it, and else such as `GET ?tagging`."""
        if named := self.headers.get("x-amz-target"):
            return named.rpartition(".")[2]
        if self.service != "s3":
            return parse_qs(self.body).get("Action", [self.method])[0]
        url = urlsplit(self.target)
        if url.path == "/":
            return "ListBuckets"
        if "/tags/" in url.path:
            return f"{self.method} /tags"
        parts = sorted(parse_qs(url.query, keep_blank_values=True).keys() - {"x-id"})
        return f"{self.method} ?{parts[0]}" if parts else f"{self.method} bucket"
