"""The fields of HTML and XML: titles, links, alt texts, attributes, scripts and comments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from constitution_hook.documents.model import Field
from constitution_hook.text.view import Memo

# Stopping at a bare `<` keeps a search for tags linear.
ATTRIBUTES = r"""(?>(?:[^<>"']++|"[^"]*+"|'[^']*+')*)"""
_UP_TO_NAME = (
    r"<(?:(?P<comment>!--(?s:.*?)(?:-->|\Z))"
    rf"|(?P<element>(?i:script|style|title))(?=[\s>]){ATTRIBUTES}(?<!/)>"
    r"(?P<content>(?s:.*?))(?=</(?i:(?P=element))|\Z)|"
)
_AFTER_NAME = rf"(?=[\s/>]){ATTRIBUTES}>)"
TOKEN = rf"{_UP_TO_NAME}(?P<tag>[A-Za-z][\w:.-]*+){_AFTER_NAME}"
_IMAGE = rf"<(?=[!iIsSaA])(?!sp|a ){_UP_TO_NAME[1:]}(?P<tag>(?i:img|image|input|area)){_AFTER_NAME}"
_VALUE = r"""(?:"([^"]*+)"|'([^']*+)'|(\{[^{}]*+\}|[^\s>]++))"""
_ATTRIBUTE = rf"""([^\s"'<>/=]++)(?:\s*+=\s*+{_VALUE})?"""
_LINKS = ("href", "src", "srcset", "poster", "action", "cite", "data")
_SHORTCODE_LINKS = (*_LINKS, "link", "url")
_SHOWN = ("title", "content", "aria-label", "placeholder", "caption")
BATCH = 100


def tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return re.compile(TOKEN).finditer(text, start)


def suspect_fields(text: str, start: int, suspect: Callable[[str], bool]) -> Iterator[Field]:
    """The fields with a scope in each batch of tags whose markup is `suspect`."""
    found = tokens(text, start)
    while batch := list(islice(found, BATCH)):
        if suspect("".join(map(re.Match.group, batch))):
            yield from _scoped_fields(batch)


def image_fields(text: str, start: int) -> Iterator[Field]:
    """The images' fields with a scope, found without a stop at every other tag."""
    return _scoped_fields(token for token in re.compile(_IMAGE).finditer(text, start) if token["tag"])


def _scoped_fields(found: Iterable[re.Match[str]]) -> Iterator[Field]:
    for token in found:
        for label, scope, start, end in _scoped_in(token[0]):
            yield Field(label, scope, token.start() + start, token.start() + end)


# Opening a tag costs most, and a theme's tags are on every page.
_scoped_in = Memo[str, list[Field]](
    lambda markup: [field for token in tokens(markup, 0) for field in token_fields(token) if field.scope]
).__getitem__


def possible_links(text: str) -> set[str]:
    """The value of every attribute that names a link, and of whatever else looks like one."""
    last_letters = "".join({name[-1] for name in _LINKS})
    after_name = "|".join(rf"(?<={name}=)|(?<={name}\s=)" for name in _LINKS)
    value = r"""\s*+(?=("[^"]*+"|'[^']*+'|\{[^{}]*+\}|[^\s>]++))(?:[^\s>"'{][^\s>]*+)?"""
    return set(re.findall(rf"=(?<=(?i:[{last_letters}\s])=)(?i:{after_name}|(?<=\s\s=)){value}", text))


def token_fields(token: re.Match[str]) -> Iterator[Field]:
    if token["comment"]:
        yield Field("comment", "aside", *token.span())
    elif name := (token["element"] or "").lower():
        yield from attribute_fields(token.string, token.end("element"), token.start("content"))
        yield Field(name, "title" if name == "title" else "", *token.span("content"))
    else:
        image = token["tag"].lower() == "img" or token["tag"] == "Image"
        yield from attribute_fields(token.string, token.end("tag"), token.end(), image=image)


def attribute_fields(
    text: str, start: int, end: int, image: bool = False, shortcode: bool = False
) -> Iterator[Field]:
    """An image with no `alt` gets an empty one. `alt=""` marks a decoration, and gives no field."""
    found = list(re.compile(_ATTRIBUTE).finditer(text, start, end))
    if image and not any(attribute[1].lower().lstrip(":") == "alt" for attribute in found):
        yield Field("alt text", "alt", start, start)
    for attribute in found:
        name, value = attribute[1].lower(), attribute.span(attribute.lastindex or 1)
        if attribute.lastindex == 1 or value[0] == value[1]:
            continue
        if name == "alt":
            yield Field("alt text", "alt", *value)
        elif name == "srcset":
            for one in re.compile(r"(?:^|(?<=[\s,\"'=]))(?![\d.]+[wx]\b)[^\s,]\S*").finditer(text, *value):
                yield Field("link URL", "link", *one.span())
        elif name in (_SHORTCODE_LINKS if shortcode else _LINKS):
            padding = len(url := text[slice(*value)]) - len(url.lstrip())
            yield Field("link URL", "link", value[0] + padding, value[0] + padding + len(url.strip()))
        else:
            label = "shortcode" if shortcode else f"attribute ({attribute[1]})"
            yield Field(label, "aside" if name in _SHOWN else "", *value)
