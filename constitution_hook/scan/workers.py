"""Spread a large job over the machine's cores. A small one starts no process."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from constitution_hook.scan.findings import Scan, merge
from constitution_hook.scan.guard import Guard

Item = TypeVar("Item")
Scanner = Callable[[Guard, Sequence[Item]], Scan]

_FILE_COST = 2_000  # opening a file costs as much as scanning this many bytes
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


def _in_worker(scan: Scanner[Item], batch: Sequence[Item]) -> Scan:
    return scan(_guard, batch)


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


def _in_workers(guard: Guard, scan: Scanner[Item], batches: list[Sequence[Item]]) -> Iterator[Scan]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial

    count = min(_cores(), len(batches), 60)  # Windows allows no more
    pool = ProcessPoolExecutor(count, multiprocessing.get_context(START_METHOD), _adopt, (guard,))
    try:
        yield from pool.map(partial(_in_worker, scan), batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _with_progress(scans: Iterator[Scan], total: int) -> Iterator[Scan]:
    due = time.monotonic() + 1
    done, line = 0, ""
    for scan in scans:
        done += scan.files
        if time.monotonic() > due and sys.stderr and sys.stderr.isatty():
            line, due = f"Scanning: {done:,} of {total:,} files", time.monotonic() + 0.1
            print(line, end="\r", file=sys.stderr, flush=True)
        yield scan
    if line:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)


def scan_all(guard: Guard, scan: Scanner[Item], items: Sequence[Item], sizes: Sequence[int]) -> Scan:
    """`scan` is a module's own function, so that a spawned process can import it."""
    if len(items) > 1 and _cores() > 1 and _cost(sizes) >= _WORTH_WORKERS[START_METHOD]:
        if guard.denylist and START_METHOD == "fork":
            guard.denylist.index.prepare_for_bulk()  # once, for all forked workers
        scans = _in_workers(guard, scan, list(_batches(items, sizes, 2 * _cores())))
    else:
        scans = (scan(guard, batch) for batch in _batches(items, sizes, 1))
    return merge(_with_progress(scans, len(items)))
