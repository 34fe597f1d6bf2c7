import random

import pytest
import snowballstemmer
from nltk.translate.meteor_score import meteor_score
from nltk.translate.nist_score import corpus_nist
from sacrebleu.metrics import BLEU, CHRF, TER

from ontotrans import OntotransError
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.scores import score
from ontotrans.terms.loading import load_terms

WORDS = ["Steuer", "Steuern", "auf", "Ertrag", "sonstige", "Sonstigen", "Kasse", "und", "Zins"]


def noisy(sentences, rate, seed):
    chance = random.Random(seed)
    return [
        " ".join(chance.choice(WORDS) if chance.random() < rate else w for w in sentence.split())
        for sentence in sentences
    ]


REFERENCES = noisy(["x " * (6 + n % 5) for n in range(60)], 1, 0)
OTHER_REFERENCES = noisy(REFERENCES, 0.3, 1)
HYPOTHESES = [text.rpartition(" ")[0] for text in noisy(REFERENCES, 0.3, 2)]


def scores(hypotheses, *reference_sets, lowercase=False, **options):
    corpus = Corpus(list(zip(*reference_sets, strict=True)), None, "de", lowercase)
    return {found.name: found for found in score(hypotheses, corpus, **options)}


@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize("references", [[REFERENCES], [REFERENCES, OTHER_REFERENCES]])
def test_scores_and_signatures_are_sacrebleus(references, lowercase):
    found = scores(HYPOTHESES, *references, lowercase=lowercase)
    for name, metric in {
        "BLEU-2": BLEU(lowercase=lowercase, max_ngram_order=2),
        "BLEU-4": BLEU(lowercase=lowercase),
        "chrF": CHRF(lowercase=lowercase),
        "TER": TER(case_sensitive=not lowercase),
    }.items():
        assert found[name].value == pytest.approx(metric.corpus_score(HYPOTHESES, references).score)
        assert found[name].signature == str(metric.get_signature())


def test_nist_is_nltks():
    expected = corpus_nist([[text.split()] for text in REFERENCES], [h.split() for h in HYPOTHESES])
    assert scores(HYPOTHESES, REFERENCES)["NIST"].value == pytest.approx(expected)


def test_meteor_is_nltks_without_synonyms():
    class Plain:
        stem = staticmethod(snowballstemmer.stemmer("german").stemWord)
        synsets = staticmethod(lambda word: [])

    each = [
        meteor_score([a.split(), b.split()], text.split(), stemmer=Plain, wordnet=Plain)
        for text, a, b in zip(HYPOTHESES, REFERENCES, OTHER_REFERENCES, strict=True)
    ]
    found = scores(HYPOTHESES, REFERENCES, OTHER_REFERENCES)["METEOR"].value
    assert found == pytest.approx(100 * sum(each) / len(each))


def test_perfect_short_labels_have_no_bleu_4_but_exact_matches_and_chrf():
    labels = ["Kasse", "Sonstige Steuern"]
    found = scores(labels, labels)
    assert [found[name].value for name in ("BLEU-4", "exact", "chrF")] == [0, 2, 100]


def test_exact_matches_take_any_reference_and_case_only_on_request():
    references = ["Kasse", "Zins", "Steuer"], ["Geld", "Zinsen", "Abgabe"]
    assert scores(["Geld", "zins", ""], *references)["exact"].value == 1
    assert scores(["Geld", "zins", ""], *references, lowercase=True)["exact"].value == 2


def test_term_use_counts_inflected_terms(write):
    glossary, _ = load_terms([write("g.tsv", "provision\tRückstellung\ntax\tSteuer")], "en", "de")
    corpus = Corpus([["x"]] * 3, ["Tax provisions", "Provisions", "Cash"], "de")
    found = score(["Steuerrückstellungen", "Regeln", "Steuer"], corpus, glossary)[-1]
    assert (found.name, found.value) == ("term use", pytest.approx(200 / 3))


def test_the_bootstrap_tells_a_real_difference_from_chance():
    def chrf(first, other):
        return scores(first, REFERENCES, other=other)["chrF"].comparison

    better = chrf(noisy(REFERENCES, 0.1, 3), noisy(REFERENCES, 0.5, 4))
    assert better.p_value < 0.01
    assert better.interval[0] > 0
    alike = chrf(noisy(REFERENCES, 0.3, 3), noisy(REFERENCES, 0.3, 4))
    assert alike.p_value > 0.05
    assert alike.interval[0] < 0 < alike.interval[1]
    assert chrf(HYPOTHESES, HYPOTHESES).p_value == 1


def test_different_lengths_are_an_error():
    with pytest.raises(OntotransError, match="59 segments for 60 references"):
        scores(HYPOTHESES[1:], REFERENCES)
