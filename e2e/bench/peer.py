"""The peer: OpenTofu with terraform-provider-aws, the engine inside Crossplane's AWS provider."""

import json
import shutil
import time
from dataclasses import dataclass

from bench.cloud_call import CloudCall
from bench.failure import BenchmarkError
from bench.ministack import KEY, REGION, Ministack
from bench.settings import progress
from bench.tools import BENCH, installed
from bench.usage import children, memory_mib
from bench.workers import CONCURRENCY
from sandbox import Json
from sandbox.process import Process

_LONGEST_SECONDS = 600


@dataclass(frozen=True)
class PeerRun:
    """`calls` leave out signing in."""

    seconds: float
    provider_peak_mib: float
    calls: list[CloudCall]


class Peer:
    """One of `peer_configs`, with its state. The operator must be stopped while it runs."""

    def __init__(self, cloud: Ministack, config: str, variables: Json):
        self._cloud, self._folder = cloud, cloud.directory.parent / f"peer-{config}"
        self._folder.mkdir()
        for name in ("provider", config):
            shutil.copy(BENCH / f"peer_configs/{name}.tf", self._folder)
        (self._folder / "inputs.auto.tfvars.json").write_text(json.dumps(variables))
        self._run("init", f"-plugin-dir={installed('bench-programs/plugins')}")

    def apply(self) -> PeerRun:
        return self._run("apply", "-auto-approve", f"-parallelism={CONCURRENCY}")

    def observe(self) -> PeerRun:
        """Fails unless all is as declared."""
        return self._run("plan", "-detailed-exitcode")

    def _run(self, *arguments: str) -> PeerRun:
        progress(f"tofu {arguments[0]} in {self._folder}")
        environment = {
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": KEY.id,
            "AWS_SECRET_ACCESS_KEY": KEY.secret,
            "AWS_ENDPOINT_URL": self._cloud.url,
            "AWS_EC2_METADATA_DISABLED": "true",
            # S3 Control makes a host name of the account and the endpoint, which resolves nowhere.
            "HTTP_PROXY": self._cloud.url,
            "HTTPS_PROXY": self._cloud.url,
        }
        command = [
            str(installed("bench-programs/bin/tofu")),
            *arguments,
            "-no-color",
            "-input=false",
        ]
        log_path, mark, peak = self._folder / "tofu.log", self._cloud.mark(), 0.0
        began, tofu = time.monotonic(), Process(command, log_path, environment)
        try:
            while tofu.exit_status is None and time.monotonic() - began < _LONGEST_SECONDS:
                peak = max([peak, *(memory_mib(pid, "VmHWM") for pid in children(tofu.pid))])
                time.sleep(0.05)
            seconds = time.monotonic() - began
        finally:
            status = tofu.kill()
        if status != 0:
            raise BenchmarkError(f"tofu {arguments[0]} ended with status {status}; see {log_path}")
        calls = [call for call in self._cloud.calls(mark) if call.service not in ("sts", "iam")]
        return PeerRun(seconds, peak, calls)
