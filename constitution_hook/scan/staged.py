"""Scan what the next commit would store."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from constitution_hook import git
from constitution_hook.blobs import read_blobs
from constitution_hook.errors import ConstitutionError
from constitution_hook.scan.document import scan_bytes, scan_name
from constitution_hook.scan.files import scan_paths, shown_at
from constitution_hook.scan.findings import Scan, merge
from constitution_hook.scan.guard import Guard
from constitution_hook.scan.walk import repository
from constitution_hook.scan.workers import BLOB_BYTES, in_batches

_LINK, _SUBMODULE = "120000", "160000"


class _Staged(NamedTuple):
    path: str
    mode: str
    blob: str


def _changed(repo: str) -> list[_Staged]:
    flags = ("--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=d", "--ignore-submodules=none")
    fields = git.run(repo, "diff", "--cached", *flags).split("\0")
    rows = [(path, status.split()) for status, path in zip(fields[:-1:2], fields[1::2], strict=True)]
    if unmerged := [path for path, status in rows if status[4] == "U"]:
        raise ConstitutionError(f"{unmerged[0]} has a merge conflict. Resolve it and `git add` the file.")
    return [_Staged(path, status[1], status[3]) for path, status in rows]


def _named(paths: Sequence[str]) -> list[_Staged]:
    listing = git.run(
        ".", "--literal-pathspecs", "ls-files", "-sz", "--full-name", "--error-unmatch", "--", *paths
    )
    rows = [row.partition("\t") for row in listing.split("\0") if row]
    return [_Staged(path, *status.split()[:2]) for status, _, path in rows]


def _scan_blobs(guard: Guard, files: Sequence[_Staged]) -> Scan:
    repo = repository(guard)
    contents = read_blobs(repo, [file.blob for file in files if file.mode != _SUBMODULE])
    scans = []
    for path, mode, _ in files:
        if mode == _SUBMODULE:
            content = Scan(files=1, by_name_only=1)
        elif mode == _LINK:
            content = scan_name(guard, git.decode(next(contents)), "link target", path)._replace(files=1)
        else:
            content = scan_bytes(guard, path, next(contents))
        scans.append(shown_at(merge([scan_name(guard, path), content]), _location(repo, path)))
    return merge(scans)


def _location(repo: str, path: str) -> str:
    return os.path.normpath(os.path.join(repo, os.fsdecode(path.encode("utf-8", "surrogateescape"))))


def _scan(guard: Guard, files: Sequence[_Staged]) -> Scan:
    return merge(in_batches(guard, _scan_blobs, files, [BLOB_BYTES] * len(files)))


def scan_staged(guard: Guard, paths: Sequence[str] = ()) -> Scan:
    """The index's version of the named paths; with none, of all that differs from HEAD."""
    repo = repository(guard)
    return _scan(guard, _named(paths) if paths else _changed(repo))


def scan_for_hook(guard: Guard, paths: Sequence[str]) -> Scan:
    """All that is staged, whatever the hook runner filters out, and what it adds under --all-files."""
    repo = repository(guard)
    staged = _changed(repo)
    locations = {_location(repo, file.path) for file in staged}
    others = [path for path in paths if os.path.abspath(path) not in locations]
    return merge([_scan(guard, staged), scan_paths(guard, others) if others else Scan()])
