"""Seeing objects become Ready, by a watch: polling thousands would load the API server."""

import json
import time
from threading import Thread
from typing import Self

from bench.cluster import FullSpeedCluster
from bench.failure import BenchmarkError
from bench.wire import Request
from sandbox import Json


def is_ready(resource: Json) -> bool:
    status = resource.get("status", {})
    holding = {each["type"] for each in status.get("conditions", []) if each["status"] == "True"}
    is_current = status.get("observedGeneration") == resource["metadata"]["generation"]
    return is_current and holding >= {"Ready", "Synced"}


class ReadyWatch:
    """`ready_at` has, by name, when each object that changes from now on was first seen Ready."""

    def __init__(self, cluster: FullSpeedCluster, collection: str):
        self.ready_at: dict[str, float] = {}
        self._connection, self._collection = cluster.connect(), collection
        listed = json.loads(self._connection.send(Request("GET", f"{collection}?limit=1", {})))
        self._version = listed["metadata"]["resourceVersion"]
        self._ended: Exception | None = None
        self._reader = Thread(target=self._follow, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.interrupt()
        self._reader.join()
        self._connection.__exit__()

    def count(self) -> int:
        if self._ended:
            raise self._ended
        return len(self.ready_at)

    def _follow(self) -> None:
        try:
            # The API server ends a watch that has fallen behind.
            while True:
                self._watch()
        except Exception as error:
            self._ended = error

    def _watch(self) -> None:
        target, rest = f"{self._collection}?watch=true&resourceVersion={self._version}", b""
        for chunk in self._connection.stream(Request("GET", target, {})):
            *lines, rest = (rest + chunk).split(b"\n")
            for event in map(json.loads, lines):
                resource = event["object"]
                if event["type"] == "ERROR":
                    raise BenchmarkError(f"the benchmark's watch failed: {resource['message']}")
                self._version = resource["metadata"]["resourceVersion"]
                if is_ready(resource):
                    self.ready_at.setdefault(resource["metadata"]["name"], time.time())
