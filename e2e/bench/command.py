"""./dev bench: the table goes to standard output, and progress to standard error."""

import os
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import mkdtemp

from bench import machine, plan
from bench.failure import BenchmarkError
from bench.settings import Settings, progress
from bench.table import Row, markdown
from sandbox.paths import windlass_binary
from tasks import checks


def bench(arguments: list[str]) -> None:
    options = _parse(arguments)
    _build()
    if options.logs:
        options.logs.mkdir(parents=True, exist_ok=True)
    folder = Path(mkdtemp(prefix="windlass-bench-", dir=options.logs)).resolve()
    environment = dict(setting.split("=", 1) for setting in options.env)
    baseline = options.baseline.resolve() if options.baseline else None
    settings = Settings(folder, options.scale, environment, options.hold, baseline)
    chosen = set(options.measures or plan.MEASURES)
    rows: dict[str, list[Row]] = {name: [] for name in plan.MEASURES}
    versions, load, began = machine.versions(), machine.load(), time.monotonic()
    try:
        for name, row in plan.run(settings, chosen):
            if name in chosen:
                progress(f"{row} {row.note}")
                rows[name].append(row)
    except BenchmarkError as error:
        sys.exit(f"./dev bench failed: {error}\nThe logs are in {folder}")

    print(markdown([row for each in rows.values() for row in each]), end="\n\n")
    if options.scale != 1:
        print(f"**A trial at {options.scale:g} times the size that the targets are set for.**\n")
    minutes = (time.monotonic() - began) / 60
    print(f"Hardware: {machine.hardware()}, shared by the operator and all that it talks to.")
    print(f"Load: {load} before the run, {machine.load()} after its {minutes:.1f} minutes.")
    print(f"Versions: {versions}.")
    if options.logs:
        progress(f"the logs are in {folder}")
    else:
        shutil.rmtree(folder)


def _parse(arguments: list[str]) -> Namespace:
    listed = "\n".join(f"  {name:<13}{text}" for name, text in plan.MEASURES.items())
    parser = ArgumentParser(
        prog="./dev bench",
        description="Measures a release build, or WINDLASS_BIN. A missed target is no failure.",
        epilog=f"measures:\n{listed}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("measures", nargs="*", metavar="MEASURE", help="default: all")
    add("--scale", type=float, default=1, help="multiplies the numbers of objects, as in 0.05")
    add("--logs", type=Path, metavar="DIR", help="keep the logs and pid files in a folder there")
    add("--env", action="append", default=[], metavar="NAME=VALUE", help="set for the operator")
    add("--baseline", type=Path, metavar="BINARY", help="for types-off: one without Cloud Control")
    add("--hold", action="store_true", help="wait for Enter before taking each cluster down")
    options = parser.parse_args(arguments)
    if unknown := set(options.measures) - plan.MEASURES.keys():
        parser.error(f"no measure {min(unknown)}; there are {', '.join(plan.MEASURES)}")
    if not 0 < options.scale <= 10:
        parser.error("--scale must be above 0, and at most 10")
    if not all("=" in setting for setting in options.env):
        parser.error("--env takes NAME=VALUE")
    if options.baseline and not os.access(options.baseline, os.X_OK):
        parser.error(f"cannot run {options.baseline}")
    return options


def _build() -> None:
    if not os.environ.get("WINDLASS_BIN"):
        with redirect_stdout(sys.stderr):
            checks.run("cargo", "build", "--release", "--workspace", "--locked")
        os.environ["WINDLASS_BIN"] = str(windlass_binary().parents[1] / "release/windlass")
    if not os.access(windlass_binary(), os.X_OK):
        sys.exit(f"./dev bench: cannot run {windlass_binary()}")
