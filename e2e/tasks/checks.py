"""Building, linting and testing."""

import os
import shlex
import signal
import sys
from pathlib import Path

from sandbox.paths import E2E, REPOSITORY, program, windlass_binary
from sandbox.process import ProcessError, end, spawn

WORKERS = 4


def run(*command: str | Path, cwd: Path = REPOSITORY) -> None:
    """Runs a command on the terminal, and takes it along if this process is interrupted."""
    shown = shlex.join([Path(command[0]).name, *map(str, command[1:])])
    print(f"$ {shown}", flush=True)
    child = spawn(command, cwd=cwd, env=os.environ)
    try:
        status = child.wait()
    finally:
        end(child, signal.SIGINT)
    if status != 0:
        raise ProcessError(f"`{shown}` failed with status {status}")


def run_module(*arguments: str) -> None:
    run(sys.executable, "-m", *arguments, cwd=E2E)


def build() -> None:
    """Builds the operator, unless WINDLASS_BIN names one."""
    if os.environ.get("WINDLASS_BIN"):
        # pytest runs in another directory, where a relative path would mean something else.
        os.environ["WINDLASS_BIN"] = str(windlass_binary())
    else:
        run("cargo", "build", "--workspace", "--locked")


def lint() -> None:
    run("cargo", "fmt", "--check")
    run("cargo", "clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings")
    run_module("ruff", "check", "--config", "pyproject.toml", ".", "../dev")
    run_module("ruff", "format", "--check", "--config", "pyproject.toml", ".", "../dev")
    run_module("mypy", "--strict", "sandbox", "tasks", "../dev")
    run(program("shellcheck"), ".ci/run")
    run(program("actionlint"), f"-shellcheck={program('shellcheck')}", "-pyflakes=")
    run(program("cargo-deny"), "--locked", "check", "licenses", "bans", "sources")
    run(program("helm"), "lint", "--strict", "operator/chart")


def e2e(pytest_arguments: list[str]) -> None:
    build()
    # The last -n wins, so `./dev e2e -n0` runs in one process.
    # The slow tests are neighbours, and without stealing one worker would be left with them.
    run_module("pytest", "-n", str(WORKERS), "--dist=worksteal", *pytest_arguments)


def test() -> None:
    lint()
    run("cargo", "test", "--workspace", "--locked")
    e2e([])
