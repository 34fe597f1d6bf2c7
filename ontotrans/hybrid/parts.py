"""The parts of the hybrid, each of which an experiment can switch off."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Parts:
    phrase: bool = True
    repairs: bool = True
    learning: bool = True  # from approved labels, beyond their exact matches
    heads: bool = True
    senses: bool = True
    ellipses: bool = True
    nesting: bool = True
