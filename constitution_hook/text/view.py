"""Rewritten text that remembers where each character came from."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import TypeVar

from constitution_hook.text.signs import RARE, rare_signs

_MAX_MARKS = 32  # on one letter; normalising a longer run takes quadratic time

Key = TypeVar("Key")
Value = TypeVar("Value")

compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)
"""A pattern, compiled at its first use, and found again faster than in the cache of `re`."""


class Memo(dict[Key, Value]):
    """A lazy table. `map(memo.__getitem__, ...)` and `str.translate` stay in C for known keys."""

    LIMIT = 50_000
    LONGEST = 300

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self.compute = compute

    def __missing__(self, key: Key) -> Value:
        value = self.compute(key)
        if len(self) >= self.LIMIT:
            self.clear()
        if not isinstance(key, str) or len(key) < self.LONGEST:
            self[key] = value
        return value


class View:
    """Text made from its parent's by swapping pieces. Offsets are worked out only when asked for."""

    def __init__(
        self, text: str, parent: View | None = None, old: Sequence[str] = (), new: Sequence[str] = ()
    ) -> None:
        self.text = text
        self._parent = parent
        self._old = old
        self._new = new

    @cached_property
    def _rare_signs(self) -> set[str]:
        return rare_signs(self.text)

    def holds(self, sign: str) -> bool:
        return sign in (self._rare_signs if sign in RARE else self.text)

    def swap(self, old: Sequence[str], new: Sequence[str]) -> View:
        """`old` is this text cut into pieces, and `new` holds what each piece becomes."""
        return View("".join(new), self, old, new)

    def rewrite(self, token: re.Pattern[str], replace: Callable[[str], str]) -> View:
        """Replace each match of `token`, whose only group is the whole match. No change gives `self`."""
        return self.edit(token.split(self.text), replace)

    def edit(self, old: list[str], replace: Callable[[str], str]) -> View:
        """Replace every second piece of `old`, which is this text cut up. No change gives `self`."""
        new = old.copy()
        new[1::2] = map(replace, old[1::2])
        return self if new == old else self.swap(old, new)

    @cached_property
    def _bounds(self) -> tuple[list[int], list[int]]:
        return list(accumulate(map(len, self._old), initial=0)), list(
            accumulate(map(len, self._new), initial=0)
        )

    def piece_at(self, offset: int) -> int:
        return min(bisect_right(self._bounds[1], offset), len(self._new)) - 1

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original text that gave `text[start:end]`."""
        if self._parent is None:
            return start, end
        old, new = self._bounds
        first = self.piece_at(start)
        left = old[first] + (start - new[first] if self._keeps_length(first) else 0)
        if end <= start:
            return self._parent.span(left, left)
        last = bisect_left(new, end) - 1
        right = old[last] + end - new[last] if self._keeps_length(last) else old[last + 1]
        return self._parent.span(left, right)

    def _keeps_length(self, piece: int) -> bool:
        return len(self._old[piece]) == len(self._new[piece])


def cut(text: str, codes: bytes, flag: int, joins_previous: Callable[[str], bool]) -> list[str]:
    """Pieces for `View.edit`: each character whose code is `flag`, a mark together with its letter."""
    cuts = [0]
    at = codes.find(flag)
    while at >= 0:
        joins = at > 0 and joins_previous(text[at])
        if joins and cuts[-1] == at and at - cuts[max(-2, -len(cuts))] < _MAX_MARKS:
            cuts[-1] = at + 1
        else:
            cuts += (at - (joins and cuts[-1] < at and text[at - 1].isalpha()), at + 1)
        at = codes.find(flag, at + 1)
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
