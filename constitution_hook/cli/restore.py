"""Publish withdrawn posts again: undo their rollback, keep the edits made since, push and redeploy."""

import argparse

from constitution_hook.cli.rollback import POST_HELP, add_commit_arguments, job_for
from constitution_hook.cli.session import Session

EXAMPLES = """\
constitution restore content/posts/launch.md --dry-run
constitution restore https://example.org/posts/launch/
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="+", metavar="POST", help=POST_HELP)
    add_commit_arguments(parser)


def run(args: argparse.Namespace, session: Session) -> int:
    from constitution_hook.rollback.restore import restore_posts

    refusal = restore_posts(job_for(args, session, session.guard()), args.posts)
    return session.report(refusal) if refusal.findings or refusal.errors else 0
