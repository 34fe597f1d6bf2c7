"""How often a glossary's terms are used in labels, and how well they are inflected.

python -m evaluation.terms labels [--model FOLDER]
"""

import argparse
import csv
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from evaluation.sets import LABELS, REPOSITORY, tuning_sets
from ontotrans import Translator
from ontotrans.languages import language_for
from ontotrans.pack import pack_for
from ontotrans.terms.loading import load_terms
from ontotrans.training.corpora.parallel import read_pairs

# A dictionary that was not trained on, so that many terms are not what the model would say.
DICTIONARY = LABELS.parent / "parallel/terms/ding-finance-economics.tsv.xz"
GLOSSARY_LABELS = 400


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
    nouns = REPOSITORY / "models/finance-en-de/nouns.tsv"
    trained = " ".join(
        path.read_text(encoding="utf-8") for path in (nouns, *pack_for("en", "de").terms)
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
    parser.add_argument("--model", default=pack_for("en", "de").model)
    model = parser.parse_args().model
    glossary_use(model)
    inflection(model)
