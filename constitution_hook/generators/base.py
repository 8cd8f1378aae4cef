"""What every generator has in common. On its own, it serves any generator that `rules.yml` describes."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from constitution_hook.documents.front_matter import values
from constitution_hook.documents.language import path_language
from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.edits import Cut, Draft, Edit, Exclude, Move
from constitution_hook.generators.exclusions import pattern_for
from constitution_hook.generators.files import Files, read_source, relative, walk_sources
from constitution_hook.generators.front_matter import Setting
from constitution_hook.generators.sections import ALSO_SECTIONS, translated_folders

IsPrivate = Callable[[str], bool]
MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx")
_HEADING = re.compile(r"(?m)^#[ \t]+(.+)|^(.+)\r?\n(?:={3,}|#{3,})\r?$")


@dataclass(frozen=True)
class Source:
    """One file that the generator renders."""

    path: Path
    name: str  # its place among the content, without language or ending: what links call it
    language: str | None
    title: str
    keys: tuple[str, ...]  # translations share one of these
    is_post: bool  # a list page or template is not: it may hold links, but is never withdrawn


class Generator:
    name: ClassVar[str] = "generic"
    markers: ClassVar[tuple[str, ...]] = ()  # globs; any one marks the site's folder
    endings: ClassVar[tuple[str, ...]] = (*MARKDOWN, ".rst", ".adoc", ".org")
    translation_keys: ClassVar[tuple[str, ...]] = (
        "translationkey",
        "translation_key",
        "lang-ref",
        "lang_ref",
    )
    setting: ClassVar[Setting] = Setting("draft", "true")

    def __init__(self, root: Path, base: Path, draft: str | None = None) -> None:
        self.root = root  # the generator's folder
        self.base = base  # the folder of rules.yml
        self.draft = draft

    @classmethod
    def marker(cls, folder: Path) -> Path | None:
        return next((path for pattern in cls.markers for path in sorted(folder.glob(pattern))), None)

    def command(self) -> str | None:
        return None

    def destination_flag(self) -> str | None:
        """The option that sends the build to another folder."""
        return None

    def output(self) -> str | None:
        return None

    def url(self) -> str | None:
        return None

    def languages(self) -> Collection[str]:
        """The configured language codes, in lower case; none where only convention tells."""
        return ()

    def folders(self) -> Mapping[Path, str | None]:
        """Where the content is, and the language of a folder that has one."""
        return {self.root: None}

    def is_post(self, path: Path, text: str) -> bool:
        hidden = any(part.startswith("_") for part in path.relative_to(self.root).parts)
        return not hidden and path.name.lower() != "readme.md"

    def keys(self, name: str, metadata: Mapping[str, Any]) -> list[str]:
        return [name, *(f"{key}={metadata[key]}" for key in self.translation_keys if metadata.get(key))]

    def withdraw(self, path: Path, is_private: IsPrivate) -> Edit:
        """The edit that unpublishes one source."""
        setting = Setting.parse(self.draft) if self.draft else self.setting
        return Draft(path.resolve(), setting.key, setting.value, self.setting.any_case, self.setting.plain)

    def menu(self) -> Path | None:
        """The configuration file that names posts in the navigation."""
        return None

    def menu_cuts(self, text: str, gone: Collection[Path]) -> list[tuple[Cut, Path]]:
        return []

    def sources(self, skip: Collection[Path]) -> Iterator[Source]:
        folders = self.folders()
        for folder, language in folders.items():
            for path in walk_sources(folder, {*skip, *folders}):
                if path.suffix.lower() in self.endings and (source := self._source(path, folder, language)):
                    yield source

    def split_language(self, name: str) -> tuple[str, str | None]:
        """`posts/a.tr.md`, `tr/posts/a.md` and `posts/a/index.tr.md` are all `posts/a`, in `tr`."""
        path = PurePosixPath(name)
        parts = [*path.parent.parts, path.stem if path.suffix.lower() in self.endings else path.name]
        stem, _, code = parts[-1].rpartition(".")
        language = None
        if stem and self._is_language(code):
            parts[-1], language = stem, code
        elif language := next((part for part in parts[:-1] if self.is_language_folder(part)), None):
            parts.remove(language)
        elif len(parts) > 1 and self._is_language(parts[-1]):
            parts[-1], language = "index", parts[-1]
        if parts[-1].lower() in ("index", "_index", "readme"):
            parts.pop()
        return "/".join(parts), language and language.lower()

    def is_language_folder(self, name: str) -> bool:
        is_sure = self.languages() or name.lower() not in ALSO_SECTIONS
        return self._is_language(name) and bool(is_sure or name in self._translated_folders)

    @cached_property
    def _translated_folders(self) -> set[str]:
        names = (
            self.content_name(path.with_suffix(""), folder)
            for folder in self.folders()
            for path in walk_sources(folder)
            if path.suffix.lower() in self.endings
        )
        return translated_folders(names, self._is_language)

    def without_calls(self, body: str, title: str) -> str:
        """A post's text, less whatever may call in a shortcode or an include."""
        return f"\n# {title}\n"  # the heading may be what gives the page its address

    def move(self, path: Path, is_private: IsPrivate, to: str = "offline") -> Move:
        if not path.is_relative_to(self.base):
            raise ConstitutionError(f"{path} is outside the folder of rules.yml. Move rules.yml up.")
        return Move(path, "nameless" if is_private(path.relative_to(self.base).as_posix()) else to)

    def exclude(
        self, path: Path, folder: Path, listing: Path, key: str | None, is_private: IsPrivate
    ) -> Edit:
        """List `path`, as seen from `folder`, in `listing`."""
        others = (other.relative_to(folder).as_posix() for other in walk_sources(folder))
        pattern = pattern_for(path.relative_to(folder).as_posix(), others, is_private)
        if pattern is None:
            return self.move(path, is_private)
        anchor = "/" if key else "./"
        return Exclude(path, relative(listing, self.base), key, anchor + pattern)

    @cached_property
    def config_text(self) -> str:
        marker = self.marker(self.root)
        return Files().text(marker) if marker else ""

    def script_option(self, name: str) -> str | None:
        """A literal option of a JavaScript configuration, which cannot be read without running it."""
        code = re.sub(r"(?ms)^\s*(?://[^\n]*|/\*.*?\*/)", "", self.config_text)
        found = re.search(rf"""\b{name}["']?\s*:\s*["'`]([^"'`$]+)["'`]""", code)
        return found[1] if found else None

    def _is_language(self, code: str) -> bool:
        known = self.languages()
        return code.lower() in known if known else path_language(f"post.{code}.md") is not None

    def _source(self, path: Path, folder: Path, language: str | None) -> Source | None:
        try:
            document = read_source(path.name, path.read_bytes())
        except ConstitutionError:
            return None
        metadata = {str(key).lower(): value for key, value in values(document).items()}
        name, in_path = self.split_language(self.content_name(path, folder))
        language = language or str(metadata.get("lang") or "").lower() or in_path
        heading = _HEADING.search(document.text)
        title = metadata.get("title") or (heading and (heading[1] or heading[2])) or ""
        is_post = self.is_post(path, document.text)
        return Source(path, name, language, str(title), tuple(self.keys(name, metadata)), is_post)

    def content_name(self, path: Path, folder: Path) -> str:
        return path.relative_to(folder).as_posix()


def group_translations(sources: Iterable[Source]) -> list[list[Source]]:
    holders: dict[str, list[Source]] = {}
    groups: dict[Path, list[Source]] = {}
    for source in sources:
        groups[source.path] = [source]
        for key in source.keys:
            holders.setdefault(key, []).append(source)
    for sharing in holders.values():
        # Two posts in one language are not translations of each other, whatever they share.
        languages = [source.language for source in sharing]
        # Nor are two that the author has paired differently.
        pairings = {key for source in sharing for key in source.keys if key.startswith(("key=", "ref="))}
        if len(set(languages)) == len(languages) and len(pairings) < 2:
            merged = list({twin.path: twin for source in sharing for twin in groups[source.path]}.values())
            groups.update((source.path, merged) for source in merged)
    distinct = {id(group): group for group in groups.values()}.values()
    return [sorted(group, key=lambda source: (len(str(source.path)), source.path)) for group in distinct]
