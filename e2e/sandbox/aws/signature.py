"""Signature Version 4."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from urllib.parse import quote

from sandbox.aws.messages import Request

_AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=([^/]+)/(\d{8})/([^/]+)/([^/]+)/aws4_request, ?"
    r"SignedHeaders=([^,]+), ?Signature=(\w+)"
)


@dataclass(frozen=True)
class Signature:
    access_key: str
    date: str
    region: str
    service: str
    signed_headers: str
    digest: str

    @classmethod
    def of(cls, request: Request) -> "Signature | None":
        found = _AUTHORIZATION.fullmatch(request.headers.get("Authorization", ""))
        return cls(*found.groups()) if found else None

    def was_made_with(self, secret: str, request: Request) -> bool:
        scope = [self.date, self.region, self.service, "aws4_request"]
        key = f"AWS4{secret}".encode()
        for part in scope:
            key = hmac.digest(key, part.encode(), "sha256")
        request_hash = hashlib.sha256(self._canonical(request).encode()).hexdigest()
        time = request.headers.get("X-Amz-Date", "")
        text = "\n".join(["AWS4-HMAC-SHA256", time, "/".join(scope), request_hash])
        return hmac.digest(key, text.encode(), "sha256").hex() == self.digest

    def _canonical(self, request: Request) -> str:
        query = request.query.items(multi=True)
        pairs = sorted((quote(name, safe=""), quote(value, safe="")) for name, value in query)
        headers = "".join(
            f"{name}:{' '.join(','.join(request.headers.getlist(name)).split())}\n"
            for name in self.signed_headers.split(";")
        )
        return "\n".join(
            [
                request.method,
                # Every service but S3 encodes the path a second time.
                request.path if self.service == "s3" else quote(request.path),
                "&".join(f"{name}={value}" for name, value in pairs),
                headers,
                self.signed_headers,
                request.headers.get("X-Amz-Content-SHA256")
                or hashlib.sha256(request.body).hexdigest(),
            ]
        )
