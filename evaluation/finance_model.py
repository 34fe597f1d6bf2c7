"""Score the finance model on labels: with and without hints, with a glossary, and its inflection.

python evaluation/finance_model.py (labels | test | glossary | inflection)... [--model FOLDER]
"""

import argparse
import csv
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from label_sets import DEV_SETS, LABELS, TEST_SET, LabelSet, load, tuning_sets

from ontotrans import Translator
from ontotrans.languages import language_for
from ontotrans.pack import pack_for
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.scores import score
from ontotrans.terms.built_in import built_in_pairs
from ontotrans.terms.loading import load_terms
from ontotrans.training.corpora.parallel import read_pairs
from ontotrans.translation.segments import without_shared_code

# A dictionary that was not trained on, so that many terms are not what the model would say.
DICTIONARY = LABELS.parent / "parallel/terms/ding-finance-economics.tsv.xz"
GLOSSARY_LABELS = 400


def score_sets(sets: list[LabelSet], model: str, hints: tuple[bool, ...]) -> None:
    print("| set | hints | exact | BLEU-2 | BLEU-4 | chrF | TER | NIST | METEOR |")
    print("| --- | --- |" + " ---: |" * 7)
    for labels in sets:
        corpus = Corpus([[reference] for reference in labels.references], lowercase=True)
        for has_hints in hints:
            translator = Translator(engine="neural", model=model, finance=has_hints, device="cpu")
            texts = [found.text for found in translator.translate_labels(labels.sources)]
            digits = {"exact": 0, "NIST": 2}
            cells = " | ".join(f"{s.value:.{digits.get(s.name, 1)}f}" for s in score(texts, corpus))
            name = f"{labels.name} ({len(texts):,})"
            print(f"| {name} | {'yes' if has_hints else 'no'} | {cells} |", flush=True)


def known_labels() -> frozenset[str]:
    """The English of every label and term that the model may have been trained on."""
    files = [LABELS / "train", LABELS.parent / "parallel/terms/eurovoc.tsv.xz"]
    pairs = [*built_in_pairs(pack_for("en", "de")), *read_pairs(files, "en", "de")]
    return frozenset(without_shared_code(*pair, language_for("en"))[0].lower() for pair in pairs)


def glossary_use(model: str) -> None:
    """Each term has one translation. A label that is a whole term would not reach the model."""
    pairs = dict(reversed(list(read_pairs([DICTIONARY], "en", "de"))))
    with tempfile.TemporaryDirectory() as folder:
        glossary = Path(folder, "glossary.tsv")
        rows = (f"{en}\t{de}\n" for en, de in pairs.items() if " " in en or de[0].isupper())
        glossary.write_text("en\tde\n" + "".join(rows), encoding="utf-8")
        terms, _ = load_terms([glossary], "en", "de")
        translator = Translator(engine="neural", model=model, glossary=glossary, device="cpu")
    labels = [text for its in tuning_sets() for text in its.sources if terms.find(text)]
    labels = random.Random(0).sample([x for x in labels if not terms.whole(x)], GLOSSARY_LABELS)
    german = language_for("de")
    count = missed = unflagged = in_pieces = 0
    for found in translator.translate_labels(labels):
        in_pieces += any("in pieces" in flag for flag in found.flags)
        for term in terms.find(found.source):
            count += 1
            if not any(german.contains_term(found.text, target) for target in term.targets):
                missed += 1
                unflagged += not found.flags
                print(f"missed {term.targets[0]}: {found.source} -> {found.text} {found.flags}")
    print(f"{count - missed} of {count} glossary terms used; {unflagged} missed without a flag")
    print(f"{in_pieces} of {len(labels)} labels were translated in pieces")


def inflection(model: str) -> None:
    """Prints each translation that has none of the forms foreseen, for someone to judge."""
    with Path(__file__).with_name("inflection.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    terms = [[(row["term_en"], row["term_de"])] for row in rows]
    translator = Translator(engine="neural", model=model, device="cpu")
    nouns = Path(__file__).parents[1] / "models/finance-en-de/nouns.tsv"
    trained = " ".join(
        path.read_text(encoding="utf-8") for path in (nouns, pack_for("en", "de").terms[0])
    ).lower()
    counts: Counter[tuple[bool, bool]] = Counter()
    for row, found in zip(
        rows, translator.translate_labels([row["label"] for row in rows], terms=terms), strict=True
    ):
        forms = "|".join(map(re.escape, row["accepted"].split("|")))
        is_foreseen = bool(re.search(rf"(?<!\w)(?:{forms})(?!\w)", found.text, re.IGNORECASE))
        is_new = row["term_en"].lower() not in trained
        counts[is_new, is_foreseen] += 1
        if not is_foreseen:
            print(f"{'new' if is_new else 'known'}: {row['label']} [{row['term_de']}] {found.text}")
    for kind, is_new in ("new", True), ("known", False):
        total = counts[is_new, True] + counts[is_new, False]
        print(f"{kind} terms: {counts[is_new, True]} of {total} have a form that was foreseen")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["labels", "test", "glossary", "inflection"])
    parser.add_argument("--model", default=pack_for("en", "de").model)
    options = parser.parse_args()
    for part in options.parts:
        if part == "labels":
            score_sets([load("dev", name) for name in DEV_SETS], options.model, (False, True))
        elif part == "test":
            labels = load("test", TEST_SET)
            score_sets([labels, load("test", TEST_SET, known_labels())], options.model, (True,))
        else:
            (glossary_use if part == "glossary" else inflection)(options.model)


if __name__ == "__main__":
    main()
