"""Bytes to text."""

import codecs

from constitution_hook.errors import ConstitutionError

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def marked_encoding(data: bytes) -> str | None:
    marks = _BYTE_ORDER_MARKS
    return marks.get(data[:4]) or marks.get(data[:3]) or marks.get(data[:2])


def decode(name: str, data: bytes, encoding: str | None = None) -> str:
    """Unicode text, with its byte-order mark if it had one. Guessing at anything else could miss a name."""
    encoding = marked_encoding(data) or encoding or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConstitutionError(
            f"{name} is not valid {encoding.upper()} text (line {line}). Save it as UTF-8."
        ) from None
    if text.count("\0", 0, 400) > len(text[:400]) // 20:
        raise ConstitutionError(
            f"{name} is full of NUL bytes, as UTF-16 without a byte-order mark is. Save it as UTF-8."
        )
    return text
