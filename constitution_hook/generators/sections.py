"""Tell `it/` for Italian from `it/` for the IT department, on a site that does not list its languages."""

from collections.abc import Callable, Iterable

ALSO_SECTIONS = frozenset("be cs ga hr id it ml ms no ps sw".split())


def translated_folders(names: Iterable[str], is_code: Callable[[str], bool]) -> set[str]:
    """The folders named like a language that hold translations. `names` are the sources' paths."""
    held: dict[str, list[tuple[str, ...]]] = {}  # under "", the sources in no such folder
    for name in names:
        parts = name.split("/")
        code = next(filter(is_code, parts[:-1]), "")
        held.setdefault(code, []).append(tuple(part for part in parts if part != code))
    outside = set(held.pop("", ()))
    if not ALSO_SECTIONS.issuperset(map(str.lower, held)):
        return set(held)
    return {code for code, inside in held.items() if 2 * len(outside.intersection(inside)) > len(inside)}
