"""Neural models whose answers a test writes, and the default pipeline around them."""

import re
from dataclasses import dataclass, field, replace

from ontotrans import Translator
from ontotrans.assembly import assemble
from ontotrans.context import Context
from ontotrans.engines.engine import Engine, Output
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.engines.phrase.starter import Starter
from ontotrans.languages import language_for
from ontotrans.options import RunOptions
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.sources import SOURCES
from ontotrans.translation.types import Request

ENGLISH, GERMAN = language_for("en"), language_for("de")


@dataclass
class ScriptedEngine(Engine):
    """Answers from its script; otherwise it adds "ung" to each ordinary word."""

    script: dict = field(default_factory=dict)
    unknown_characters: str = "§<{}Ä½"
    window: int = 1000
    asked: list = field(default_factory=list)
    name: str = "scripted"
    fingerprint: str | None = None

    def translate(self, texts, progress):
        self.asked += [self.shown(marked) for marked in texts]
        return list(map(self.answer, texts))

    def answer(self, marked):
        return self.outputs(self.shown(marked))

    def outputs(self, text):
        unscripted = re.sub(r"\b([A-Za-z][a-z]+)\b", r"\1ung", text)
        answer = self.script.get(text, self.script.get(text.removesuffix("."), unscripted))
        answers = [answer] if isinstance(answer, str) else answer
        return [Output(text, -0.05 * rank) for rank, text in enumerate(answers)]

    def scores(self, pairs, progress):
        return [-0.3] * len(pairs)

    def can_copy(self, character):
        return character not in self.unknown_characters

    def fits(self, text):
        return len(text) <= self.window

    def usual_spelling(self, word):
        return word.lower() if word.lower() in ("cash", "tax", "other", "assets") else None


class HintedEngine(ScriptedEngine):
    """It follows every term and hint, unless its script has the text."""

    def takes_hints(self):
        return True

    takes_terms = inflects_terms = takes_hints

    def answer(self, marked):
        if marked.text in self.script or not marked.markup:
            return self.outputs(marked.text)
        text, position = "", 0
        for part in marked.markup:
            text += self.outputs(marked.text[position : part.start])[0].text
            text, position = text + part.translations[0], part.end
        return [Output(text + self.outputs(marked.text[position:])[0].text)]


def scripted_translator(script=None, *, engine=None, finance=False, **options):
    """The default engine. Without the built-in pairs, which would answer in the script's place."""
    return Translator(model=engine or ScriptedEngine(script or {}), finance=finance, **options)


def hybrid(
    script=None, *, built_in=(), glossary=(), lexicon=(), senses=None, sources=SOURCES, **settings
):
    """The default pipeline, with these pairs in place of the built-in ones."""
    model = HintedEngine(script or {}, fingerprint="hinted")
    pipeline, _ = assemble("en", "de", RunOptions(finance=False), cache=False, model=model)
    knowledge = replace(
        pipeline.knowledge,
        glossary=TermIndex.of_pairs(glossary, ENGLISH),
        lexicon=TermIndex.of_pairs(lexicon, ENGLISH),
        learner=PhraseEngine("en", "de", Starter(tuple(built_in), use_cache=False)),
        built_in_pairs=tuple(built_in),
        senses=senses,
    )
    sources = sources if isinstance(sources, dict) else {name: SOURCES[name] for name in sources}
    return replace(pipeline, knowledge=knowledge, sources=sources, **settings)


def under(*ancestors, siblings=(), definition=""):
    return Context(ancestors[:1], ancestors, siblings, definition)


def texts(pipeline, *labels, pairs=()):
    requests = [label if isinstance(label, Request) else Request(label) for label in labels]
    return [proposal.text for proposal in pipeline.translate(requests, pairs)]


def choice(pipeline, label, pairs=()):
    """The task of a label that has only one, and its candidates."""
    request = label if isinstance(label, Request) else Request(label)
    [found] = replace(pipeline, keeps_choices=True).translate([request], pairs)
    [only] = found.choices
    return only
