"""Has the sandbox's API server validate the CRDs of Cloud Control's types, without storing them."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from sandbox.cluster import Cluster
from tasks.checks import build, windlass
from tasks.type_table import summaries

_BATCH = 40


def check_crds(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("./dev check-crds", description=__doc__)
    parser.add_argument("types", nargs="*", metavar="TYPE", help="default: every type")
    named = parser.parse_args(arguments).types
    build()
    types = named or [each["type"] for each in summaries() if not each["handWritten"]]
    checked, refused = 0, []
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder), bare=True) as cluster:
        for start in range(0, len(types), _BATCH):
            crds = windlass("crds", "--type", ",".join(types[start : start + _BATCH]))
            names = re.findall(r"(?m)^  name: (?:>-\s+)?(\S+)$", crds)
            # A client-side apply also shows that the CRD fits into its own annotation.
            command = ("apply", "--dry-run=server", "--output=name", "--filename=-")
            result = cluster.kubectl(*command, input=crds, check=False)
            accepted = {line.partition("/")[2] for line in result.stdout.splitlines()}
            refused += [name for name in names if name not in accepted]
            checked += len(names)
            print(f"{result.stderr}{checked - len(refused)} of {checked} accepted", flush=True)
    if refused:
        sys.exit(f"The API server has refused {', '.join(refused)}.")
