"""Turn a document's hits and breaches into findings with positions and safe excerpts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from constitution_hook.denylist.mask import masked
from constitution_hook.denylist.matcher import Hit
from constitution_hook.documents.fields import label_spans
from constitution_hook.documents.model import Document
from constitution_hook.scan.findings import DENYLIST, LISTED, Finding
from constitution_hook.text.lines import Lines

if TYPE_CHECKING:
    from constitution_hook.scan.rules import Breach

MAX_PER_FILE = 1000
_CONTEXT = 50
_MAX_SPAN = 120

_Span = tuple[int, int] | None


def _excerpt(text: str, line: tuple[int, int], span: tuple[int, int], hide: Sequence[Hit]) -> str:
    start = max(line[0], span[0] - _CONTEXT)
    end = min(line[1], min(span[1], span[0] + _MAX_SPAN) + _CONTEXT)
    return (
        "…" * (start > line[0])
        + masked(text, hide, start, end).strip()
        + "…" * bool(text[end : min(end + 3, line[1])].strip())
    )


def _capped(kinds: Sequence[object]) -> list[tuple[int, int]]:
    """Indexes to report, each with its count: past the cap, the first of each kind stands for the rest."""
    counts = Counter(kinds[MAX_PER_FILE:])
    first = {kind: index for index, kind in reversed(list(enumerate(kinds))[MAX_PER_FILE:])}
    shown = [(index, 1) for index in range(min(len(kinds), MAX_PER_FILE))]
    return shown + [(first[kind], count) for kind, count in counts.items()]


def findings(
    document: Document,
    language: str | None,
    occurrences: Sequence[Hit],
    breaches: Sequence[Breach],
    reveal: bool,
) -> tuple[Finding, ...]:
    lines = Lines(document.text)

    def place(finding: Finding, span: _Span) -> Finding:
        if span is None or document.syntax == "path":
            return finding
        line, column = lines.position(span[0])
        excerpt = _excerpt(document.text, lines.bounds(line), span, () if reveal else occurrences)
        # The text drawn out of an attachment has no position in the file as saved.
        return (
            finding._replace(excerpt=excerpt)
            if document.part
            else finding._replace(line=line, column=column, excerpt=excerpt)
        )

    blocking = [hit for hit in occurrences if not hit.allowed]
    hits = [(blocking[index], count) for index, count in _capped([hit.entry for hit in blocking])]
    labels = label_spans(document, [(hit.start, hit.end) for hit, _ in hits])
    blank = Finding(DENYLIST, "high", document.path, None, None, "", language, LISTED, None)
    found = [
        place(blank._replace(field=label, entry=hit.entry, count=count), (hit.start, hit.end))
        for (hit, count), label in zip(hits, labels, strict=True)
    ]
    for index, count in _capped([breach.rule for breach in breaches]):
        rule, severity, start, end, field, explanation = breaches[index]
        finding = blank._replace(
            rule=rule, severity=severity, field=field, explanation=explanation, count=count
        )
        found.append(place(finding, None if start is None or end is None else (start, end)))
    return tuple(sorted(found, key=lambda finding: (finding.line or 0, finding.column or 0)))
