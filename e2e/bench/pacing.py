"""Acting on a schedule, whether or not the operator keeps up."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def paced(items: Sequence[Item], seconds_apart: float) -> Iterator[Item]:
    began = time.monotonic()
    for number, item in enumerate(items):
        time.sleep(max(began + number * seconds_apart - time.monotonic(), 0))
        yield item


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    """That many of them, or all, from the whole sequence."""
    count = min(count, len(items))
    return [items[number * len(items) // count] for number in range(count)]
