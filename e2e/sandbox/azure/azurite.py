"""Microsoft's emulator of Blob Storage. It takes tokens for only some calls, so this signs them."""

import base64
import hashlib
import hmac
from email.utils import formatdate
from pathlib import Path

from sandbox.aws.messages import Reply, Request
from sandbox.azure.names import BLOB_PATH, STORAGE_ACCOUNTS
from sandbox.paths import tools
from sandbox.process import Service, loopback_session

_KEY = b"key"
_SIGNED = (
    *("content-encoding", "content-language", "content-length", "content-md5", "content-type"),
    *("date", "if-modified-since", "if-match", "if-none-match", "if-unmodified-since", "range"),
)
_OF_THE_HOP = {"connection", "content-length", "date", "keep-alive", "server", "transfer-encoding"}


class Azurite(Service):
    def __init__(self, directory: Path):
        super().__init__(directory)
        self._port = self._reserve_port()
        self._url, self._session = f"http://127.0.0.1:{self._port}", loopback_session()

    def send(self, request: Request) -> Reply:
        path = request.path.removeprefix(BLOB_PATH)
        given = {name.lower(): value for name, value in request.headers.items()}
        headers = {k: v for k, v in given.items() if k.startswith("x-ms-") or k in _SIGNED}
        headers |= {"x-ms-date": formatdate(usegmt=True), "content-length": str(len(request.body))}
        account = path.partition("/")[0]
        lines = [
            request.method,
            *("" if headers.get(name) == "0" else headers.get(name, "") for name in _SIGNED),
            *(f"{name}:{headers[name]}" for name in sorted(headers) if name.startswith("x-ms-")),
            f"/{account}/{path}",
            *(f"{name}:{value}" for name, value in sorted(request.query.items())),
        ]
        signature = hmac.digest(_KEY, "\n".join(lines).encode(), hashlib.sha256)
        headers["authorization"] = f"SharedKey {account}:{base64.b64encode(signature).decode()}"
        url = f"{self._url}/{request.target.removeprefix(BLOB_PATH)}"
        answer = self._session.request(
            request.method, url, data=request.body, headers=headers, timeout=60
        )
        kept = {k: v for k, v in answer.headers.items() if k.lower() not in _OF_THE_HOP}
        return Reply(
            answer.status_code, answer.content, kept, answer.headers.get("x-ms-error-code")
        )

    def _start(self) -> None:
        key = base64.b64encode(_KEY).decode()
        accounts = ";".join(f"store{number}:{key}" for number in range(STORAGE_ACCOUNTS))
        command = [
            str(tools() / "node/bin/node"),
            str(tools() / "azurite/node_modules/.bin/azurite-blob"),
            *("--blobHost", "127.0.0.1", "--blobPort", str(self._port), "--inMemoryPersistence"),
            *(
                "--skipApiVersionCheck",
                "--disableTelemetry",
                "--disableProductStyleUrl",
                "--silent",
            ),
        ]
        self._launch("azurite", command, {"AZURITE_ACCOUNTS": accounts}).wait_until(
            lambda: self._session.get(self._url, timeout=5).status_code
        )
