"""Tables 2 and 4 of Dinu et al., on their test sets, from the models' raw output at beam 5.

    python -m evaluation.terms sentences quality [--append FOLDER --replace FOLDER]
    python -m evaluation.terms sentences latency [--append FOLDER --replace FOLDER]

The folders come from `models/finance-en-de/train.py --annotation METHOD --steps N`. With `--dev`,
sentences of WMT 2021 and 2022 with terms from Ding take the place of the test sets.
"""

import argparse
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from sacrebleu.metrics import BLEU

from evaluation.sets import LABELS
from ontotrans.engines.engine import UNKNOWN, MarkedText, Markup
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.files.reading import read_input, split_lines
from ontotrans.languages import language_for
from ontotrans.pack import pack_for
from ontotrans.progress import ignore_progress
from ontotrans.quality.scoring.metric import Corpus, compare
from ontotrans.quality.scoring.sacre import sacre_metrics
from ontotrans.terms.line_terms import read_line_terms
from ontotrans.terms.matching import TermIndex
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.training.neural.examples import Annotator, commonest_words

PARALLEL = LABELS.parent / "parallel"
EXACT, APPROXIMATE = ("wikt.727", "iate.414"), ("wikt.975", "iate.581")
STOCK = "google-t5/t5-small"
BEAM_SIZE = 5


@dataclass(frozen=True)
class Sentence:
    source: str
    reference: str
    terms: tuple[tuple[str, str], ...]


Feeding = Callable[[Sentence], MarkedText]


def load(name: str) -> list[Sentence]:
    if name == "dev":
        return dev_set()
    [path] = (PARALLEL / "terminology-test").glob(f"{name}.sentences.tsv*")
    pairs = [line.split("\t") for line in split_lines(read_input(path))]
    terms = read_line_terms(path.with_name(f"{name}.terminology.tsv"), len(pairs))
    return [Sentence(p[0], p[1], tuple(its)) for p, its in zip(pairs, terms, strict=True)]


def dev_set() -> list[Sentence]:
    pairs = list(read_pairs([PARALLEL / "general/wmt-2021-2022.tsv.xz"], "en", "de"))
    ding = read_pairs([PARALLEL / "terms/ding-headwords.tsv.xz"], "en", "de")
    index = TermIndex.of_pairs((pair for pair in ding if pair[0] != pair[1]), language_for("en"))
    common = commonest_words(source for source, _ in pairs)
    annotator = Annotator(index, language_for("de"), common, False)
    chance, sentences = random.Random(0), []
    for source, reference in chance.sample(pairs, 500):
        if terms := annotator.binding(source, reference):
            term = chance.choice(terms)
            sentences.append(
                Sentence(source, reference, ((source[term.start : term.end], term.target),))
            )
    return sentences[:300]


def whole_word(word: str, text: str, flags: int = 0) -> re.Match[str] | None:
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, flags)


def no_terms(sentence: Sentence) -> MarkedText:
    return MarkedText(sentence.source)


def with_terms(sentence: Sentence) -> MarkedText:
    markup: list[Markup] = []
    for source, target in sorted(sentence.terms, key=lambda term: -len(term[0])):
        spans = (
            match.span()
            for pattern in (rf"(?<!\w){re.escape(source)}(?!\w)", f"(?i){re.escape(source)}")
            for match in re.finditer(pattern, sentence.source)
        )
        free = (s for s in spans if all(s[1] <= m.start or s[0] >= m.end for m in markup))
        if span := next(free, None):
            markup.append(Markup(*span, (target,), (1.0,), "constraint"))
    return MarkedText(sentence.source, tuple(markup))


def as_hints(sentence: Sentence) -> MarkedText:
    text = with_terms(sentence)
    return replace(text, markup=tuple(replace(m, mode="inclusive") for m in text.markup))


def with_random_targets(sentences: list[Sentence]) -> list[Sentence]:
    """Each term gets the translation of another, which its reference does not have."""
    chance = random.Random(0)
    targets = sorted({target for sentence in sentences for _, target in sentence.terms})

    def other(sentence: Sentence) -> str:
        return chance.choice([t for t in targets if t.lower() not in sentence.reference.lower()])

    return [replace(s, terms=tuple((source, other(s)) for source, _ in s.terms)) for s in sentences]


def translated(engine: NeuralEngine, texts: list[MarkedText]) -> list[str]:
    found = engine.translate(texts, ignore_progress)
    return [its[0].text.replace(UNKNOWN, "") if its else "" for its in found]


def term_use(sentences: list[Sentence], texts: list[str]) -> float:
    """Whole words, without regard to case, since a term may open its sentence."""
    pairs = zip(sentences, texts, strict=True)
    used = [bool(whole_word(t, text, re.IGNORECASE)) for s, text in pairs for _, t in s.terms]
    return 100 * sum(used) / len(used)


def bleu_cell(sentences: list[Sentence], texts: list[str], baseline: list[str]) -> str:
    references = [sentence.reference for sentence in sentences]
    bleu = BLEU().corpus_score(texts, [references]).score
    if texts == baseline:
        return f"{bleu:.1f}"
    [metric] = [m for m in sacre_metrics(Corpus([[r] for r in references])) if m.name == "BLEU-4"]
    other = compare(metric, metric.statistics(texts), metric.statistics(baseline))
    return f"{bleu:.1f} ({bleu - other.score:+.1f}, p={other.p_value:.3f})"


def quality(models: dict[str, str | None], names: list[str]) -> None:
    sets = [load(name) for name in names]
    print("| system | " + " | ".join(f"{name} term use | BLEU" for name in names) + " |")
    print("| --- |" + " ---: |" * 2 * len(sets))

    def row(title: str, model: str | None, feeding: Feeding, how: str = "") -> None:
        is_forced = how == "constrained"
        engine = NeuralEngine("en", "de", model, "cpu", constrained=is_forced, beam_size=BEAM_SIZE)
        compared = model if title.startswith("shipped") else STOCK
        plain = NeuralEngine("en", "de", compared, "cpu", beam_size=BEAM_SIZE)
        cells = []
        for name, sentences in zip(names, sets, strict=True):
            if how == "random" and name not in (EXACT[1], "dev"):
                cells += ["", ""]
                continue
            given = with_random_targets(sentences) if how == "random" else sentences
            texts = translated(engine, list(map(feeding, given)))
            baseline = translated(plain, list(map(no_terms, sentences)))
            cells += [f"{term_use(given, texts):.1f}", bleu_cell(sentences, texts, baseline)]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)

    for title, model in models.items():
        if title in ("stock", "shipped"):
            row(f"{title}, no terms", model, no_terms)
        if model == STOCK:
            row(f"{title}, constrained decoding", model, with_terms, "constrained")
        else:
            row(f"{title}, terms", model, with_terms)
        if title == "shipped":
            row(f"{title}, random terms", model, with_terms, "random")
            row(f"{title}, wrong hints", model, as_hints, "random")


def latency(models: dict[str, str | None], names: list[str], count: int) -> None:
    """Each sentence runs without and with its terms in turn, so that a load hits both alike."""
    everything = [sentence for name in names if name not in APPROXIMATE for sentence in load(name)]
    sentences = random.Random(0).sample(everything, min(count, len(everything)))
    print("| system | P99 without terms | with | ratio | median without | with |")
    print("| --- |" + " ---: |" * 5)
    for title, model in models.items():
        engine = NeuralEngine(
            "en", "de", model, "cpu", False, constrained=model == STOCK, beam_size=BEAM_SIZE
        )
        seconds = np.zeros((len(sentences), 2))
        for index in (0, *range(len(sentences))):  # the first loads the model
            for side, feeding in enumerate((no_terms, with_terms)):
                start = time.perf_counter()
                translated(engine, [feeding(sentences[index])])
                seconds[index, side] = time.perf_counter() - start
        slowest, middle = np.percentile(seconds, [99, 50], axis=0)
        cells = [*slowest, slowest[1] / slowest[0], *middle]
        print(f"| {title} | {' | '.join(f'{cell:.2f}' for cell in cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["quality", "latency"])
    for flag in ("--append", "--replace"):
        parser.add_argument(flag, metavar="FOLDER")
    parser.add_argument("--shipped", metavar="FOLDER", default=pack_for("en", "de").model)
    parser.add_argument("--only", action="append", help="stock, append, replace or shipped")
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--sentences", type=int, default=200, help="to time")
    options = parser.parse_args()
    trials = {"stock": STOCK, "append": options.append, "replace": options.replace}
    models = {title: model for title, model in trials.items() if model} | {
        "shipped": options.shipped
    }
    models = {title: model for title, model in models.items() if title in (options.only or models)}
    names = ["dev"] if options.dev else [*EXACT, *APPROXIMATE]
    if options.part == "quality":
        quality(models, names)
    else:
        latency(models, names, options.sentences)
