"""Rare strings that call for more work on a text. One vector search for all beats a search for each."""

from collections.abc import Callable, Iterable

from ahocorasick_rs import BytesAhoCorasick, MatchKind

PUNYCODE = ("xn--", "Xn--", "XN--")
BASE64 = ";base64,"
LINK = "]("
RARE = (*PUNYCODE, BASE64, LINK)  # none may overlap another


def vector_search(needles: Iterable[bytes]) -> Callable[[bytes], list[tuple[int, int, int]]]:
    """Only a leftmost search has the library's vector prefilter."""
    return BytesAhoCorasick(needles, MatchKind.LeftmostFirst).find_matches_as_indexes


_SEARCH = vector_search(map(str.encode, RARE))


def rare_signs(text: str) -> set[str]:
    return {RARE[index] for index, _, _ in _SEARCH(text.encode("utf-8", "surrogatepass"))}
