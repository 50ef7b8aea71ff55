"""Figures, their verdicts, and the Markdown that shows them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

_HEADINGS = ("Measure", "Target", "Windlass", "Peer or floor", "Verdict")


@dataclass(frozen=True)
class Target:
    """`wording` has a `{}` for the limit, so the two cannot part ways."""

    wording: str
    limit: float
    side: Literal["at most", "at least"] = "at most"

    def is_met_by(self, figure: float) -> bool:
        return figure <= self.limit if self.side == "at most" else figure >= self.limit

    def __str__(self) -> str:
        return self.wording.format(f"{self.limit:g}")


@dataclass(frozen=True)
class Row:
    """`figure` is what the target judges, and `windlass` shows it. `note` goes under the table."""

    measure: str
    target: Target | None
    figure: float
    windlass: str
    peer: str = ""
    note: str = ""

    @property
    def verdict(self) -> str:
        if self.target is None:
            return ""
        return "met" if self.target.is_met_by(self.figure) else "**MISSED**"

    def __str__(self) -> str:
        return _line([self.measure, str(self.target or ""), self.windlass, self.peer, self.verdict])


def markdown(rows: Sequence[Row]) -> str:
    table = [_line(_HEADINGS), "|---" * len(_HEADINGS) + "|", *map(str, rows)]
    notes = [f"- {row.measure}: {row.note}" for row in rows if row.note]
    return "\n".join([*table, "", *notes]).rstrip()


def percentile(samples: Sequence[float], percent: int) -> float:
    """By nearest rank, so it is always a figure that was seen."""
    return sorted(samples)[max(ceil(len(samples) * percent / 100), 1) - 1]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if abs(seconds) < 1 else f"{seconds:.2f} s"


def spread(samples: Sequence[float], *percents: int) -> str:
    named = {f"p{percent}": percentile(samples, percent) for percent in percents}
    named |= {"median": percentile(samples, 50), f"slowest of {len(samples)}": max(samples)}
    return ", ".join(f"{name} {duration(seconds)}" for name, seconds in named.items())


def tally(names: Iterable[str] | Counter[str]) -> str:
    return ", ".join(f"{count:,} `{name}`" for name, count in sorted(Counter(names).items()))


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
