"""Whether two graphs differ only in the names of their blank nodes.

Colour refinement proposes a pairing of the nodes, and a comparison of the renamed triples decides,
so a yes is always right. Canonical labelling would take exponential time on nodes that look alike.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from ontotrans.ontology.rdf.triples import Triple, is_blank

# Of each blank node, in the order in which they appear.
Colours = dict[object, int]


def are_isomorphic(first: Iterable[Triple], second: Iterable[Triple]) -> bool:
    (ground, ours), (other_ground, theirs) = _split(first), _split(second)
    if ground != other_ground:
        return False
    our_colours, their_colours, wanted = _one_colour(ours), _one_colour(theirs), set(theirs)
    while True:
        earlier_count = len(set(our_colours.values()))
        our_colours, their_colours = _refined(ours, our_colours), _refined(theirs, their_colours)
        sizes = Counter(our_colours.values())
        if sizes != Counter(their_colours.values()):
            return False
        # An edit seldom reorders nodes, so those of one colour are paired as they come.
        pairs = dict(zip(_by_colour(our_colours), _by_colour(their_colours), strict=True))
        if {_renamed(triple, pairs) for triple in ours} == wanted:
            return True
        if len(sizes) <= earlier_count:  # nothing more tells them apart, so settle one pair
            node = next((node for node, colour in our_colours.items() if sizes[colour] > 1), None)
            if node is None:
                return False
            our_colours[node] = their_colours[pairs[node]] = hash(node)


def _split(triples: Iterable[Triple]) -> tuple[set[Triple], list[Triple]]:
    ground: set[Triple] = set()
    with_blanks: dict[Triple, None] = {}
    for triple in triples:
        if is_blank(triple.subject) or is_blank(triple.object) or is_blank(triple.graph):
            with_blanks[triple] = None
        else:
            ground.add(triple)
    return ground, list(with_blanks)


def _one_colour(triples: list[Triple]) -> Colours:
    return {node: 0 for triple in triples for node in triple if is_blank(node)}


def _refined(triples: list[Triple], colours: Colours) -> Colours:
    sums = dict.fromkeys(colours, 0)
    for triple in triples:
        shape = _renamed(triple, colours)
        for position, node in enumerate(triple):
            if node in sums:
                # Hashes of tuples are nearly linear, so sums of them would often collide.
                sums[node] += hash(str(hash((position, shape))))
    return {node: hash((colours[node], total)) for node, total in sums.items()}


def _by_colour(colours: Colours) -> list[object]:
    return sorted(colours, key=colours.__getitem__)


def _renamed(triple: Triple, names: Mapping[object, object]) -> tuple[object, ...]:
    return tuple(map(names.get, triple, triple))
