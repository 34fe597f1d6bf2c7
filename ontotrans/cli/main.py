"""Run a command, and turn errors into one line and an exit status."""

import contextlib
import errno
import os
import re
import sys
from collections.abc import Sequence

from ontotrans.cli.streams import prepare_streams
from ontotrans.errors import OntotransError

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

# Libraries in C and Rust report a lack of memory with ordinary exceptions and these words.
_NO_MEMORY = re.compile(
    r"allocate memory|out of memory|bad_alloc|failed to allocate|failed to map segment"
    r"|cannot map zero-fill|can't start new thread|Resource temporarily unavailable",
    re.IGNORECASE,
)


def main(arguments: Sequence[str] | None = None) -> int:
    # The hub's client would report its retries and its advice on tokens.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    prepare_streams()
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        print("ontotrans: interrupted; no file was changed", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except Exception as error:
        if (cause := _cause(error)) is None:
            raise
    # Only now have the failed calls let go of their memory.
    print(f"ontotrans: error: {cause}", file=sys.stderr)
    return BAD_INPUT


def _run(arguments: Sequence[str] | None) -> int:
    # Imported here, so that Ctrl-C is caught while the rest loads.
    from ontotrans.cli.parser import build_parser

    try:
        options = build_parser().parse_args(arguments)
        status: int | None = options.run(options)
    except SystemExit:  # after --help
        sys.stdout.flush()
        raise
    except BaseException:
        with contextlib.suppress(OntotransError, OSError):  # the first error is the one to report
            sys.stdout.flush()
        raise
    sys.stdout.flush()
    return status or 0


def _cause(error: Exception) -> str | None:
    """What to tell the user. None for a fault of our own, whose traceback is wanted."""
    if isinstance(error, OntotransError):
        return str(error)
    if _is_out_of_memory(error):
        return "there is not enough memory"
    if isinstance(error, OSError):
        cause = " ".join(str(error.strerror or error).split())
        if "temporary directory" in cause:
            return "there is no temporary folder that can be written; name one in TMPDIR"
        return f"{error.filename}: {cause}" if error.filename else cause
    if isinstance(error, UnicodeEncodeError) and "surrogates" in error.reason:
        near = error.object[max(error.start - 30, 0) : error.end + 30]
        return f"a name or an argument is not UTF-8, and cannot be used here: {near!a}"
    return None


def _is_out_of_memory(error: BaseException | None) -> bool:
    """Libraries wrap the errors of their imports in others."""
    if error is None:
        return False
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    return bool(_NO_MEMORY.search(str(error))) or _is_out_of_memory(error.__cause__)
