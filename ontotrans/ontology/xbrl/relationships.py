"""Resolve arcs into the relationships that hold (XBRL 2.1, section 3.5.3.9.7)."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass

from ontotrans.files.xml import Element
from ontotrans.ontology.xbrl.names import ARCROLE, HREF, LINKBASE, ROLE, TYPE, XLINK
from ontotrans.ontology.xbrl.store import Store

# An element, or the pointer to one in a file that is missing.
End = Element | str

# An arc joins all the elements that share its two names, so a small link could make billions of
# relationships. A real one has fewer than it has elements.
_MOST_RELATIONSHIPS_PER_CHILD = 20

_IN_XLINK = f"{{{XLINK}}}"
_EXEMPT = ("use", "priority", "order")
_LABEL, _FROM, _TO = (_IN_XLINK + name for name in ("label", "from", "to"))


@dataclass(frozen=True, slots=True)
class Relationship:
    origin: End
    target: End
    arc: Element
    link: Element
    order: float
    priority: int

    @property
    def is_prohibited(self) -> bool:
        return self.arc.get("use", "").strip() == "prohibited"

    @property
    def extra_attributes(self) -> dict[str, str]:
        """Those that count for equivalence, besides `order`."""
        names = (name for name in map(str, self.arc.attrib) if not name.startswith(_IN_XLINK))
        return {name: self.arc.get(name, "") for name in names if name not in _EXEMPT}

    @property
    def identity(self) -> Hashable:
        """The same for equivalent relationships."""
        base_set = self.link.tag, self.link.get(ROLE), self.arc.tag, self.arc.get(ARCROLE)
        attributes = tuple(sorted(self.extra_attributes.items()))
        return *base_set, self.origin, self.target, self.order, attributes


def read_relationships(
    store: Store, files: Iterable[str], arcroles: Collection[str]
) -> Iterator[Relationship]:
    for file in files:
        root = store.root(file)
        for linkbase in () if root is None else root.iter(LINKBASE):
            for link in linkbase:
                arcs = [arc for arc in link if arc.get(ARCROLE) in arcroles]
                if arcs:
                    yield from _read_link(store, link, arcs)


def effective(relationships: Iterable[Relationship]) -> list[Relationship]:
    """Of equivalent ones the highest priority holds, and in a tie the prohibition."""
    listed = list(relationships)
    # Few share both ends with another, and the rest of an identity is slow to work out.
    uses = Counter((found.origin, found.target) for found in listed)
    winners: dict[Hashable, Relationship] = {}
    for number, new in enumerate(listed):
        identity = number if uses[new.origin, new.target] == 1 else new.identity
        old = winners.setdefault(identity, new)
        if (new.priority, new.is_prohibited) > (old.priority, old.is_prohibited):
            winners[identity] = new
    return [winner for winner in winners.values() if not winner.is_prohibited]


def _read_link(store: Store, link: Element, arcs: list[Element]) -> Iterator[Relationship]:
    ends: dict[str | None, list[End]] = defaultdict(list)
    for child in link:
        if child.get(TYPE) == "locator":
            pointer = store.resolve(child, child.get(HREF, ""))
            found = store.element(pointer)
            ends[child.get(_LABEL)].append(pointer if found is None else found)
        elif child.get(TYPE) == "resource":
            ends[child.get(_LABEL)].append(child)
    count = sum(len(ends[arc.get(_FROM)]) * len(ends[arc.get(_TO)]) for arc in arcs)
    if count > _MOST_RELATIONSHIPS_PER_CHILD * len(link):
        cause = (
            f"this link's arcs make {count:,} relationships, past the limit of "
            f"{_MOST_RELATIONSHIPS_PER_CHILD} for each of its elements"
        )
        raise store.error_at(link, cause)
    for arc in arcs:
        try:
            order, priority = float(arc.get("order", "1")), int(arc.get("priority", "0"))
        except ValueError as error:
            raise store.error_at(arc, "an arc's order or priority is not a number") from error
        for origin, target in itertools.product(ends[arc.get(_FROM)], ends[arc.get(_TO)]):
            yield Relationship(origin, target, arc, link, order, priority)
