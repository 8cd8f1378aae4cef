"""Undo entities, percent and backslash escapes, punycode and data URIs, however they are stacked."""

import binascii
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from constitution_hook.text import signs
from constitution_hook.text.marks import BLOCK, BREAK
from constitution_hook.text.syntax import Syntax
from constitution_hook.text.unicode import marked_encoding
from constitution_hook.text.view import Memo, View, compiled

MAX_STACKING = 8
_FEW_SIGNS = 20
_HEX = "[0-9a-fA-F]"
_BASE64 = "[A-Za-z0-9+/]"


def _utf8(lead: str) -> str:
    """A pattern for the rest of one multi-byte character whose bytes are each written `lead` + hex."""
    more = f"(?:{lead}[89abAB]{_HEX})"
    return f"[cdCD]{_HEX}{more}|[eE]{_HEX}{more}{{2}}|[fF][0-4]{more}{{3}}"


def _character(point: int) -> str:
    return chr(point) if 0 < point <= 0x10FFFF else "\ufffd"


def _entity(token: str) -> str:
    import html.entities

    if token[1] == "#":
        return html.unescape(token)
    # html.unescape would read "&notarn;" as "¬arn;".
    return html.entities.html5.get(token[1:], token)


def _percent(token: str) -> str:
    if token[1] == "u":
        return _character(int(token[2:], 16))
    data = bytes.fromhex(token.replace("%", ""))
    return data.decode("cp1252" if len(data) == 1 else "utf-8", "replace")


def _backslash(token: str) -> str:
    letter = token[1]
    if letter in "\r\n":
        return ""
    if len(token) == 2:
        return {"n": BREAK, "t": "\t", "r": " ", "f": " ", "v": " ", "b": " "}.get(
            letter, token if letter.isalnum() else letter
        )
    if letter == "x":
        return _percent(token.replace("\\x", "%"))
    if letter in "23":
        return bytes(int(octal, 8) for octal in token.split("\\")[1:]).decode(errors="replace")
    if token.count("\\") == 2:
        return bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be")
    return _character(int(token[2:].strip("{}"), 16))


def _css(token: str) -> str:
    digits = token[1:].strip()
    return _character(int(digits, 16)) if re.fullmatch(f"{_HEX}+", digits) else token[1:].strip("\n")


def _punycode(token: str) -> str:
    try:
        return token[4:].lower().encode().decode("punycode")
    except UnicodeError:
        return token


def _base64(token: str) -> str:
    """The text in a data URI. Binary data goes: letters in it are chance."""
    payload = token.partition(",")[2]
    try:
        data = binascii.a2b_base64(payload + "==")
        is_latin1 = re.match(rb"<\?xml[^>]*(?i:8859-1\b|1252)", data)
        text = data.decode(marked_encoding(data) or ("latin-1" if is_latin1 else "utf-8"))
    except ValueError:
        return token if len(payload) < 100 else BLOCK
    return BLOCK if "\0" in text else BLOCK + _MAPPINGS.apply(View(text)).text + BLOCK


class _Escape(NamedTuple):
    sign: str  # how `token` begins: a quick test, which also spares compiling it
    token: str
    undo: Callable[[str], str]

    def apply(self, view: View) -> View:
        if not view.holds(self.sign):
            return view
        token = compiled(self.token)
        return view.rewrite(token, self.undo) if self._may_begin(token, view.text) else view

    def _may_begin(self, token: re.Pattern[str], text: str) -> bool:
        """A page's few signs are seldom escapes, and `find` reaches them ten times faster than a pattern."""
        at = -1
        for _ in range(_FEW_SIGNS):
            at = text.find(self.sign[0], at + 1)
            if at < 0 or token.match(text, at):
                break
        return at >= 0


def _escape(sign: str, rest: str, undo: Callable[[str], str]) -> _Escape:
    return _Escape(sign, f"({re.escape(sign)}(?:{rest}))", Memo(undo).__getitem__)


_UNICODE = (
    rf"u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|u\{{{_HEX}{{1,6}}\}}|U00{_HEX}{{6}}"
    r"|3[0-7]{2}(?:\\2[0-7]{2}){1,3}"
)
_BYTES = "x(?:" + _utf8(r"\\x") + f"|{_HEX}{{2}})"
_IN_STRINGS = _escape("\\", rf"{_UNICODE}|{_BYTES}|\r?\n[ \t]*|[\s\S]", _backslash)
_IN_CSS = _escape("\\", rf"{_HEX}{{1,6}}[ \t\n]?|[\s\S]", _css)
# After C: a lone backslash is a path's, in a comment or in a value that only looks like a string.
_WINDOWS_PATH = _Escape(
    ":\\", r"(:(?<=\b[A-Z]:)\\[A-Za-z][\w .-]*+(?:\\\w[\w .-]*+){0,30})", lambda path: path.replace("\\", "/")
)

# These cannot be mistaken for anything else, whatever the syntax.
_CERTAIN = (
    _escape("\\", rf"""{_UNICODE}|["'/]""", _backslash),
    _escape("&", rf"#[0-9]{{1,8}};?|#[xX]{_HEX}{{1,8}};?|[A-Za-z][A-Za-z0-9]{{1,31}};", _entity),
    _escape("%", f"[0-7]{_HEX}|{_utf8('%')}|u{_HEX}{{4}}", _percent),
)
_LABEL = "[A-Za-z0-9-]{1,59}"
_IN_A_HOST = rf"(?<![A-Za-z0-9].{{4}}){_LABEL}(?=\.[A-Za-z])|(?<=[A-Za-z0-9]\..{{4}}){_LABEL}"
_PACKED = (
    *(_escape(sign, _IN_A_HOST, _punycode) for sign in signs.PUNYCODE),
    _escape(
        signs.BASE64,
        rf"(?: (?={_BASE64}{{24}}))?(?:(?>(?:{_BASE64}{{60,}}+\s++)+)(?={_BASE64}*+[=\"')]))?{_BASE64}*+=*",
        _base64,
    ),
)
# A source map's positions are base64 digits that often spell short words.
_MAPPINGS = _escape('"mappings":', r' ?"[A-Za-z0-9+/,;]*+"', lambda token: BLOCK if "AA" in token else token)

# These may as well be a Windows path, a query string, a percentage or a dash, so the text is read both ways.
_POSSIBLE = (
    *(_escape(sign, _LABEL, _punycode) for sign in signs.PUNYCODE),
    _escape("\\", rf"{_BYTES}|[nrt]", _backslash),
    _escape("\\", rf"{_HEX}{{2,6}} ?", _css),
    _escape(
        "&",
        "nbsp|amp|shy|szlig|[A-Za-z](?:acute|grave|circ|uml|tilde|ring|cedil|slash)",
        lambda token: _entity(token + ";"),
    ),
    _escape("%", f"[a-fA-F]{_HEX}", _percent),
)

# MDX compiles `Blue *Heron*` to "Blue ",(0,n.jsx)(e.em,{children:"Heron"}). This makes a tag of it again.
_COMPILED_TAG = _escape(
    '",(0,',
    r'\w+\.jsxs?\)\(\w+\.(?:a|code|del|em|strong),\{(?:href:"[^"<>]*+",)?children:\[?"',
    lambda call: "<a {}>".format("".join(re.findall('href:"(.*?)"', call))),
)

_QUOTED = r'"[^"\\\n]*+(?>(?:\\[\s\S][^"\\\n]*+)*)"?'
_STRING = "({}|{}|{})".format(_QUOTED, _QUOTED.replace('"', "'"), _QUOTED.replace('"', "`"))
_ELEMENT = r"(<(?i:{0})\b[^<]*+(?>(?:<(?!/(?i:{0}))[^<]*+)*))"

# Where a syntax has backslash escapes: patterns that narrow the text down, and the escapes found there.
_NATIVE: dict[Syntax, tuple[tuple[tuple[str, ...], _Escape], ...]] = {
    "json": (((), _MAPPINGS), ((), _IN_STRINGS)),
    "script": (((_STRING,), _IN_STRINGS), ((), _COMPILED_TAG)),
    "data": (((f"({_QUOTED})",), _IN_STRINGS),),
    "css": (((), _IN_CSS),),
    "html": (((_ELEMENT.format("script"), _STRING), _IN_STRINGS), ((_ELEMENT.format("style"),), _IN_CSS)),
}


def _undo_within(
    text: str, regions: tuple[str, ...], escape: _Escape, old: list[str], new: list[str]
) -> None:
    pieces = re.split(regions[0] if regions else escape.token, text)
    if not regions:
        old += pieces
        pieces[1::2] = map(escape.undo, pieces[1::2])
        new += pieces
        return
    for index, piece in enumerate(pieces):
        if index % 2 and escape.sign in piece:
            _undo_within(piece, regions[1:], escape, old, new)
        else:
            old.append(piece)
            new.append(piece)


def _undo_certain(view: View, unpackings: int = 2) -> View:
    """Goes round the escapes until each has had a turn with nothing to do."""
    idle = 0
    for escape in _CERTAIN * MAX_STACKING:
        before, view = view, escape.apply(view)
        idle = idle + 1 if view is before else 0
        if idle == len(_CERTAIN):
            break
    before = view
    for escape in _PACKED:
        view = escape.apply(view)
    return _undo_certain(view, unpackings - 1) if unpackings and view is not before else view


def decode(text: str, syntax: Syntax) -> View:
    """The text with every escape undone that is surely one."""
    view = View(text)
    for regions, escape in _NATIVE.get(syntax, ()):
        if view.holds(escape.sign):
            old: list[str] = []
            new: list[str] = []
            _undo_within(view.text, regions, escape, old, new)
            view = view.swap(old, new)
    return _undo_certain(view)


def readings(text: str, syntax: Syntax) -> Iterator[View]:
    """The decoded text, and other readings wherever it is open to doubt what is an escape."""
    view = guess = decode(text, syntax)
    yield view
    if syntax in _NATIVE and "\\" in text and (slashed := _WINDOWS_PATH.apply(View(text)).text) is not text:
        yield decode(slashed, syntax)
    for escape in _POSSIBLE:
        guess = escape.apply(guess)
    if guess is not view:
        yield _undo_certain(guess)
