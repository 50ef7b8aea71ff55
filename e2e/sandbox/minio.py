"""An S3-compatible store that is not AWS."""

from pathlib import Path
from typing import Any

from sandbox.clients import Key, aws_client
from sandbox.paths import program
from sandbox.process import Service, loopback_session


class Minio(Service):
    def __init__(self, directory: Path):
        super().__init__(directory)
        self._address = f"127.0.0.1:{self._reserve_port()}"
        self.url = f"http://{self._address}"
        self.key = Key("sandbox", "sandbox-secret")
        self.credentials_file = self.key.credentials_file

    def client(self, region: str = "us-east-1") -> Any:
        """A boto3 S3 client."""
        return aws_client("s3", region, self.url, self.key)

    def _start(self) -> None:
        settings = {
            "MINIO_ROOT_USER": self.key.id,
            "MINIO_ROOT_PASSWORD": self.key.secret,
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_BROWSER": "off",
        }
        command = [str(program("minio")), "server", "data", "--quiet", "--address", self._address]
        self._launch("minio", command, settings).wait_until(
            lambda: loopback_session().get(f"{self.url}/minio/health/cluster", timeout=5).ok
        )
