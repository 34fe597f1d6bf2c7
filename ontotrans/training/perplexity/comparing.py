"""Score one text under the models of several corpora, and under given models."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ontotrans.engines.language_models.estimation import DEFAULT_ORDER, estimate
from ontotrans.engines.language_models.loading import load_language_model, read_vocabulary
from ontotrans.engines.language_models.model import SYMBOLS, LanguageModel, word_scores
from ontotrans.engines.language_models.trie import TrieModel
from ontotrans.files.streaming import rereadable
from ontotrans.languages.tokens import tokenise, without_joins
from ontotrans.progress import Progress, ignore_progress
from ontotrans.training.corpora.monolingual import Passage, all_tokenised, given_tokens
from ontotrans.training.corpora.pretokenised import escaped
from ontotrans.training.perplexity.measuring import Comparison, ScoredLine, measure

# A file may give a word no probability at all, and JSON has no infinity.
_LOWEST_SCORE = -300.0

# A model, its words, and how it spells a token of the text.
_Candidate = tuple[LanguageModel, Iterable[str], Callable[[str], str]]


def compare(
    text: Sequence[Passage],
    corpora: Mapping[str, Sequence[Passage]],
    model_files: Mapping[str, Path],
    order: int = DEFAULT_ORDER,
    is_tokenised: bool = False,
    progress: Progress = ignore_progress,
) -> Comparison:
    """Tokens are taken as they are if `is_tokenised`, or if the text and all corpora look so."""
    is_tokenised = is_tokenised or all(map(all_tokenised, (text, *corpora.values())))
    fold: Callable[[str], str] = str if is_tokenised else plain
    texts = [x for passage in text for x in (passage.lines if is_tokenised else passage.texts)]
    lines = list(zip(texts, _tokens(text, is_tokenised), strict=True))

    def from_corpus(passages: Sequence[Passage]) -> _Candidate:
        sentences = (list(map(fold, tokens)) for tokens in _tokens(passages, is_tokenised))
        ngrams = estimate(sentences, order)
        return TrieModel(ngrams), ngrams.vocabulary, fold

    def from_file(path: Path) -> _Candidate:
        with rereadable(path) as file:
            model = load_language_model(file)
            return model, read_vocabulary(file), str if is_tokenised else speller_for(model)

    shared = {fold(token) for _, tokens in lines for token in tokens}
    scored: dict[str, tuple[list[ScoredLine], int]] = {}
    # Files come first, since they can still be found damaged. One model is held at a time.
    names = [*model_files, *corpora]
    for name in names:
        progress("Scoring under each model", len(scored), len(names))
        model, words, spelt = (
            from_file(model_files[name]) if name in model_files else from_corpus(corpora[name])
        )
        vocabulary = {fold(word) for word in words if word not in SYMBOLS}
        shared |= vocabulary
        scored[name] = [_scored(model, spelt, *line) for line in lines], len(vocabulary)
        del model, spelt
    progress("Scoring under each model", len(names), len(names))

    measures = (measure(name, *found, len(shared)) for name, found in scored.items())
    ranked = tuple(sorted(measures, key=lambda m: (m.shared_perplexity, m.name)))
    words_in_text = sum(len(tokens) for _, tokens in lines)
    return Comparison(len(lines), words_in_text, len(shared), is_tokenised, ranked)


def _tokens(passages: Sequence[Passage], is_tokenised: bool) -> Iterator[list[str]]:
    if is_tokenised:
        return given_tokens(passages)
    return (tokenise(text) for passage in passages for text in passage.texts)


def _scored(
    model: LanguageModel, spelt: Callable[[str], str], text: str, tokens: Sequence[str]
) -> ScoredLine:
    words = list(map(spelt, tokens))
    scores = [max(score, _LOWEST_SCORE) for score in word_scores(model, words)]
    return ScoredLine(text, list(map(without_joins, tokens)), scores, [w in model for w in words])


def plain(token: str) -> str:
    """Case and spacing are matters of style, and say nothing about the domain."""
    return without_joins(token).lower()


def speller_for(model: LanguageModel) -> Callable[[str], str]:
    """A given model may be lower-cased or truecased, and tokenised by us or by Moses."""

    @functools.cache
    def spelt(token: str) -> str:
        bare = without_joins(token)
        if bare.lower() == bare.upper():
            return next((form for form in (token, bare, escaped(bare)) if form in model), token)
        forms = (bare, bare.lower(), bare.capitalize(), bare.upper())
        known = (form for form in forms if form in model)
        return max(known, key=lambda form: model.score(model.no_context(), form)[0], default=token)

    return spelt
