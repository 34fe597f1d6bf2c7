"""A corpus as the token lists from which `train lm` estimates a model."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from ontotrans.languages.tokens import tokenise
from ontotrans.languages.truecasing import Truecaser
from ontotrans.progress import Progress
from ontotrans.training.corpora.monolingual import Passage


def all_tokenised(passages: Iterable[Passage]) -> bool:
    return all(passage.is_tokenised for passage in passages)


def given_tokens(passages: Iterable[Passage]) -> Iterator[list[str]]:
    return (line.split() for passage in passages for line in passage.lines)


def truecased_tokens(passages: Sequence[Passage], progress: Progress) -> Iterator[list[str]]:
    sentences: list[list[str]] = []
    for done, passage in enumerate(passages, 1):
        sentences += (list(map(sys.intern, tokenise(text))) for text in passage.texts)
        progress("Tokenising", done, len(passages))
    return map(Truecaser.learn(sentences).apply, sentences)
