"""Scan one file's content, one document or one name."""

from __future__ import annotations

import posixpath
from functools import cache
from typing import TYPE_CHECKING

from constitution_hook.documents.language import language, path_language
from constitution_hook.documents.model import Document
from constitution_hook.documents.read import is_text, read_document
from constitution_hook.errors import ConstitutionError
from constitution_hook.scan.findings import DENYLIST, LISTED, Finding, RuleResult, Scan, merge
from constitution_hook.scan.guard import DENYLIST_NAME, Guard
from constitution_hook.scan.listed import listed

if TYPE_CHECKING:
    from constitution_hook.scan.rules import Breach

_COMMITTED_LIST = "This is the denylist itself. Unstage it with `git rm --cached` and add it to .gitignore."
_PUBLISHED_LIST = (
    "This is the denylist itself. Keep it out of the build (Jekyll: add it to `exclude:` in _config.yml), "
    "delete the output folder and build again."
)


def scan_name(guard: Guard, name: str, field: str = "path", path: str | None = None) -> Scan:
    """A path, a link's target, a ref or an identity."""
    hits = guard.denylist.find(name, "path") if guard.denylist else []
    if not hits:
        return Scan()
    finding = Finding(
        DENYLIST, "high", path or name, None, None, field, path_language(path or name), LISTED, None
    )
    return Scan(tuple(finding._replace(entry=hit.entry) for hit in hits))


def scan_document(guard: Guard, document: Document, rendered: bool = False) -> Scan:
    code = language(document)
    occurrences = listed(guard, document)
    breaches: list[Breach] = []
    statuses: list[tuple[str, str]] = []
    if guard.settings.rules:
        from constitution_hook.scan.rules import check_rules

        breaches, statuses = check_rules(guard, document, guard.all_results, rendered)
    results = tuple(RuleResult(document.path, code, *status) for status in statuses)
    scan = Scan((), 1, 0, frozenset([code] if code else []), results)
    if not occurrences and not breaches:
        return scan
    from constitution_hook.scan.located import findings

    return scan._replace(findings=findings(document, code, occurrences, breaches, guard.reveal))


def _entry_lines(text: str) -> frozenset[str]:
    return frozenset(line for line in map(str.strip, text.splitlines()) if line and line[0] != "#")


_listed_lines = cache(_entry_lines)


def _is_copy(document: Document, original: str) -> bool:
    """An older copy counts too, where its comments would otherwise show up in excerpts."""
    if len(document.text) > 2 * len(original) + 100 or document.text.startswith("<"):
        return False
    lines, listed_lines = _entry_lines(document.text), _listed_lines(original)
    shared = lines & listed_lines
    if lines == listed_lines:  # a post that is nothing but one listed name is a leak, not a copy
        return document.kind == "text" or len(lines) > 1
    return 2 * len(shared) >= len(lines) and any(" # " in line for line in shared)


def _is_the_denylist(guard: Guard, document: Document) -> bool:
    is_named = posixpath.basename(document.path).lower() == DENYLIST_NAME
    return is_named or any(_is_copy(document, original) for original in guard.denylist_texts)


def is_opaque(path: str, head: bytes) -> bool:
    """Whether a file that begins with `head` is checked by name only."""
    if is_text(path, head):
        return False
    from constitution_hook.documents.attachments import is_container

    return not is_container(path, head)


def _documents(path: str, data: bytes, rendered: bool) -> list[Document] | None:
    text = is_text(path, data)
    if not text or b"%PDF-" in data[:1024] or path.endswith(".br") or data[:2] == b"\x1f\x8b":
        from constitution_hook.documents.attachments import extract

        if (inside := extract(path, data)) is not None:
            return inside
    return [read_document(path, data, rendered)] if text else None


def _scan_content(guard: Guard, path: str, documents: list[Document], rendered: bool) -> Scan:
    if any(_is_the_denylist(guard, document) for document in documents):
        # No excerpt: its comments are as private as its names.
        remedy = _PUBLISHED_LIST if rendered else _COMMITTED_LIST
        return Scan((Finding(DENYLIST, "high", path, None, None, "denylist file", None, remedy, None),), 1)
    if len(documents) == 1:
        return scan_document(guard, documents[0], rendered)
    return merge(scan_document(guard, document) for document in documents)._replace(files=1)


def _digest(data: bytes) -> str:
    import hashlib

    # Data that was cut off at the size limit carries the digest of the whole.
    return getattr(data, "sha256", None) or hashlib.sha256(data).hexdigest()


def scan_bytes(guard: Guard, path: str, data: bytes, rendered: bool = False) -> Scan:
    try:
        documents = _documents(path, data, rendered)
    except ConstitutionError as error:
        digest = _digest(data)
        if digest not in guard.settings.accept:
            return Scan(
                errors=(f'{error} To let it through unread, put `accept: ["{digest}"]` in rules.yml.',)
            )
        documents = None
    if not documents:
        return Scan(files=1, by_name_only=1)
    try:
        return _scan_content(guard, path, documents, rendered)
    except ConstitutionError as error:
        return Scan(errors=(str(error),))
