"""Trace hits in the built site to the files that they come from."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from constitution_hook.documents.read import is_text
from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.files import Files, walk_sources
from constitution_hook.rollback.job import Job, Key, Post, key_of
from constitution_hook.scan.findings import Finding, Scan


def attribute(job: Job, scan: Scan) -> Scan:
    """Name the post behind each hit where only one can be, without building anything."""
    try:
        holders: dict[Key, dict[Post, dict[str | None, str]]] = {}
        for post, findings in source_hits(job, job.posts, Files()).items():
            for finding in findings:
                holders.setdefault(key_of(finding), {}).setdefault(post, {})[finding.language] = finding.path
    except (ConstitutionError, OSError):
        return scan

    def source(finding: Finding) -> str | None:
        posts = list(holders.get(key_of(finding), {}).values())
        return posts[0].get(finding.language, next(iter(posts[0].values()))) if len(posts) == 1 else None

    return scan._replace(
        findings=tuple(finding._replace(source=source(finding)) for finding in scan.findings)
    )


def source_hits(job: Job, posts: Collection[Post], files: Files) -> dict[Post, list[Finding]]:
    hits = {
        post: [
            hit for path in post.paths for hit in job.scan_source(path, files.read(path) or b"").blocking()
        ]
        for post in posts
    }
    return {post: findings for post, findings in hits.items() if findings}


def other_files(job: Job) -> list[Path]:
    """Themes, configuration, data and attachments."""
    private = {Path(path).resolve() for path in (*job.guard.denylist_files, job.guard.settings.path) if path}
    return [
        path
        for path in walk_sources(job.base, job.outputs)
        if path not in job.post_of and path not in private
    ]


def origins(job: Job, keys: Collection[Key]) -> dict[Path, set[Key]]:
    """The files other than posts that hold some of these hits."""
    scans = ((path, job.scan_source(path, path.read_bytes())) for path in other_files(job))
    return {path: held for path, scan in scans if (held := {*map(key_of, scan.findings)}.intersection(keys))}


def is_content(job: Job, path: Path) -> bool:
    """A data file or part of a bundle, as against the theme and the configuration."""
    is_data = not {"data", "_data"}.isdisjoint(path.relative_to(job.base).parts) or ".11tydata" in path.name
    return is_data or bool(_bundle_owners(job, path))


def attachments(
    job: Job, built: Path, leaking: Collection[str], withdrawn: Sequence[Post] = ()
) -> dict[Path, Post]:
    """The leaking output files' sources that only one post, or only withdrawn ones, use."""
    others = other_files(job)
    by_stem: dict[str, list[Path]] = {}
    for path in others:
        by_stem.setdefault(_stem(path.name), []).append(path)
    copied = {
        path
        for name in leaking
        for path in by_stem.get(_stem(os.path.basename(name)), ())
        if (built / name).is_file() and _is_copy(job, path, built / name)
    }
    texts = dict(_texts([*others, *job.post_of])) if copied else {}
    owners: dict[Path, Post] = {}
    for path in sorted(copied):
        users = _bundle_owners(job, path) or {
            job.post_of.get(user) for user, text in texts.items() if user != path and _names(user, text, path)
        }  # None stands for a user that is no post, such as the theme
        if len(users) == 1 or users <= {*withdrawn}:
            owners.update((path, post) for post in job.posts if post in users)
    return owners


def _stem(name: str) -> str:
    return re.split(r"\.|_hu_?[0-9a-f]|-[0-9a-f]{8,}", name)[0]


def _is_copy(job: Job, path: Path, built: Path) -> bool:
    """The same bytes, or an image that the build has scaled and renamed."""
    data = path.read_bytes()
    if data == built.read_bytes():
        return True
    return not is_text(path.name, data) and bool(job.scan_source(path, data).blocking())


def _texts(paths: Collection[Path]) -> Iterator[tuple[Path, str]]:
    for path in paths:
        with suppress(ConstitutionError), path.open("rb") as file:
            if is_text(path.name, file.read(8000)):
                yield path, unquote(Files().text(path))


def _names(path: Path, text: str, attachment: Path) -> bool:
    for found in re.finditer(rf"{re.escape(attachment.name)}(?!\.?\w)", text):
        folders = re.split(r"[^\w./-]", text[max(0, found.start() - 300) : found.start()])[-1]
        beside = Path(os.path.normpath(path.parent / f"{folders}{attachment.name}"))
        if not folders.startswith("/") and beside.is_file():
            if beside == attachment:
                return True
        elif not folders or (
            folders.endswith("/") and Path(folders).name in (attachment.parent.name, "", "..")
        ):
            return True
    return False


def _bundle_owners(job: Job, attachment: Path) -> set[Post | None]:
    for folder in attachment.parents:
        inside = {post for path, post in job.post_of.items() if path.is_relative_to(folder)}
        if inside:
            is_bundle = any(path.parent == folder and path.name.startswith("index.") for path in job.post_of)
            return (
                {*inside}
                if is_bundle and len(inside) == 1 and folder not in job.site.program.folders()
                else set()
            )
    return set()
