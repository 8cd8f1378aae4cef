"""Stage one: one automaton of all terms, which finds every place where a term may begin."""

import re
from collections.abc import Iterator, Sequence

from ahocorasick_rs import BytesAhoCorasick, Implementation

from constitution_hook.denylist.parse import Entry
from constitution_hook.denylist.spellings import Slot, Spelling, read_term, spellings
from constitution_hook.text.fold import fold, is_unspaced
from constitution_hook.text.skeleton import Skeleton, letter_codes
from constitution_hook.text.view import Memo

LONG = 8  # from this many letters, a term may be glued inside a word
_RARE = 6  # a key of this many letters seldom turns up by chance
_MAX_KEY = 24
_FEW_KEYS = 12
_MAX_DFA_CELLS = 12_000_000  # a larger table costs more memory than its speed is worth
_BULK = 300_000  # letters scanned

# Most entries have one spelling, whose key is just their letters.
_ONE_SPELLING = re.compile(r"(?![A-Za-z ]*?(?i:[aou]e|and))[A-Za-z ]+")
_PLURAL = ord("s")
codes_of = Memo(letter_codes).__getitem__

# One of these must follow a key. Putting them into the keys would multiply those.
_Sequels = tuple[bytes, ...]
_ANY: _Sequels = (b"",)
_choices = Memo[Slot, _Sequels](lambda slot: tuple(set(map(codes_of, slot)))).__getitem__

# What must hold at a key's ends for the entry to be worth judging.
_FREE, _STARTS_WORD, _WHOLE_WORD = range(3)


def _keys(spelling: Spelling) -> tuple[list[tuple[bytes, _Sequels]], bool]:
    """Skeletons of which one begins every writing of the spelling, and whether they cover all of it."""
    done: list[tuple[bytes, _Sequels]] = []
    growing = [b""]
    for slot in (slot for word in spelling.words for slot in word):
        choices = _choices(slot)
        if len(slot) > 1:
            enough = _RARE - (len(growing) * len(slot) > _FEW_KEYS)
            done += [(key, choices) for key in growing if len(key) >= enough]
            growing = [key for key in growing if len(key) < enough]
            if not growing:
                break
        growing = [key + codes for codes in choices for key in growing]
    return done + [(key, _ANY) for key in growing], not done


def _keyed(entry: Entry) -> Iterator[tuple[bytes, _Sequels, int]]:
    if _ONE_SPELLING.fullmatch(entry.text):
        key = letter_codes(entry.text)
        is_free = len(key) >= _RARE or entry.any_beginning or entry.any_ending
        yield key, _ANY, _FREE if is_free else _WHOLE_WORD
        return
    term = read_term(entry)
    for spelling in spellings(term):
        keys, whole = _keys(spelling)
        plain = spelling.form in ("listed", "declined") and len(term.letters) < LONG
        if not plain or entry.any_beginning or is_unspaced(fold(term.letters[0])):
            ends = _FREE
        else:
            closed = whole and not entry.any_ending and not is_unspaced(fold(term.letters[-1]))
            ends = _WHOLE_WORD if closed else _STARTS_WORD
        for key, sequels in keys:
            # A spelling whose letters can all be left out has a key too short to be a name.
            if plain or len(key) > 3 or not whole:
                yield key, sequels, ends if len(key) < _RARE else _FREE


class Index:
    def __init__(self, entries: Sequence[Entry]) -> None:
        owners: dict[tuple[bytes, _Sequels, int], list[Entry]] = {}
        for entry in entries:
            for key, sequels, ends in _keyed(entry):
                kept = (key, sequels, ends) if len(key) <= _MAX_KEY else (key[:_MAX_KEY], _ANY, ends)
                owners.setdefault(kept, []).append(entry)
        self._keys = [key for key, _, _ in owners]
        self._sequels = [sequels for _, sequels, _ in owners]
        self._ends = [ends for _, _, ends in owners]
        self._owners = list(owners.values())
        self._automaton: BytesAhoCorasick | None = None
        self._volume = 0

    def prepare_for_bulk(self) -> None:
        """Swap the automaton that is quickest to build for the one that is quickest to run."""
        if self._volume >= _BULK:  # swapped already
            return
        cells = sum(map(len, self._keys)) * len(set(b"".join(self._keys)))
        kind = Implementation.DFA if cells < _MAX_DFA_CELLS else Implementation.ContiguousNFA
        self._automaton = BytesAhoCorasick(self._keys, implementation=kind)
        self._volume = _BULK

    def _search(self, letters: bytes) -> list[tuple[int, int, int]]:
        if self._volume < _BULK <= self._volume + len(letters):
            self.prepare_for_bulk()
        self._volume += len(letters)
        self._automaton = self._automaton or BytesAhoCorasick(
            self._keys, implementation=Implementation.NoncontiguousNFA
        )
        return self._automaton.find_matches_as_indexes(letters, overlapping=True)

    def candidates(self, skeleton: Skeleton) -> list[tuple[int, Entry]]:
        """Indexes into `skeleton.letters`, ascending, each with an entry that may begin there."""
        if not (found := self._search(skeleton.letters)):
            return []
        ends, edge, letters = self._ends, skeleton.may_be_edge, skeleton.letters

        def ends_word(end: int) -> bool:
            return edge(end) or (letters[end] == _PLURAL and edge(end + 1))

        return sorted(
            {
                (start, entry)
                for key, start, end in found
                if ends[key] == _FREE or (edge(start) and (ends[key] == _STARTS_WORD or ends_word(end)))
                if letters.startswith(self._sequels[key], end)
                for entry in self._owners[key]
            }
        )
