"""Hugo: `draft: true` takes the page, its aliases and its bundle."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from constitution_hook.generators import config
from constitution_hook.generators.base import MARKDOWN, Generator
from constitution_hook.generators.front_matter import Setting

FORMATS = ("toml", "yaml", "yml", "json")


def _lower(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key).lower(): _lower(item) for key, item in value.items()}
    return [_lower(item) for item in value] if isinstance(value, list) else value


class Hugo(Generator):
    name = "hugo"
    markers = tuple(
        f"{stem}.{ending}" for stem in ("hugo", "config/_default/*", "config") for ending in FORMATS
    )
    endings = (*MARKDOWN, ".html", ".htm", ".adoc", ".asciidoc", ".ad", ".rst", ".pdc", ".pandoc", ".org")
    setting = Setting("draft", "true", any_case=True)

    @classmethod
    def marker(cls, folder: Path) -> Path | None:
        found = super().marker(folder)
        # Other programs have a config.toml too; only Hugo spells the key this way.
        shared = found is not None and found.parent == folder and found.stem == "config"
        return None if found and shared and b"baseurl" not in found.read_bytes().lower() else found

    @cached_property
    def config(self) -> dict[str, Any]:
        marker = self.marker(self.root)
        merged: dict[str, Any] = _lower(config.load(marker)) if marker and marker.parent == self.root else {}
        for path in [*self.root.glob("config/_default/*"), *self.root.glob("config/production/*")]:
            if path.suffix[1:] in FORMATS and path.stem in ("hugo", "config"):
                merged.update(_lower(config.load(path)))
            elif path.suffix[1:] in FORMATS and path.name.startswith(("languages.", "module.")):
                section, _, language = path.stem.lower().partition(".")
                data = _lower(config.load(path))
                merged.setdefault(section, {}).update({language: data} if language else data)
        return merged

    def command(self) -> str:
        return "hugo"

    def destination_flag(self) -> str:
        return "--destination"

    def output(self) -> str:
        return str(self.config.get("publishdir") or "public")

    def url(self) -> str | None:
        return self.config.get("baseurl")

    def languages(self) -> Collection[str]:
        return list(self.config.get("languages") or ())

    def is_language_folder(self, name: str) -> bool:
        """On a site in one language, `it/` and `hr/` are sections, unless `en/` stands beside them."""
        default = str(self.config.get("defaultcontentlanguage") or "en")
        return super().is_language_folder(name) and (
            bool(self.languages()) or any((folder / default).is_dir() for folder in self.folders())
        )

    def without_calls(self, body: str, title: str) -> str:
        """Links and images stay: what a render hook adds to them is the theme's."""
        return re.sub(r"(?s)\{\{[<%].*?(?:[>%]\}\}|\Z)", "", body)

    def folders(self) -> Mapping[Path, str | None]:
        found: dict[str, str | None] = {self.config.get("contentdir") or "content": None}
        for code, language in (self.config.get("languages") or {}).items():
            if isinstance(language, dict) and language.get("contentdir"):
                found[language["contentdir"]] = code
        for mount in (self.config.get("module") or {}).get("mounts") or ():
            if str(mount.get("target")).split("/")[0] == "content":
                matrix = mount.get("sites", {}).get("matrix", {}).get("languages") or [None]
                found[mount["source"]] = mount.get("lang") or matrix[0]
        return {(self.root / folder).resolve(): language for folder, language in found.items()}

    @cached_property
    def bundles(self) -> set[Path]:
        indexes = (path for folder in self.folders() for path in folder.glob("*/**/index.*"))
        return {path.parent for path in indexes if path.suffix in self.endings} - {*self.folders()}

    def is_post(self, path: Path, text: str) -> bool:
        """Not a section's list page, and not a resource inside another page's bundle."""
        stem = path.name.partition(".")[0]
        return stem == "index" or (stem != "_index" and self.bundles.isdisjoint(path.parents))

    def keys(self, name: str, metadata: Mapping[str, Any]) -> list[str]:
        return [name, *([f"key={key}"] if (key := metadata.get("translationkey")) else [])]
