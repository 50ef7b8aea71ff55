"""The long soak."""

from argparse import ArgumentParser

from tasks import checks


def soak(arguments: list[str]) -> None:
    parser = ArgumentParser(prog="./dev soak")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=10, help="how long the faults last")
    chosen = parser.parse_args(arguments)
    options = [f"--soak-seed={chosen.seed}", f"--soak-minutes={chosen.minutes}"]
    checks.e2e(["tests/resilience/test_soak.py", "-n0", "--soak-objects=320", *options])
