"""What the sandbox's HTTP servers have in common."""

import socket
import ssl
import struct
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from werkzeug.serving import DechunkedInput


class HttpHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Brings keep-alive and `Expect: 100-continue`.
    disable_nagle_algorithm = True

    def read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") == "chunked":
            return DechunkedInput(self.rfile).readall()  # type: ignore[arg-type]
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reset(self) -> None:
        """Ends the connection with a TCP reset, which is what closing without lingering sends."""
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.rfile.close()
        self.connection.close()
        self.close_connection = True

    def handle(self) -> None:
        # Tests kill the operator in the middle of calls.
        with suppress(ConnectionError, ssl.SSLError):
            super().handle()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Calls are recorded elsewhere, which leaves the log to the server's own failures."""
