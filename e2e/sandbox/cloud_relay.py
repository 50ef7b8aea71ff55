"""A relay in front of the gateway, for a test that must act at the very moment of a write."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

from sandbox import tls
from sandbox.gateway import Gateway
from sandbox.records import WRITE_HEADER
from sandbox.relay import Relay, RelayHandler


class CloudRelay(Relay):
    def __init__(self, gateway: Gateway):
        super().__init__(_Handler, lambda: HTTPConnection(urlsplit(gateway.url).netloc))
        self.operator_env = {"AWS_ENDPOINT_URL": self.url}

    def secure(self, certificate_file: str) -> str:
        """Speaks HTTPS from its start, and returns that URL."""
        tls.secure(self, certificate_file)
        return self.url.replace("http:", "https:")


class _Handler(RelayHandler):
    def relay(self, body: bytes) -> None:
        reply = self.ask_upstream(self.path, body)
        content = reply.read()
        if operation := reply.getheader(WRITE_HEADER):
            self.server.after_write(operation)
        self.answer(reply.status, reply.getheaders(), content)
