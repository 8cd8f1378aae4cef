"""Keep the denylist out of git and out of the built site."""

import os
from importlib import resources
from pathlib import Path

from constitution_hook import git
from constitution_hook.generators.jekyll import Jekyll
from constitution_hook.scan.guard import DENYLIST_NAME
from constitution_hook.setup import edits

# Jekyll 3, which GitHub Pages runs, drops these defaults as soon as `exclude` is set.
JEKYLL_EXCLUDES = (
    "Gemfile",
    "Gemfile.lock",
    "node_modules",
    "vendor/bundle/",
    "vendor/cache/",
    "vendor/gems/",
    "vendor/ruby/",
)


def is_ignored(repo: Path, path: Path) -> bool:
    try:
        git.run(str(repo), "check-ignore", "--quiet", "--no-index", "--", str(path))
    except git.GitError:
        return False
    return True


def ignore_denylist(repo: Path, root: Path) -> bool:
    """In `.gitignore`, even where a personal ignore file covers it: other clones need the line too."""
    text = edits.read(root / ".gitignore")
    if {DENYLIST_NAME, f"/{DENYLIST_NAME}"} & set(text.splitlines()) and is_ignored(
        repo, root / DENYLIST_NAME
    ):
        return False
    return edits.write(root / ".gitignore", edits.appended(text, f"{DENYLIST_NAME}\n"))


def create_denylist(path: Path) -> None:
    example = resources.files(__package__).joinpath(f"{DENYLIST_NAME}.example").read_bytes()
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(example)


def others_can_read(path: Path) -> bool:
    return os.name == "posix" and bool(path.stat().st_mode & 0o077)


def jekyll_config(root: Path) -> Path:
    return Jekyll.marker(root) or root / Jekyll.markers[0]


def exclude_from_jekyll(config: Path, rules_name: str) -> bool:
    """Jekyll copies every file beside its config into the site, whatever git ignores."""
    defaults = () if "exclude" in edits.load(config) else JEKYLL_EXCLUDES
    return edits.add_to_list(config, "exclude", [DENYLIST_NAME, rules_name, *defaults])
