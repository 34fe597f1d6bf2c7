"""What goes into translation, and what comes out."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from ontotrans.context import Context
from ontotrans.engines.engine import Markup

Origin = Literal["memory", "glossary", "model", "copy", "review"]


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    context: Context = field(default_factory=Context)
    kind: str = ""  # the property or role; remembered labels of the same kind are preferred
    # Different labels that share one of these must get different translations.
    sibling_groups: tuple[Hashable, ...] = ()
    markup: tuple[Markup, ...] = ()  # only for an engine that takes it
    terms: tuple[tuple[str, str], ...] = ()  # a glossary for this text alone
    roles: tuple[str, ...] = ()  # the other labels of its concept


@dataclass(frozen=True, slots=True)
class Proposal:
    text: str
    origin: Origin
    flags: tuple[str, ...] = ()  # why a person should look at it
    alternatives: tuple[str, ...] = ()  # other translations that pass every check, best first
    confidence: float | None = None  # the chance that a reviewer leaves it as it is
    reasons: tuple[str, ...] = ()  # for the confidence
