"""Which part of a document a position lies in."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial

from constitution_hook.documents import front_matter, html_fields, markdown_fields
from constitution_hook.documents.model import Document, Field

_WHOLE = {"path": "path", "script": "script", "css": "style"}


def _holding(offsets: Sequence[int], tokens: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    """The tokens that hold one of these ascending offsets. None is sought past the last."""
    ahead = 0
    for token in tokens:
        if token.end() >= offsets[ahead]:
            if bisect_left(offsets, token.start()) < bisect_right(offsets, token.end()):
                yield token
            if (ahead := bisect_left(offsets, token.end())) == len(offsets):
                return


def body_fields(document: Document, start: int, offsets: Sequence[int] = ()) -> Iterator[Field]:
    """The fields from `start` on, in order. With `offsets`, only the tokens that hold one are opened."""
    wanted = partial(_holding, offsets) if offsets else iter
    if document.syntax in ("html", "xml"):
        for token in wanted(html_fields.tokens(document.text, start)):
            yield from html_fields.token_fields(token)
    elif document.syntax == "markdown" or document.kind == "post":
        for token in wanted(markdown_fields.tokens(document.text, start)):
            yield from markdown_fields.token_fields(token)


def label_spans(document: Document, spans: Sequence[tuple[int, int]]) -> list[str]:
    """The label of the field in which each span begins."""
    if whole := document.part or ("message" if document.kind == "message" else _WHOLE.get(document.syntax)):
        return [whole] * len(spans)
    if not spans:
        return []
    header = front_matter.header_of(document)
    body = header.body if header else 0
    starts = sorted(start for start, _ in spans)
    fields = front_matter.fields(document.text, header) if header and starts[0] < body else []
    fields += body_fields(document, body, starts)
    field_starts = [field.start for field in fields]

    def label(start: int, end: int) -> str:
        index = bisect_right(field_starts, start) - 1
        if index >= 0 and (start < fields[index].end or start == end == fields[index].start):
            return fields[index].label
        return "front matter" if start < body else "body"

    return [label(*span) for span in spans]
