"""Large jobs: batches, workers, memory and the progress line."""

import io
import os
import tracemalloc
import zipfile
from itertools import count
from types import SimpleNamespace

import pytest

from constitution_hook.scan import progress, workers
from constitution_hook.scan.files import scan_site
from constitution_hook.scan.guard import Guard, locate
from constitution_hook.scan.history import scan_history, select


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_batches_hold_every_item_once_and_shrink_towards_the_end():
    batches = list(workers._batches(range(3000), [18_000] * 3000, 4))
    sizes = list(map(len, batches))
    assert [item for batch in batches for item in batch] == list(range(3000))
    assert sizes == sorted(sizes, reverse=True) and (sizes[0], sizes[-2]) == (75, 15)


@pytest.fixture
def watch(monkeypatch):
    """Gives a terminal whose clock starts with the command and moves 0.6 s at each look."""

    def start(screen=Terminal):
        ticks = count(step=0.6)
        monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
        monkeypatch.setattr(progress, "_FIRST", 1)
        monkeypatch.setattr(workers, "_cores", lambda: 1)
        monkeypatch.setattr("sys.stderr", terminal := screen())
        return terminal

    return start


@pytest.mark.parametrize(
    ("screen", "lines"),
    [
        (Terminal, ["Scanning: 200 of 300 files", "Scanning: 300 of 300 files", " " * 26, ""]),
        (io.StringIO, [""]),
    ],
)
def test_only_a_terminal_counts_files_once_a_second_has_passed(watch, screen, lines):
    terminal = watch(screen)
    done = workers.in_batches(Guard(".", None), lambda _, batch: len(batch), range(300), [13_000] * 300)
    assert list(done) == [100, 100, 100]
    assert terminal.getvalue().split("\r") == lines


def test_listing_files_and_reading_history_show_progress_too(repo, watch):
    repo.deny("Zindra")
    for name in "abc":
        repo.write(f"public/{name}.html", name)
        repo.commit()
    guard, terminal = locate(repo.path), watch()
    scan_site(guard, repo.path / "public")
    scan_history(guard, select(str(repo.path), ()))
    expected = {"Listing: 3 files", "Scanning: 3 of 3 commits", "Scanning: 3 of 3 versions of files"}
    assert expected <= set(terminal.getvalue().split("\r"))


@pytest.mark.parametrize("method", ["spawn", *(["fork"] if hasattr(os, "fork") else [])])
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_workers_find_in_history_what_one_process_finds(repo, monkeypatch, method):
    repo.deny("Zindra", r"re:PRJ-\d")
    for number, text in enumerate(["Zindra", "Zindra PRJ-1", "Zindra PRJ-2", "Clean"]):
        repo.write("a.md", text)
        repo.commit(f"For Zindra, {number}")
    guard, selection = locate(repo.path), select(str(repo.path), ())
    alone = scan_history(guard, selection)
    monkeypatch.setattr(workers, "START_METHOD", method)
    monkeypatch.setattr(workers, "_WORTH_WORKERS", {method: 0})
    monkeypatch.setattr(workers, "_LARGEST_BATCH", 1)
    assert scan_history(guard, selection) == alone
    assert len(alone.findings) == 7


def test_a_video_is_not_read_to_be_passed_over(repo):
    repo.deny("Zindra")
    repo.write("public/talk.mp4", b"\0\0\0\x18ftypmp42".ljust(30_000_000, b"\0"))
    guard = locate(repo.path)
    tracemalloc.start()
    scan = scan_site(guard, repo.path / "public")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scan.by_name_only == 1 and peak < 10_000_000


@pytest.mark.parametrize("name", ["page.html", "no-ending", "archive.zip", "renamed.mp4"])
def test_a_large_file_that_holds_text_is_read_from_its_first_byte(repo, name):
    repo.deny("Zindra")
    path = repo.write(f"public/{name}", text := "Zindra " + "word " * 300_000)
    if name.endswith((".zip", ".mp4")):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.txt", text)
    assert len(scan_site(locate(repo.path), repo.path / "public").findings) == 1
