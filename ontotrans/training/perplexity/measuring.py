"""Turn the models' scores of each word into perplexities that can be compared."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

# The weight of the uniform distribution in the mixture by which models are ranked. A convention,
# not a fitted value: it is about the share of a text that a model of another domain does not know.
UNIFORM_WEIGHT = 0.1
HARDEST_SHOWN = 10


@dataclass(frozen=True)
class ScoredLine:
    text: str
    words: Sequence[str]
    scores: Sequence[float]  # log10; one for each word, and one for the end of the line
    known: Sequence[bool]  # one for each word


@dataclass(frozen=True)
class HardLabel:
    text: str
    shared_perplexity: float
    unknown_words: tuple[str, ...]


@dataclass(frozen=True)
class Measures:
    name: str
    vocabulary: int
    shared_perplexity: float
    log_probability: float
    perplexity: float
    unknown_words: int
    unknown_rate: float
    perplexity_without_unknown: float
    hardest: tuple[HardLabel, ...]


@dataclass(frozen=True)
class Comparison:
    lines: int
    words: int
    shared_vocabulary: int
    is_tokenised: bool  # the inputs' own tokens were scored
    models: tuple[Measures, ...]  # the closest first


def measure(name: str, lines: Sequence[ScoredLine], vocabulary: int, shared: int) -> Measures:
    """All figures but the shared perplexity are those of KenLM's `query`."""
    scores = [score for line in lines for score in line.scores]
    of_known = [
        score
        for line in lines
        for score, is_known in zip(line.scores, (*line.known, True), strict=True)
        if is_known
    ]
    unknown = len(scores) - len(of_known)
    return Measures(
        name=name,
        vocabulary=vocabulary,
        shared_perplexity=_perplexity(s for line in lines for s in _shared_scores(line, shared)),
        log_probability=math.fsum(scores),
        perplexity=_perplexity(scores),
        unknown_words=unknown,
        unknown_rate=unknown / (len(scores) - len(lines)),
        perplexity_without_unknown=_perplexity(of_known),
        hardest=_hardest({line.text: line for line in lines}, shared),
    )


def _shared_scores(line: ScoredLine, shared: int) -> Iterator[float]:
    """Each word under the model mixed with the uniform distribution over the shared vocabulary.

    A small model gives much of its probability to <unk>, which is left out here. So an unknown
    word costs every model the same, and always more than a known one. The end of the line is left
    out too: it shows whether a corpus has terms or sentences, not what it is about.
    """
    for score, is_known in zip(line.scores, line.known, strict=False):
        own = 10**score if is_known else 0
        yield math.log10((1 - UNIFORM_WEIGHT) * own + UNIFORM_WEIGHT / shared)


def _hardest(lines: Mapping[str, ScoredLine], shared: int) -> tuple[HardLabel, ...]:
    labels = [
        HardLabel(
            text,
            _perplexity(_shared_scores(line, shared)),
            tuple(word for word, known in zip(line.words, line.known, strict=True) if not known),
        )
        for text, line in lines.items()
    ]
    # Labels of unknown words alone tie, but for rounding. The longer ones are the harder.
    labels.sort(key=lambda x: (-round(x.shared_perplexity, 3), -len(x.unknown_words), x.text))
    return tuple(labels[:HARDEST_SHOWN])


def _perplexity(scores: Iterable[float]) -> float:
    listed = list(scores)
    return math.pow(10, -math.fsum(listed) / len(listed))
