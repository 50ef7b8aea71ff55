"""The emulator for fleets of buckets, which the sandbox's gateway is too slow for."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from bench.cloud_call import CloudCall
from bench.tools import BENCH, installed
from sandbox.account import DEFAULT_REGION
from sandbox.clients import Key, aws_client
from sandbox.process import Service, loopback_session

REGION = DEFAULT_REGION
ACCOUNT = "000000000000"
KEY = Key("benchmark", "benchmark")


class Ministack(Service):
    def __init__(self, directory: Path):
        super().__init__(directory)
        self.port = self._reserve_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log_path = self.directory / "calls.jsonl"
        self.client = cache(self._new_client)

    @property
    def pid(self) -> int:
        return self._processes["ministack"].pid

    def mark(self) -> int:
        """The present moment, for use as `since`."""
        return self._log_path.stat().st_size

    def calls(self, since: int) -> list[CloudCall]:
        """What has been answered since then, without the benchmark's own calls."""
        with self._log_path.open("rb") as log:
            log.seek(max(since - 1, 0))
            if since:
                log.readline()  # Only the last line's end, unless the mark fell inside a write.
            calls = (CloudCall(**json.loads(line)) for line in log if line.endswith(b"\n"))
            return [call for call in calls if not call.by_benchmark]

    def _new_client(self, service: str) -> Any:
        return aws_client(service, REGION, self.url, KEY)

    def _start(self) -> None:
        python = installed("bench-venv/bin/python")
        command = [python, "-P", BENCH / "ministack_server.py", self.port, self._log_path]
        settings = {
            "GATEWAY_PORT": str(self.port),
            "MINISTACK_HOST": "127.0.0.1",
            "LOG_LEVEL": "WARNING",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self._launch("ministack", [*map(str, command)], settings).wait_until(
            lambda: loopback_session().get(f"{self.url}/_ministack/health", timeout=5).ok
        )
        # A service is imported at its first call, which no timing should include.
        self.client("sts").get_caller_identity()
        self.client("s3").list_buckets()
