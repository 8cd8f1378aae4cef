"""Stage one's form of a text: a byte for each letter, and nothing else.

Letters that fold or look alike share a byte, and so do some that are unrelated: a search of the
skeleton may report too much, never too little.
"""

import re
from functools import cached_property
from itertools import islice

from constitution_hook.text.fold import LOOK_ALIKES, SEPARATOR, fold, joins_previous, kind, spell_out
from constitution_hook.text.table import ByteTable, without
from constitution_hook.text.view import Memo, View, cut

_GAP = ord(SEPARATOR)
_IRREGULAR = 1  # a character that does not fold to exactly one
_LATIN = {alike: latin for latin, alikes in LOOK_ALIKES.items() for alike in alikes}
_SPARE = bytes(range(128, 256)) + bytes(range(65, 91)) + bytes(range(2, 32))
# In `_kinds`, case tells where a word starts, so the kinds A and B (capitals) are written c and d.
# A word goes on where a small letter that starts none follows any letter of its script.
_INSIDE_A_WORD = frozenset(b"aa Aa ca Ca bb Bb db Db".split())
_LETTER = re.compile(rb"[^ ]")
_spelled_out = Memo(spell_out).__getitem__


def _code(char: str) -> int:
    letter = fold(char)
    if len(letter) != 1:
        return _IRREGULAR
    # Greek nu passes for N as a capital and for v in lower case.
    letter = _LATIN.get(letter, letter).replace("v", "n")
    return ord(letter) if letter.isascii() else _SPARE[ord(letter) % len(_SPARE)]


_CODES = ByteTable(_code)
_KINDS = ByteTable(lambda char: ord(kind(char).replace("A", "c").replace("B", "d")))


def regular(text: str) -> str:
    """`text` with every character folding to exactly one."""
    return text if text.isascii() else Skeleton(View(text)).view.text


def letter_codes(text: str) -> bytes:
    """The skeleton of a regular text."""
    return without(_CODES.project(text), _GAP)


class Skeleton:
    def __init__(self, view: View) -> None:
        codes = _CODES.project(view.text)
        if _IRREGULAR in codes:
            view = view.edit(cut(view.text, codes, _IRREGULAR, joins_previous), _spelled_out)
            codes = _CODES.project(view.text)
        self.view = view  # regular: see `regular`
        self.letters = without(codes, _GAP)
        self._codes = codes
        self._cursor = 0, 0  # an offset, and the number of letters before it

    @cached_property
    def _kinds(self) -> bytes:
        """Each letter's kind, as a capital after a gap or a digit."""
        return without(_KINDS.project(self.view.text).title(), _GAP)

    def may_be_edge(self, index: int) -> bool:
        """False where letter `index` surely continues the word of the letter before it."""
        return self._kinds[index - 1 : index + 1] not in _INSIDE_A_WORD

    def offsets(self, index: int, count: int) -> list[int]:
        """Where `count` letters, from letter `index` on, stand in `view.text`. Ask in ascending order."""
        codes = self._codes
        at, passed = self._cursor if self._cursor[1] <= index else (0, 0)
        wanted = index - passed
        while wanted:
            if wanted < 8 and (letter := _LETTER.search(codes, at)):
                at = letter.start()
            at, wanted = at + wanted, codes.count(_GAP, at, at + wanted)
        self._cursor = at, index
        return [letter.start() for letter in islice(_LETTER.finditer(codes, at), count)]
