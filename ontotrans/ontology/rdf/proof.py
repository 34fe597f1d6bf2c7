"""Prove that a written graph is the old one with exactly the intended edits."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from ontotrans.ontology.rdf.isomorphism import are_isomorphic
from ontotrans.ontology.rdf.syntax import Edits
from ontotrans.ontology.rdf.triples import Literal, Triple


def is_old_graph_with_edits(
    old: list[Triple], edits: Edits, read_new: Callable[[], Iterable[Triple]]
) -> bool:
    # Usually the old triples come in their order, and so their blank nodes have the same numbers.
    if _is_interleaving(read_new(), _edited(old, edits), set(_added(edits))):
        return True
    return are_isomorphic(itertools.chain(_edited(old, edits), _added(edits)), read_new())


def _edited(old: list[Triple], edits: Edits) -> Iterator[Triple]:
    def replaced() -> Iterator[Triple]:
        for triple in old:
            if triple not in edits.replacements:
                yield triple
            elif (text := edits.replacements[triple]) is not None:
                assert isinstance(triple.object, Literal)
                yield triple._replace(object=triple.object._replace(text=text))

    return replaced() if edits.replacements else iter(old)


def _added(edits: Edits) -> Iterator[Triple]:
    return (triple for addition in edits.additions for triple in addition.triples())


def _is_interleaving(new: Iterable[Triple], old: Iterator[Triple], added: set[Triple]) -> bool:
    """Whether `new` is all of `old` in order, with each of `added` somewhere. It holds no copy."""
    awaited = next(old, None)
    for triple in new:
        if triple == awaited:
            awaited = next(old, None)
        elif triple in added:
            added.remove(triple)
        else:
            return False
    return awaited is None and not added
