"""Bytes to a document."""

import os
from functools import lru_cache

from constitution_hook.documents.header import find_header
from constitution_hook.documents.model import Document, Kind
from constitution_hook.errors import ConstitutionError
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.unicode import decode, marked_encoding

MAX_TEXT_BYTES = 256 * 2**20
HEAD_BYTES = 8000  # enough to tell any format

_ENDINGS: dict[Syntax, str] = {
    "markdown": "md markdown mdown mkd mkdn mdx markdoc mdoc qmd rmd",
    "html": "html htm xhtml shtml njk liquid astro vue svelte",
    "xml": "xml rss atom svg xsl xslt opml kml gpx xmp",
    "data": "yml yaml toml",
    "table": "csv tsv",
    "json": "json jsonl ndjson jsonc json5 jsonld geojson map webmanifest ipynb",
    "script": "js mjs cjs jsx ts tsx",
    "css": "css scss less",
    "plain": "txt text rst adoc asciidoc org textile ics vcf srt vtt",
}
_SYNTAXES = {f".{ending}": syntax for syntax, endings in _ENDINGS.items() for ending in endings.split()}
_CONTROLS = bytes([*range(1, 8), *range(14, 27), *range(28, 32)])
_OTHER_POSTS = (".html", ".htm", ".rst", ".adoc", ".asciidoc", ".org", ".textile")


@lru_cache(maxsize=1)  # asked for twice in a row
def _ending(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def is_text(path: str, head: bytes) -> bool:
    """Much as git decides it, but a file named as text is never let off as binary."""
    if _ending(path) in _SYNTAXES or marked_encoding(head):
        return True
    head = head[:HEAD_BYTES]
    return b"\0" not in head and len(head.translate(None, _CONTROLS)) >= 0.97 * len(head)


def _declared_encoding(data: bytes, syntax: Syntax) -> str | None:
    if syntax not in ("html", "xml", "css") or marked_encoding(data):
        return None
    from w3lib.encoding import html_body_declared_encoding, resolve_encoding

    if data.startswith(b'@charset "'):
        return resolve_encoding(data[10:40].partition(b'"')[0].decode("latin-1"))
    return html_body_declared_encoding(data)


def _text(path: str, data: bytes, syntax: Syntax) -> tuple[str, str]:
    """Valid UTF-8 is UTF-8 whatever a page claims, as servers label it so. ISO-2022 only looks valid."""
    try:
        if b"\x1b" not in data or not (declared := _declared_encoding(data, syntax)):
            return decode(path, data), marked_encoding(data) or "utf-8"
    except ConstitutionError:
        if not (declared := _declared_encoding(data, syntax)) or declared.startswith(("utf-16", "utf-32")):
            raise
    return data.decode(declared, "replace"), declared  # as a browser would show it


def _apparent_syntax(data: bytes) -> Syntax:
    """Sites serve pages with no ending, or with .php."""
    if data[:100].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "html"
    return "xml" if data.startswith(b"<?xml") else "plain"


def read_document(path: str, data: bytes, rendered: bool = False) -> Document:
    if len(data) > MAX_TEXT_BYTES:
        raise ConstitutionError(f"{path} is larger than the limit of {MAX_TEXT_BYTES >> 20} MB. Split it.")
    ending = _ending(path)
    syntax = _SYNTAXES.get(ending) or _apparent_syntax(data)
    text, encoding = _text(path, data, syntax)
    kind: Kind = "text"
    if rendered:
        kind = "page" if syntax == "html" else "text"
    elif syntax == "markdown" or ending in _OTHER_POSTS:
        kind = "post"
    bom = text[:1] if text.startswith("\ufeff") else ""
    return Document(path, kind, syntax, text[len(bom) :], encoding, bom)


def parts(document: Document) -> list[tuple[int, str, Syntax]]:
    """The stretches that each have one syntax, with their offsets: front matter is data, whatever follows."""
    text = document.text
    has_header = (
        document.kind != "page"
        and document.kind != "message"
        and document.syntax in ("markdown", "html", "plain")
    )
    header = find_header(text) if has_header else None
    if header is None:
        return [(0, text, document.syntax)]
    syntax: Syntax = "json" if header.format == "json" else "data"
    return [(0, text[: header.body], syntax), (header.body, text[header.body :], document.syntax)]
