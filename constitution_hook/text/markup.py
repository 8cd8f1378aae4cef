"""Part a text into what a reader sees and the markup around it."""

import re
from collections.abc import Iterator

from constitution_hook.text.marks import BLOCK, BREAK, CLOSE, OPEN, SEAM
from constitution_hook.text.signs import LINK
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.view import Memo, View

MAX_NESTING = 3

# Each alternative stops at the next sign that could start it again, which keeps the search linear.
# [^<->] is all but <, = and >. A tag with no attribute or one, the usual case, takes a short cut.
_TAG = (
    r"<(?:r[tp]>[^<]*+</r[tp]>"
    r"""|[A-Za-z/][^<->]*+(?:>|="[^"]*+">|(?>(?:=\s?(?:"[^"]*+"|'[^']*+'|)[^<->]*+){0,200})>)"""
    r"|!--(?>(?:[^<-]++|-(?!->)|<(?!!--))*)-->|!\[CDATA\[)"
)
_MARKDOWN = (
    r"\](?:\([^()\n]*+(?:\([^()\n]*+\)[^()\n]*+){0,9}\)|\[[^\[\]\n]*+\](?!\]))|\[\^[\w-]{1,40}\]"
    r"|\{(?:\{[<%][^{}]*+\}|(?:%|/\*|: ?[.#\w]|[.#]\w)[^{}]*+)\}"
)
_LINK_END = r"\]\((?:https?:|\.{0,2}/|#|[\w/-]+\.md)"
TAG = re.compile(f"({_TAG})")
_STYLED = r' class=(?!"?c\d)'  # c1, c2: a word processor's runs, which may part a word
_NAME = re.compile(r"</?([A-Za-z][\w:.-]*+)[\s/>]")

_BLOCKS = frozenset(
    "address article aside blockquote body caption dd desc details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li link main menu "
    "meta nav noscript ol option p pre script section select style summary table tbody td "
    "button label template text textarea tfoot th thead title tr ul".split()
)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb rp rt ruby s "
    "samp small span strike strong time tt u var wbr".split()
)
_OBJECTS = frozenset("audio img input path picture source sub sup svg tspan video".split())
ELEMENT_NAMES = _BLOCKS | _INLINE | _OBJECTS


def _stand_in(token: str, unknown: str) -> str:
    """What a reader gets in the place of a piece of markup."""
    if token[0] != "<":
        return CLOSE if token[0] == "]" else SEAM
    if token[1] == "!":
        return "" if token[2] == "-" else SEAM
    named = _NAME.match(token)
    if not named:
        return SEAM if "://" in token else token  # <https://…> is a link, <name@host> is text
    name = named[1].lower()
    if name in _BLOCKS:
        return BLOCK
    if name in _INLINE:
        return CLOSE if token[1] == "/" else OPEN if name == "a" or re.search(_STYLED, token) else ""
    return BREAK if name == "br" else SEAM if name in _OBJECTS else unknown


_in_html = Memo[str, str](lambda token: _stand_in(token, SEAM)).__getitem__
_in_xml = Memo[str, str](lambda token: _stand_in(token, BLOCK)).__getitem__


def has_only_tags(view: View, syntax: Syntax) -> bool:
    """Descriptions, feeds and search indexes may hold a post's Markdown as it was typed."""
    is_prose = syntax not in ("html", "xml", "script", "css", "path")
    return not is_prose and not (view.holds(LINK) and re.search(_LINK_END, view.text))


def _token(view: View, syntax: Syntax) -> re.Pattern[str]:
    return TAG if has_only_tags(view, syntax) else re.compile(f"({_TAG}|{_MARKDOWN})")


def reader_view(view: View, syntax: Syntax) -> tuple[View, list[str]]:
    """What a reader sees, with marks in the place of markup; and the markup that was taken out."""
    return with_marks(view, _token(view, syntax), syntax)


def with_marks(view: View, token: re.Pattern[str], syntax: Syntax) -> tuple[View, list[str]]:
    old = token.split(view.text)
    if len(old) == 1:
        return view, []
    new, taken = old.copy(), old[1::2]
    new[1::2] = map(_in_xml if syntax == "xml" else _in_html, taken)
    return view.swap(old, new), taken


def markup_view(view: View, syntax: Syntax) -> View:
    """The markup alone, one block a token."""
    old = _token(view, syntax).split(view.text)
    new = old.copy()
    new[::2] = [BLOCK] * (len(old) // 2 + 1)
    return view.swap(old, new)


def markup_levels(markup: View, syntax: Syntax) -> Iterator[View]:
    """Comments and attributes may hold tags of their own: each level as its reader would see it."""
    for _ in range(MAX_NESTING):
        opened = markup.text.replace(BLOCK + "<", BLOCK + "‹").replace(BLOCK + "]", BLOCK + "›")
        if "<" not in opened and "](" not in opened:
            break
        inner = markup.swap([markup.text], [opened])
        yield reader_view(inner, syntax)[0]
        markup = markup_view(inner, syntax)
    yield markup
