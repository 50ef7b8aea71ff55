"""Doing many things, as many at a time as the operator does for one account."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from typing import TypeVar

CONCURRENCY = 16

Item = TypeVar("Item")
Link = TypeVar("Link")


def for_each(
    items: Iterable[Item],
    connect: Callable[[], AbstractContextManager[Link]],
    act: Callable[[Link, Item], object],
) -> None:
    """Each worker connects once, and keeps that for all of its items."""
    waiting = deque(items)

    def take() -> Iterable[Item]:
        with suppress(IndexError):
            while True:
                yield waiting.popleft()

    def work() -> None:
        try:
            with connect() as link:
                for item in take():
                    act(link, item)
        finally:
            waiting.clear()

    with ThreadPoolExecutor(CONCURRENCY) as pool:
        try:
            for worker in [pool.submit(work) for _ in range(min(CONCURRENCY, len(waiting)))]:
                worker.result()
        finally:
            waiting.clear()
