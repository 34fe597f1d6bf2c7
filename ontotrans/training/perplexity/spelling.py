"""Put the same words before every model, each in the spelling that the model knows."""

import functools
from collections.abc import Callable

from ontotrans.engines.language_models.model import LanguageModel
from ontotrans.languages.tokens import without_joins
from ontotrans.training.corpora.pretokenised import escaped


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
