"""An HTTP relay on loopback that runs in the test's own process, so that it can call back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException, HTTPResponse
from http.server import ThreadingHTTPServer
from threading import Thread
from typing import Self

from sandbox.http_handler import HttpHandler

_NOT_RELAYED = {"accept-encoding", "connection", "content-length", "expect", "transfer-encoding"}


class Relay(ThreadingHTTPServer):
    """Serves for the length of a `with` block.

    `after_write` is told of each write once it has taken effect and before its reply is sent.
    """

    request_queue_size = 512

    def __init__(self, handler: type["RelayHandler"], connect: Callable[[], HTTPConnection]):
        super().__init__(("127.0.0.1", 0), handler)
        self.connect = connect
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.after_write: Callable[[str], None] = lambda _: None

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class RelayHandler(HttpHandler, ABC):
    """Each connection from the client has one of its own to the server behind."""

    server: Relay

    def setup(self) -> None:
        super().setup()
        self.upstream = self.server.connect()

    def finish(self) -> None:
        self.upstream.close()
        super().finish()

    @abstractmethod
    def relay(self, body: bytes) -> None: ...

    def _serve(self) -> None:
        try:
            self.relay(self.read_body())
        except (OSError, HTTPException):
            # Whichever side has gone, the client sees what it would without a relay.
            self.reset()

    do_GET = do_HEAD = do_PUT = do_POST = do_PATCH = do_DELETE = _serve  # noqa: N815

    def ask_upstream(self, target: str, body: bytes) -> HTTPResponse:
        headers = {k: v for k, v in self.headers.items() if k.lower() not in _NOT_RELAYED}
        has_length = body or "Content-Length" in self.headers
        self.upstream.request(self.command, target, body if has_length else None, headers)
        return self.upstream.getresponse()

    def answer(self, status: int, headers: list[tuple[str, str]], body: bytes) -> None:
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in _NOT_RELAYED:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
