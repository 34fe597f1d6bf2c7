"""Reports: fill their templates, and never let one replace a file of the user's data."""

from pathlib import Path

from ontotrans.errors import OutputError
from ontotrans.files.compression import decompress, plain_name
from ontotrans.files.reading import read_stored
from ontotrans.files.text import writable

# For each kind: the endings that say it, and what stands at the start of one of ours.
_KINDS = {
    "html": ((".html", ".htm"), b"<!doctype html>"),
    "graphml": ((".graphml",), b"<graphml"),
}
_BYTES_LOOKED_AT = 100


def rendered(template: Path, **values: object) -> str:
    """An HTML template with its values escaped, and without what UTF-8 or HTML cannot hold."""
    import jinja2  # here, since most runs write no report

    def cleaned(value: object) -> object:
        return writable(value) if type(value) is str else value  # a macro's output is a subclass

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        autoescape=True,
        finalize=cleaned,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template.name).render(values)


def check_replaces_no_data(path: Path, kind: str = "html") -> None:
    """In `rating-report -o first.tsv second.tsv`, the report's own name was forgotten."""
    endings, start = _KINDS[kind]
    if not path.is_file() or plain_name(path.name).suffix.lower() in endings:
        return
    data = decompress(read_stored(path), str(path))
    if data and start not in data[:_BYTES_LOOKED_AT].lower():
        raise OutputError(f"{path}: it holds other data; name the report NAME{endings[0]}")
