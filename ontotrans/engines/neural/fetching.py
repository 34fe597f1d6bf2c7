"""From a model's name to its Hugging Face files."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ontotrans.engines.neural import adapter
from ontotrans.engines.neural.hub import original_folder
from ontotrans.engines.neural.shortlist import read_shortlist, write_shortlist
from ontotrans.errors import ModelError
from ontotrans.pack import shipped_adapter
from ontotrans.progress import Progress


@contextlib.contextmanager
def fetched(name: str, progress: Progress) -> Iterator[Path]:
    """A pack's model is merged anew each time: that takes seconds, and keeping it much space."""
    if not (shipped := shipped_adapter(name)):
        yield original_folder(name, progress)
        return
    base = original_folder(adapter.about(shipped)["base"], progress)
    with contextlib.ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ontotrans-")))
            adapter.merge(shipped, base, folder)
            write_shortlist(folder, read_shortlist(shipped.parent))
        except OSError as error:
            place = error.filename or tempfile.gettempdir()
            raise ModelError(f"{place}: cannot be written: {error.strerror}") from error
        yield folder
