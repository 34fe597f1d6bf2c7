"""An engine whose answers a test writes, and the jobs run with it."""

import re
from dataclasses import dataclass, field

from ontotrans import Translator
from ontotrans.engines.engine import Candidate


@dataclass
class ScriptedEngine:
    """Answers from its script; otherwise it adds "ung" to each ordinary word."""

    script: dict = field(default_factory=dict)
    unknown_characters: str = "§<{}Ä½"
    window: int = 1000
    asked: list = field(default_factory=list)
    name: str = "scripted"
    notices: tuple = ()

    def translate(self, texts, progress):
        self.asked += texts
        return [self._candidates(text) for text in texts]

    def can_copy(self, character):
        return character not in self.unknown_characters

    def fits(self, text):
        return len(text) <= self.window

    def usual_spelling(self, word):
        return word.lower() if word.lower() in ("cash", "tax", "other", "assets") else None

    def _candidates(self, text):
        unscripted = re.sub(r"\b([A-Za-z][a-z]+)\b", r"\1ung", text)
        answer = self.script.get(text, self.script.get(text.removesuffix("."), unscripted))
        answers = [answer] if isinstance(answer, str) else answer
        return [Candidate(text, -0.01 * rank) for rank, text in enumerate(answers)]


def scripted_translator(script=None, *, engine=None, **options):
    translator = Translator(engine="neural", device="cpu", **options)
    object.__setattr__(translator._pipeline, "engine", engine or ScriptedEngine(script or {}))
    return translator
