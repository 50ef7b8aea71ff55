"""The floor: what the operator sent for one bucket, replayed for many by a bare loop.

It watches nothing, decides nothing, signs nothing and parses no reply.
"""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from queue import SimpleQueue
from typing import NamedTuple

from bench import buckets
from bench.cloud_call import CloudCall
from bench.cluster import JSON, TRACED_NAMESPACE, creation
from bench.failure import BenchmarkError
from bench.ministack import Ministack
from bench.readiness import is_ready
from bench.stage import Stage
from bench.wire import Connection, Request
from bench.workers import for_each
from sandbox import Json

_METHODS = {"get": "GET", "create": "POST", "update": "PUT", "patch": "PATCH"}
_VERSION = "<resourceVersion>"
_VERSION_IN_REQUEST = re.compile(r'(resourceVersion":(?:")|resourceVersion","value":")\d+')
_VERSION_IN_REPLY = re.compile(rb'"resourceVersion":"(\d+)"')
# They would not fit a body with another name in it.
_CHECKSUMS = ("content-md5", "x-amz-checksum-", "x-amz-sdk-checksum-")


class Step(NamedTuple):
    time: float
    to_cloud: bool
    request: Request
    status: int


@dataclass(frozen=True)
class Recording:
    name: str
    steps: list[Step]


def record(stage: Stage, cloud: Ministack) -> Recording:
    """Has the running operator make one bucket, with both of its sides logged in full."""
    [name], mark, api = buckets.names("trace", 1), cloud.mark(), stage.cluster.api
    api.create_namespace(TRACED_NAMESPACE)
    stage.settle()
    stage.cluster.create_all(buckets.collection(TRACED_NAMESPACE), [buckets.manifest(name)])
    stage.wait(lambda: not is_ready(api.get("Bucket", name, TRACED_NAMESPACE)), "the traced bucket")
    stage.settle()
    steps = [_cloud_step(call) for call in cloud.calls(mark) if call.bucket == name]
    steps += map(_kubernetes_step, stage.cluster.traced_requests())
    return Recording(name, sorted(steps, key=lambda step: step.time))


def replay(
    stage: Stage, cloud: Ministack, recording: Recording, wanted: Sequence[str]
) -> buckets.Batch:
    """As with the operator, one set of workers declares the buckets, and another serves them."""
    declared: SimpleQueue[tuple[str, str] | None] = SimpleQueue()

    def declare(api: Connection, name: str) -> None:
        reply = api.send(creation(buckets.collection(), buckets.manifest(name)))
        declared.put((name, _version_in(reply)))

    @contextmanager
    def connect() -> Iterator[tuple[Connection, Connection]]:
        with Connection(cloud.port) as aws, stage.cluster.connect("windlass") as api:
            yield aws, api

    def serve(links: tuple[Connection, Connection], _: str) -> None:
        if not (bucket := declared.get()):
            raise BenchmarkError("the floor's buckets could not be declared")
        _replay_one(recording, *links, *bucket)

    def act() -> None:
        with ThreadPoolExecutor(1) as pool:
            serving = pool.submit(for_each, wanted, connect, serve)
            try:
                for_each(wanted, stage.cluster.connect, declare)
            finally:
                for _ in wanted:
                    declared.put(None)
            serving.result()

    return buckets.timed(stage, cloud, wanted, act)


def _replay_one(
    recording: Recording, aws: Connection, api: Connection, name: str, version: str
) -> None:
    for _, to_cloud, (method, target, headers, body), status in recording.steps:
        target = target.replace(recording.name, name)
        body = body.replace(recording.name, name).replace(_VERSION, version)
        reply = (aws if to_cloud else api).send(Request(method, target, headers, body), status)
        if "/buckets/" in target:
            version = _version_in(reply)


def _version_in(reply: bytes) -> str:
    if not (found := _VERSION_IN_REPLY.search(reply)):
        raise BenchmarkError(f"no resourceVersion in {reply!r}")
    return found[1].decode()


def _cloud_step(call: CloudCall) -> Step:
    headers = {name: text for name, text in call.headers.items() if not name.startswith(_CHECKSUMS)}
    headers["x-amz-content-sha256"] = "UNSIGNED-PAYLOAD"
    return Step(call.time, True, Request(call.method, call.target, headers, call.body), call.status)


def _kubernetes_step(audited: Json) -> Step:
    sent, headers = audited.get("requestObject"), JSON
    if audited["verb"] == "patch":
        style = "json" if isinstance(sent, list) else "merge"
        headers = {"content-type": f"application/{style}-patch+json"}
    body = json.dumps(sent, separators=(",", ":")) if sent else ""
    request = Request(
        _METHODS[audited["verb"]],
        audited["requestURI"].replace(f"/{TRACED_NAMESPACE}/", "/default/"),
        headers,
        _VERSION_IN_REQUEST.sub(rf"\1{_VERSION}", body).replace(
            f'"{TRACED_NAMESPACE}"', '"default"'
        ),
    )
    received = datetime.fromisoformat(audited["requestReceivedTimestamp"]).timestamp()
    return Step(received, False, request, audited["responseStatus"]["code"])
