"""Keep Python's garbage collector from walking a large ontology again and again."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def collection_paused() -> Iterator[None]:
    """For work that makes many objects which last, and no cycles among them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # else the caller's own would thaw
            # This makes the new objects old at once. Growing old, each would be walked three times.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
