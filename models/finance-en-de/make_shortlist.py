"""Choose the subwords that a finance model may write: those of the German in its data."""

import lzma
from collections import Counter
from collections.abc import Callable, Iterable

from mixture import LABELS, SENTENCES, Mixture

# A rarer subword is mostly a part of an English word or a name, which the input has anyway.
_FEWEST_USES = 3


def shortlist(mixture: Mixture, split: Callable[[str], list[str]]) -> set[str]:
    def uses(texts: Iterable[str]) -> Counter[str]:
        return Counter(token for text in texts for token in split(text))

    data = mixture.data
    labels = [*data.own("terms/*.tsv"), *mixture.written, *mixture.titles]
    labels += [pair for name in LABELS for pair in data.pairs(name)]
    texts = [german for name in SENTENCES for _, german in data.pairs(name)]
    for path in sorted(data.folder.glob("german-text/laws/*.xz")):
        texts += sorted(set(lzma.decompress(path.read_bytes()).decode().split()))
    frequent = {token for token, count in uses(texts).items() if count >= _FEWEST_USES}
    return (set(uses(german for _, german in labels)) | frequent) - {"<unk>"}
