"""A fresh cluster and an operator, beside an emulator."""

import os
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bench.cluster import FullSpeedCluster
from bench.failure import BenchmarkError
from bench.ministack import KEY, Ministack
from bench.settings import Settings, progress
from bench.usage import cpu_seconds
from bench.windlass import Windlass
from sandbox import Json, chart
from sandbox.clients import Key
from sandbox.paths import windlass_binary

_QUIET_CORES = 0.15
_QUIET_TRIES = 20


@dataclass(frozen=True)
class Stage:
    cluster: FullSpeedCluster
    windlass: Windlass

    def cpu_seconds(self) -> Counter[str]:
        pids = self.cluster.pids | {"benchmark": os.getpid()}
        if self.windlass.running:
            pids["windlass"] = self.windlass.pid
        return Counter({name: cpu_seconds(pid) for name, pid in pids.items()})

    def settle(self) -> None:
        """Waits for Kubernetes to finish what set-up has left it to do."""
        for _ in range(_QUIET_TRIES):
            before = self.cpu_seconds().total()
            time.sleep(0.5)
            if self.cpu_seconds().total() - before < 0.5 * _QUIET_CORES:
                return

    def wait(
        self, missing: Callable[[], int], what: str, *, stall: float = 120, every: float = 0.1
    ) -> None:
        """Waits until nothing is missing. Fails if that count stands still, or a process ends."""
        fewest, since = None, time.monotonic()
        while count := missing():
            self.cluster.check_running()
            self.windlass.check_running()
            if fewest is None or count < fewest:
                fewest, since = count, time.monotonic()
            elif time.monotonic() - since > stall:
                raise BenchmarkError(
                    f"{what}: {count:d} still missing after {stall:g} s of no progress"
                )
            time.sleep(every)


@contextmanager
def stage(settings: Settings, name: str, endpoint: str, key: Key) -> Iterator[Stage]:
    """Has the CRDs and the ProviderConfig `default`. The operator is not started yet."""
    progress(f"setting up `{name}`")
    folder = settings.folder / name
    with FullSpeedCluster(folder / "cluster") as cluster:
        cluster.install_crds(subprocess.check_output([windlass_binary(), "crds"], text=True))
        cluster.api.put_secret(chart.NAMESPACE, "aws-secret", creds=key.credentials_file)
        cluster.api.apply(_provider_config())
        environment = {
            **settings.operator_env,
            "KUBECONFIG": str(cluster.operator_kubeconfig),
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        with Windlass(folder, environment) as windlass:
            yield Stage(cluster, windlass)
            windlass.check_running()
            if settings.hold:
                progress(f"holding `{name}` until Enter; KUBECONFIG={cluster.kubeconfig}")
                input()


@contextmanager
def ministack_stage(settings: Settings, name: str) -> Iterator[tuple[Stage, Ministack]]:
    with (
        Ministack(settings.folder / name / "ministack") as cloud,
        stage(settings, name, cloud.url, KEY) as made,
    ):
        yield made, cloud


def _provider_config() -> Json:
    secret = {"namespace": chart.NAMESPACE, "name": "aws-secret", "key": "creds"}
    return {
        "apiVersion": "aws.windlass.dev/v1beta1",
        "kind": "ProviderConfig",
        "metadata": {"name": "default"},
        "spec": {"credentials": {"source": "Secret", "secretRef": secret}},
    }
