"""Run the rules over a document of a repository or a built site."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from constitution_hook.documents.data import DataLimitError
from constitution_hook.documents.language import language
from constitution_hook.documents.model import Document
from constitution_hook.documents.read import read_document
from constitution_hook.errors import ConstitutionError
from constitution_hook.rules.judge import Conceal, judge
from constitution_hook.rules.model import Rule
from constitution_hook.rules.predicates import Match, RuleTimeoutError
from constitution_hook.rules.results import Result
from constitution_hook.rules.scopes import Text
from constitution_hook.scan.listed import listed
from constitution_hook.scan.walk import files_in
from constitution_hook.settings import Settings
from constitution_hook.severity import Severity
from constitution_hook.text.view import Memo

if TYPE_CHECKING:
    from constitution_hook.denylist.matcher import Hit
    from constitution_hook.scan.guard import Guard
    from constitution_hook.scan.site_waivers import SiteWaiver

WAIVER_KEY = "constitution_waive"

# Text files are content, but for those that configure a tool.
_PROSE = r"(?i)(?:.*/)?(?!requirements|constraints|cmakelists|robots|runtime|denylist)[^/]*\.te?xt"
# A generator's templates are code, and what they print is checked in the built site.
_TEMPLATE = (
    r"(?:(?!(?:content|_posts)/)[^/]+/)*"
    r"(?:(?:_?layouts|_includes|templates|themes?|overrides)/.*\.html?|archetypes/.*)"
)
_BUILT_CONTENT = r"(?i).*\.(?:xml|rss|atom|json|txt|md)"

# Or else every file would wait for the same timeout. Rules that are loaded again get a new chance.
_ran_away: dict[str, tuple[Rule, str]] = {}
_carried: list[tuple[Settings, dict[str, SiteWaiver]]] = []  # for the settings last seen


class Breach(NamedTuple):
    rule: str
    severity: Severity
    start: int | None
    end: int | None
    field: str
    explanation: str


def check_rules(
    guard: Guard, document: Document, want_results: bool, rendered: bool
) -> tuple[list[Breach], list[tuple[str, str]]]:
    """The breaches and, if wanted, each rule's status. Neither, for a document that is not content."""
    text = content(document, rendered)
    results = judge_text(guard, text) if text else []
    if text and text.document.kind in ("page", "text") and any(result.violations for result in results):
        carried = _site_waivers(guard)
        results = [
            carried[one.rule_name].apply(one, text) if one.violations and one.rule_name in carried else one
            for one in results
        ]
    breaches = [
        Breach(found.rule_name, found.severity, found.start, found.end, found.field, found.explanation)
        for result in results
        for found in result.violations
    ]
    return breaches, [(result.rule_name, result.status) for result in results if want_results]


def content(document: Document, rendered: bool = False) -> Text | None:
    """None for code, configuration and attachments."""
    if document.kind == "post" and re.fullmatch(_TEMPLATE, document.path):
        return None
    if document.kind == "text" and not rendered and re.fullmatch(_PROSE, document.path):
        document = document._replace(kind="post")
    built = document.kind == "text" and rendered and re.fullmatch(_BUILT_CONTENT, document.path)
    return (
        Text(document, language(document)) if built or document.kind in ("post", "page", "message") else None
    )


def judge_text(guard: Guard, text: Text) -> list[Result]:
    conceal = None if guard.reveal else _concealer(guard, text.document)
    try:
        waived = waivers(text)
        return [
            Result(rule.name, "not_applicable") if rule.name in waived else _judge(rule, text, conceal)
            for rule in guard.settings.rules
        ]
    except DataLimitError as error:
        raise DataLimitError(f"{text.document.path}: in the front matter, {error}") from None


def waivers(text: Text) -> set[str]:
    """The names of the rules that a post's front matter waives."""
    if not text.header or WAIVER_KEY not in text.document.text[: text.header.end].lower():
        return set()
    values = text.passages(f"front_matter.{WAIVER_KEY}") + text.passages(f"front_matter.params.{WAIVER_KEY}")
    return {name.strip("[] ") for passage in values for name in passage.value.split(",")}


def _site_waivers(guard: Guard) -> dict[str, SiteWaiver]:
    """The sources are read once a scan, and only when a page breaks a rule."""
    from constitution_hook.scan.site_waivers import site_waiver

    if not _carried or _carried[0][0] is not guard.settings:
        marked = [(post, waivers(post)) for post in _posts(guard, WAIVER_KEY)]
        found = {
            rule.name: site_waiver(
                rule, waiving, (post for post in _posts(guard) if rule.name not in waivers(post))
            )
            for rule in guard.settings.rules
            if (waiving := [post for post, names in marked if rule.name in names])
        }
        _carried[:] = [(guard.settings, found)]
    return _carried[0][1]


def _posts(guard: Guard, holding: str = "") -> Iterator[Text]:
    """The posts that get published. HTML with no front matter may be the output itself."""
    for location in files_in(guard, guard.root):
        name = os.path.relpath(location, guard.repo or guard.root).replace(os.sep, "/")
        with suppress(ConstitutionError, OSError):
            if read_document(name, b"").kind != "post" or not os.path.isfile(location):
                continue
            with open(location, "rb") as stream:
                document = read_document(name, stream.read())
            post = Text(document, language(document))
            if (
                (post.header or document.syntax != "html")
                and holding in document.text.lower()
                and not post.is_draft
            ):
                yield post


def _judge(rule: Rule, text: Text, conceal: Conceal | None) -> Result:
    if (earlier := _ran_away.get(rule.name)) and earlier[0] is rule:
        raise RuleTimeoutError(earlier[1])
    try:
        return judge(rule, text, conceal)
    except RuleTimeoutError as error:
        _ran_away[rule.name] = rule, str(error)
        raise


def _concealer(guard: Guard, document: Document) -> Conceal:
    """A match may hold only part of a listed name, which the redactor would not know again."""

    hits: Memo[bool, list[Hit]] = Memo(
        lambda in_path: listed(guard, Document("", "text", "path", document.path) if in_path else document)
    )

    def conceal(match: Match) -> str | None:
        # A group inside a lookaround reaches past the match.
        spans = [span for span in match.found.regs if span[0] >= 0]
        start, end = match.reading.span(min(spans)[0], max(end for _, end in spans))
        found = hits[match.passage.start is None]
        index = bisect_right(found, start, key=attrgetter("end"))
        return f"[denylist:{found[index].entry}]" if index < len(found) and found[index].start < end else None

    return conceal
