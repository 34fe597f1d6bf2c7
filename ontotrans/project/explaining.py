"""Translate one label as a run would, and keep all that led to the result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontotrans.errors import InputError, OntotransError
from ontotrans.languages.language import Language
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Reading
from ontotrans.ontology.properties import local_part
from ontotrans.project.inputs import Inputs
from ontotrans.project.plan import Scope, make_plan
from ontotrans.project.reuse import approved_pairs, pairs_by_concept
from ontotrans.project.taught_terms import with_taught_terms
from ontotrans.review.babelon import ReviewFile, read_review_file
from ontotrans.review.details import Details, read_details
from ontotrans.translation.explanation import ShownPhrase, shown
from ontotrans.translation.knowledge.memory import Pair, text_key
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.segments import wording
from ontotrans.translation.types import Request
from ontotrans.translation.words import words_of


@dataclass(frozen=True)
class Explanation:
    label: str
    concept: str
    ancestors: tuple[str, ...]  # nearest first
    translation: str
    origin: str
    confidence: float | None
    reasons: tuple[str, ...]
    flags: tuple[str, ...]
    phrases: tuple[ShownPhrase, ...]
    exchanges: tuple[dict[str, str], ...]  # each request to a language model, with its reply


def explain_text(pipeline: Pipeline, label: str) -> list[Explanation]:
    request = Request(label)
    return _explained(pipeline, {request: ""}, [request], (), ())


def explain_in_file(
    pipeline: Pipeline, wanted: str, path: Path, reading: Reading, scope: Scope, review: Path | None
) -> list[Explanation]:
    """`wanted` is a label, or a concept's IRI or name. There is one result for each place."""
    ontology = Inputs([path], reading, Destination(), [review] if review else []).ontology
    rows, details = ReviewFile(), Details()
    if review:
        rows, details = read_review_file(review), read_details(review)
        pair = reading.source_language, reading.target_language
        pipeline = pipeline.with_glossary(
            with_taught_terms(pipeline.knowledge.glossary, review, *pair)
        )
    plan = make_plan(str(path), ontology, reading, scope, rows, details)

    def is_wanted(subject: str, text: str) -> bool:
        return wanted in (subject, local_part(subject)) or text_key(text) == text_key(wanted)

    places = {its: x.subject for x, its in plan.requests.items() if is_wanted(x.subject, x.text)}
    if not places:
        if any(is_wanted(label.subject, label.text) for label in plan.kept):
            raise InputError(path, f'"{wanted}" has a translation already; see --retranslate')
        raise InputError(path, f'no label or concept that is translated is "{wanted}"')
    pairs = [*approved_pairs(plan, reading), *plan.pairs, *pairs_by_concept(plan, pipeline)]
    pipeline = pipeline.styled(plan.requests.values(), pairs, plan.settled)
    needed = _bearing_on(places, plan.requests.values(), pipeline.knowledge.source)
    return _explained(pipeline, places, needed, pairs, plan.settled)


def _bearing_on(
    places: Iterable[Request], requests: Iterable[Request], language: Language
) -> list[Request]:
    """The labels that are near the places, or inside those. No other changes their translation."""

    def spaced(text: str) -> str:
        return f" {' '.join(words_of(wording(text, language)))} "

    near = (t for r in places for t in (r.text, *r.context.ancestors, *r.context.siblings))
    joined = "|".join(map(spaced, dict.fromkeys(near)))
    return [request for request in requests if spaced(request.text) in joined]


def _explained(
    pipeline: Pipeline,
    places: dict[Request, str],
    requests: Sequence[Request],
    pairs: Iterable[Pair],
    settled: Iterable[tuple[Request, str]],
) -> list[Explanation]:
    if not pipeline.weights:
        raise OntotransError("explain shows how the hybrid chooses, so it needs --engine hybrid")
    found = replace(pipeline, keeps_choices=True).translate(requests, pairs, settled)
    proposals = dict(zip(requests, found, strict=True))
    exchanges = pipeline.llm.exchanges if pipeline.llm else {}
    return [
        Explanation(
            request.text,
            concept,
            request.context.ancestors,
            proposal.text,
            proposal.translator or proposal.origin,
            proposal.confidence,
            proposal.reasons,
            proposal.messages,
            tuple(
                shown(*choice, pipeline.knowledge.engine)
                for choice in proposal.choices
                if choice[1] or not pipeline.llm
            ),
            tuple({"request": x.request, "reply": x.reply} for x in exchanges.get(request, ())),
        )
        for request, concept in places.items()
        for proposal in [proposals[request]]
    ]
