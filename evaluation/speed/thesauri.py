"""Whole runs of `translate-ontology` on thesauri that are made of UK GAAP's working half."""

import itertools
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from unittest import mock

from evaluation.sets import case
from ontotrans.cli.main import main as command
from ontotrans.engines.neural import subwords
from ontotrans.engines.neural.runtime import Found, Runtime

_SECTORS = ("retail", "mining", "shipping", "farming", "energy", "media", "housing", "tourism")
_PERIODS = ("quarterly", "annual", "monthly", "weekly", "interim")


def release(changed_every: int | None = None) -> list[tuple[str, str]]:
    """Each label with its parent. A changed label is changed for its children too."""
    requests = case("uk").requests
    edits = requests[::changed_every] if changed_every else []
    new = {
        request.text: f"Adjusted {request.text[0].lower()}{request.text[1:]}" for request in edits
    }
    rows = ((request.text, next(iter(request.context.parents), "")) for request in requests)
    return [(new.get(label, label), new.get(parent, parent)) for label, parent in rows]


def copies(count: int) -> list[tuple[str, str]]:
    """Different labels: a part of UK GAAP again and again, each time for another sector.

    A smaller count takes evenly from the same labels, because the first ones are much shorter.
    """
    part = list(dict(release()).items())[:2500][:: 100_000 // count]
    return [
        (f"{period.title()} {sector} {label[0].lower()}{label[1:]}", f"{period} {sector} {parent}")
        for period, sector in itertools.product(_PERIODS, _SECTORS)
        for label, parent in part
    ]


def write_thesaurus(path: Path, rows: Iterable[tuple[str, str]]) -> Path:
    rows = list(rows)
    numbers = {label.lower(): number for number, (label, _) in enumerate(rows)}
    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        for number, (label, parent) in enumerate(rows):
            file.write(f"<urn:c:{number}> skos:prefLabel {json.dumps(label)}@en .\n")
            if parent.lower() in numbers:
                file.write(f"<urn:c:{number}> skos:broader <urn:c:{numbers[parent.lower()]}> .\n")
    return path


def translate(path: Path, *options: str) -> None:
    review = path.with_suffix(".tsv")
    arguments = [str(path), "--device", "cpu", "--review", str(review), "-q", *options]
    if command(["translate-ontology", *arguments]):
        raise RuntimeError(f"{path} could not be translated")


def translate_without_search(path: Path, *options: str) -> None:
    """The model is loaded and all else runs. Its search is linear, and would take hours."""
    with mock.patch.multiple(Runtime, search=_search, scores=_scores):
        translate(path, *options)


def _search(_: Runtime, sources: Sequence[list[str]], beam_size: int, limit: int) -> list[Found]:
    """Each hint is followed, and each other word gets an ending."""
    found = []
    for source in sources:
        text = "".join(source[:-1]).replace(subwords.WORD_START, " ").partition(":")[2]
        text = re.sub(r"<⟦source⟧>.*?(?=<⟦)|<⟦\w+⟧>", "", text)
        texts = (
            re.sub(r"\b([A-Z]?[a-z]{2,})\b", rf"\1{end}", text) for end in ("e", "en", "ung", "s")
        )
        found.append([([its, subwords.END], -0.1 * n) for n, its in enumerate(texts)][:beam_size])
    return found


def _scores(_: Runtime, sources: Sequence[list[str]], targets: Sequence[list[str]]) -> list[float]:
    return [-0.5] * len(sources)
