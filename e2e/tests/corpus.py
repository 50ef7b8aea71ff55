"""Other projects' manifests, which are kept outside the repository."""

import os
from pathlib import Path

import pytest

from sandbox.paths import REPOSITORY

CORPUS = Path(os.environ.get("WINDLASS_CORPUS") or REPOSITORY.parent / "shared/corpus")


def folder(name):
    if not (CORPUS / name).is_dir():
        pytest.skip(f"WINDLASS_CORPUS names no folder that has {name}")
    return CORPUS / name
