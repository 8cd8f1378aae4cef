"""Make a commit of chosen edits alone, without the hooks, the index or the work tree."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from git import Repo

from constitution_hook import git
from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.files import Files, relative
from constitution_hook.scan.guard import Guard

Entries = dict[str, str]  # a path, and its "MODE ID"; an empty one removes the path
SEAL = "Constitution-Change"
STAND_IN = {"NAME": "constitution", "EMAIL": "constitution@localhost"}
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Repository:
    def __init__(self, guard: Guard) -> None:
        if guard.repo is None:
            raise ConstitutionError(
                "this is not a git repository, so no edit could be undone. Run `git init`."
            )
        self.guard = guard
        self.top = Path(guard.repo).resolve()
        self.git_dir = Path(self.run("rev-parse", "--absolute-git-dir"))

    @cached_property
    def repo(self) -> Repo:
        return Repo(self.top)

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return git.run(str(self.top), *args, stdin=stdin, env=env)

    def head(self) -> str:
        return self.run("rev-list", "-1", "--ignore-missing", "HEAD")

    def contains(self, commit: str, ancestor: str) -> bool:
        return not self.run("rev-list", "-1", ancestor, f"^{commit}")

    def require_settled(self) -> None:
        if not self.head():
            raise ConstitutionError("this repository has no commit yet. Commit the site first.")
        if any((self.git_dir / name).exists() for name in _UNFINISHED) or self.run("ls-files", "--unmerged"):
            raise ConstitutionError(
                "a merge or rebase is under way. Finish or abort it, then run this again."
            )

    def name(self, path: Path) -> str:
        return relative(path, self.top)

    def entries(self, commit: str | None) -> Entries:
        """Of a commit, or of the index."""
        listing = self.run("ls-tree", "-rz", commit) if commit else self.run("ls-files", "-sz")
        rows = (row.split("\t", 1) for row in listing.split("\0") if row)
        return {name: f"{about.split()[0]} {about.split()[2 if commit else 1]}" for about, name in rows}

    def blob(self, blob_id: str) -> bytes:
        return git.run_bytes(str(self.top), "cat-file", "blob", blob_id)

    def store(self, data: bytes) -> str:
        return self.run("hash-object", "-w", "--stdin", stdin=data)

    def files(self, commit: str | None) -> Files:
        entries = self.entries(commit)
        changed = self.run("diff", "--name-only", "--no-renames", "-z", *filter(None, [commit]), "--").split(
            "\0"
        )

        def read(path: Path) -> bytes | None:
            mode, _, blob_id = entries.get(self.name(path), "").partition(" ")
            return self.blob(blob_id) if mode not in ("", "160000") else None

        return Files(read, {self.top / name for name in changed if name})

    def changed_entries(self, files: Files, old: Entries) -> Entries:
        def entry(path: Path, data: bytes | None) -> str:
            mode = old.get(self.name(files.moved_from.get(path, path)), "100644").split()[0]
            return "" if data is None else f"{mode} {self.store(data)}"

        entries = {self.name(path): entry(path, data) for path, data in files.changes.items()}
        return {name: entry for name, entry in entries.items() if entry != old.get(name, "")}

    def update_index(self, entries: Entries, env: Mapping[str, str] | None = None) -> None:
        removed = "0 " + "0" * len(self.head())
        rows = "".join(f"{entry or removed}\t{name}\0" for name, entry in entries.items())
        self.run("update-index", "-z", "--index-info", stdin=rows.encode(errors="surrogateescape"), env=env)

    def commit(self, parent: str, entries: Entries, subject: str) -> str:
        with self._index_of(parent) as env:
            self.update_index(entries, env)
            return self._commit_tree(parent, env, subject)

    def replay(self, commit: str, parent: str) -> str:
        """The same change on top of another commit. Raises GitError on a conflict."""
        old, new, theirs = (self.entries(tree) for tree in (f"{commit}^", commit, parent))
        # Another job may have pushed the same rollback.
        missing = [name for name in {*old, *new} if new.get(name) not in (old.get(name), theirs.get(name))]
        if not missing:
            return parent
        command = ("--literal-pathspecs", "diff-tree", "-p", "--binary", "--full-index", f"{commit}^", commit)
        patch = git.run_bytes(str(self.top), *command, "--", *missing)
        with self._index_of(parent) as env:
            self.run("apply", "--cached", "--3way", "--whitespace=nowarn", stdin=patch, env=env)
            return self._commit_tree(parent, env, str(self.repo.commit(commit).summary))

    def is_own(self, commit: str) -> bool:
        """Whether this tool made the commit, and nobody has amended it since."""
        found = self.repo.commit(commit)
        if len(found.parents) != 1 or f"\n{SEAL}: " not in str(found.message):
            return False
        return f"{SEAL}: {self._seal(found.parents[0].hexsha, commit)}" in str(found.message)

    @contextmanager
    def _index_of(self, commit: str) -> Iterator[dict[str, str]]:
        with tempfile.TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            self.run("read-tree", commit, env=env)
            yield env

    def _seal(self, parent: str, tree: str) -> str:
        """A digest of the changed lines, which a rebase keeps."""
        lines = git.run_bytes(str(self.top), "diff-tree", "-p", "-U0", parent, tree).split(b"\n")
        changed = (line for line in lines if line.startswith((b"+", b"-", b"diff ")))
        return hashlib.sha256(b"\n".join(changed)).hexdigest()[:16]

    def _commit_tree(self, parent: str, env: Mapping[str, str], subject: str) -> str:
        tree = self.run("write-tree", env=env)
        if tree == self.run("rev-parse", f"{parent}^{{tree}}"):
            return parent
        message = f"{subject}\n\n{SEAL}: {self._seal(parent, tree)}\n".encode()
        signed = self.run("config", "--type=bool", "--default=false", "commit.gpgSign") == "true"
        arguments = ["commit-tree", *(["-S"] if signed else []), "-p", parent, tree]
        return self.run(*arguments, stdin=message, env=self._identity())

    def _identity(self) -> dict[str, str]:
        """A stand-in where git has no identity, as in CI, or has one that holds a listed name."""
        env = {}
        for role in ("AUTHOR", "COMMITTER"):
            try:
                identity = self.run("-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT")
            except git.GitError:
                identity = ""
            if not identity or (self.guard.denylist and self.guard.denylist.find(identity, "path")):
                env.update({f"GIT_{role}_{part}": value for part, value in STAND_IN.items()})
        return env
