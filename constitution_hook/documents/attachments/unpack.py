"""Pick the reader for a file, and follow files inside files."""

from __future__ import annotations

import logging
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from constitution_hook.documents.attachments.parts import MAX_NESTING, Budget, Part, Text
from constitution_hook.documents.model import Document
from constitution_hook.documents.read import MAX_TEXT_BYTES, is_text, read_document
from constitution_hook.errors import ConstitutionError

Reader = Callable[[str, bytes, Budget], Iterator[Part]]

# The first bytes of each format, and its reader. A reader's libraries load only when its format is met.
_FORMATS = [
    (re.compile(magic, re.DOTALL), reader)
    for magic, reader in (
        (rb"\xff\xd8\xff", "images.jpeg"),
        (rb"\x89PNG\r\n\x1a\n", "images.png"),
        (rb"RIFF....WEBP", "images.webp"),
        (rb"II\*\0|MM\0\*", "images.tiff"),
        (rb"GIF8[79]a", "images.gif"),
        (rb"....ftyp(?:avi[fs]|hei[cx]|mif1)", "images.heif"),
        (rb"PK(?:\x03\x04|\x05\x06|\x07\x08)", "zips.zip_file"),
        (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "zips.compound_file"),
        (rb"\0\x05\x16\x07", "zips.finder_notes"),
        (rb"\x1f\x8b\x08", "streams.gzip_file"),
        (rb"BZh[1-9]1AY&SY", "streams.bzip2_file"),
        (rb"\xfd7zXZ\0", "streams.xz_file"),
        (rb".{257}ustar(?:\0|  \0)", "streams.tar_file"),
        (rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-", "pdf.pdf_file"),
    )
]
# Brotli has no signature. The others have lost theirs: they are read if they can be, else called damaged.
_ENDINGS = {
    "br": "streams.brotli_file",
    "gz": "streams.gzip_file",
    "pdf": "pdf.pdf_file",
    **dict.fromkeys("zip docx xlsx pptx odt ods odp epub".split(), "zips.zip_file"),
}


def extract(path: str, data: bytes) -> list[Document] | None:
    """The text in a container, or None if `data` is not one."""
    reader = _reader(path, data)
    if reader is None:
        return None
    if len(data) > MAX_TEXT_BYTES:  # callers pass only the head of such a file
        raise ConstitutionError(f"{path} is larger than the limit of {MAX_TEXT_BYTES >> 20} MB. Split it up.")
    try:
        with _silence():
            texts = list(_texts(reader, path, data, Budget(len(data)), depth=1))
    except ConstitutionError as error:
        raise ConstitutionError(f"cannot read {path}: {error}") from None
    except Exception as error:
        # Parsers fail in many ways on bad input, and their messages may quote it.
        raise ConstitutionError(
            f"cannot read {path}: it is damaged or cut short. Save or build it again."
        ) from error
    return [Document(path, "attachment", text.syntax, text.text, part=text.where) for text in texts]


def is_container(path: str, head: bytes) -> bool:
    return _reader(path, head) is not None


def _reader(name: str, data: bytes) -> Reader | None:
    found = next((reader for magic, reader in _FORMATS if magic.match(data)), None)
    ending = name.lower().rpartition(".")[2] if "." in name and data else ""
    if not found and (ending == "br" or not is_text(name, data) or b"%PDF-" in data[:1024]):
        found = _ENDINGS.get(ending)
    if not found:
        return None
    module, function = found.split(".")
    reader: Reader = getattr(import_module(f"{__package__}.{module}"), function)
    return reader


def _texts(reader: Reader, name: str, data: bytes, budget: Budget, depth: int) -> Iterator[Text]:
    if depth > MAX_NESTING:
        raise ConstitutionError(f"it nests files more than {MAX_NESTING} deep. Unpack the inner ones.")
    for part in reader(name, data, budget):
        if isinstance(part, Text):
            if part.text and not part.text.isspace():
                yield part
        elif inner := _reader(part.name, part.data):
            for text in _texts(inner, part.name, part.data, budget, depth + 1):
                yield text._replace(where=", ".join(filter(None, (part.where, text.where))))
        elif part.data and is_text(part.name, part.data):
            document = read_document(part.name, part.data)
            yield Text(part.where or "unpacked text", document.text, document.syntax)


@contextmanager
def _silence() -> Iterator[None]:
    """Libraries quote the file in warnings and logs, which would bypass the redactor."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
