"""HTTP/1.1 on a kept connection, with next to no work on this side."""

import socket
import ssl
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

from bench.failure import BenchmarkError


class Request(NamedTuple):
    method: str
    target: str
    headers: Mapping[str, str]
    body: str = ""


class Connection:
    """To a loopback port. `headers` go with every request."""

    def __init__(
        self, port: int, tls: ssl.SSLContext | None = None, headers: Mapping[str, str] | None = None
    ):
        plain = socket.create_connection(("127.0.0.1", port))
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = tls.wrap_socket(plain, server_hostname="127.0.0.1") if tls else plain
        self._replies = self._socket.makefile("rb")
        self._headers = {"host": f"127.0.0.1:{port}", **(headers or {})}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._replies.close()
        self._socket.close()

    def send(self, request: Request, expected: int | None = None) -> bytes:
        """The reply's body. Its status must be `expected`, or else a success."""
        return b"".join(self.stream(request, expected))

    def stream(self, request: Request, expected: int | None = None) -> Iterator[bytes]:
        """Returns once the reply has begun."""
        body = request.body.encode()
        headers = {**request.headers, **self._headers, "content-length": len(body)}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._socket.sendall(
            f"{request.method} {request.target} HTTP/1.1\r\n{head}\r\n".encode() + body
        )
        status, length = int(self._line().split()[1]), None
        while line := self._line():
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        if request.method == "HEAD" or status == 204:
            length = 0
        parts = self._chunks() if length is None else iter([self._replies.read(length)])
        if status != expected and (expected or status >= 300):
            text = b"".join(parts).decode(errors="replace")
            raise BenchmarkError(f"{request.method} {request.target} got {status}: {text}")
        return parts

    def interrupt(self) -> None:
        """Ends a read that another thread is waiting in."""
        socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def _line(self) -> bytes:
        if not (line := self._replies.readline()):
            raise ConnectionError("the server closed the connection")
        return line.rstrip()

    def _chunks(self) -> Iterator[bytes]:
        while size := int(self._line(), 16):
            yield self._replies.read(size)
            self._line()
        self._line()
