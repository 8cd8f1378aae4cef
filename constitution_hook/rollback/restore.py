"""`restore POST`: undo a rollback, once the post is fit to publish."""

from collections import Counter
from collections.abc import Sequence

from constitution_hook.errors import ConstitutionError
from constitution_hook.rollback.changes import Versions, show_diff
from constitution_hook.rollback.deploy import deploy, resume
from constitution_hook.rollback.job import Job, key_of, shown
from constitution_hook.rollback.journal import Change, Pending
from constitution_hook.rollback.manual import opened
from constitution_hook.rollback.output import say_updated, updates
from constitution_hook.rollback.repository import Repository
from constitution_hook.rollback.stage import BuildError, Stage, staged
from constitution_hook.rollback.unbuilt import for_output, uncommitted
from constitution_hook.rollback.undo import Undo
from constitution_hook.rollback.withdrawn import Withdrawn, find_withdrawn, list_withdrawn
from constitution_hook.rollback.workshop import Build
from constitution_hook.scan.findings import Scan, merge

UNCOMMITTED = (
    "Not restored: the last commit, which is what gets published, still has these. Commit your fix first."
)


def restore_posts(job: Job, names: Sequence[str]) -> Scan:
    """Returns the findings that refuse it, if any."""
    with opened(job) as (repository, journal):
        found = {name: find_withdrawn(job, repository, name) for name in names}
        if unknown := [name for name, posts in found.items() if not posts]:
            if not job.options.dry_run:
                resume(job, repository, journal)
            raise ConstitutionError(
                f"{unknown[0]} is not withdrawn. `constitution rollback --list` shows what is."
            )
        posts = list({post.path: post for posts in found.values() for post in posts}.values())
        versions, withdrawn = Versions.of(repository), list_withdrawn(job, repository)
        for post in posts:
            for files in (versions.head, versions.index, versions.work):
                Undo(job, repository, files, files is versions.work, withdrawn).post(post)
        if refusal := _refusal_in_sources(job, posts, versions):
            return refusal
        with staged(job) as stage:
            before, after, refusal = _prove(job, repository, stage, versions)
            if refusal:
                return refusal
            if job.options.dry_run:
                show_diff(job, versions.work)
                return Scan()
            source = for_output(
                stage,
                repository,
                before.folder,
                after,
                lambda files: files.changes.update(versions.head.changes),
            )
            output_files = updates(job.output, before.folder, source)
            pending = Pending(withdrawal=False, held=not job.passes(after.scan))
            change = Change(versions.work, job.output, output_files, pending=pending)
            change = versions.commit(repository, f"Restore {len(posts)} post{'s' * (len(posts) > 1)}", change)
            journal.run(change)
        for post in posts:
            job.console.say(f"Restored {', '.join(map(shown, post.sources)) or post.path.stem}")
        say_updated(job, len(output_files))
        if change.pending:
            deploy(job, repository, journal, pending)
        return Scan()


def _refusal_in_sources(job: Job, posts: Sequence[Withdrawn], versions: Versions) -> Scan | None:
    paths = dict.fromkeys(
        path for post in posts for path in (*post.sources, *(move.path for move in post.moves()))
    )
    for files, why in ((versions.work, "Not restored: mend these first."), (versions.head, UNCOMMITTED)):
        scan = merge(job.scan_source(path, data) for path in paths if (data := files.read(path)) is not None)
        if not job.passes(scan):
            job.console.say(why)
            for move in (move for post in posts for move in post.moves()):
                job.console.say(f"{shown(move.path)} is now {shown(move.target(job.base))}")
            return scan
    return None


def _prove(
    job: Job, repository: Repository, stage: Stage, versions: Versions
) -> tuple[Build, Build, Scan | None]:
    """Build without and with the posts, and again as committed where the work tree differs."""
    try:
        before, after = Build(job, stage.build({})), Build(job, stage.build(versions.work.changes))
        if refusal := _new_hits(job, before, after):
            job.console.say("Not restored: the built site would have these.")
        elif versions.head.unsaved:
            committed = {**uncommitted(job, repository), **versions.head.changes}
            if refusal := _new_hits(job, before, Build(job, stage.build(committed))):
                job.console.say(UNCOMMITTED)
    except BuildError as error:
        raise ConstitutionError(
            f"{error}\nNothing was changed. Mend the build, then run this again."
        ) from None
    return before, after, refusal


def _new_hits(job: Job, before: Build, after: Build) -> Scan | None:
    old, new = (
        Counter((hit.path, key_of(hit)) for hit in build.as_published().blocking(job.options.fail_on))
        for build in (before, after)
    )
    return after.as_published() if new - old or after.scan.errors else None
