"""Scan commits and refs: messages, identities, new paths and the text that each commit adds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

from constitution_hook.blobs import read_blobs
from constitution_hook.documents.model import Document
from constitution_hook.errors import ConstitutionError
from constitution_hook.git import decode
from constitution_hook.scan import commits
from constitution_hook.scan.added import Reading, added_findings, read_version
from constitution_hook.scan.commits import Change, Record, Version
from constitution_hook.scan.document import scan_document, scan_name
from constitution_hook.scan.findings import Finding, Scan, merge
from constitution_hook.scan.guard import Guard
from constitution_hook.scan.walk import repository
from constitution_hook.scan.workers import BLOB_BYTES, in_batches

SHALLOW = (
    "this clone is shallow, so its history could not all be checked. "
    "Run `git fetch --unshallow`; on GitHub Actions, check out with `fetch-depth: 0`."
)


@dataclass(frozen=True)
class Ref:
    name: str | None  # in full; None where the name is no news
    target: str | None  # an object id; None where the object is no news


@dataclass(frozen=True)
class Selection:
    commits: Sequence[str]  # oldest first
    refs: Sequence[Ref]


def select(repo: str, revisions: Sequence[str]) -> Selection:
    """The commits in a range and the branches and tags on them; with no range, all of each."""
    everything = ("--exclude=refs/stash", "--all")
    ids = commits.list_commits(repo, *(("--end-of-options", *revisions) if revisions else everything))
    if not ids and not revisions:
        raise ConstitutionError("this repository has no commits yet. Use `constitution check` on its files.")
    listing = commits.run(repo, "for-each-ref", "--format=%(refname) %(objectname)")
    refs = [Ref(*row.split(" ")) for row in listing.split("\n") if row and not row.startswith("refs/stash ")]
    if revisions:
        peeled = commits.run(
            repo, "cat-file", "--batch-check=%(objectname)", lines=(f"{ref.target}^{{}}" for ref in refs)
        )
        wanted = set(ids)
        refs = [ref for ref, commit in zip(refs, peeled.split(), strict=True) if commit in wanted]
    return Selection(ids, refs)


def scan_history(guard: Guard, selection: Selection) -> Scan:
    repo = repository(guard)
    guard = guard._replace(all_results=False)
    tags, tagged_files = _follow_tags(repo, [ref.target for ref in selection.refs if ref.target])
    changes = [*commits.read_changes(repo, selection.commits), *tagged_files]
    names = {ref.name for ref in selection.refs if ref.name}
    scan = merge(
        [
            *in_batches(guard, _scan_commits, selection.commits, [0] * len(selection.commits), "commits"),
            *_scan_changes(_only_bans(guard), changes),
            *(_scan_ref(guard, name) for name in sorted(names)),
            *(_scan_tag(guard, tag, names) for tag in tags),
        ]
    )
    order: dict[str | None, int] = {commit: place for place, commit in enumerate(selection.commits)}
    findings = sorted(scan.findings, key=lambda finding: order.get(finding.commit, len(order)))
    return scan._replace(findings=tuple(findings))


def _follow_tags(repo: str, targets: list[str]) -> tuple[list[Record], list[Change]]:
    """The annotated tags among `targets`, those that they point at in turn, and any bare files."""
    tags: list[Record] = []
    files: list[Change] = []
    while targets:
        kinds = dict(zip(targets, commits.object_types(repo, targets), strict=True))
        files += [
            file for name, kind in kinds.items() for file in commits.read_tagged_files(repo, name, kind)
        ]
        found = list(commits.read_records(repo, [name for name, kind in kinds.items() if kind == "tag"]))
        tags += found
        targets = [target for tag in found if (target := tag.header("object"))]
    return list(dict.fromkeys(tags)), files


def _scan_ref(guard: Guard, ref: str) -> Scan:
    is_tag = ref.startswith("refs/tags/")
    name = ref.split("/", 2)[-1]
    scan = scan_name(guard, name, field="tag name" if is_tag else "branch name", path=ref)
    remedy = "Tag it under another name, then `git tag -d`." if is_tag else "Rename it with `git branch -m`."
    return Scan(_explain(scan.findings, remedy))


def _scan_tag(guard: Guard, tag: Record, refs: set[str]) -> Scan:
    name = tag.header("tag") or tag.id
    where = f"refs/tags/{name}"
    scans = [_scan_message(guard, where, tag.message, "tag message")]
    scans += [scan_name(guard, who, field=role, path=where) for role, who in tag.identities()]
    if where not in refs:  # a tag keeps the name that it was made under, whatever its ref is called now
        scans.append(scan_name(guard, name, field="tag name", path=where))
    return Scan(_explain(merge(scans).findings, "Make the tag again with `git tag -a -f`."))


def _scan_commits(guard: Guard, ids: Sequence[str]) -> Scan:
    return merge(_scan_records(guard, commits.read_records(repository(guard), ids)))


def _scan_records(guard: Guard, records: Iterable[Record]) -> Iterator[Scan]:
    scan_identity = cache(partial(scan_name, guard, path="commit"))
    for commit in records:
        message = _scan_message(guard, "commit message", commit.message, "message")
        rebase = _rebase(commit.id, commit.headers.count("\nparent "))
        yield Scan(_explain(message.findings, f"Run `{rebase}` and mark it `reword`.", commit.id))
        for role, who in commit.identities():
            remedy = (
                f"Change `git config user.name` and `user.email`, run `{rebase}`, mark it `edit`, "
                "then `git commit --amend --reset-author`."
            )
            yield Scan(_explain(scan_identity(who, role).findings, remedy, commit.id))


def _rebase(commit: str, parents: int) -> str:
    keep_merges = " --rebase-merges" if parents > 1 else ""
    return f"git rebase -i{keep_merges} {f'{commit[:12]}~' if parents else '--root'}"


def _scan_message(guard: Guard, where: str, message: str, field: str) -> Scan:
    scan = scan_document(guard, Document(where, "message", "markdown", message))
    return scan._replace(findings=tuple(finding._replace(field=field) for finding in scan.findings))


def _scan_changes(guard: Guard, changes: Sequence[Change]) -> Iterator[Scan]:
    edits = [c for c in changes if c.new.is_blob and all(c.new.id != old.id for old in c.old)]
    scans = _scan_versions(guard, (change.new for change in edits))
    # An earlier version is needed only to tell whether a finding was there before.
    earlier = {
        old for change in edits if scans[change.new].scan.findings for old in change.old if old.is_blob
    }
    scans |= _scan_versions(guard, earlier - scans.keys())
    results = [(change, _added(change, scans)) for change in edits]
    scan_path = cache(partial(scan_name, guard))
    results += [
        (change, Scan(scan_path(change.new.path).findings))
        for change in changes
        if all(change.new.path != old.path for old in change.old)
    ]
    guilty = list({change.commit for change, scan in results if scan.findings})
    parents = {c.id: c.headers.count("\nparent ") for c in commits.read_records(repository(guard), guilty)}
    for change, scan in results:
        remedy = f"Run `{_rebase(change.commit, parents.get(change.commit, 0))}` and mark it `edit`."
        yield scan._replace(
            findings=_explain(scan.findings, remedy, change.commit),
            errors=tuple(f"commit {change.commit[:12]}: {error}" for error in scan.errors),
        )


def _only_bans(guard: Guard) -> Guard:
    """A post that lacks something, or runs long, leaks nothing once a later commit has mended it."""
    bans = [
        rule
        for rule in guard.settings.rules
        if any(predicate.kind in ("not_contains_regex", "not_") for predicate in rule.must.walk())
    ]
    return guard._replace(settings=guard.settings._replace(rules=tuple(bans)))


def _scan_versions(guard: Guard, versions: Iterable[Version]) -> dict[Version, Reading]:
    ordered = list(dict.fromkeys(versions))
    batches = in_batches(guard, _scan_blobs, ordered, [BLOB_BYTES] * len(ordered), "versions of files")
    return dict(zip(ordered, chain.from_iterable(batches), strict=True))


def _scan_blobs(guard: Guard, versions: Sequence[Version]) -> list[Reading]:
    contents = read_blobs(repository(guard), [version.id for version in versions])
    return [_scan_version(guard, version, data) for version, data in zip(versions, contents, strict=True)]


def _scan_version(guard: Guard, version: Version, data: bytes) -> Reading:
    if version.is_symlink:
        return Reading(scan_name(guard, decode(data), "link target", version.path)._replace(files=1))
    return read_version(guard, version.path, data)


def _added(change: Change, scans: dict[Version, Reading]) -> Scan:
    scan = scans[change.new].scan
    if not scan.findings:
        return scan
    earlier = [scans[old] for old in change.old if old.is_blob]
    return scan._replace(findings=tuple(added_findings(scans[change.new], earlier)))


def _explain(findings: Iterable[Finding], remedy: str, commit: str | None = None) -> tuple[Finding, ...]:
    where = f"Commit {commit[:12]} adds it. " if commit else ""
    return tuple(
        finding._replace(commit=commit, explanation=f"{finding.explanation} {where}{remedy}".strip())
        for finding in findings
    )
