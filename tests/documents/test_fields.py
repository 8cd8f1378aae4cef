import json
import re

import pytest
import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from constitution_hook.documents import markdown_fields
from constitution_hook.documents.data import bracketed_nodes, yaml_nodes
from constitution_hook.documents.fields import body_fields, label_spans
from constitution_hook.documents.front_matter import values
from constitution_hook.documents.read import read_document


def labels(text, path="post.md"):
    document = read_document(path, text.encode())
    return label_spans(document, [found.span() for found in re.finditer("NAME", text)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '---\r\nx: "😀"\r\ntitle: "NAME"\r\ntags: [a, NAME]\r\nd: >\r\n  NAME\r\n# NAME\r\n---\r\nNAME',
            ["title", "front matter (tags)", "front matter (d)", "front matter", "body"],
        ),
        ("---\ntitle: broken: NAME\n---\n", ["title"]),
        ("+++\nd = 2020-01-01 10:00:00Z\n[p]\na.b = [{c = 'NAME'}]\n+++\n", ["front matter (p.a.b.c)"]),
        ('{\n"title": "NAME",\n"a": [1, "NAME"]\n}\nNAME', ["title", "front matter (a)", "body"]),
        ("Title: NAME\nTags: a\n    NAME\n\nTags: NAME", ["title", "front matter (tags)", "body"]),
        (
            "NAME\n####\n\n:tags: NAME\n\n.. image:: NAME\n   :alt: NAME",
            ["title", "front matter (tags)", "link URL", "alt text"],
        ),
        ("[![a [NAME]](NAME)](<a NAME>) [NAME][x]", ["alt text", "link URL", "link URL", "body"]),
        ("[x]: NAME\n[^1]: NAME\nhttps://a.org/NAME", ["link URL", "body", "link URL"]),
        ("`![NAME](x)`\n~~~\n[a](NAME)\n~~~\n![NAME](x)", ["body", "body", "alt text"]),
        (
            '{{< figure src="NAME" alt="NAME" x=NAME "NAME" >}}',
            ["link URL", "alt text", "shortcode", "shortcode"],
        ),
        ("<Image alt={'NAME'} id=NAME /><!-- NAME -->", ["alt text", "attribute (id)", "comment"]),
    ],
)
def test_posts(text, expected):
    assert labels(text) == expected


def test_a_rest_file_has_links():
    assert labels("See `it <https://a.org/NAME>`_.", "post.rst") == ["link URL"]


def test_pages():
    page = (
        '<TITLE>NAME</title><a title="a>NAME" HREF=NAME>NAME</a><script>"<a href=NAME>"</script><style>NAME'
    )
    assert labels(page, "a.html") == ["title", "attribute (title)", "link URL", "body", "script", "style"]


@pytest.mark.parametrize(
    "mess", ["<", "<a '", "![", "](", "`", "``a", "{{<", "[a]: ", "\n\n    a", "a.", "- ", "<a "]
)
def test_a_name_after_a_mess(mess):
    assert labels(mess * 100_000 + "\n\n![NAME](x)")[-1] in ("alt text", "body")


def test_values():
    def read(text):
        return values(read_document("a.md", text.encode()))

    assert read("---\ndraft: true\n---\n") == read("+++\ndraft = true\n+++\n") == {"draft": True}
    assert read("Title: A\nStatus: skip\n\n") == {"title": "A", "status": "skip"}
    bomb = "".join(f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9}]\n" for n in range(1, 12))
    for broken in (
        "a: [",
        "- a",
        "a: 2024-13-45",
        "a: !!timestamp x",
        "a: " + "[" * 9999,
        "k0: &k0 [x]\n" + bomb,
    ):
        assert read(f"---\n{broken}\n---\n") == {}


KEYS = st.text("ab .ş", min_size=1, max_size=3)
DATA = st.dictionaries(
    KEYS,
    st.recursive(
        st.text("a😀 #=:,[]{}", max_size=5),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
        max_leaves=6,
    ),
    max_size=3,
)


def leaves(value, keys=()):
    if isinstance(value, str):
        return [(tuple(key for key in keys if isinstance(key, str)), value)]
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [leaf for key, item in items for leaf in leaves(item, (*keys, key))]


@given(DATA)
def test_values_are_found_where_the_writers_put_them(data):
    as_yaml = yaml.safe_dump(data, allow_unicode=True, width=999)
    as_json, as_toml = json.dumps(data, ensure_ascii=False), tomlkit.dumps(data)
    for text, nodes in (
        (as_yaml, yaml_nodes(as_yaml)),
        (as_json, bracketed_nodes(as_json, toml=False)),
        (as_toml, bracketed_nodes(as_toml, toml=True)),
    ):
        found = [
            leaves(text[node.start : node.end], node.keys)[0] for node in nodes if node.quote is not None
        ]
        assert sorted(found) == sorted(leaves(data))


PIECES = [
    *"<>[]()!`{}\"'=:\\ \n\r#-&*|,a%\t?",
    *(
        "---\n",
        "+++\n",
        "```",
        "<a ",
        "<img ",
        "alt=",
        "srcset=",
        "<!--",
        "<script>",
        "{{<",
        "    ",
        "http://",
    ),
    *("title", "&a ", "*a", '"""', "!!", "\x00", "\ufeff"),
]


@given(
    st.sampled_from(["{}", "---\n{}\n---\n", "+++\n{}\n+++\n", '{{"{}\n}}\n', "Title: {}"]),
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(["markdown", "html"]),
)
def test_any_text_has_labels_and_ordered_fields(frame, noise, syntax):
    document = read_document("a.md", b"")._replace(text=frame.format(noise), syntax=syntax)
    size = len(document.text)
    spans = [(at, at + 1) for at in range(size)]
    assert label_spans(document, spans) == [label_spans(document, [span])[0] for span in spans]
    assert isinstance(values(document), dict)
    bounds = [0, *(at for field in body_fields(document, 0) for at in (field.start, field.end)), size]
    assert bounds == sorted(bounds)


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [*PIECES, "www.a", "a+b://c", "- ", "1. ", "~~~", "[a]: b", ".. image:: a", " :alt: a"]
        ),
        max_size=15,
    ).map("".join)
)
def test_no_markdown_token_begins_where_the_quick_look_says_that_none_can(text):
    token, may_begin = re.compile(markdown_fields._TOKEN), re.compile(markdown_fields._MAY_BEGIN)
    assert all(may_begin.match(text, at) for at in range(len(text)) if token.match(text, at))
