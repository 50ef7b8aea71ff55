"""What the operator asked of Kubernetes, read from the API server's audit log."""

import json
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from sandbox.chart import OPERATOR_USER

POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "users": [OPERATOR_USER]}, {"level": "None"}],
}


@dataclass(frozen=True)
class ApiRequest:
    """One request. A part that it does not have is the empty string."""

    verb: str
    resource: str
    subresource: str
    namespace: str
    name: str
    uri: str
    status: int
    forbidden: bool


class AuditLog:
    def __init__(self, path: Path):
        self.path = path
        self._offset = 0
        self._lock = Lock()
        # By id, because a watch is logged twice: when it starts and when it ends.
        self._requests: dict[str, ApiRequest] = {}

    def requests(self) -> list[ApiRequest]:
        """Every request so far, oldest first."""
        with self._lock:
            if self.path.exists():
                self._read_on()
            return list(self._requests.values())

    def _read_on(self) -> None:
        with self.path.open("rb") as log:
            log.seek(self._offset)
            for line in log:
                if not line.endswith(b"\n"):
                    break
                self._offset += len(line)
                self._add(line)

    def _add(self, line: bytes) -> None:
        event = json.loads(line)
        target = event.get("objectRef", {})
        request = ApiRequest(
            verb=event["verb"],
            resource=target.get("resource", ""),
            subresource=target.get("subresource", ""),
            namespace=target.get("namespace", ""),
            name=target.get("name", ""),
            uri=event["requestURI"],
            status=event.get("responseStatus", {}).get("code", 0),
            # Not the status: a namespace that is being deleted answers 403 too.
            forbidden=event.get("annotations", {}).get("authorization.k8s.io/decision") == "forbid",
        )
        self._requests.setdefault(event["auditID"], request)
