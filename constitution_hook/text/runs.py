"""Read a site's pages quickly: its runs of adjacent tags repeat, so each is taken apart only once."""

import sys
from collections.abc import Callable
from functools import cached_property
from itertools import filterfalse

from constitution_hook.text.marks import CLOSE
from constitution_hook.text.markup import TAG, has_only_tags, reader_view, with_marks
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.view import View, compiled

# Only a guess at where to cut. Any cut will do that leaves no `<` outside and parts no tag.
_RUN = r"(<(?:!--(?s:.*?)(?:-->|\Z)|[^>]*+(?:><[^!][^>]*+){0,15}>?))"
# Ends a quoted value, a comment or a ruby text that a run left open, and so lands inside a tag.
_PROBE = "\0\"'--></rt>"
_PROBE_SHOWN = _PROBE.replace("</rt>", CLOSE)
_MAX_BYTES = 12_000_000
_ENTRY_BYTES = 150


class _ByRuns(View):
    def __init__(self, page: View, old: list[str], new: list[str], syntax: Syntax) -> None:
        super().__init__("".join(new), page, old, new)
        self._page = page
        self._syntax = syntax

    @cached_property
    def _by_tags(self) -> View:
        return reader_view(self._page, self._syntax)[0]

    def span(self, start: int, end: int) -> tuple[int, int]:
        from_text_to_text = start < end and self.piece_at(start) % 2 == self.piece_at(end - 1) % 2 == 0
        return super().span(start, end) if from_text_to_text else self._by_tags.span(start, end)


class Runs:
    def __init__(self, syntax: Syntax, harmless: Callable[[list[str]], bool]) -> None:
        """`harmless` is asked about the tags of the runs that are new, and the probe's own."""
        self._syntax = syntax
        self._harmless = harmless
        self._shown: dict[str, str] = {}
        self._bytes = 0
        self._refusals = 0  # in a row
        self._pause = 0  # pages to leave untried: what a theme spoils, it spoils on every page

    def read(self, page: View) -> View | None:
        """The view that `reader_view` gives. None where a tag may be harmful, or a cut may part one."""
        self._pause -= 1
        if self._pause >= 0 or not has_only_tags(page, self._syntax):
            return None
        view = self._read(page)
        self._pause, self._refusals = (0, 0) if view else (self._refusals, self._refusals + 1)
        return view

    def _read(self, page: View) -> View | None:
        if self._bytes > _MAX_BYTES:
            self._shown, self._bytes = {}, 0
        known = self._shown  # another thread may replace it
        old = compiled(_RUN).split(page.text)
        runs = old[1::2]
        fresh = set(filterfalse(known.__contains__, runs))
        if fresh and not self._learn(fresh, known):
            return None
        new = old.copy()
        new[1::2] = map(known.__getitem__, runs)
        return _ByRuns(page, old, new, self._syntax)

    def _learn(self, runs: set[str], known: dict[str, str]) -> bool:
        probed = _PROBE.join([*runs, ""])
        reader, tags = with_marks(View(probed), TAG, self._syntax)
        *shown, _ = reader.text.split(_PROBE_SHOWN)
        if len(shown) != len(runs) or "\0" in "".join(tags) or not self._harmless(tags):
            return False
        known.update(zip(runs, shown, strict=True))
        self._bytes += sys.getsizeof(probed) + _ENTRY_BYTES * len(runs)
        return True
