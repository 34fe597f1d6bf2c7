"""Cut RDF/XML into small documents, because lxml's tree is many times the size of its text.

A batch is the file's own head, some of the root's children, and an end tag. Where a child begins is
guessed from the indentation, and the guess was right if the batch is well-formed.
"""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ontotrans.errors import InputError
from ontotrans.files.xml import Element, parse_xml
from ontotrans.ontology.properties import RDF
from ontotrans.ontology.rdf.blocks import extended

RDF_ROOT = f"{{{RDF}}}RDF"

# Characters. Each batch may expand entities as far as a whole file, so it must not be much smaller.
BATCH_LENGTH = 1 << 18
# Every batch repeats the head, so it is this many times as long at least.
_HEADS_PER_BATCH = 8
_ROOT_START = re.compile(r"<((?:[\w.-]+:)?RDF)\s[^<>]*>")
_FIRST_CHILD = re.compile(r"\n([ \t]{0,99})<[^/!?]")


@dataclass(frozen=True)
class Batch:
    text: str
    root: Element
    # How many characters at each end belong to other batches.
    borrowed: tuple[int, int] = (0, 0)

    def own_part(self, edited_text: str) -> str:
        return edited_text[self.borrowed[0] : len(edited_text) - self.borrowed[1]]


def batches(blocks: Iterable[str], name: str) -> Iterator[Batch]:
    """An error in the first batch has its true line. Another kind of XML is one batch."""
    blocks = iter(blocks)
    text = extended("", blocks, 2 * BATCH_LENGTH)
    borrowed = 0
    if frame := _frame(text, name):
        head, tail, child_start = frame
        least = length = max(BATCH_LENGTH, _HEADS_PER_BATCH * len(head))
        while len(text := extended(text, blocks, 2 * length)) >= 2 * length:
            cut = child_start.search(text, length)
            part = text[: cut.start()] + tail if cut else ""
            if cut and (root := _root_if_well_formed(part, name)) is not None:
                yield Batch(part, root, (borrowed, len(tail)))
                text, borrowed, length = head + text[cut.start() :], len(head), least
            else:
                length *= 2
    text = "".join([text, *blocks])
    yield Batch(text, parse_xml(text, name), (borrowed, 0))


def _frame(text: str, name: str) -> tuple[str, str, re.Pattern[str]] | None:
    """The head and the tail of each batch, and what the start of a child looks like."""
    start = _ROOT_START.search(text) if len(text) >= 2 * BATCH_LENGTH else None
    if start is None:
        return None
    head, tail = text[: start.end()], f"\n</{start[1]}>"
    root = _root_if_well_formed(head + tail, name)
    if root is None or root.tag != RDF_ROOT:
        return None
    child = _FIRST_CHILD.search(text, len(head))
    return (head, tail, re.compile(rf"\r?\n{child[1]}<[^/!?]")) if child else None


def _root_if_well_formed(text: str, name: str) -> Element | None:
    with contextlib.suppress(InputError):
        return parse_xml(text, name)
    return None
