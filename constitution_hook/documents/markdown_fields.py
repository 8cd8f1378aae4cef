"""The fields of Markdown, MDX and reST bodies. What stands in code is no link and no image."""

from __future__ import annotations

import re
from collections.abc import Iterator

from constitution_hook.documents import html_fields
from constitution_hook.documents.model import Field

_LINE_START = r"(?<![^\r\n])"
_REST = r"[^\r\n]*+"
_EOL = r"(?:\r\n?|\n)"
_CODE = (
    rf"{_LINE_START}[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?(?P<fence>`{{3,}}+(?![^`\r\n]*+`)|~{{3,}}+){_REST}"
    rf"(?>(?:{_EOL}(?![ \t>]*+(?P=fence)[`~]*+[ \t]*+(?![^\r\n])){_REST})*)(?:{_EOL}{_REST})?",
    r"(?<!`)(?P<ticks>`{1,3}+)(?!`)"
    rf"(?>(?:[^`\r\n]++|(?!(?P=ticks)(?!`))`++|{_EOL}(?![ \t]*+[\r\n]))*)(?P=ticks)",
    r"<(?P<verbatim>pre|code)[\s>](?s:.*?)(?:</(?P=verbatim)|\Z)",
    r"\{(?:\{<|%-?)\s*+(?P<highlight>highlight)\b(?s:.*?)(?:(?:/\s*+|end)highlight|\Z)",
    r"\\[!\[\]`<\\]",
)
_DESTINATION = r"(?:<[^<>\r\n]*+>|(?>(?:[^\s(){]++|\{\{[^{}\r\n]*+\}\}|\{%[^{}\r\n]*+\}|\{|\([^\s()]*+\))+))"
_TOKEN = "|".join(
    (
        r"`[^`<]*+<(?P<rest>[^<>`\s]++)>`_",
        *_CODE,
        r"!\[(?P<alt>(?>(?:[^\[\]\\]++|\\.|\[[^\[\]]*+\])*))(?=\][(\[])",
        rf"\]\(\s*+(?P<url>{_DESTINATION}(?>(?: ++[^\s()\"']++)*))",
        rf"{_LINE_START}[ \t>]*+(?:\[(?!\^)[^\[\]\r\n]++\]:|\.\. (?:image|figure)::)"
        rf"\s*+(?P<target>{_DESTINATION})",
        rf"{_LINE_START}[ \t]++:alt:[ \t]*+(?P<option>{_REST})",
        r"(?P<bare>(?<![\w+.'-])(?:[A-Za-z][\w+.-]*+://|www\.(?=\w))"
        r"(?>(?:[^\s<>()\[\]`\"]++|\([^\s()]*+\)|\[[\w:]*+\])+))",
        r"\{(?:\{[<%]|%)-?\s*+(?P<shortcode>[\w/.-]*+)(?>(?:[^{}\"]++|\"[^\"\r\n]*+\")*)\}",
        html_fields.TOKEN,
        rf"(?P<indented>{_EOL}[ \t]*+{_EOL}(?= {{4}}|\t))",
    )
)
# Most places can begin no token, and one look tells so three times faster than trying each kind.
_MAY_BEGIN = rf"(?=[`<{{\\!\]\r\n]|(?<![\w+.'-])(?:{_LINE_START}|www\.|[\w+.-]++:))"
_NEXT_TOKEN = f"{_MAY_BEGIN}(?:{_TOKEN})"
# An indented block is code, unless it continues one of these: a list, a footnote, an admonition, a tag.
_CONTAINER = r"[ \t]|[-*+:][ \t]|\d+[.)][ \t]|\[\^|!!!|\?\?\?|=== |<|\{|\.\. (?!code|sourcecode)"
_INDENTED_BLOCK = r"(?>(?:(?: {4}|\t)[^\r\n]*+|[ \t]*+[\r\n])*)"


def _scan(text: str, start: int) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, and where it ends: for the start of an indented code block, where the block does."""
    search, body = re.compile(_NEXT_TOKEN).search, start
    while token := search(text, start):
        start = token.end()
        if token["indented"]:
            if _continues_container(text, body, token.start()):
                continue
            start = (re.compile(_INDENTED_BLOCK).match(text, start) or token).end()
            start -= text[start - 1] in "\r\n"
        yield token, start


def tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token, _ in _scan(text, start))


def without_code(text: str) -> str:
    """The same length, with U+FFFC for each character of code."""
    pieces, at = [], 0
    for token, end in _scan(text, 0):
        if token.lastgroup in ("fence", "ticks", "verbatim", "highlight", "indented"):
            start = token.end() if token["indented"] else token.start()
            pieces += [text[at:start], re.sub(r"\S", "\ufffc", text[start:end])]
            at = end
    return "".join(pieces) + text[at:]


def _continues_container(text: str, body: int, line_end: int) -> bool:
    newline = "\n" if text.startswith(("\n", "\r\n"), line_end) else "\r"
    line = max(body, text.rfind(newline, body, line_end) + 1)
    return bool(re.compile(_CONTAINER).match(text, line, line_end))


def token_fields(token: re.Match[str]) -> Iterator[Field]:
    kind, text = token.lastgroup, token.string
    if kind in ("alt", "option"):
        yield Field("alt text", "alt", *token.span(kind))
    elif kind in ("url", "target", "rest"):
        angled = token[kind].startswith("<") and token[kind].endswith(">")
        yield Field("link URL", "link", token.start(kind) + angled, token.end(kind) - angled)
    elif kind == "bare":
        yield Field("link URL", "link", token.start(), token.start() + len(token[0].rstrip(".,;:!?*_'")))
    elif kind == "shortcode":
        yield from _shortcode_fields(text, token.end(kind), token.end(), token[kind])
    elif kind in ("comment", "content", "tag"):
        yield from html_fields.token_fields(token)


def _shortcode_fields(text: str, start: int, end: int, name: str) -> Iterator[Field]:
    named = "src=" in text[start:end] and "caption=" not in text[start:end]  # Hugo's alt is the caption
    image = named and name in ("figure", "img", "image")
    for field in html_fields.attribute_fields(text, start, end, image=image, shortcode=True):
        yield Field("shortcode", "", start, field.start)
        yield field
        start = field.end
    yield Field("shortcode", "", start, end)
