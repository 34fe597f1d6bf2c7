"""Standard streams that may be closed or full, or lack some of the letters."""

import io
import os
import sys
from typing import Any, TextIO

from ontotrans.errors import OutputError


class _Results(io.FileIO):
    """Standard output. It fails only once, or Python would complain again when it exits."""

    _has_failed = False

    def write(self, data: Any) -> int:
        if self._has_failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self._has_failed = True
            if isinstance(error, BrokenPipeError):
                raise
            raise OutputError(f"standard output cannot be written: {error.strerror}") from error


class _Messages(io.FileIO):
    """Standard error. A run goes on when nobody can read its messages."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def prepare_streams() -> None:
    # A closed stream's number would go to the next file that is opened, and messages into that
    # file. The null device takes its place, opened the wrong way round, so that using it fails.
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = _guarded(sys.stdout, sys.__stdout__, _Results)
    sys.stderr = _guarded(sys.stderr, sys.__stderr__, _Messages)


def _guarded(stream: TextIO | None, original: TextIO | None, kind: type[io.FileIO]) -> TextIO:
    if stream is None:
        number, encoding = os.open(os.devnull, os.O_RDONLY), "utf-8"
    elif stream is original and not stream.isatty():
        stream.flush()
        number, encoding = stream.fileno(), stream.encoding
    else:  # a terminal, or what a calling program has put there
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        return stream
    raw = io.BufferedWriter(kind(number, "w", closefd=False))
    return io.TextIOWrapper(raw, encoding, "backslashreplace", line_buffering=True)
