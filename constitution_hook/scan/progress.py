"""A line on the terminal that counts along, once the command has run for a second."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_FIRST = time.monotonic() + 1
_EVERY = 0.1


def with_progress(
    items: Iterable[Item], template: str, count: Callable[[Item], int] = lambda _: 1
) -> Iterator[Item]:
    """`template` has one `{}`, for the count so far."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield from items
        return
    due, done, line = max(_FIRST, time.monotonic() + _EVERY), 0, ""
    try:
        for item in items:
            done += count(item)
            if time.monotonic() > due:
                line, due = template.format(f"{done:,}"), time.monotonic() + _EVERY
                print(line, end="\r", file=sys.stderr, flush=True)
            yield item
    finally:
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
