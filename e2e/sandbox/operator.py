"""The windlass binary, run against the sandbox and nothing else."""

import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from sandbox.cluster import Cluster
from sandbox.documents import documents
from sandbox.gateway import Gateway
from sandbox.paths import windlass_binary
from sandbox.process import Process, ProcessError, Service, clean_environment
from sandbox.records import Json

Overrides = Mapping[str, str | None]

CONSISTENCY_SECONDS = 15
# The `env` with which the operator waits as long as it does for users.
DEFAULT_WAITS: Overrides = {"WINDLASS_DELETION_DELAY": None, "WINDLASS_CONSISTENCY_WINDOW": None}
GENERATED_GROUPS = ".awscc.windlass.dev"


def generated_kind(type_name: str) -> str:
    """Such as `Topic.sns.awscc.windlass.dev`."""
    _, service, kind = type_name.split("::")
    return f"{kind}.{service.lower()}{GENERATED_GROUPS}"


class Operator(Service):
    """Nothing runs until `start`. In `env`, None removes a variable that would be set."""

    def __init__(self, directory: Path, cluster: Cluster, gateway: Gateway):
        super().__init__(directory)
        self.log_path = self.directory / "windlass.log"
        self._cluster = cluster
        self._defaults = {
            "KUBECONFIG": str(cluster.operator_kubeconfig),
            "AWS_ENDPOINT_URL": gateway.url,
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_COLOR": "1",
            # Reading the system's certificates is a third of a start, and nothing here needs them.
            "SSL_CERT_FILE": str(cluster.authority),
            # With the defaults, most tests would spend their time on these two waits.
            "WINDLASS_DELETION_DELAY": "0s",
            "WINDLASS_CONSISTENCY_WINDOW": f"{CONSISTENCY_SECONDS}s",
        }
        self._arguments: tuple[str, ...] = ()
        self._overrides: Overrides | None = None

    @property
    def running(self) -> bool:
        return "windlass" in self._processes and self._process.exit_status is None

    @property
    def started_with(self) -> tuple[tuple[str, ...], Overrides | None]:
        """The arguments and `env` of the last start."""
        return self._arguments, self._overrides

    @property
    def pid(self) -> int:
        return self._process.pid

    def anonymous_memory(self) -> int:
        """Resident bytes that no file backs: the heap and the stacks. Linux only."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("RssAnon:")[2].split()[0]) * 1024

    def start(self, *arguments: str, env: Overrides | None = None) -> None:
        """Starts `windlass ARGUMENTS` in the background, without sweeps unless they are named."""
        if self.running:
            raise ProcessError("the operator is already running")
        self._arguments, self._overrides = arguments, env
        # Sweeps would add calls at times of their own to those that tests count.
        names_sweeps = any(each.startswith("--sweep") for each in arguments)
        if arguments[:1] == ("run",) and not names_sweeps:
            arguments += ("--sweep", "off")
        self._launch("windlass", [windlass_binary(), *arguments], self._environment(env))

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status, which is -9 if it had to be killed."""
        return self._process.stop()

    def kill(self) -> None:
        self._process.kill()

    def restart(self) -> None:
        """Stops the operator if it is running, and starts it as it was last started."""
        self.stop()
        self.start(*self._arguments, env=self._overrides)

    def log(self) -> str:
        """Everything printed so far, across restarts."""
        return self.log_path.read_text(errors="replace")

    def run(
        self, *arguments: str, env: Overrides | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Runs a windlass command that ends by itself."""
        try:
            result = subprocess.run(
                [windlass_binary(), *arguments],
                cwd=self.directory,
                env=clean_environment(self.directory) | self._environment(env),
                capture_output=True,
                text=True,
                timeout=60,
                check=False,
            )
        except OSError as error:
            raise ProcessError(f"cannot run {windlass_binary()}: {error.strerror}") from error
        if check and result.returncode != 0:
            raise ProcessError(f"windlass {' '.join(arguments)} failed: {result.stderr.strip()}")
        return result

    def crds(self, *flags: str, services: Collection[str] = ()) -> list[Json]:
        """What `windlass crds FLAGS` prints. Name `services`, since installing all is slow."""

        def is_wanted(crd: Json) -> bool:
            service, kind = crd["spec"]["group"].partition(".")[0], crd["spec"]["names"]["kind"]
            return not services or service in services or kind == "ProviderConfig"

        return list(filter(is_wanted, documents(self.run("crds", *flags).stdout)))

    def install_crds(self, *flags: str, services: Collection[str] = ()) -> None:
        self._cluster.install_crds(self.crds(*flags, services=services))

    def turn_on(self, *types: str) -> None:
        """Installs the CRDs of these Cloud Control types, unless the cluster has them already."""
        missing = [it for it in types if not self._cluster.api.serves(generated_kind(it))]
        if missing:
            printed = documents(self.run("crds", *(f"--type={each}" for each in missing)).stdout)
            crds = [it for it in printed if it["metadata"]["name"].endswith(GENERATED_GROUPS)]
            crds = [it for it in crds if it["kind"] == "CustomResourceDefinition"]
            for group in {crd["spec"]["group"] for crd in crds}:
                self._cluster.grant_operator(f"*.{group}")
            self._cluster.restore_crds(crds)

    def _start(self) -> None:
        self.log_path.touch()

    @property
    def _process(self) -> Process:
        return self._processes["windlass"]

    def _environment(self, overrides: Overrides | None) -> dict[str, str]:
        merged = {**self._defaults, **(overrides or {})}
        return {name: value for name, value in merged.items() if value is not None}
