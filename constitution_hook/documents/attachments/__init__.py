"""Draw the text out of images, PDFs, archives and office documents."""

from constitution_hook.documents.attachments.unpack import extract, is_container

__all__ = ["extract", "is_container"]
