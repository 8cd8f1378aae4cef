"""What each scope means in a document. Nothing is worked out before a rule asks for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cached_property

from constitution_hook.documents import front_matter, html_fields
from constitution_hook.documents.data import Node
from constitution_hook.documents.fields import body_fields
from constitution_hook.documents.header import Header
from constitution_hook.documents.model import Document, Field
from constitution_hook.rules.model import EVERYTHING
from constitution_hook.rules.passage import Passage, Prose
from constitution_hook.rules.sketch import sketch_as_written
from constitution_hook.text.lines import Lines
from constitution_hook.text.syntax import Syntax

_DRAFT_MARKS = (("draft", "true"), ("published", "false"), ("status", "skip"))
_ADDRESS = r"(?:[A-Za-z][\w+.-]*://\S+|(?:file:|~?/|[A-Za-z]:[\\/])[^\n]*\.\w+)"


class Text:
    """A document, its language and the caller's context."""

    def __init__(
        self,
        document: Document,
        language: str | None = None,
        context: Mapping[str, object] | None = None,
        bare: bool = False,
    ) -> None:
        """A `bare` text came from a program: its blanks count, and a header must be beyond doubt."""
        self.document = document
        self.language = language
        self.context = context or {}
        self.bare = bare
        self._passages: dict[str, list[Passage]] = {}

    def revised(self, text: str) -> Text:
        return Text(self.document._replace(text=text), self.language, self.context, self.bare)

    @cached_property
    def header(self) -> Header | None:
        header = front_matter.header_of(self.document)
        if header and self.bare:
            fenced = header.format in ("yaml", "toml")
            return header if fenced and front_matter.parse(self.document.text, header) else None
        return header

    @property
    def is_draft(self) -> bool:
        marks = (
            (front_matter.key_of(node), self.document.text[node.start : node.end]) for node in self.scalars
        )
        return any((key, value.lower()) in _DRAFT_MARKS for key, value in marks)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.document.text)

    @cached_property
    def scalars(self) -> list[Node]:
        return front_matter.scalars(self.document.text, self.header) if self.header else []

    @cached_property
    def fields(self) -> list[Field]:
        return list(body_fields(self.document, self._body_start))

    @property
    def _body_start(self) -> int:
        return self.header.body if self.header else 0

    def passages(self, scope: str) -> list[Passage]:
        if scope not in self._passages:
            self._passages[scope] = self._find(scope)
        return self._passages[scope]

    def _find(self, scope: str) -> list[Passage]:
        family, _, key = scope.partition(".")
        kind, header = self.document.kind, self.header
        if family == "context":
            return [Passage(value, None, scope) for value in _context_values(self.context, key)]
        if key:
            return self._values(key.lower())
        if scope == "front_matter":
            return [self._cut(header.start, header.end, "front matter", "data")] if header else []
        if scope == "path":
            return (
                [Passage(self.document.path, None, "path", "path")]
                if kind != "message" and self.document.path
                else []
            )
        if scope == "title":
            return self._values("title") or self._in_body("title")[:1] or self._heading()
        if scope == "link":
            values = [value for value in self._values("") if re.fullmatch(_ADDRESS, value.source)]
            return values + self._in_body("link")
        if scope == "alt":
            return self._in_body(scope)
        if scope == "prose":
            return [Prose(self._body)]
        if scope == EVERYTHING:
            return self.passages("front_matter") + self.passages("path") + [self._body]
        return [self._body] if kind == {"body": "post"}.get(scope, scope) else []

    def _cut(
        self, start: int, end: int, label: str, syntax: Syntax = "plain", quote: str | None = None
    ) -> Passage:
        return Passage(self.document.text[start:end], start, label, syntax, quote)

    @cached_property
    def _body(self) -> Passage:
        text, start = self.document.text, self._body_start
        label = "message" if self.document.kind == "message" else "body"
        is_prose = self.document.syntax == "plain" and self.document.kind in ("post", "message")
        syntax = "markdown" if is_prose else self.document.syntax
        if self.bare and not self.header:
            return self._cut(0, len(text), label, syntax)
        first = len(text) - len(text[start:].lstrip())
        start = max(start, text.rfind("\n", start, first) + 1)
        return self._cut(start, max(start, len(text.rstrip())), label, syntax)

    def _values(self, key: str) -> list[Passage]:
        """The values at and below a key; all of them for no key."""
        found = []
        for node in self.scalars:
            written = front_matter.key_of(node)
            if not key or f"{written}.".startswith(f"{key}."):
                label = "title" if written == "title" else f"front matter ({written})"
                null = node.quote == "" and self.document.text[node.start : node.end] in ("null", "~")
                found.append(self._cut(node.start, node.start if null else node.end, label, quote=node.quote))
        return found

    def _in_body(self, scope: str) -> list[Passage]:
        quick = scope == "alt" and self.document.syntax == "html"
        fields = html_fields.image_fields(self.document.text, self._body_start) if quick else self.fields
        return [self._cut(field.start, field.end, field.label) for field in fields if field.scope == scope]

    def in_tags(self, scopes: tuple[str, ...], suspect: Callable[[str], bool]) -> list[Passage]:
        """The passages of these scopes in HTML, less those whose surrounding tags are not `suspect`."""
        fields = html_fields.suspect_fields(self.document.text, self._body_start, suspect)
        return [self._cut(field.start, field.end, field.label) for field in fields if field.scope in scopes]

    def _heading(self) -> list[Passage]:
        """With no title in the header, generators take the opening heading."""
        opening = r"\s*+(?:#[ \t]++([^\r\n]*[^\s#])|([^\r\n]++)(?=\r?\n={3}))"
        found = re.compile(opening).match(self.document.text, self._body_start)
        return [self._cut(*found.span(found.lastindex or 0), "title")] if found else []

    @cached_property
    def markup_sketch(self) -> bytes:
        """Holds the sketch of every field of a page, for less than it costs to find them."""
        return sketch_as_written(self.document.text)

    @cached_property
    def possible_links(self) -> set[str]:
        """Likewise, these values hold every link of a page."""
        return html_fields.possible_links(self.document.text)


def _context_values(context: object, key: str) -> list[str]:
    if isinstance(context, list | tuple | set | frozenset):
        return [value for item in context for value in _context_values(item, key)]
    if not isinstance(context, Mapping):
        return [] if key or context is None else [str(context)]
    if not key:
        return _context_values(list(context.values()), "")
    first, _, rest = (key, "", "") if key in context else key.partition(".")
    return _context_values(context.get(first), rest)
