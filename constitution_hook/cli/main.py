"""The entry point and the one error boundary."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from constitution_hook.errors import ConstitutionError


def _cause(error: BaseException) -> str:
    if isinstance(error, ConstitutionError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "interrupted before the job was done. Run the command again."
    if isinstance(error, MemoryError):
        return "out of memory. Run it with more, or on fewer files."
    if isinstance(error, OSError):
        return f"{error}. Mend that and run the command again."
    import traceback

    # An unexpected message may quote a scrap of a name, too short for the redactor to know.
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"a bug in constitution stopped the job ({type(error).__name__}). Please report this:\n{frames}"


def main(argv: Sequence[str]) -> int:
    from constitution_hook.cli.arguments import parse, salvage
    from constitution_hook.cli.session import Session
    from constitution_hook.scan.findings import Scan

    session = None
    try:
        command, args = parse(argv)
        session = Session(args)
        code: int = command.run(args, session)
        if not session.reported and session.console.format in ("json", "sarif"):
            session.report(Scan(), {"status": ("clean", "blocked", "error")[code]})
    except (Exception, KeyboardInterrupt) as error:
        return (session or Session(salvage(argv))).fail(_cause(error))
    return code


def _interrupt(*_: object) -> NoReturn:
    """A second Ctrl-C would break off the clean-up, and leave workers waiting for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def script() -> NoReturn:
    # A scan makes millions of strings and no cycles, and does no linear algebra.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code = main(sys.argv[1:])
    except (Exception, KeyboardInterrupt) as error:  # while starting up, or while reporting another error
        print(f"error: stopped by {type(error).__name__} before the job was done.", file=sys.stderr)
        code = 2
    gc.freeze()  # spares a last collection of everything
    sys.exit(code)
