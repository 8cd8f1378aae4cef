"""Which language a document is in, as its author or its path says."""

import re

from constitution_hook.documents.header import find_header
from constitution_hook.documents.model import Document
from constitution_hook.text.view import Memo

# ISO 639-1, less the codes that are more often a folder or an ending: js, ts, my, io, sh, so, to, an, as, or.
_CODES = frozenset(
    "af am ar az be bg bn bo br bs ca cs cy da de el en eo es et eu fa fi fo fr fy ga gd gl gu ha "
    "he hi hr hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mi mk ml mn mr ms mt nb "
    "ne nl nn no pa pl ps pt ro ru si sk sl sq sr sv sw ta te tg th tk tl tr tt ug uk ur uz vi xh "
    "yi yo zh zu fil yue".split()
)
_TAG = r"[A-Za-z]{2,3}(?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|[0-9]{3})){0,2}"
_PAGE = rf"""<(?i:html)\b[^<>]*?[\s:](?i:lang)=["']?({_TAG})\b"""
_HEADER = rf"""(?im)^[ \t]{{0,4}}[":]?(?:lang|language|locale)"?\s*[:=]\s*["']?({_TAG})["']?,?\s*$"""


def _tidy(tag: str) -> str:
    first, *rest = tag.replace("_", "-").split("-")
    return "-".join([first.lower(), *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def _named(piece: str) -> str | None:
    is_code = piece.replace("_", "-").partition("-")[0] in _CODES and re.fullmatch(_TAG, piece)
    return _tidy(piece) if is_code else None


_language_named = Memo(_named).__getitem__


def path_language(path: str) -> str | None:
    """From `post.tr.md`, or else the outermost folder like `tr/`."""
    *folders, name = path.split("/")
    return next(filter(None, map(_language_named, name.split(".")[1:-1] + folders)), None)


def language(document: Document) -> str | None:
    text, found = document.text, None
    if document.kind == "post" and (header := find_header(text)):
        block = text[header.start : header.end]
        found = re.search(_HEADER, block) if "lang" in block.lower() or "locale" in block else None
    elif document.syntax == "html":
        found = re.search(_PAGE, text[:4000])
    if found:
        return _tidy(found[1])
    # lunr.ar.min.js is no Arabic text, but tr/index.xml is the Turkish feed.
    is_code = document.syntax in ("script", "css") or document.path.endswith(".map")
    return None if is_code else path_language(document.path)
