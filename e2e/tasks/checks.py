"""Building, linting and testing."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from sandbox.paths import E2E, REPOSITORY, corpus, program, windlass_binary
from sandbox.process import ProcessError, end, spawn

CLIPPY_COMPILER = E2E / "tasks/clippy-compiler"
# A worker keeps about a quarter of a core busy, because its tests mostly wait.
WORKERS = 8
# These crates' tests pause time. That feature of tokio would have the AWS SDK compiled again.
SIMULATED = ("windlass-runtime", "windlass-managed")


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


def windlass(*arguments: str) -> str:
    """What the binary prints."""
    command = [str(windlass_binary()), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise ProcessError(f"windlass {' '.join(arguments)} failed: {result.stderr.strip()}")
    return result.stdout


def lint() -> None:
    run("cargo", "clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings")
    lint_without_compiling()


def lint_without_compiling() -> None:
    run("cargo", "fmt", "--check")
    run_module("ruff", "check", "--config", "pyproject.toml", ".", "../dev")
    run_module("ruff", "format", "--check", "--config", "pyproject.toml", ".", "../dev")
    run_module("mypy", "--strict", "bench", "sandbox", "tasks", "../dev")
    run(program("shellcheck"), ".ci/run", CLIPPY_COMPILER)
    workflows = [
        *REPOSITORY.glob(".github/workflows/*"),
        *REPOSITORY.glob("examples/*/workflow.yml"),
    ]
    run(program("actionlint"), f"-shellcheck={program('shellcheck')}", "-pyflakes=", *workflows)
    run(program("cargo-deny"), "--locked", "check", "licenses", "bans", "sources")
    run(program("helm"), "lint", "--strict", "operator/chart")


def e2e(pytest_arguments: list[str]) -> None:
    build()
    # The last -n wins, so `./dev e2e -n0` runs in one process.
    # A file stays with one worker, so its fixtures start once. tests/schedule.py orders the files.
    by_file = ("--dist=loadfile", "--no-loadscope-reorder")
    run_module("pytest", "-n", str(WORKERS), *by_file, *pytest_arguments)


def record_upgrade(binary: str) -> None:
    os.environ["WINDLASS_BIN"] = str(Path(binary).resolve())
    run_module("tests.upgrade.record")


def compile_tests() -> None:
    """Caches the tests' bytecode, which each worker would otherwise spend seconds on."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # The run that follows reports any error.
    command = [sys.executable, "-m", "pytest", "--collect-only"]
    subprocess.run(command, cwd=E2E, capture_output=True, check=False)


def test() -> None:
    lint_without_compiling()
    # `cargo clippy` shares nothing with a build, and would go through the AWS SDK a second time.
    os.environ["RUSTC_WORKSPACE_WRAPPER"] = str(CLIPPY_COMPILER)
    others = ["--workspace", *(f"--exclude={crate}" for crate in SIMULATED)]
    run("cargo", "build", *others, "--all-targets", "--locked")
    # The tests that read the recordings are marked as ignored.
    os.environ["WINDLASS_CORPUS"] = str(corpus())
    ignored = ["--", "--include-ignored"] if (corpus() / "aws-recorded").is_dir() else []
    run("cargo", "test", *others, "--locked", *ignored)
    run("cargo", "test", *(f"--package={crate}" for crate in SIMULATED), "--locked")
    # A build without the tests' dependencies has other features, and would compile kube again.
    os.environ["WINDLASS_BIN"] = str(windlass_binary())
    compile_tests()
    e2e([])
