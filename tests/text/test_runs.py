"""The short cut through runs of tags must give what taking a page apart tag by tag gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constitution_hook.text import runs
from constitution_hook.text.markup import reader_view
from constitution_hook.text.runs import Runs
from constitution_hook.text.view import View

FRAGMENTS = [
    *"<>\"'= \n\0é",
    *("<b>", "</b>", "<p>", "</p>", "<br>", "<x-y>", "<a@b>", "<a href=", '<i class="c">', '<i title="'),
    *("<i title='", '">', "'>", "><", "<!--", "-->", "<!DOCTYPE html>", "<![CDATA[", "<rt>", "</rt>", "<rp>"),
    *("](/x)", "Blue", "Heron", runs._PROBE, runs._PROBE_SHOWN),
]
pages = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)


@settings(max_examples=600)
@given(st.lists(pages, min_size=1, max_size=3), st.sampled_from(["html", "xml"]))
def test_same_text_offsets_and_tags_as_the_reader_s_view(site, syntax):
    asked = set()
    reader = Runs(syntax, lambda tags: not asked.update(tags))
    for page in [*site, "".join(site), *site]:
        exact, tags = reader_view(View(page), syntax)
        if quick := reader.read(View(page)):
            spans = [(at, at + size) for size in (0, 1, 5) for at in range(len(exact.text) - size + 1)]
            assert quick.text == exact.text
            assert [quick.span(*span) for span in spans] == [exact.span(*span) for span in spans]
            assert set(tags) <= asked


@pytest.mark.parametrize(
    "page",
    [
        "<!DOCTYPE html><p>a <b>b</b></p>",
        "<p><!--[if IE]>\n<b>old</b><![endif]--></p>",
        "<script>for (i = 0; i<n; i++) f(() => i)</script>",
        '<link integrity="sha256-AAA=">text',
        "<p>" * 500,
    ],
)
def test_usual_pages_take_the_short_cut(page):
    assert Runs("html", lambda _: True).read(View(page)).text == reader_view(View(page), "html")[0].text


@pytest.mark.parametrize("page", ['a<i title="x>y">b', "a<rt>x</rt>b", "a<!-- b", "<p>[a](/b)</p>"])
def test_a_cut_through_markup_is_refused(page):
    assert Runs("html", lambda _: True).read(View(page)) is None


def test_a_harmful_tag_is_asked_about_on_every_page():
    reader = Runs("html", lambda tags: "<b>" not in tags)
    read = [reader.read(View(page)) for page in ("<p><b>x", "<p>x", "<p><b>y")]
    assert [view is None for view in read] == [True, False, True]


def test_a_theme_that_is_always_refused_is_seldom_tried():
    asked = []
    reader = Runs("html", asked.append)
    assert not any(reader.read(View("<b>x")) for _ in range(200)) and len(asked) == 20


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(runs, "_MAX_BYTES", 1000)
    reader = Runs("html", lambda _: True)
    assert {reader.read(View(f'a<b id="{number}">c')).text for number in range(50)} == {"ac"}
    assert len(reader._shown) < 10
