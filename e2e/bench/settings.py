"""What the command line chose, and how progress is told."""

import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    folder: Path
    scale: float
    operator_env: Mapping[str, str]
    hold: bool
    baseline: Path | None

    def scaled(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.scale))


def progress(text: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {text}", file=sys.stderr, flush=True)
