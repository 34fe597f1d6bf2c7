"""What surrounds a label: the one thing that ontologies hand to translation besides its text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Context:
    """Source-language labels of related concepts, and the concept's own definition."""

    parents: tuple[str, ...] = ()
    ancestors: tuple[str, ...] = ()  # nearest first, starting with the parents
    siblings: tuple[str, ...] = ()
    definition: str = ""
    is_relation: bool = False  # an object property, whose label is a verb
