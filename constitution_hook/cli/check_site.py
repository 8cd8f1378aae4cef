"""Check every file of the built site, in every language. Changes nothing without --rollback."""

import argparse
import os

from constitution_hook.cli.rollback import add_rollback_arguments, job_for, run_automatic
from constitution_hook.cli.session import Session
from constitution_hook.errors import ConstitutionError
from constitution_hook.scan.files import scan_site

EXAMPLES = """\
constitution check-site
constitution check-site public --rollback
constitution check-site --rollback --dry-run
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", metavar="DIR", help="the output folder (default: the generator's)"
    )
    parser.add_argument(
        "--rollback", action="store_true", help="on a blocking hit, draft the post and redeploy"
    )
    add_rollback_arguments(parser)


def run(args: argparse.Namespace, session: Session) -> int:
    if os.environ.get("CONSTITUTION_REBUILD"):  # the build command ends in this very check
        session.console.warn("Not checked here: the rollback that started this build checks its output.")
        return 0
    guard = session.guard()
    folder = args.folder
    if folder is None:
        from constitution_hook.generators.detect import output_folder

        folder = output_folder(guard.root, guard.settings.site)
    elif not folder:
        raise ConstitutionError("the output folder's name is empty. Is a variable unset?")
    if args.rollback or args.deploy_clean:
        return run_automatic(args, session, guard, folder)
    scan = scan_site(guard, folder)
    if scan.findings:
        from constitution_hook.rollback.blame import attribute

        scan = attribute(job_for(args, session, guard, folder), scan)
    return session.report(scan)
