"""Batches, and the progress line."""

import io
from itertools import count
from types import SimpleNamespace

from constitution_hook.scan import workers
from constitution_hook.scan.findings import Scan
from constitution_hook.scan.guard import Guard


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_batches_hold_every_item_once_and_shrink_towards_the_end():
    batches = list(workers._batches(range(3000), [18_000] * 3000, 4))
    sizes = list(map(len, batches))
    assert [item for batch in batches for item in batch] == list(range(3000))
    assert sizes == sorted(sizes, reverse=True) and (sizes[0], sizes[-2]) == (75, 15)


def test_a_terminal_counts_files_once_a_second_has_passed(monkeypatch):
    ticks = count(step=0.6)
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    workers.scan_all(Guard(".", None), lambda _, batch: Scan(files=len(batch)), range(300), [13_000] * 300)
    lines = ["Scanning: 200 of 300 files", "Scanning: 300 of 300 files", " " * 26, ""]
    assert terminal.getvalue().split("\r") == lines
