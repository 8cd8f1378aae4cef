"""Spread a large job over the machine's cores. A small one starts no process."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from constitution_hook.scan.guard import Guard
from constitution_hook.scan.progress import with_progress

Item = TypeVar("Item")
Done = TypeVar("Done")
Work = Callable[[Guard, Sequence[Item]], Done]

_FILE_COST = 2_000  # opening a file costs as much as scanning this many bytes
_RULES_COST = 2  # times as long as without
BLOB_BYTES = 10_000  # a guess, since asking git takes a process more
_SMALLEST_BATCH, _LARGEST_BATCH = 300_000, 1_500_000
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_WORTH_WORKERS = {"fork": 3_000_000, "spawn": 30_000_000}

_guard: Guard  # in a worker


def _adopt(guard: Guard) -> None:
    global _guard
    _guard = guard
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    import numpy  # noqa: F401  # text.table uses it from the first page on, once it is loaded

    bytes(8_000_000)  # once it has freed a large block, glibc stops handing memory back after every page


def _in_worker(work: Work[Item, Done], batch: Sequence[Item]) -> Done:
    return work(_guard, batch)


def _batches(items: Sequence[Item], sizes: Sequence[int], shares: int) -> Iterator[Sequence[Item]]:
    """Large at first, so that pages alike meet in one worker; small at last, so that all end together."""
    start, load, left = 0, 0, _cost(sizes)
    for end, size in enumerate(sizes, 1):
        load += size + _FILE_COST
        if load >= min(max(left / shares, _SMALLEST_BATCH), _LARGEST_BATCH) or end == len(sizes):
            yield items[start:end]
            start, load, left = end, 0, left - load


def _cost(sizes: Sequence[int]) -> int:
    return sum(sizes) + _FILE_COST * len(sizes)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_workers(guard: Guard, work: Work[Item, Done], batches: list[Sequence[Item]]) -> Iterator[Done]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial

    if guard.denylist and START_METHOD == "fork":
        guard.denylist.index.prepare_for_bulk()  # once, for all workers
    count = min(_cores(), len(batches), 60)  # Windows allows no more
    pool = ProcessPoolExecutor(count, multiprocessing.get_context(START_METHOD), _adopt, (guard,))
    try:
        yield from pool.map(partial(_in_worker, work), batches)
    finally:
        pool.shutdown(cancel_futures=True)


def in_batches(
    guard: Guard, work: Work[Item, Done], items: Sequence[Item], sizes: Sequence[int], noun: str = "files"
) -> Iterator[Done]:
    """What `work` makes of each batch, in order. It is a module's own, so that a spawned process finds it."""
    weight = _RULES_COST if guard.settings.rules else 1
    is_large = len(items) > 1 and _cores() > 1 and weight * _cost(sizes) >= _WORTH_WORKERS[START_METHOD]
    batches = list(_batches(items, sizes, 2 * _cores() if is_large else 1))
    results = _in_workers(guard, work, batches) if is_large else (work(guard, batch) for batch in batches)
    template = f"Scanning: {{}} of {len(items):,} {noun}"
    for result, _ in with_progress(zip(results, batches, strict=True), template, lambda pair: len(pair[1])):
        yield result
