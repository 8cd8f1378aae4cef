"""The steps of `init`. Each says what it changed, and changes nothing the second time."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from constitution_hook import git
from constitution_hook.denylist.sources import gather_what_can_be
from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.detect import Site
from constitution_hook.generators.files import relative
from constitution_hook.scan.guard import DENYLIST_NAME, RULES_NAMES, Guard, locate
from constitution_hook.setup import edits, hooks, pipelines, privacy, runners, source

RULES = """\
# This file is committed and public. Private names go in {denylist}.
version: 1
extends: [{preset}]
rules: []
"""


def repository(guard: Guard) -> Path:
    if not guard.repo:
        raise ConstitutionError(
            "this is not a git repository. Run `git init` first, or go to the site's folder."
        )
    return Path(guard.repo).resolve()


def rules_file(guard: Guard) -> Path:
    return Path(guard.settings.path or Path(guard.root, "rules.yml")).resolve()


def rules_option(guard: Guard) -> str | None:
    """Hooks run at the top of the repository, so a rules file anywhere else has to be named."""
    path, repo = rules_file(guard), repository(guard)
    if not path.is_relative_to(repo):
        raise ConstitutionError(f"{path} is outside the repository. Move it in, so that every clone has it.")
    name = path.relative_to(repo).as_posix()
    return None if name in RULES_NAMES else name


def require_site_rules(guard: Guard, site: Site) -> None:
    """Run above the site's own rules file, `init` would turn the hooks away from it."""
    if not guard.settings.path and any(Path(site.root, name).exists() for name in RULES_NAMES):
        raise ConstitutionError(f"the site's rules file is in {os.path.relpath(site.root)}. Run this there.")


def as_hooks_see(guard: Guard) -> Guard:
    """Hooks run at the top of the repository, and know nothing of this working folder or command line."""
    return locate(str(repository(guard)), guard.settings.path)


def denylist_file(guard: Guard) -> Path:
    """The hooks' list, which for a linked worktree is the main checkout's; else where a new one goes."""
    named = (Path(path) for path in as_hooks_see(guard).denylist_files if Path(path).name == DENYLIST_NAME)
    return next(named, Path(guard.root, DENYLIST_NAME)).resolve()


def unread_lists(guard: Guard) -> list[str]:
    """Other denylists in this repository, holding names that the hooks would let through."""
    repo, used = repository(guard), as_hooks_see(guard).denylist
    known = {entry.text for entry in used.entries} if used else set()
    listing = git.run(str(repo), "ls-files", "-z", "--others", "--", f":(glob)**/{DENYLIST_NAME}")
    folders = {(repo / name).parent for name in listing.split("\0") if name}
    folders.add(Path(git.common_dir(str(repo))).parent)  # a linked worktree's own list hides this one
    return [
        os.path.relpath(folder / DENYLIST_NAME)
        for folder in sorted(folders)
        if any(entry.text not in known for entry in gather_what_can_be([str(folder)], None, []))
    ]


def write_files(guard: Guard, site: Site | None, preset: str | None) -> Iterator[str]:
    root, rules, denylist = Path(guard.root).resolve(), rules_file(guard), denylist_file(guard)
    repo, shown = repository(guard), os.path.relpath(denylist)
    if privacy.ignore_denylist(repo, denylist.parent if denylist.is_relative_to(repo) else root):
        yield f"added {DENYLIST_NAME} to .gitignore"
    if site and site.generator == "jekyll":
        config = privacy.jekyll_config(Path(site.root))
        if privacy.exclude_from_jekyll(config, rules.name):
            yield f"excluded {DENYLIST_NAME} and {rules.name} from the site in {config.name}"
    if not denylist.exists():
        privacy.create_denylist(denylist)
        yield f"created {shown}, which only you can read"
    elif privacy.others_can_read(denylist):
        denylist.chmod(denylist.stat().st_mode & 0o700)
        yield f"made {shown} readable by you alone"
    if rules.exists() and preset and preset not in rules.read_text("utf-8", "replace"):
        yield f"kept {rules.name}; to use the preset, list {preset} under `extends` there"
    elif not rules.exists():
        preset = preset or "publishing"
        edits.write(rules, RULES.format(denylist=DENYLIST_NAME, preset=preset))
        yield f"wrote {os.path.relpath(rules)} with the {preset} preset"


def install_hooks(guard: Guard) -> Iterator[str]:
    repo, rules = repository(guard), rules_option(guard)
    if hooks.record_program(repo):
        yield f"pointed the hooks at this copy of constitution (git config {hooks.PROGRAM_KEY})"
    served: list[str] = []
    if config := runners.find_config(repo):
        types = runners.usable_types(config)
        if runners.merge(config, types, rules):
            yield f"added the hooks to {config.name}; stage it before your next commit"
        before = runners.served(repo, types)
        runners.install(config, types)
        if (served := runners.served(repo, types)) != before:
            yield f"installed hooks that run {config.name}: {', '.join(served)}"
    if plain := [hook for hook in hooks.COMMANDS if hook not in served and hooks.install(repo, hook, rules)]:
        yield f"installed git hooks: {', '.join(plain)}"


def describe(guard: Guard, site: Site, is_private: Callable[[str], bool]) -> pipelines.Project:
    repo = repository(guard)
    root = Path(guard.root if site.custom_build else site.root).resolve()
    origin = source.installed_from(repo, root)
    usable = origin if origin and not is_private(origin) else None
    rules = rules_file(guard)
    is_found = rules.name in RULES_NAMES and root.is_relative_to(rules.parent)
    named = None if is_found else relative(rules, root)
    return pipelines.Project(
        repo, root, site.generator, site.build, Path(site.output), _default_branch(repo), usable, named
    )


def write_recipe(files: dict[Path, str], repo: Path) -> Iterator[str]:
    for path, text in files.items():
        name, present = path.relative_to(repo).as_posix(), edits.read(path)
        if not present.strip():
            edits.write(path, text)
            yield f"wrote {name}"
        elif "constitution check-site" not in present and pipelines.SCRIPT not in present:
            yield f"left {name} as it is. Deploys are NOT guarded until you merge this into it:\n\n{text}"


def _default_branch(repo: Path) -> str:
    def refs(*args: str) -> list[str]:
        return git.run(str(repo), "for-each-ref", *args).split()

    names = [
        *refs("--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD"),
        *refs("--format=%(refname:lstrip=2)", "refs/heads/main", "refs/heads/master"),
    ]
    return names[0] if names else git.run(str(repo), "branch", "--show-current") or "main"
