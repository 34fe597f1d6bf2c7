"""What a new glossary entry and the approved labels do to those that nobody has reviewed."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from ontotrans.context import Context
from ontotrans.engines.engine import Engine
from ontotrans.languages import language_for
from ontotrans.ontology.properties import local_part
from ontotrans.options import LlmOptions, RunOptions
from ontotrans.page.marks import Terms
from ontotrans.page.workspace import Snapshot
from ontotrans.project.taught_terms import overridden, term_key
from ontotrans.review import decisions
from ontotrans.review.babelon import ReviewRow
from ontotrans.review.details import Details, RowDetails
from ontotrans.review.influence import MARKER, Lessons
from ontotrans.review.language_pair import LanguagePair
from ontotrans.terms.matching import Match
from ontotrans.translation.knowledge.memory import Pair
from ontotrans.translation.rules import binding_terms, missing_terms
from ontotrans.translation.types import Proposal, Request

if TYPE_CHECKING:
    from ontotrans.translation.pipeline import Pipeline

_SIBLINGS_PER_SIDE = 10  # as in a run
_BRACKETED = re.compile(r"\[[^\[\]]+\]|\([^()]+\)")


@dataclass(frozen=True)
class NewTerm:
    source: str
    target: str  # `a|b` are alternatives, as in a glossary

    @property
    def targets(self) -> list[str]:
        return [part.strip() for part in self.target.split("|") if part.strip()]

    def with_like_brackets(self) -> "NewTerm":
        """A label keeps its own brackets, so "total" as "[Summe]" would give "[[Summe]]"."""
        around = "[]" if MARKER.fullmatch(self.source) else ""
        targets = [text[1:-1] if _BRACKETED.fullmatch(text) else text for text in self.targets]
        if around or (targets != self.targets and not _BRACKETED.fullmatch(self.source)):
            return replace(self, target="|".join(around[:1] + t + around[1:] for t in targets))
        return self

    def taught(self, terms: Terms, language: str) -> Terms:
        pairs = [(self.source, target) for target in self.targets]
        return replace(terms, glossary=overridden(terms.glossary, pairs, language))

    def breaches(self, rows: Mapping[str, ReviewRow], taught: Terms) -> list[str]:
        """The rows that have the term, outside any longer one, and lack its translation."""
        key = term_key(self.source)
        # A quick first sieve. No inflection changes this much of a word's start.
        start = max(key.split(), key=len, default="")[:2]
        return [
            id_
            for id_, row in rows.items()
            if start in (source := row.key[2]).casefold()
            and missing_terms(self._terms_in(source, taught), taught.target, row.translation)
        ]

    def _terms_in(self, source: str, taught: Terms) -> list[Match]:
        terms = binding_terms(taught.glossary, source, taught.glossary.language)
        return [term for term in terms if term_key(term.source) == term_key(self.source)]


@dataclass(frozen=True)
class Retranslation:
    proposal: Proposal
    maker: str
    lessons: str  # the digest of the approved labels that it was made from

    def row(self, old: ReviewRow) -> ReviewRow:
        it = self.proposal
        return decisions.proposed(old, it.text, self.maker, it.messages, it.confidence, it.reasons)

    def details(self, old: RowDetails) -> RowDetails:
        it = self.proposal
        new = old.with_proposal(it.text, it.alternatives, it.translator)
        return replace(new, lessons=self.lessons)


class Retranslator:
    """Translates as the run did. `model` takes the place of the neural model that it names."""

    def __init__(
        self, pair: LanguagePair, llm: LlmOptions | None = None, model: Engine | None = None
    ) -> None:
        self._pair, self._llm, self._model = pair, llm, model
        self._language = language_for(pair.source)
        self._loaded: tuple[RunOptions, Pipeline] | None = None
        self._lock = threading.Lock()
        self.notices: Sequence[str] = ()  # such as that a language model is asked no more

    @property
    def has_llm(self) -> bool:
        return self._llm is not None

    @property
    def llm_usage(self) -> dict[str, object] | None:
        llm = self._loaded[1].llm if self._loaded else None
        return llm.usage if llm else None

    def prepare(self, options: RunOptions) -> None:
        """Loads the models, so that the first decision does not wait for them."""
        with self._lock:
            knowledge = self._pipeline(options).knowledge
            for engine in (knowledge.engine, knowledge.phrase_engine):
                engine.usual_spelling("a")

    def translate(self, ids: Sequence[str], snapshot: Snapshot) -> dict[str, Retranslation]:
        rows, details = snapshot.rows, snapshot.details
        places = _Places(rows, details)
        # "Of which secured" may get its parent's translation in front, so that is made too.
        leaning = (id_ for id_ in ids if self._language.continued("", rows[id_].key[2]))
        asked = list(dict.fromkeys([*ids, *filter(None, map(places.open_parent, leaning))]))
        requests, settled = [places.request(id_) for id_ in asked], places.settled(asked)
        approved = [places.pair(row) for row in rows.values() if row.is_approved]
        pairs = [*approved, *_kept_pairs(details, self._pair.target)]
        with self._lock:
            pipeline = self._pipeline(snapshot.options).with_glossary(snapshot.terms.glossary)
            whole_file = (Request(row.key[2]) for row in rows.values() if row.is_live)
            pipeline = pipeline.styled(whole_file, pairs, ())
            # No later run has these very approvals, so its choices are not worth saving.
            found = replace(pipeline, use_cache=False).translate(requests, pairs, settled)
            self.notices = pipeline.notices
        lessons = Lessons(rows.values(), self._language)
        return {
            id_: Retranslation(
                proposal,
                (proposal.translator or pipeline.name)
                if proposal.origin == "model"
                else proposal.origin,
                lessons.digest(rows[id_].key[2], details.of(rows[id_]).path),
            )
            for id_, proposal in zip(ids, found, strict=False)
        }

    def _pipeline(self, options: RunOptions) -> "Pipeline":
        from ontotrans.assembly import assemble  # slow to import

        if self._loaded is None or self._loaded[0] != options:
            # A reviewer cannot wait for training.
            quick = replace(options, adapt=False)
            pair = self._pair.source, self._pair.target
            pipeline, _ = assemble(*pair, quick, model=self._model, llm=self._llm)
            # The budget is for the whole sitting.
            llm = self._loaded[1].llm if self._loaded else pipeline.llm
            self._loaded = options, replace(pipeline, llm=llm)
        return self._loaded[1]


class _Places:
    """Each row's place in the ontology, as far as the details tell it."""

    def __init__(self, rows: Mapping[str, ReviewRow], details: Details) -> None:
        self._rows, self._details = rows, details
        self._families: dict[tuple[object, ...], list[str]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)  # by concept
        self._open: dict[tuple[str, ...], str] = {}  # by the path that their children have
        for id_, row in rows.items():
            path, kind = details.of(row).path, row["predicate_id"]
            if row.is_live and _is_name(kind):
                self._families[path, kind].append(id_)
                self._names[row.key[0]].append(row["source_value"])
                if not row.is_approved:
                    self._open.setdefault((*path, row.key[2]), id_)

    def open_parent(self, id_: str) -> str | None:
        return self._open.get(self._details.of(self._rows[id_]).path)

    def pair(self, row: ReviewRow) -> Pair:
        context = _context(self._details.of(row))
        return Pair(row["source_value"], row.translation, context, row["predicate_id"])

    def request(self, id_: str) -> Request:
        row = self._rows[id_]
        text, kind, its = row["source_value"], row["predicate_id"], self._details.of(row)
        family = self._family(id_)
        at = family.index(id_) if family else 0
        near = family[max(0, at - _SIBLINGS_PER_SIDE) : at + _SIBLINGS_PER_SIDE + 1]
        siblings = tuple(self._rows[other].key[2] for other in near if other != id_)
        groups = ((its.path, kind),) if family else ()
        roles = tuple(name for name in self._names[row.key[0]] if name != text and _is_name(kind))
        return Request(text, replace(_context(its), siblings=siblings), kind, groups, roles=roles)

    def settled(self, ids: Sequence[str]) -> list[tuple[Request, str]]:
        """The siblings of these rows that keep their translation."""
        others = dict.fromkeys(x for id_ in ids for x in self._family(id_) if x not in ids)
        return [
            (Request(row.key[2], sibling_groups=(self._group(row),)), row.translation)
            for row in (self._rows[id_] for id_ in others)
        ]

    def _group(self, row: ReviewRow) -> tuple[tuple[str, ...], str]:
        return self._details.of(row).path, row["predicate_id"]

    def _family(self, id_: str) -> list[str]:
        row = self._rows[id_]
        group = self._group(row)
        return self._families.get(group, []) if group[0] and row.is_live else []


def _context(details: RowDetails) -> Context:
    path = details.path
    return Context(path[-1:], path[::-1], (), details.definition, details.is_relation)


def _kept_pairs(details: Details, language: str) -> Iterator[Pair]:
    for (_, kind, source, its_language), its in details.rows.items():
        if its.kept and its_language == language.lower():
            yield from (Pair(source, text, _context(its), kind) for text in its.kept)


@cache
def _is_name(predicate: str) -> bool:
    """Neither a synonym nor a definition."""
    name = local_part(predicate)
    return name not in ("altLabel", "hiddenLabel") and name.lower().endswith(("label", "name"))
