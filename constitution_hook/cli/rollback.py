"""Withdraw posts with all their translations, prove that they are gone, push and redeploy."""

import argparse
from typing import TYPE_CHECKING

from constitution_hook.cli.session import Session
from constitution_hook.errors import ConstitutionError
from constitution_hook.rollback.options import Options
from constitution_hook.scan.findings import Scan
from constitution_hook.scan.guard import Guard

if TYPE_CHECKING:
    from constitution_hook.rollback.job import Job

EXAMPLES = """\
constitution rollback content/posts/launch.md
constitution rollback https://example.org/tr/posts/launch/ --verify-live
constitution rollback --list
"""
POST_HELP = "a source path, an output path, a URL, or an id from `rollback --list`"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="*", metavar="POST", help=POST_HELP)
    parser.add_argument("--list", action="store_true", help="show what is withdrawn")
    add_commit_arguments(parser)
    add_live_arguments(parser)


def add_commit_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the edits as a diff and change nothing")
    parser.add_argument(
        "--no-push", dest="push", action="store_false", help="commit, but neither push nor deploy"
    )


def add_live_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--verify-live", action="store_true", help="wait until the public URLs stop serving the post"
    )
    parser.add_argument(
        "--live-seconds",
        type=_count,
        default=Options().live_seconds,
        metavar="N",
        help="how long (default: %(default)s)",
    )


def add_rollback_arguments(parser: argparse.ArgumentParser) -> None:
    add_commit_arguments(parser)
    add_live_arguments(parser)
    parser.add_argument(
        "--max-posts", type=_count, default=Options().max_posts, metavar="N",
        help="withdraw nothing if more posts than this are guilty (default: %(default)s)",
    )  # fmt: skip
    parser.add_argument(
        "--deploy-clean",
        action="store_true",
        help="on a builder that cannot push: clean the output and exit 0",
    )


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return int(text)


def job_for(args: argparse.Namespace, session: Session, guard: Guard, folder: str | None = None) -> "Job":
    from constitution_hook.rollback.job import Job

    options = Options(**{name: getattr(args, name) for name in Options._fields if hasattr(args, name)})
    return Job(guard, session.console, options, folder)


def run(args: argparse.Namespace, session: Session) -> int:
    from constitution_hook.rollback.manual import roll_back_posts

    if args.list == bool(args.posts):
        raise ConstitutionError("name the posts to withdraw, or pass --list alone.")
    job = job_for(args, session, session.guard(need_denylist=False))
    if args.list:
        return _list(job, session)
    roll_back_posts(job, args.posts)
    return 0


def _list(job: "Job", session: Session) -> int:
    from constitution_hook.rollback.job import shown
    from constitution_hook.rollback.repository import Repository
    from constitution_hook.rollback.withdrawn import list_withdrawn

    posts = {
        post.path.stem: [*map(shown, post.sources)] for post in list_withdrawn(job, Repository(job.guard))
    }
    if session.console.format == "json":
        return session.report(
            Scan(), {"withdrawn": [{"id": name, "sources": paths} for name, paths in posts.items()]}
        )
    lines = [f"{name}  {', '.join(paths) or '(deleted since)'}" for name, paths in posts.items()]
    session.console.say("\n".join(lines) or "Nothing is withdrawn.")
    return 0


def run_automatic(args: argparse.Namespace, session: Session, guard: Guard, folder: str) -> int:
    from constitution_hook.rollback.automatic import roll_back_site

    job = job_for(args, session, guard, folder)
    scans: list[Scan] = []
    is_text = session.console.format in ("text", "github")
    codes: list[int] = []

    def found(scan: Scan) -> None:
        # People read the findings first. A program gets one object, with the outcome in it.
        scans.append(scan)
        codes.extend([session.report(scan)] if is_text else [])

    try:
        clean = roll_back_site(job, found)
    except ConstitutionError as error:
        if is_text or not scans:
            raise
        return session.report(scans[0]._replace(errors=(*scans[0].errors, str(error))))
    passes = clean and args.deploy_clean
    code = codes[0] if is_text else session.report(scans[0], {"status": "clean"} if passes else None)
    return 0 if passes else code
