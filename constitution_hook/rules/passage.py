"""A stretch of a document, as rules see it."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from constitution_hook.documents.markdown_fields import without_code
from constitution_hook.rules import patterns
from constitution_hook.rules.sketch import sketch
from constitution_hook.rules.words import count_words
from constitution_hook.text.escapes import decode
from constitution_hook.text.markup import TAG, reader_view
from constitution_hook.text.plain import plain, without_emphasis
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.view import Memo, View

# Each starts with a class, which lets the search skip plain text.
_WRAP = r"([ \t\r\n](?:[ \t\r\n]++|(?<! )))"
_LINE_END = r"([ \n](?:(?<=\n)|(?<!  ) *+\n)\s*+)"
# A pattern that looks at lines or at its surroundings was written for the source.
_ABOUT_SOURCE = r"\(\?<?[=!]|\\[nrS]|[\n^$]"
_STAND_INS = 0xF0000  # a private-use plane, which NFKC leaves alone


def _elements(*names: str) -> str:
    """What follows the `<` of these elements, up to their end, or that of a prologue."""
    whole = [
        rf"[{name[0]}{name[0].upper()}](?i:{name[1:]}[\s>][^<]*+(?>(?:<(?!/{name}>)[^<]*+)*)(?:</{name}>)?)"
        for name in names
    ]
    return "|".join([*whole, r"!(?i:doctype)[^<>]*+>", r"\?xml[^<>]*+>"])


class Reading(NamedTuple):
    """Views, each made from the text of the one before."""

    views: tuple[View, ...]
    offset: int

    @property
    def text(self) -> str:
        return self.views[-1].text

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the document that gave `text[start:end]`."""
        for view in reversed(self.views):
            start, end = view.span(start, end)
        return self.offset + start, self.offset + end


class Passage:
    unseen = _elements("script", "style")  # the parts of HTML that are left out

    def __init__(
        self, source: str, start: int | None, label: str, syntax: Syntax = "plain", quote: str | None = None
    ) -> None:
        """`start` is None for a text outside the document. `quote` is set for a front-matter value."""
        self.source = source
        self.start = start
        self.label = label
        self.syntax = syntax
        self._quote = quote
        self._readings: dict[tuple[bool, frozenset[str]], Reading] = {}

    @cached_property
    def _decoded(self) -> tuple[View, ...]:
        """HTML without its markup; any other text with it."""
        if self.syntax == "html":
            return self._without_markup()
        if self.syntax in ("xml", "json"):  # feeds and search indexes hold escaped HTML
            return (reader_view(decode(self.source, self.syntax), self.syntax)[0],)
        if self._quote == '"':
            return (view := _unwrap(View(self.source))), decode(view.text, "json")
        view = View(self.source)
        if self._quote is not None:
            view = _unwrap(view.rewrite(re.compile("('')"), lambda _: "'") if self._quote == "'" else view)
        return view, decode(view.text, self.syntax)

    @cached_property
    def _shown(self) -> tuple[View, ...]:
        markup_gone, view = self._without_markup()
        return markup_gone, without_emphasis(view)

    def _without_markup(self) -> tuple[View, ...]:
        view = View(self.source)
        if self.syntax == "html":
            view = view.rewrite(re.compile(f"(<(?:{self.unseen}))"), lambda _: "<hr>")
        view = reader_view(view, self.syntax)[0]
        return view, decode(view.text, "plain")

    @cached_property
    def sketch(self) -> bytes:
        if self.syntax == "html":  # nearly every page stops here, so no offsets are kept
            return sketch(decode(_strip_tags(self.source, self.unseen), "plain").text)
        first = self._decoded[-1].text
        second = self._shown[-1].text if self.syntax == "markdown" else first
        return sketch(first) if first == second else sketch(first) + sketch(second)

    @property
    def value(self) -> str:
        """The text with its escapes undone, for a slot."""
        return self._decoded[-1].text

    @cached_property
    def words(self) -> int:
        if self.syntax == "plain" and self._quote is None:
            return _words_in_field(self.source)
        return count_words(self.reading().text)

    def reading(self, pattern: str = "") -> Reading:
        """The text after decoding and NFKC. Characters that the pattern spells out stay as they are."""
        return self._reading(False, patterns.spelled_out(pattern))

    def readings(self, pattern: str) -> list[Reading]:
        """For Markdown also the text as shown, so that emphasis or a line wrap cannot hide a phrase."""
        first = self.reading(pattern)
        if self.syntax != "markdown" or _about_source(pattern):
            return [first]
        second = self._reading(True, patterns.spelled_out(pattern))
        return [first] if first.text == second.text else [first, second]

    def _reading(self, shown: bool, keep: frozenset[str]) -> Reading:
        if (shown, keep) not in self._readings:
            *before, view = self._shown if shown else self._decoded
            if self.syntax == "html":
                view = view.rewrite(re.compile(_WRAP), lambda _: " ")
            elif "\r" in view.text:
                view = view.rewrite(re.compile(r"(\r\n?)"), lambda _: "\n")
            view = _plain_except(view, keep)
            view = _unwrap(view) if shown else _trim(view) if self.syntax == "html" else view
            self._readings[shown, keep] = Reading((*before, view), self.start or 0)
        return self._readings[shown, keep]


class Prose(Passage):
    """A body or a page without its code."""

    unseen = _elements("script", "style", "pre", "code")

    def __init__(self, whole: Passage) -> None:
        source = whole.source if whole.syntax == "html" else without_code(whole.source)
        super().__init__(source, whole.start, whole.label, whole.syntax)


def _count_field(text: str) -> int:
    return count_words(plain(decode(text, "plain")).text)


_words_in_field = Memo(_count_field).__getitem__  # a theme's images are on every page


@lru_cache(maxsize=4096)
def _about_source(pattern: str) -> bool:
    return bool(re.search(_ABOUT_SOURCE, pattern))


def _strip_tags(page: str, unseen: str) -> str:
    """The quick pattern ends a tag at its first `>`. Where that is wrong, the true end is left over."""
    tag = rf"<(?:/[^>]*+>?|{unseen}|[A-Za-z!?][^>]*+>?)"
    text = re.sub(rf"{tag}(?:{tag}){{0,200}}", "", page)
    return TAG.sub("", re.sub(f"<(?:{unseen})", "", page)) if ">" in text else text


def _unwrap(view: View) -> View:
    """A line wrap becomes a space; a blank line stays."""
    return view.rewrite(re.compile(_WRAP), lambda gap: "\n\n" if gap.count("\n") > 1 else " ")


def _trim(view: View) -> View:
    """One line a block, and no blank at either end."""
    text, inner = view.text, view.text.strip()
    start = len(text) - len(text.lstrip())
    view = view.swap([text[:start], inner, text[start + len(inner) :]], ["", inner, ""])
    return view.rewrite(re.compile(_LINE_END), lambda _: "\n")


def _plain_except(view: View, keep: frozenset[str]) -> View:
    kept = [char for char in keep if char in view.text and plain(View(char)).text != char]
    if not kept:
        return plain(view)
    hide = {ord(char): _STAND_INS + index for index, char in enumerate(kept)}
    view = plain(view.swap([view.text], [view.text.translate(hide)]))
    return view.swap([view.text], [view.text.translate({new: old for old, new in hide.items()})])
