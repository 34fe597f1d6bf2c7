"""Where a job writes its result."""

import os
from dataclasses import dataclass
from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.reading import STANDARD_STREAM
from ontotrans.files.writing import same_file, with_language


@dataclass(frozen=True)
class Destination:
    """What the user said about the output."""

    path: Path | None = None
    in_place: bool = False
    attach: bool = False  # an XBRL taxonomy's own schemas will refer to the new labels
    separate: bool = False  # only the new labels are written, as a file of their own

    def __post_init__(self) -> None:
        if self.path is not None and self.in_place:
            raise OutputError("give either an output or --in-place, not both")
        if self.separate and (self.in_place or self.attach):
            option = "--in-place" if self.in_place else "--attach"
            raise OutputError(f"--separate leaves the input as it is, so it excludes {option}")

    def file_for(self, source: Path, language: str) -> Path:
        if source == STANDARD_STREAM:
            return self.path or STANDARD_STREAM
        if self.in_place:
            return source
        if self.path is None or self.path.is_dir():
            beside = with_language(source, language)
            output = beside if self.path is None else self.path / beside.name
            check_no_link(output)
            return output
        if same_file(self.path, source):
            raise OutputError(f"{self.path}: this is the input; use --in-place to change it")
        return self.path


def check_no_link(output: Path) -> None:
    """For a name that the user did not choose: a link there may have come with the input."""
    if os.path.islink(output):  # noqa: PTH114 (`Path` raises for a name that is too long)
        raise OutputError(f"{output}: is a symbolic link; remove it, or choose the output with -o")
