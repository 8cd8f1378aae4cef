"""Where CI can install this same copy from. The project is not on PyPI, so never by its bare name."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from constitution_hook.generators.files import relative


def installed_from(repo: Path, folder: Path) -> str | None:
    return requirement(
        json.loads(metadata.distribution("constitution-hook").read_text("direct_url.json") or "{}"),
        repo,
        folder,
    )


def requirement(origin: dict[str, Any], repo: Path, folder: Path) -> str | None:
    """An argument for pip in `folder`, safe to commit and to double-quote; None where CI cannot reach it."""
    url = urlsplit(origin.get("url", ""))
    if url.scheme == "file" and "vcs_info" not in origin:
        path = Path(url2pathname(url.path)).resolve()
        inside = relative(path, folder) if path.is_relative_to(repo) else ""
        return f"./{inside}" if re.fullmatch(r"[\w./+-]+", inside) else None
    private = "@" in url.netloc or url.query or url.hostname in ("localhost", "127.0.0.1", "::1")
    if url.scheme not in ("http", "https") or private:
        return None
    address = url._replace(fragment="").geturl()
    if vcs := origin.get("vcs_info"):
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    if "subdirectory" in origin:
        address += f"#subdirectory={origin['subdirectory']}"
    return quote(address, safe=":/@+#=%")
