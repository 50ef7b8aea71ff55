"""The files that are derived from the binary and the chart."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import yaml

from sandbox import chart
from sandbox.paths import REPOSITORY, windlass_binary
from sandbox.process import ProcessError
from tasks import api_reference
from tasks.checks import build

REFERENCE = REPOSITORY / "docs/api"


def generate() -> None:
    build()
    for page in REFERENCE.glob("*.md"):
        page.unlink()
    for path, text in generated_files():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        print(path.relative_to(REPOSITORY))


def generated_files() -> Iterator[tuple[Path, str]]:
    """The CRDs come first, because the chart reads them from the disk."""
    native = _windlass("crds")
    yield REPOSITORY / "crds/manifests/crds.yaml", native
    for name, text in api_reference.pages(list(yaml.safe_load_all(native))).items():
        yield REFERENCE / name, text
    upbound = _windlass("crds", "--upbound").removeprefix(native)
    yield REPOSITORY / "crds/manifests/upbound.yaml", upbound
    yield REPOSITORY / "operator/kustomize/windlass.yaml", _plain_manifests()


def _plain_manifests() -> str:
    rendered = re.sub(r"(?m)^(# Source: .*)?\n", "", chart.render("--set=crds.install=false"))
    return f"# Written by ./dev generate, from the chart's defaults.\n{rendered}"


def _windlass(*arguments: str) -> str:
    command = [str(windlass_binary()), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise ProcessError(f"windlass {' '.join(arguments)} failed: {result.stderr.strip()}")
    return result.stdout
