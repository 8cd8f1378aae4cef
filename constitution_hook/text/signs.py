"""Rare strings that call for more work on a text. One vector search for all beats a search for each."""

from ahocorasick_rs import BytesAhoCorasick, MatchKind

PUNYCODE = ("xn--", "Xn--", "XN--")
BASE64 = ";base64,"
LINK = "]("
RARE = (*PUNYCODE, BASE64, LINK)  # none may overlap another

# Only a leftmost search has the library's vector prefilter.
_SEARCH = BytesAhoCorasick(map(str.encode, RARE), MatchKind.LeftmostFirst).find_matches_as_indexes


def rare_signs(text: str) -> set[str]:
    return {RARE[index] for index, _, _ in _SEARCH(text.encode("utf-8", "surrogatepass"))}
