"""A report may replace an earlier report, and never a file of the user's data."""

from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.compression import decompress, plain_name
from ontotrans.files.reading import read_stored

# For each kind: the endings that say it, and what stands at the start of one of ours.
_KINDS = {
    "html": ((".html", ".htm"), b"<!doctype html>"),
    "graphml": ((".graphml",), b"<graphml"),
}
_BYTES_LOOKED_AT = 100


def check_replaces_no_data(path: Path, kind: str = "html") -> None:
    """In `rating-report -o first.tsv second.tsv`, the report's own name was forgotten."""
    endings, start = _KINDS[kind]
    if not path.is_file() or plain_name(path.name).suffix.lower() in endings:
        return
    data = decompress(read_stored(path), str(path))
    if data and start not in data[:_BYTES_LOOKED_AT].lower():
        raise OutputError(f"{path}: it holds other data; name the report NAME{endings[0]}")
