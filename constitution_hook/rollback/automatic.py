"""`check-site --rollback`: from a blocking hit in the built site to a clean deploy."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.files import Files
from constitution_hook.rollback import blame, withdraw
from constitution_hook.rollback.deploy import resume
from constitution_hook.rollback.job import Job, Post, hits_by_file, key_of, shown
from constitution_hook.rollback.journal import HELD, Journal, journal_of, locked
from constitution_hook.rollback.output import updates
from constitution_hook.rollback.plan import Plan
from constitution_hook.rollback.repository import Repository
from constitution_hook.rollback.stage import BuildError, staged
from constitution_hook.rollback.unbuilt import for_output
from constitution_hook.rollback.verdict import find_guilty
from constitution_hook.rollback.workshop import Trial, Workshop
from constitution_hook.scan.files import scan_site
from constitution_hook.scan.findings import Finding, Scan

Found = Callable[[Scan], None]  # takes the scan of the output as it was, before anything can fail


def roll_back_site(job: Job, found: Found) -> bool:
    """Whether the output folder is clean afterwards."""
    repository = Repository(job.guard) if job.guard.repo else None
    if repository is None or job.options.dry_run or os.environ.get(HELD):
        with tempfile.TemporaryDirectory() as folder:
            return _roll_back(job, None, Journal(Path(folder), None, job.console), found)
    with locked(repository, job.console):
        journal = journal_of(repository, job.console)
        journal.recover()
        return _roll_back(job, repository, journal, found)


def _roll_back(job: Job, repository: Repository | None, journal: Journal, found: Found) -> bool:
    folder = str(job.folder)
    scan = scan_site(job.guard, os.path.realpath(folder) if os.path.isdir(folder) else folder)
    hits = _removable(job, scan)
    found(blame.attribute(job, scan) if hits else scan)
    in_deploy_command = repository is None and HELD in os.environ
    if not hits or in_deploy_command:
        if repository and job.passes(scan):
            resume(job, repository, journal)
        elif scan.blocking(job.options.fail_on):
            job.console.say("No post was withdrawn: that would not remove these findings.")
        return job.passes(scan)
    if not (job.options.dry_run or job.options.deploy_clean):
        (repository or Repository(job.guard)).require_settled()
    with staged(job) as stage:
        shop = Workshop(job, stage)
        try:
            trial = find_guilty(shop)
            shop.require_innocents(trial)
        except BuildError as error:
            raise ConstitutionError(
                f"{error}\nNothing was changed. Mend that, or withdraw the post unproven: "
                "`constitution rollback POST`."
            ) from None
        _explain(job, trial)
        if job.options.dry_run:
            withdraw.preview(trial.plan)
            return False
        return _carry_out(shop, trial, scan, repository, journal)


def _removable(job: Job, scan: Scan) -> list[Finding]:
    """Not the denylist itself, unless it came from an attachment that happens to read the same."""
    hits = scan.blocking("high")
    copies = {key_of(hit) for hit in hits if hit.field == "denylist file"}
    with suppress(ConstitutionError):
        if copies and blame.origins(job, copies):
            return list(hits)
    return [hit for hit in hits if hit.field != "denylist file"]


def _carry_out(
    shop: Workshop, trial: Trial, scan: Scan, repository: Repository | None, journal: Journal
) -> bool:
    job, plan, fresh = shop.job, trial.plan, trial.build
    leaking = hits_by_file(scan, job.output)
    stale = [name for name in leaking if name not in fresh.hits]
    before, source = shop.baseline.folder, fresh.folder
    if repository and not job.options.deploy_clean:
        source = for_output(shop.stage, repository, before, fresh, plan.apply)
    output_files = updates(job.output, before, source, stale)
    clean = job.passes(fresh.scan)
    pending = withdraw.pending_for(plan, before, held=not clean or bool(scan.errors))
    if repository is None or job.options.deploy_clean:
        withdraw.edit_in_place(plan, journal, output_files)
    elif withdraw.commit_plan(
        plan, repository, journal, output_files, pending, _uncommitted(plan, repository)
    ):
        withdraw.publish(job, repository, journal, pending)
    else:
        resume(job, repository, journal)
    # What gets deployed is the real folder, so that has the last word.
    after = scan_site(job.guard, job.output)
    return clean and job.passes(after)


def _uncommitted(plan: Plan, repository: Repository) -> set[Post]:
    """The posts whose hits are all in uncommitted edits. What the host builds from is innocent."""
    job, head = plan.job, repository.files(repository.head())
    edited = [post for post in plan.posts if any(path in head.unsaved for path in post.paths)]
    edited = [post for post in edited if post not in plan.attachments.values()]
    return blame.source_hits(job, edited, Files()).keys() - blame.source_hits(job, edited, head).keys()


def _explain(job: Job, trial: Trial) -> None:
    left = _removable(job, trial.build.scan)
    if left:
        # Hugo builds a page for a section's folder even when all its posts are drafts.
        folders = {path.parent for post in trial.plan.posts for path in post.paths}
        named = [folder for folder in sorted(folders) if job.scan_source(folder, b"").blocking()]
        files = [*map(shown, [*blame.origins(job, {key_of(hit) for hit in left}), *named])]
        remedy = (
            f"Mend {', '.join(files[:10])}" if files else "Look in the theme, the configuration and the data"
        )
        job.console.say(
            f"{len(left)} hit(s) would stay, and no post was withdrawn for them. {remedy}, then build again."
        )
    elif not trial.plan.posts:
        job.console.say(
            f"No post was withdrawn: a fresh build (`{job.site.build}`) has none of these hits. Either "
            f"{shown(job.output)} was stale, and the live site may be too, "
            "or `site.build` must name your real command."
        )
