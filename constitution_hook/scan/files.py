"""Scan files on disk: sources, or a built site."""

import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from constitution_hook.documents.read import HEAD_BYTES, MAX_TEXT_BYTES
from constitution_hook.errors import ConstitutionError
from constitution_hook.scan.document import is_opaque, scan_bytes, scan_name
from constitution_hook.scan.findings import Scan, merge
from constitution_hook.scan.guard import Guard, is_within
from constitution_hook.scan.progress import with_progress
from constitution_hook.scan.walk import source_files, walk
from constitution_hook.scan.workers import in_batches
from constitution_hook.text.marks import BLOCK
from constitution_hook.text.system import as_unicode

_LISTING = "Listing: {} files"
_WORTH_A_LOOK = 1_000_000  # a video need not be read to be passed over


class _File(NamedTuple):
    location: str
    name: str  # the part of the path that becomes public
    rendered: bool
    size: int  # -1 for what has no content to read: a folder, a dangling link, a socket
    is_link: bool


def _slashed(path: str) -> str:
    return as_unicode(path.replace(os.sep, "/"))


def shown_at(scan: Scan, location: str) -> Scan:
    """Name a scanned file as the user would: relative to the working folder."""
    if not scan.findings and not scan.results:
        return scan
    same_drive = os.path.splitdrive(location)[0] == os.path.splitdrive(os.getcwd())[0]
    path = _slashed(os.path.relpath(location) if same_drive else location)
    return scan._replace(
        findings=tuple(finding._replace(path=path) for finding in scan.findings),
        results=tuple(result._replace(path=path) for result in scan.results),
    )


def _describe(location: str, base: str, rendered: bool) -> _File:
    status = os.lstat(location)
    is_link = stat.S_ISLNK(status.st_mode)
    if is_link and os.path.exists(location):
        status = os.stat(location)
    size = status.st_size if stat.S_ISREG(status.st_mode) else -1
    return _File(location, _slashed(location[len(base) :].lstrip(os.sep)), rendered, size, is_link)


def _scan_content(guard: Guard, file: _File) -> Scan:
    if file.size < 0:
        return Scan(files=1, by_name_only=1)
    try:
        with open(file.location, "rb", buffering=0) as stream:
            if file.size > _WORTH_A_LOOK:
                if is_opaque(file.name, stream.read(HEAD_BYTES)):
                    return Scan(files=1, by_name_only=1)
                stream.seek(0)
            if file.size <= MAX_TEXT_BYTES:
                data = stream.readall()
            else:
                from constitution_hook.blobs import read_oversized

                data = read_oversized(stream, file.size)
    except OSError as error:
        return Scan(errors=(f"cannot read {file.name}: {error.strerror}. Check its permissions.",))
    return scan_bytes(guard, file.name, data, file.rendered)


def _scan_file(guard: Guard, file: _File, check_name: bool) -> Scan:
    scan = _scan_content(guard, file)
    if check_name:
        scan = merge([scan_name(guard, file.name), scan])
    if file.is_link:
        scan = merge([scan, scan_name(guard, _slashed(os.readlink(file.location)), "link target", file.name)])
    return shown_at(scan, file.location)


def _scan_batch(guard: Guard, files: Sequence[_File]) -> Scan:
    # One search clears most names. A pattern may be anchored to one name's ends.
    names, denylist = BLOCK.join(file.name for file in files), guard.denylist
    check_names = bool(denylist and (denylist.has_patterns or denylist.occurrences(names, "path")))
    return merge(_scan_file(guard, file, check_names) for file in files)


def _scan_files(guard: Guard, files: Sequence[_File]) -> Scan:
    return merge(in_batches(guard, _scan_batch, files, [max(file.size, 0) for file in files]))


def scan_paths(guard: Guard, paths: Sequence[str]) -> Scan:
    """The folders above the repository, or above a path outside it, are not public and are not scanned."""
    bases = [guard.repo or guard.root, *(os.path.dirname(os.path.abspath(path)) for path in paths)]
    files = [
        _describe(location, next(base for base in bases if is_within(location, base)), rendered=False)
        for location in with_progress(source_files(guard, paths), _LISTING)
    ]
    return _scan_files(guard, files)


def scan_site(guard: Guard, folder: str | os.PathLike[str]) -> Scan:
    if not os.path.isdir(folder):
        raise ConstitutionError(
            f"the output folder {folder} does not exist. Build the site first, or name its folder."
        )
    base = os.path.abspath(folder)
    files = [_describe(location, base, rendered=True) for location in with_progress(walk(base), _LISTING)]
    if not any(file.size > 0 for file in files):
        raise ConstitutionError(f"the output folder {folder} is empty. Build the site first.")
    return _scan_files(guard, files)
