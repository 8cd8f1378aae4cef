"""Push a rollback or restore that is still waiting, and fire the deploy trigger again."""

import argparse

from constitution_hook.cli.rollback import add_live_arguments, job_for
from constitution_hook.cli.session import Session

EXAMPLES = """\
constitution redeploy
constitution redeploy --verify-live
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_live_arguments(parser)


def run(args: argparse.Namespace, session: Session) -> int:
    from constitution_hook.rollback.manual import redeploy

    refusal = redeploy(job_for(args, session, session.guard(need_denylist=False)))
    return session.report(refusal) if refusal.findings or refusal.errors else 0
