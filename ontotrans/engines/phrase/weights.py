"""The features of a translation, and what each counts for."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

LN_10 = math.log(10)  # language models score in log10, and all else here in natural logarithms


@dataclass(frozen=True)
class PhraseWeights:
    """A translation's score is the sum of each feature times its weight.

    The defaults are those of Moses, for a table that comes with no weights.
    """

    # The logarithms of the table's four scores, in the table's order.
    source_given_target: float = 0.2
    lexical_source_given_target: float = 0.2
    target_given_source: float = 0.2
    lexical_target_given_source: float = 0.2
    # One over the table's counts: a pair that was seen once has probability 1 and proves little.
    rare_pairs: float = 0.0
    rare_sources: float = 0.0
    # Unaligned words of a phrase pair. Minor words are function words and signs.
    dropped_words: float = 0.0
    dropped_minor_words: float = 0.0
    added_words: float = 0.0
    added_minor_words: float = 0.0
    words: float = 1.0
    phrases: float = 0.2
    # Words that are copied because the table lacks them.
    unknown_words: float = -100.0
    # The last three depend on where a phrase stands.
    language_model: float = 0.5
    distortion: float = -0.3
    broken_compounds: float = 0.0


# For our own models until they are tuned. Fitted to a larger model on the dev labels. With the
# built-in pairs they score 0.8 BLEU-4 above Moses' defaults. A fit to that small model alone gained
# 0.7 there, and lost 1.3 on the larger one.
LABEL_WEIGHTS = PhraseWeights(
    source_given_target=1.19,
    lexical_source_given_target=0.56,
    target_given_source=0.45,
    lexical_target_given_source=0.42,
    rare_pairs=-0.74,
    rare_sources=-2.22,
    dropped_words=1.07,
    dropped_minor_words=0.24,
    added_words=2.19,
    added_minor_words=0.31,
    words=1.38,
    phrases=0.38,
    unknown_words=-5.0,
    language_model=1.0,
    distortion=-1.84,
    broken_compounds=-2.21,
)


def read_phrase_weights(path: Path | None) -> PhraseWeights:
    """A pack's own, if it has any."""
    return PhraseWeights(**json.loads(path.read_bytes())) if path else LABEL_WEIGHTS
