"""Where ./dev puts what only the benchmark needs."""

from pathlib import Path

from sandbox.paths import program

BENCH = Path(__file__).resolve().parent


def installed(path: str) -> Path:
    """Such as `bench-programs/bin/tofu`."""
    return program("any").parents[2] / path
