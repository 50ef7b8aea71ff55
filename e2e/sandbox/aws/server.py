"""The gateway's sockets."""

import json
import socket
import traceback
from http.server import ThreadingHTTPServer

from werkzeug.datastructures import Headers

from sandbox.aws.commands import Commands
from sandbox.aws.messages import Reply, Request
from sandbox.aws.pipeline import Pipeline
from sandbox.control import CONTROL_PATH
from sandbox.http_handler import HttpHandler


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port: int):
        self.pipeline = Pipeline()
        self.commands = Commands(self.pipeline)
        super().__init__(("127.0.0.1", port), Handler)


class Handler(HttpHandler):
    server: Server

    def _serve(self) -> None:
        headers = Headers(self.headers.items())
        request = Request(self.command, self.path, headers, self.read_body(), self._has_hung_up)
        if request.path.startswith(CONTROL_PATH):
            self._send(self._control(request))
        elif reply := self.server.pipeline.answer(request):
            self._send(reply)
        else:
            self.reset()

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = _serve  # noqa: N815

    def _has_hung_up(self) -> bool:
        try:
            return not self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def _control(self, request: Request) -> Reply:
        name = request.path.removeprefix(CONTROL_PATH)
        try:
            return Reply(200, self.server.commands.run(name, json.loads(request.body)))
        except Exception:
            return Reply(400, traceback.format_exc().encode())

    def _send(self, reply: Reply) -> None:
        headers = {name.lower(): value for name, value in reply.headers.items()}
        is_head = self.command == "HEAD"
        if not is_head or "content-length" not in headers:
            headers["content-length"] = "0" if is_head else str(len(reply.body))
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if not is_head:
            self.wfile.write(reply.body)

    def version_string(self) -> str:
        """S3's Server header, by which a client can tell it from a compatible store."""
        return "AmazonS3"
