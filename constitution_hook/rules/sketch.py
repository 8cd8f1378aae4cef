"""Tell cheaply that a pattern cannot match a text.

A sketch has a byte for each letter, digit and weighty sign, whatever its case, accents or width; all digits
share one, so that a pattern for a number leaves a trace. Each character maps by itself, so the sketch of a
match is part of the sketch of its text, before or after NFKC.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from re import _parser as op  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from constitution_hook.rules import patterns
from constitution_hook.text.escapes import decode
from constitution_hook.text.fold import is_invisible, joins_previous
from constitution_hook.text.signs import vector_search
from constitution_hook.text.table import ByteTable, without
from constitution_hook.text.view import Memo

_SEVERAL, _NOTHING = 1, 2
_SIGNS = "!\"#$%&'()+,./:;<=>?@\\^{|}~"  # not those that patterns allow between words
_MAX_CHOICES = 48
_MAX_COPIES = 12  # of a repeated part
_SELDOM = 4  # letters

Choices = frozenset[bytes]


def _letters(char: str) -> str:
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).upper().casefold())
    return "".join(
        "0" if part.isdecimal() else part
        for part in parts
        if (part.isalnum() or part in _SIGNS) and not (joins_previous(part) or is_invisible(part))
    )


def _code(char: str) -> int:
    letters = _letters(char)
    if len(letters) != 1:
        return _SEVERAL if letters else _NOTHING
    return ord(letters) if letters.isascii() else 128 + ord(letters) % 128


_CODES = ByteTable(_code)
_EXPANSIONS: Memo[str, bytes] = Memo(lambda char: bytes(map(_code, _letters(char))))


def sketch(text: str) -> bytes:
    codes = _CODES.project(text)
    if _SEVERAL in codes:
        first, *rest = codes.split(bytes([_SEVERAL]))
        pieces, at = [first], len(first)
        for piece in rest:
            pieces += (_EXPANSIONS[text[at]], piece)
            at += 1 + len(piece)
        codes = b"".join(pieces)
    return without(codes, _NOTHING)


def sketch_as_written(markup: str) -> bytes:
    return sketch(decode(markup, "plain").text)


def may_match(pattern: str, sketched: bytes) -> bool:
    for is_in in _needs(pattern):  # noqa: SIM110 - a generator doubles the cost, for every link
        if not is_in(sketched):
            return False
    return True


_ANY: Choices = frozenset([b""])


class _Shape(NamedTuple):
    """What is known of the sketch of any match."""

    starts: Choices = _ANY  # it starts with one of these
    whole: bool = False  # and that is all of it
    holds: tuple[Choices, ...] = ()  # it holds one of each of these

    def needs(self) -> list[Choices]:
        return sorted(
            (choices for choices in (self.starts, *self.holds) if b"" not in choices), key=_weakness
        )


_EMPTY = _Shape(whole=True)


def _weakness(choices: Choices) -> float:
    """Roughly how often a text or a URL holds one of them."""
    return sum(0.2 ** len(choice.translate(None, b"./:")) * 0.001 ** choice.count(b"@") for choice in choices)


@lru_cache(maxsize=4096)
def _needs(pattern: str) -> list[Callable[[bytes], object]]:
    tree = patterns.tree(pattern)
    return [] if tree is None else list(map(_search_for, _sequence(tree).needs()))


def _search_for(choices: Choices) -> Callable[[bytes], object]:
    """The vector search lists every match, so what is short, and so frequent, is sought by itself."""
    if min(map(len, choices)) >= _SELDOM:
        return vector_search(choices)
    shortest: list[bytes] = []
    for choice in sorted(choices, key=len):
        if not any(map(choice.__contains__, shortest)):
            shortest.append(choice)
    return lambda sketched: any(map(sketched.__contains__, shortest))


def _sequence(nodes: Any) -> _Shape:
    return _joined([_shape(*node) for node in nodes])


def _joined(shapes: list[_Shape]) -> _Shape:
    runs = [_ANY]
    holds: list[Choices] = []
    for shape in shapes:
        if len(runs[-1]) * len(shape.starts) <= _MAX_CHOICES:
            runs[-1] = frozenset(map(b"".join, product(runs[-1], shape.starts)))
        else:
            runs.append(shape.starts)
        runs += [] if shape.whole else [_ANY]
        holds += shape.holds
    return _Shape(runs[0], len(runs) == 1, tuple(dict.fromkeys((*runs[1:], *holds))))


def _shape(kind: Any, value: Any) -> _Shape:
    if kind is op.LITERAL:
        return _Shape(frozenset([sketch(chr(value))]), True)
    if kind is op.RANGE and value[1] - value[0] < 26:
        return _Shape(frozenset(sketch(chr(point)) for point in range(value[0], value[1] + 1)), True)
    if kind is op.CATEGORY and value is op.CATEGORY_DIGIT:
        return _Shape(frozenset([sketch("0")]), True)
    if kind in (op.AT, op.ASSERT, op.ASSERT_NOT) or (kind is op.CATEGORY and value is op.CATEGORY_SPACE):
        return _EMPTY
    if kind in (op.SUBPATTERN, op.ATOMIC_GROUP):
        return _sequence(value[-1] if kind is op.SUBPATTERN else value)
    if kind is op.IN and value[0][0] is not op.NEGATE:
        return _either([_shape(*member) for member in value])
    if kind is op.BRANCH:
        return _either([_sequence(branch) for branch in value[1]])
    if kind in (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT):
        least, most, inner = value[0], value[1], _sequence(value[2])
        if inner == _EMPTY or (least, most) == (0, 1):
            return _either([inner, _EMPTY])
        copies = min(least, _MAX_COPIES if max(map(len, inner.starts)) < _MAX_COPIES else 1)
        return _joined([inner] * copies + ([] if copies == most else [_Shape()]))
    return _Shape()


def _either(shapes: list[_Shape]) -> _Shape:
    starts = frozenset().union(*(shape.starts for shape in shapes))
    if all(shape.whole for shape in shapes):
        return _Shape(starts, True)
    best = [shape.needs()[:1] for shape in shapes]
    return _Shape(starts, False, (frozenset().union(*(one for [one] in best)),) if all(best) else ())
