"""Pending changes on top of one version of the repository: the work tree, the index or a commit."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from constitution_hook.documents.model import Document
from constitution_hook.documents.read import read_document
from constitution_hook.errors import ConstitutionError


def relative(path: Path | str, start: Path | str) -> str:
    """With forward slashes. Unlike `Path.relative_to`, it may lead out of `start`."""
    return Path(os.path.relpath(path, start)).as_posix()


def read_disk(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def read_source(name: str, data: bytes) -> Document:
    """Generators publish text in an old encoding too. As Latin-1, it can be edited with every byte kept."""
    try:
        return read_document(name, data)
    except ConstitutionError:
        return read_document(name, data.decode("latin-1").encode())._replace(encoding="latin-1")


def is_dependencies(folder: Path) -> bool:
    return (
        folder.name == "node_modules"
        or folder.parts[-2:] == ("vendor", "bundle")
        or os.path.exists(folder / "pyvenv.cfg")
    )


def walk_sources(folder: Path, skip: Collection[Path] = ()) -> Iterator[Path]:
    """The files that people write: no hidden folders, no installed packages."""
    for parent, folders, names in os.walk(folder):
        below = (Path(parent, name) for name in sorted(folders) if not name.startswith("."))
        folders[:] = [path.name for path in below if path not in skip and not is_dependencies(path)]
        yield from (path for name in sorted(names) if (path := Path(parent, name)).is_file())


class Files:
    def __init__(
        self, original: Callable[[Path], bytes | None] = read_disk, unsaved: Collection[Path] = ()
    ) -> None:
        self.original = original
        self.unsaved = unsaved  # the files whose copy on disk differs from this version
        self.changes: dict[Path, bytes | None] = {}  # None: removed
        self.moved_from: dict[Path, Path] = {}

    def read(self, path: Path) -> bytes | None:
        return self.changes[path] if path in self.changes else self.original(path)

    def text(self, path: Path) -> str:
        """Without a byte-order mark; empty if there is no such file."""
        return read_source(path.name, self.read(path) or b"").text

    def write_text(self, path: Path, text: str) -> None:
        """Keeps the file's encoding and byte-order mark."""
        saved = read_source(path.name, self.read(path) or b"")
        if text != saved.text:
            self.changes[path] = (saved.bom + text).encode(saved.encoding, "surrogateescape")

    def move(self, path: Path, target: Path) -> None:
        self.changes[target], self.changes[path] = self.read(path), None
        self.moved_from[target] = path


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
