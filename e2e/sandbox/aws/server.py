"""The gateway's sockets."""

import json
import socket
import traceback
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread

from werkzeug.datastructures import Headers

from sandbox import tls
from sandbox.aws.commands import Commands
from sandbox.aws.messages import Reply, Request
from sandbox.aws.pipeline import Pipeline
from sandbox.azure.front import Front, is_for_azure
from sandbox.control import CONTROL_PATH
from sandbox.http_handler import HttpHandler
from sandbox.records import Json


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port: int, twin: "Server | None" = None):
        """A twin serves the same clouds on another port."""
        self.pipeline: Pipeline = twin.pipeline if twin else Pipeline()
        self.azure: Front = twin.azure if twin else Front(self.pipeline)
        self.commands = Commands(self.pipeline)
        self._secure_twin: Json = {}
        self._starting = Lock()
        super().__init__(("127.0.0.1", port), Handler)

    def start_azure(self) -> Json:
        """Azure's SDK speaks only HTTPS."""
        self.azure.azurite()
        with self._starting:
            if not self._secure_twin:
                twin, file = Server(0, self), Path("azure.pem").resolve()
                authority = tls.issue_certificate(file)
                tls.secure(twin, file)
                Thread(target=twin.serve_forever, daemon=True).start()
                url = f"https://127.0.0.1:{twin.server_port}"
                self._secure_twin = {
                    "url": url,
                    "authority": authority,
                    "certificate_file": str(file),
                }
            return self._secure_twin


class Handler(HttpHandler):
    server: Server

    def _serve(self) -> None:
        headers = Headers(self.headers.items())
        request = Request(self.command, self.path, headers, self.read_body(), self._has_hung_up)
        cloud = self.server.azure if is_for_azure(request) else self.server.pipeline
        if request.path.startswith(CONTROL_PATH):
            self._send(self._control(request))
        elif reply := cloud.answer(request):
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
            # It takes seconds, for which no command may hold up the calls.
            if name == "start_azure":
                return Reply(200, json.dumps(self.server.start_azure()).encode())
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
