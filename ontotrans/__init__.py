"""Translate the labels of ontologies, thesauri and XBRL taxonomies.

The names here are the public API. Everything in the modules below is private and may change.
"""

from typing import TYPE_CHECKING

from ontotrans.errors import InputError, ModelError, OntotransError, OutputError
from ontotrans.project.results import Summary, Translation

if TYPE_CHECKING:
    from ontotrans.translator import Translator

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "ModelError",
    "OntotransError",
    "OutputError",
    "Summary",
    "Translation",
    "Translator",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line starts at once and can catch an early Ctrl-C.
    if name == "Translator":
        from ontotrans.translator import Translator

        return Translator
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
