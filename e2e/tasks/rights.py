"""The files from which RBAC learns the API groups of the generated kinds."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from sandbox.paths import REPOSITORY

TYPES = REPOSITORY / "crds/manifests/types.json"
PLANNER = REPOSITORY / "examples/pull-request/rights.yaml"


def files(names: str) -> Iterator[tuple[Path, str]]:
    """`names` is what `windlass crds --names` prints."""
    groups: dict[str, dict[str, str]] = {}
    for type_name, _, crd in map(str.split, names.splitlines()):
        plural, _, group = crd.partition(".")
        groups.setdefault(group, {})[type_name] = plural
    lines = (f"{json.dumps(group)}: {json.dumps(groups[group])}" for group in sorted(groups))
    yield TYPES, "{\n" + ",\n".join(lines) + "\n}\n"
    listed = textwrap.indent(textwrap.fill(", ".join(sorted(groups)), 110), " " * 6)
    yield PLANNER, re.sub(r"(?<=writes this list\.\n)[^]]*", listed, PLANNER.read_text())
