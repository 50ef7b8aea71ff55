"""Serves ministack on loopback and logs each call: ministack_server.py PORT LOG.

It runs in ministack's own environment, so it imports nothing from this repository.
"""

import asyncio
import gc
import json
import sys
import time
from bisect import bisect_left, insort
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO
from unittest.mock import patch
from urllib.parse import urlsplit

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

ministack: Any = import_module("ministack.app")
alb: Any = import_module("ministack.services.alb")
ec2: Any = import_module("ministack.services.ec2")
s3: Any = import_module("ministack.services.s3")
sqs: Any = import_module("ministack.services.sqs")
tagging: Any = import_module("ministack.services.tagging")


def index_bucket_names() -> None:
    """ministack goes through all buckets to create one or to list a prefix.

    That would make the time for a fleet quadratic. The benchmark has one account.
    """
    names: list[str] = []
    create, list_all = s3._create_bucket, s3._list_buckets

    def create_indexed(name: str, *arguments: object, **options: object) -> object:
        was_there = name in s3._buckets
        reply = create(name, *arguments, **options)
        if not was_there and name in s3._buckets:
            insort(names, name)
        return reply

    def list_indexed(query: Message, region: str | None) -> object:
        prefix = s3._qp(query, "prefix", "")
        matching = names[bisect_left(names, prefix) : bisect_left(names, prefix + "~")]
        everything = s3._buckets
        s3._buckets = {name: everything[name] for name in matching if name in everything}
        try:
            return list_all(query, region)
        finally:
            s3._buckets = everything

    s3._create_bucket, s3._list_buckets = create_indexed, list_indexed
    s3._bucket_owner_account = lambda name: s3.get_account_id() if name in s3._buckets else None


def look_up_listed_arns() -> None:
    """ministack honours ResourceARNList, but only after collecting the tags of everything."""
    get_all = tagging._get_resources

    def get_listed(request: Message) -> object:
        if not (arns := request.get("ResourceARNList")):
            return get_all(request)
        names = (arn.removeprefix("arn:aws:s3:::") for arn in arns)
        listed = {name: s3._bucket_tags[name] for name in names if name in s3._bucket_tags}
        with (
            patch.object(s3, "_bucket_tags", listed),
            patch.object(tagging, "_COLLECTORS", {"s3": tagging._collect_s3}),
        ):
            return get_all(request)

    tagging._HANDLERS["GetResources"] = get_listed


def answer_long_polls_at_once() -> None:
    """ministack looks into a queue every 0.1 s, which would be most of a repair's time."""

    async def nap(seconds: float) -> None:
        await asyncio.sleep(min(seconds, 0.005))

    sqs.asyncio = SimpleNamespace(**vars(asyncio) | {"sleep": nap})


def place_load_balancers() -> None:
    """ministack ignores SubnetMappings, and puts every load balancer in the default VPC."""

    def create_placed(parameters: dict[str, list[str]]) -> object:
        subnets = {
            key.replace("SubnetMappings", "Subnets").removesuffix(".SubnetId"): value
            for key, value in parameters.items()
            if key.startswith(("Subnets.", "SubnetMappings."))
        }
        vpc = ec2._subnets[subnets["Subnets.member.1"][0]]["VpcId"]
        return alb._create_lb(parameters | subnets | {"VpcId": [vpc]})

    alb._ACTION_MAP["CreateLoadBalancer"] = create_placed


class Logged:
    """The ASGI application. A call is in the log before its caller has the reply."""

    def __init__(self, log: BinaryIO):
        self._log = log

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # ministack's start-up hooks look for Docker and open further ports.
        if scope["type"] != "http":
            return
        if not scope["path"].startswith("/"):
            # The peer's S3 Control calls come as to a proxy.
            scope["path"] = urlsplit(scope["path"]).path
            scope["raw_path"] = urlsplit(scope["raw_path"]).path
        body = bytearray()

        async def receive_and_keep() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            return message

        async def log_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._write(scope, body, message["status"])
            await send(message)

        await ministack.app(scope, receive_and_keep, log_and_send)

    def _write(self, scope: Message, body: bytearray, status: int) -> None:
        call = {
            "time": time.time(),
            "method": scope["method"],
            "target": (scope["raw_path"] + b"?" + scope["query_string"]).decode().rstrip("?"),
            "headers": {name.decode(): value.decode() for name, value in scope["headers"]},
            "body": body.decode(errors="replace"),
            "status": status,
        }
        self._log.write(json.dumps(call).encode() + b"\n")


def main(port: int, log_path: Path) -> None:
    index_bucket_names()
    look_up_listed_arns()
    answer_long_polls_at_once()
    place_load_balancers()
    # Full collections would walk the imported code again and again, and stall calls.
    gc.freeze()
    config = import_module("hypercorn.config").Config()
    config.bind = [f"127.0.0.1:{port}"]
    config.keep_alive_timeout, config.keep_alive_max_requests = 3600, sys.maxsize
    with log_path.open("ab", buffering=0) as log:
        asyncio.run(import_module("hypercorn.asyncio").serve(Logged(log), config))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
