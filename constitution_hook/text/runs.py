"""Read a site's pages quickly: its runs of adjacent tags repeat, so each is taken apart only once."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import filterfalse

from constitution_hook.text.marks import CLOSE
from constitution_hook.text.markup import has_only_tags, reader_view
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.view import View

# Only a guess at where to cut. Any cut will do that leaves no `<` outside and parts no tag.
_RUN = r"(<(?:!--(?s:.*?)(?:-->|\Z)|[^>]*+(?:><[^!][^>]*+){0,15}>?))"
# Ends a quoted value, a comment or a ruby text that a run left open, and so lands inside a tag.
_PROBE = "\0\"'--></rt>"
_PROBE_SHOWN = _PROBE.replace("</rt>", CLOSE)
_MAX_CHARACTERS = 8_000_000


class _ByRuns(View):
    def __init__(self, page: View, old: list[str], new: list[str], syntax: Syntax) -> None:
        super().__init__("".join(new), page, old, new)
        self._page = page
        self._syntax = syntax

    @cached_property
    def _by_tags(self) -> View:
        return reader_view(self._page, self._syntax)[0]

    def span(self, start: int, end: int) -> tuple[int, int]:
        ends_in_a_run = end <= start or self.piece_at(start) % 2 or self.piece_at(end - 1) % 2
        return self._by_tags.span(start, end) if ends_in_a_run else super().span(start, end)


class Runs:
    def __init__(self, syntax: Syntax, harmless: Callable[[list[str]], bool]) -> None:
        """`harmless` is asked about the tags of the runs that are new."""
        self._syntax = syntax
        self._harmless = harmless
        self._shown: dict[str, str] = {}
        self._characters = 0

    def read(self, page: View) -> View | None:
        """The view that `reader_view` gives. None where a tag is not harmless, or a cut parts one."""
        if not has_only_tags(page, self._syntax):
            return None
        if self._characters > _MAX_CHARACTERS:
            self._shown, self._characters = {}, 0
        known = self._shown  # another thread may replace it
        old = re.split(_RUN, page.text)
        runs = old[1::2]
        fresh = set(filterfalse(known.__contains__, runs))
        if fresh and not self._learn(fresh, known):
            return None
        new = old.copy()
        new[1::2] = map(known.__getitem__, runs)
        return _ByRuns(page, old, new, self._syntax)

    def _learn(self, runs: set[str], known: dict[str, str]) -> bool:
        probed = _PROBE.join([*runs, ""])
        reader, tags = reader_view(View(probed), self._syntax)
        *shown, _ = reader.text.split(_PROBE_SHOWN)
        if len(shown) != len(runs) or "\0" in "".join(tags) or not self._harmless(tags):
            return False
        known.update(zip(runs, shown, strict=True))
        self._characters += len(probed)
        return True
