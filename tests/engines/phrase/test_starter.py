"""The model of a fresh install, whatever the built-in pairs are."""

from collections import Counter

from ontotrans import Translator
from ontotrans.pack import pack_for
from ontotrans.terms.built_in import built_in_pairs


def test_it_gives_back_most_of_the_pairs_that_it_was_built_from():
    pairs = built_in_pairs(pack_for("en", "de"))
    counts = Counter(source.lower() for source, _ in pairs)
    plain = [pair for pair in pairs if counts[pair[0].lower()] == 1]
    sources, targets = zip(*plain[:: len(plain) // 100], strict=True)
    found = Translator(engine="phrase").translate_labels(sources)
    same = [one.text.lower() == target.lower() for one, target in zip(found, targets, strict=True)]
    assert sum(same) > 0.7 * len(same)
