"""`rollback POST` and `redeploy`: the same steps, on the owner's word."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from constitution_hook.errors import ConstitutionError
from constitution_hook.rollback import withdraw
from constitution_hook.rollback.deploy import deploy, resume
from constitution_hook.rollback.job import Job, Post, shown
from constitution_hook.rollback.journal import Journal, Pending, journal_of, locked
from constitution_hook.rollback.output import updates
from constitution_hook.rollback.pages import addresses_of
from constitution_hook.rollback.plan import Plan
from constitution_hook.rollback.repository import Repository
from constitution_hook.rollback.stage import BuildError, staged
from constitution_hook.rollback.unbuilt import for_output
from constitution_hook.rollback.withdrawn import find_withdrawn
from constitution_hook.rollback.workshop import Build, Trial, Workshop, why_published
from constitution_hook.scan.findings import Scan


@contextmanager
def opened(job: Job) -> Iterator[tuple[Repository, Journal]]:
    """The repository, locked and rid of any half-done run. A dry run only reads it."""
    repository = Repository(job.guard)
    journal = journal_of(repository, job.console)
    if job.options.dry_run:
        yield repository, journal
        return
    with locked(repository, job.console):
        journal.recover()
        repository.require_settled()
        yield repository, journal


def roll_back_posts(job: Job, names: Sequence[str]) -> None:
    with opened(job) as (repository, journal), staged(job) as stage:
        shop = Workshop(job, stage)
        before = shop.baseline.folder if shop.builds else None
        posts = list(dict.fromkeys(filter(None, (_find(shop, repository, name) for name in names))))
        plan, output_files, failure = Plan(job, shop.links, posts), {}, None
        try:
            trial = _prove(shop, posts) if posts else None
        except BuildError as error:
            trial, failure = None, error
        if trial:
            shop.require_innocents(trial)
            plan = trial.plan
            old = before or _pages_only(job, stage.folder)
            output_files = updates(
                job.output, old, for_output(stage, repository, old, trial.build, plan.apply)
            )
        pending = withdraw.pending_for(plan, before, held=failure is not None)
        if job.options.dry_run:
            withdraw.preview(plan)
        elif withdraw.commit_plan(plan, repository, journal, output_files, pending):
            withdraw.publish(job, repository, journal, pending)
        else:
            resume(job, repository, journal)
        if failure:
            raise ConstitutionError(
                f"{failure}\nThe edit is unproven, and {shown(job.output)} still holds the post. "
                "Mend the build, then run `constitution redeploy`."
            )


def redeploy(job: Job) -> Scan:
    """Returns the findings that keep a held rollback from being deployed."""
    with opened(job) as (repository, journal):
        pending = journal.latest() or Pending(withdrawal=True, parked=True, done=True)
        scan = Scan()
        if pending.held:
            with staged(job) as stage:
                scan = Build(job, stage.build({})).as_published()
        held = not job.passes(scan)
        if not deploy(job, repository, journal, replace(pending, held=held)) and pending.done:
            journal.set_pending(pending)
            raise ConstitutionError(
                "no deploy was asked for, and no rollback was waiting. See above for why."
            )
        return scan


def _prove(shop: Workshop, posts: Sequence[Post]) -> Trial:
    trial = shop.attempt(posts, {})
    if trial.survivors:
        raise ConstitutionError(why_published(shop.job, trial.survivors[0]))
    return shop.with_attachments(trial)


def _pages_only(job: Job, scratch: Path) -> Path:
    """The real output's pages, to stand in for a build that failed. Its other files may be another tool's."""

    def others(folder: str, names: list[str]) -> list[str]:
        return [n for n in names if n == ".git" or not (n.endswith(".html") or Path(folder, n).is_dir())]

    return (
        Path(shutil.copytree(job.output, scratch / "pages", ignore=others))
        if job.output.is_dir()
        else scratch
    )


def _find(shop: Workshop, repository: Repository, name: str) -> Post | None:
    """None for a post that is withdrawn already."""
    job, path = shop.job, Path(name).resolve()
    inside = {post for source, post in job.post_of.items() if source.is_relative_to(path)}
    by_id = {job.id_of(source): post for source, post in job.post_of.items()}
    by_url = (shop.links.by_address.get(address or "") for address in addresses_of(job, name) - {None})
    if post := (
        inside.pop() if len(inside) == 1 and name else by_id.get(name) or next(filter(None, by_url), None)
    ):
        return post
    if find_withdrawn(job, repository, name):
        job.console.say(f"Already withdrawn: {name}")
        return None
    if any(source.path == path for source in job.sources):
        raise ConstitutionError(
            f"{name} is a list page or a template, which no draft edit unpublishes. Edit it."
        )
    raise ConstitutionError(f"{name} is not one post of this site. Give its source path, output path or URL.")
