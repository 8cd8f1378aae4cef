"""Which files a command is about."""

import os
from collections.abc import Iterator, Sequence

from constitution_hook import git
from constitution_hook.errors import ConstitutionError
from constitution_hook.scan.guard import Guard, is_within


def walk(folder: str, seen: set[str] | None = None) -> Iterator[str]:
    """Every file and link below a folder, but for `.git`. A linked folder is entered once."""
    seen = {os.path.realpath(folder)} if seen is None else seen
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise ConstitutionError(f"cannot list {folder}: {error.strerror}. Check its permissions.") from None
    for entry in entries:
        if entry.name == ".git":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from walk(entry.path, seen)
            continue
        yield entry.path
        if entry.is_symlink() and os.path.isdir(entry.path):
            target = os.path.realpath(entry.path)
            if not any(is_within(target, known) or is_within(known, target) for known in seen):
                seen.add(target)
                yield from walk(entry.path, seen)


def _listed(repo: str, folder: str, *flags: str) -> list[str]:
    names = git.run_bytes(repo, "--literal-pathspecs", "ls-files", "-z", *flags, "--", folder).split(b"\0")
    paths = (os.path.normpath(os.path.join(repo, os.fsdecode(name))) for name in dict.fromkeys(names) if name)
    return list(filter(os.path.lexists, paths))


def files_in(guard: Guard, folder: str) -> list[str]:
    """What git tracks or could be told to. A folder that git ignores was named on purpose, so all of it."""
    tracked, others = [], []
    if (repo := git.find_root(folder)) and not os.path.islink(folder):
        tracked, others = _listed(repo, folder), _listed(repo, folder, "--others", "--exclude-standard")
    others = others if tracked or others else list(walk(folder))
    files = sorted([*tracked, *(path for path in others if path not in guard.denylist_files)])
    # git lists a submodule, a nested repository or a linked folder as one entry.
    folders = [
        path for path in files if os.path.isdir(path) and not is_within(folder, os.path.realpath(path))
    ]
    return files + [inner for path in folders for inner in walk(path)]


def repository(guard: Guard) -> str:
    if guard.repo is None:
        raise ConstitutionError(
            "this folder is not in a git repository. Run the command inside one, or name files."
        )
    return guard.repo


def source_files(guard: Guard, paths: Sequence[str]) -> list[str]:
    """Absolute paths of the named files and folders' files; with no path, of all that git tracks."""
    files = [] if paths else _listed(repository(guard), ".")
    for path in paths:
        if not os.path.lexists(path):
            raise ConstitutionError(f"{path} does not exist. Check the path.")
        if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
            raise ConstitutionError(
                f"{path} is a pipe or a device, not a file. Pipe text into `constitution check -`."
            )
        path = os.path.abspath(path)
        files += files_in(guard, path) if os.path.isdir(path) else [path]
    if not files:
        where = ", ".join(paths) if paths else "what git tracks"
        raise ConstitutionError(f"there are no files in {where}. Name the files to check, or `git add` them.")
    return list(dict.fromkeys(files))
