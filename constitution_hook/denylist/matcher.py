"""Find a denylist's terms in text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, product
from typing import NamedTuple

from constitution_hook.denylist.index import Index
from constitution_hook.denylist.parse import Entry
from constitution_hook.errors import ConstitutionError
from constitution_hook.text.escapes import readings
from constitution_hook.text.marks import BLOCK
from constitution_hook.text.markup import markup_levels, markup_view, reader_view
from constitution_hook.text.runs import Runs
from constitution_hook.text.skeleton import Skeleton
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.view import Memo, View
from constitution_hook.text.windows import windows

REGEX_SECONDS = 3.0  # and one more for each million characters
_TAGGED: tuple[Syntax, ...] = ("html", "xml")


class Hit(NamedTuple):
    start: int
    end: int
    entry: int  # its line in the denylist
    allowed: bool = False  # part of a phrase that the list allows


_Match = tuple[int, int, Entry]
_ran_away: set[Entry] = set()  # or else every file would wait for the same timeout


class Denylist:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)
        self._regexes = [entry for entry in self.entries if entry.kind == "regex"]
        self._clean_markup: defaultdict[Syntax, set[str]] = defaultdict(set)
        self._runs = {syntax: Runs(syntax, partial(self._is_clean, syntax=syntax)) for syntax in _TAGGED}

    def __reduce__(self) -> tuple[type["Denylist"], tuple[tuple[Entry, ...]]]:
        return Denylist, (self.entries,)  # a spawned worker builds its own automaton

    @cached_property
    def index(self) -> Index:
        return Index([entry for entry in self.entries if entry.kind != "regex"])

    @property
    def has_patterns(self) -> bool:
        return bool(self._regexes)

    def find(self, text: str, syntax: Syntax) -> list[Hit]:
        """Each occurrence that blocks, once, in order."""
        return [hit for hit in self.occurrences(text, syntax) if not hit.allowed]

    def occurrences(self, text: str, syntax: Syntax) -> list[Hit]:
        """The allowed occurrences too, which do not block but must not be printed either."""
        matches = [
            (window.start + start, window.start + end, entry)
            for window in windows(text)
            for start, end, entry in self._in_every_reading(text[window.start : window.end], syntax)
            if window.start + start in window.own
        ]
        return _resolve(matches) if matches else []

    def _in_every_reading(self, text: str, syntax: Syntax) -> Iterator[_Match]:
        for reading in readings(text, syntax):
            yield from self._in_reading(reading, syntax)

    def _in_reading(self, reading: View, syntax: Syntax) -> Iterator[_Match]:
        reader = self._runs[syntax].read(reading) if syntax in self._runs else None
        if reader is None:
            reader, markup = reader_view(reading, syntax)
            if markup and not self._is_clean(markup, syntax):
                yield from self._in_markup(markup_view(reading, syntax), syntax)
        yield from self._matches(reader, syntax, in_markup=False)

    def _is_clean(self, markup: list[str], syntax: Syntax) -> bool:
        """A site repeats most of its tags on every page, so each is searched only until it proves clean."""
        clean = self._clean_markup[syntax]
        fresh = set(markup) - clean
        if fresh and any(self._in_markup(View(BLOCK.join(["", *fresh, ""])), syntax)):
            return False
        if len(clean) > Memo.LIMIT:
            clean.clear()
        clean.update(token for token in fresh if len(token) < Memo.LONGEST)
        return True

    def _in_markup(self, markup: View, syntax: Syntax) -> Iterator[_Match]:
        for level in markup_levels(markup, syntax):
            yield from self._matches(level, syntax, in_markup=True)

    def _matches(self, view: View, syntax: Syntax, in_markup: bool) -> Iterator[_Match]:
        if self._regexes:
            yield from _patterns(self._regexes, view, syntax)
        skeleton = Skeleton(view)
        for index, entry in self.index.candidates(skeleton):
            from constitution_hook.denylist.judge import judge  # a clean commit never gets here

            if span := judge(entry, skeleton, index, syntax, in_markup):
                yield *skeleton.view.span(*span), entry


def _patterns(entries: Sequence[Entry], decoded: View, syntax: Syntax) -> Iterator[_Match]:
    import regex

    from constitution_hook.text.plain import plain, plain_pattern, without_emphasis

    written = plain(decoded)
    shown = without_emphasis(written) if syntax == "markdown" else written
    shown = shown.rewrite(re.compile("([‐–−])"), lambda _: "-")
    for view, entry in product({written, shown}, entries):
        seconds = (0.01 if entry in _ran_away else REGEX_SECONDS) + len(view.text) / 1e6
        try:
            found = list(
                regex.finditer(plain_pattern(entry.text), view.text, regex.IGNORECASE, timeout=seconds)
            )
        except TimeoutError:
            _ran_away.add(entry)
            raise ConstitutionError(
                f"the regular expression on denylist line {entry.line} takes too long. "
                "Rewrite it without nested repeats."
            ) from None
        yield from ((*view.span(*match.span()), entry) for match in found if match[0])


def _resolve(matches: list[_Match]) -> list[Hit]:
    """Mark what an allowed phrase covers, and drop what lies inside a longer hit."""
    matches.sort(key=lambda match: (match[0], -match[1], match[2].line))
    starts = [start for start, _, entry in matches if entry.allowed]
    reach = [-1, *accumulate((end for _, end, entry in matches if entry.allowed), max)]
    hits: list[Hit] = []
    for start, end, entry in matches:
        if not entry.allowed and (not hits or end > hits[-1].end):
            hits.append(Hit(start, end, entry.line, end <= reach[bisect_right(starts, start)]))
    return hits
