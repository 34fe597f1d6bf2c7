"""All that a run has to translate with, and what that means for one task."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ontotrans.context import Context
from ontotrans.engines.engine import Engine
from ontotrans.engines.phrase.consulting import Consultant
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.languages.language import Language
from ontotrans.terms.matching import Match, TermIndex, overlaps
from ontotrans.translation.knowledge.memory import Pair, as_lessons
from ontotrans.translation.knowledge.near_matches import NearMatches
from ontotrans.translation.knowledge.rewording import openings, with_own_opening, with_own_word
from ontotrans.translation.knowledge.senses import Senses
from ontotrans.translation.knowledge.styles import Style
from ontotrans.translation.knowledge.usage import Usage
from ontotrans.translation.knowledge.vocabulary import Vocabulary
from ontotrans.translation.numbers import Separators
from ontotrans.translation.rules import forbidden_words, without_forbidden
from ontotrans.translation.segments import wording
from ontotrans.translation.tasks import TaskMaker, cuts
from ontotrans.translation.types import NearMatch, Request, Task
from ontotrans.translation.words import contains, words_of

# The ways in which the other labels of a file bear on one. `docs/translating.md` describes each.
WHOLE_FILE = frozenset({"usage", "heads", "senses", "ellipses", "nesting"})

_NOWHERE = Context()
_NEAR_MATCHES = 3
# After a longer parent the model loses sight of the label itself.
_LONGEST_PARENT = 10  # words


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    source: Language
    target: Language
    separators: tuple[Separators, Separators] = (Separators(), Separators())  # of their numbers
    region: str = ""  # of the target, such as "CH"
    glossary: TermIndex
    lexicon: TermIndex
    built_in_terms: TermIndex | None = None
    built_in_pairs: tuple[tuple[str, str], ...] = ()
    senses: Senses | None = None
    styles: tuple[Style, ...] = ()  # to choose from
    style: Style | None = None
    model: Engine | None = None  # the neural one
    large_model: Engine | None = None  # for the labels in doubt
    learner: PhraseEngine  # built from the built-in pairs and the approved labels
    own_phrase_model: PhraseEngine | None = None  # gives the candidates in the learner's place
    approved: Sequence[Pair] = ()
    uses: frozenset[str] = WHOLE_FILE

    @property
    def phrase_engine(self) -> PhraseEngine:
        return self.own_phrase_model or self.learner

    @property
    def engine(self) -> Engine:
        """The main one, to whose vocabulary and window the tasks are fitted."""
        return self.model or self.phrase_engine

    @cached_property
    def tasks(self) -> TaskMaker:
        indexes = self.glossary, self.lexicon, self.built_in_terms
        return TaskMaker(self.source, self.target, self.engine, *indexes)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.approved, self.source, self.target)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        approved = ((pair.source, pair.target) for pair in self.approved)
        own = [*self.glossary.pairs(), *self.lexicon.pairs(), *approved]
        return Vocabulary(tuple(self.built_in_pairs), own, self.source)

    @cached_property
    def consultant(self) -> Consultant | None:
        return None if self.learner.is_empty else self.learner.consultant

    @cached_property
    def _built_in_labels(self) -> NearMatches:
        return _indexed(self.built_in_pairs, self.source)

    def taught(self, pairs: Sequence[Pair]) -> "Knowledge":
        lessons = as_lessons(pairs, self.source)
        approved = [replace(pair, source=self.tasks.plain(pair.source)) for pair in lessons]
        learner = self.learner.taught([(pair.source, pair.target) for pair in approved])
        return replace(self, approved=approved, learner=learner)

    def restyled(self, task: Task, text: str) -> str:
        """In the file's style, unless the user's own terms ask for another."""
        text = with_own_opening(task, text)
        if not self.style:
            return text
        own = (target for term in (*task.terms, *task.mined) for target in term.targets)
        marked = (target for markup in task.markup for target in markup.translations)
        return self.style.restyled(text, kept=" ".join([task.text, *own, *marked]))

    def with_context(self, task: Task, request: Request) -> Task:
        """The task with what its label's place in the ontology means for it."""
        context, uses = request.context, self.uses
        roles = {wording(role, self.source) for role in request.roles if "nesting" in uses}
        return replace(
            task,
            context=context,
            senses=self.senses.chosen(task, context) if self.senses and "senses" in uses else (),
            continues=_parent_to_continue(task, context.ancestors) if "ellipses" in uses else "",
            roles=tuple(sorted(role for role in roles if _is_inside(role, task.text))),
        )

    def with_evidence(self, task: Task) -> Task:
        """The task with what the approved labels and the built-in ones say about it."""
        if "usage" not in self.uses:
            return self.with_best_hints(task)
        if self.consultant:
            recased = self.consultant.inside_a_text
            nested = tuple(replace(m, targets=(recased(m.targets[0]),)) for m in task.nested)
            task = replace(task, nested=nested)
        task = self.with_best_hints(task)
        near = self.usage.labels.find(task.text, task.context.parents) or [
            match
            for match in self._built_in_labels.find(task.text)
            if not _lacks_a_term(match, task.learned, task)
        ]
        near = [match for match in near if not _breaks_glossary(match, task)]
        familiarity = self.usage.familiarity(task.text)
        return replace(task, near=tuple(near[:_NEAR_MATCHES]), familiarity=familiarity)

    def with_best_hints(self, task: Task, unseen: bool = False) -> Task:
        """The task with the best hint for each part. `unseen` ignores its own approved pair."""
        nested, chosen = (without_forbidden(task, its) for its in (task.nested, task.senses))
        task = replace(task, nested=nested, senses=chosen)
        learned, lexicon = list[Match](), list(task.hints)
        if style := self.style:
            lexicon = [hint if hint in task.mined else style.hint(hint) for hint in lexicon]
        offered = tuple(lexicon)
        if "usage" in self.uses and self.consultant:
            learned = list(without_forbidden(task, self.usage.terms(task, self.consultant, unseen)))
            offered = without_forbidden(task, (self._reworded(task, h, learned) for h in offered))
            lexicon = [hint for hint in offered if not self.usage.contradicts(task.text, hint)]
        task = replace(task, offered=offered, learned=tuple(learned))
        if opening := openings(task):  # the model gets the usual one, which is then replaced
            learned, lexicon = learned[1:], [opening[0], *lexicon]
        # The user's lexicon knows better than ours which senses there are.
        senses = [sense for sense in task.senses if _is_offered(sense, task.mined)]
        hidden = [span for span in task.protected if span.kind == "hidden"]
        hints: list[Match] = []
        longest_first = sorted(
            [*learned, *task.nested, *senses, *lexicon], key=lambda hint: hint.start - hint.end
        )
        for hint in longest_first:
            is_free = not overlaps(hint, [*hints, *task.terms, *hidden])
            if is_free and not cuts(hint, task.protected):
                hints.append(hint)
        return replace(
            task,
            hints=tuple(sorted(hints, key=lambda hint: hint.start)),
            mined=tuple(hint for hint in task.mined if hint in hints),
        )

    def _reworded(self, task: Task, hint: Match, learned: Sequence[Match]) -> Match:
        """A built-in term with the file's own word for a shorter term inside it."""
        if not self.built_in_terms or hint in task.mined or self.usage.confirms(task.text, hint):
            return hint
        for term in learned:
            is_inside = hint.start <= term.start and term.end <= hint.end
            is_shorter = len(term.source) < hint.end - hint.start
            usual = self.built_in_terms.whole(term.source) if is_inside and is_shorter else None
            if usual and self.usage.has_replaced(term.source, usual):
                hint = with_own_word(hint, usual, term, self.target)
        return hint


@lru_cache(1)  # the review page translates again after each decision
def _indexed(pairs: tuple[tuple[str, str], ...], language: Language) -> NearMatches:
    return NearMatches((Pair(*pair, _NOWHERE) for pair in pairs), language, is_approved=False)


def _parent_to_continue(task: Task, ancestors: Sequence[str]) -> str:
    """For a label such as "of which secured", the nearest ancestor that stands on its own."""
    language = task.source
    if not language.continued("", task.text):
        return ""
    texts = (wording(ancestor, language) for ancestor in ancestors)
    parent = next((text for text in texts if not language.continued("", text)), "")
    return parent if len(words_of(parent)) <= _LONGEST_PARENT else ""


def _is_inside(part: str, text: str) -> bool:
    found = re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text, re.I) if part else None
    return found is not None and len(part) < len(text)


def _breaks_glossary(match: NearMatch, task: Task) -> bool:
    """To be like such a label, a candidate would have both its word and the glossary's."""
    is_forbidden = bool(forbidden_words(task.forbidden, task.terms, task.target, match.target))
    return is_forbidden or _lacks_a_term(match, task.terms, task)


def _lacks_a_term(match: NearMatch, terms: Sequence[Match], task: Task) -> bool:
    return any(
        contains(match.source, term.source, task.source)
        and not any(contains(match.target, target, task.target) for target in term.targets)
        for term in terms
    )


def _is_offered(sense: Match, mined: Sequence[Match]) -> bool:
    rivals = [hint for hint in mined if overlaps(hint, [sense])]
    return all(sense.targets[0] in hint.targets for hint in rivals)
