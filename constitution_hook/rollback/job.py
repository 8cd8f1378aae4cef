"""What one run works on: the guard, the site and its posts."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.base import Source, group_translations
from constitution_hook.generators.detect import Site, detect_site
from constitution_hook.generators.edits import fingerprint
from constitution_hook.generators.files import relative
from constitution_hook.report.console import Console
from constitution_hook.rollback.options import Options
from constitution_hook.scan.document import scan_bytes, scan_name
from constitution_hook.scan.findings import Finding, Scan, merge
from constitution_hook.scan.guard import Guard

Key = tuple[str, int | None]  # what was hit: a rule, or a line of the denylist


@dataclass(frozen=True, eq=False)
class Post:
    """A post with all its translations."""

    id: str
    sources: tuple[Source, ...]

    @property
    def paths(self) -> list[Path]:
        return [source.path for source in self.sources]


def key_of(finding: Finding) -> Key:
    return finding.rule, finding.entry


def shown(path: Path | str) -> str:
    return relative(path, ".")


def hits_by_file(scan: Scan, folder: Path) -> dict[str, Counter[Key]]:
    """The hits that can withdraw a post, by path within the output folder."""
    hits: dict[str, Counter[Key]] = {}
    for finding in scan.blocking("high"):
        name = relative(finding.path, folder)
        hits.setdefault(name, Counter())[key_of(finding)] += finding.count
    return hits


@dataclass(frozen=True, eq=False)
class Job:
    guard: Guard
    console: Console
    options: Options
    folder: str | None = None  # the output folder, where the user named one

    @cached_property
    def site(self) -> Site:
        return detect_site(
            self.guard.root, self.guard.settings.site, self.folder and os.path.realpath(self.folder)
        )

    @cached_property
    def base(self) -> Path:
        return Path(self.guard.root).resolve()

    @cached_property
    def top(self) -> Path:
        return Path(self.guard.repo or self.guard.root).resolve()

    @cached_property
    def output(self) -> Path:
        output = Path(self.folder or self.site.output).resolve()
        if any(folder.is_relative_to(output) for folder in (self.base, *self.site.program.folders())):
            raise ConstitutionError(
                f"{shown(output)} holds the site's sources. Name the folder of the built site."
            )
        return Path(self.site.output) if output.is_relative_to(self.site.output) else output

    @cached_property
    def outputs(self) -> set[Path]:
        return {self.output, Path(self.site.output)}

    @cached_property
    def sources(self) -> list[Source]:
        return list(self.site.program.sources(self.outputs))

    @cached_property
    def posts(self) -> list[Post]:
        groups = group_translations(source for source in self.sources if source.is_post)
        return [Post(self.id_of(group[0].path), tuple(group)) for group in groups]

    @cached_property
    def post_of(self) -> dict[Path, Post]:
        return {path: post for post in self.posts for path in post.paths}

    def name_of(self, path: Path) -> str:
        return relative(path, self.base)

    def id_of(self, path: Path) -> str:
        return fingerprint(self.name_of(path))

    def is_private(self, name: str) -> bool:
        """Without a denylist there is no telling, so every name is."""
        denylist = self.console.denylist or self.guard.denylist
        return bool(denylist.find(name, "path")) if denylist else not self.guard.settings.denylist_optional

    def passes(self, scan: Scan) -> bool:
        """Whether everything was read, and nothing blocks."""
        return not scan.errors and not scan.blocking(self.options.fail_on)

    def scan_source(self, path: Path, data: bytes) -> Scan:
        name = relative(path, self.top)
        scan = merge([scan_name(self.guard, name), scan_bytes(self.guard, name, data)])
        return scan._replace(findings=tuple(finding._replace(path=shown(path)) for finding in scan.findings))
