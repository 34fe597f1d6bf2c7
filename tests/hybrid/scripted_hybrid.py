"""The real hybrid, with its real phrase engine, around a model whose answers a test writes."""

from dataclasses import dataclass, field

from ontotrans.context import Context
from ontotrans.engines.engine import Candidate, MarkedText
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.engines.phrase.starter import Starter
from ontotrans.hybrid.pipeline import HybridPipeline
from ontotrans.hybrid.weights import read_weights
from ontotrans.languages import language_for
from ontotrans.pack import pack_for
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.proposals import Request
from tests.scripted import ScriptedEngine

ENGLISH, GERMAN = language_for("en"), language_for("de")


@dataclass
class ScriptedModel(ScriptedEngine):
    """It follows every hint, unless its script has the text."""

    fingerprint: str = "scripted"
    scored: list = field(default_factory=list)

    def takes_hints(self):
        return True

    takes_terms = inflects_terms = takes_hints

    def narrowed(self, beam_size):
        return self

    def shown(self, text):
        return text.text + "".join(f" [{part.translations[0]}]" for part in text.markup)

    def translate_with_terms(self, texts, progress):
        self.asked += [marked.text for marked in texts]
        return list(map(self._followed, texts))

    def scores(self, pairs, progress):
        self.scored += [translation for _, translation in pairs]
        return [-0.3] * len(pairs)

    def _followed(self, marked: MarkedText):
        if marked.text in self.script or not marked.markup:
            return self._candidates(marked.text)
        text, position = "", 0
        for part in marked.markup:
            text += self._candidates(marked.text[position : part.start])[0].text
            text, position = text + part.translations[0], part.end
        return [Candidate(text + self._candidates(marked.text[position:])[0].text)]


def hybrid(script=None, *, built_in=(), glossary=(), lexicon=(), use_cache=False, **options):
    return HybridPipeline(
        ENGLISH,
        GERMAN,
        engine=ScriptedModel(script or {}),
        glossary=TermIndex.of_pairs(glossary, ENGLISH),
        lexicon=TermIndex.of_pairs(lexicon, ENGLISH),
        learner=PhraseEngine("en", "de", Starter(tuple(built_in), use_cache=False)),
        built_in_pairs=tuple(built_in),
        use_cache=use_cache,
        fitted=read_weights(pack_for("en", "de").weights),
        **options,
    )


def under(*ancestors, siblings=(), definition=""):
    return Context(ancestors[:1], ancestors, siblings, definition)


def texts(pipeline, *labels, pairs=()):
    requests = [label if isinstance(label, Request) else Request(label) for label in labels]
    return [proposal.text for proposal in pipeline.translate(requests, pairs)]
