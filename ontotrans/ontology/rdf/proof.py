"""Prove that a written graph is the old one with exactly the intended edits."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from ontotrans.ontology.rdf.isomorphism import are_isomorphic
from ontotrans.ontology.rdf.syntax import Edits, Waiting
from ontotrans.ontology.rdf.triples import Literal, Triple


def is_old_graph_with_edits(
    old: list[Triple], edits: Edits, read_new: Callable[[], Iterable[Triple]]
) -> bool:
    # Usually the old triples come in their order, and so their blank nodes have the same numbers.
    if _is_interleaving(iter(read_new()), old, edits):
        return True
    kept = filter(None, (_replaced(triple, edits) for triple in old))
    added = (triple for addition in edits.additions for triple in addition.triples())
    return are_isomorphic(itertools.chain(kept, added), read_new())


def _replaced(triple: Triple, edits: Edits) -> Triple | None:
    if triple not in edits.replacements:
        return triple
    assert isinstance(triple.object, Literal)
    text = edits.replacements[triple]
    return None if text is None else triple._replace(object=triple.object._replace(text=text))


def _is_interleaving(new: Iterator[Triple], old: list[Triple], edits: Edits) -> bool:
    """Whether `new` is the edited `old` in order, with each addition somewhere.

    An addition stands near its anchor, so few triples are ever unaccounted for.
    """
    anchors, waiting = edits.anchors, Waiting(edits)
    surplus: dict[Triple, int] = {}

    def count(triple: Triple, times: int) -> None:
        if total := surplus.pop(triple, 0) + times:
            surplus[triple] = total

    def expect(its_anchors: Iterable[Triple]) -> None:
        for addition in waiting.take(its_anchors):
            for added in addition.triples():
                count(added, -1)

    for triple in old:
        awaited: Triple | None = triple
        if triple in anchors:
            expect([triple])
            if (awaited := _replaced(triple, edits)) is None:
                continue
        for found in new:
            if found == awaited:
                break
            count(found, 1)
        else:
            return False
    expect(anchors)
    for found in new:
        count(found, 1)
    return not surplus
