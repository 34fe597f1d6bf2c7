"""The phrase systems that the experiments compare, and the dev labels that they are tuned on."""

import argparse
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from evaluation.sets import DATA, DOMAIN, GENERAL, LABELS, TERMS, XEBR, LabelSet, tuning_sets
from ontotrans.cli.main import main as command
from ontotrans.engines.phrase.model import DESCRIPTION
from ontotrans.files.cache import cache_folder
from ontotrans.quality.scoring.metric import Corpus
from ontotrans.quality.scoring.scores import Score, score
from ontotrans.training.phrase_job import PhraseJob

LAWS = DATA / "german-text/laws"
HEADER = (
    "| system | exact | BLEU-2 | BLEU-4 | chrF | TER | NIST | METEOR |\n| --- |" + " ---: |" * 7
)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--work",
        type=Path,
        default=cache_folder() / "phrase-evaluation",
        help="where the models are kept between runs; delete it to train again",
    )
    return parser


def dev_halves() -> tuple[list[LabelSet], list[LabelSet]]:
    """Of each dev set, the labels to tune on and those to choose by. Equal labels stay together."""

    def half(labels: LabelSet, number: int) -> LabelSet:
        kept = [p for p in pairs_of([labels]) if zlib.crc32(p[0].lower().encode()) % 2 == number]
        return label_set(labels.name, kept)

    sets = tuning_sets()
    return [half(labels, 0) for labels in sets], [half(labels, 1) for labels in sets]


def label_set(name: str, pairs: Sequence[tuple[str, str]]) -> LabelSet:
    return LabelSet(name, [pair[0] for pair in pairs], [pair[1] for pair in pairs])


def pairs_of(sets: Iterable[LabelSet]) -> list[tuple[str, str]]:
    return [pair for its in sets for pair in zip(its.sources, its.references, strict=True)]


def write_pairs(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("en\tde\n" + "".join(f"{en}\t{de}\n" for en, de in pairs), encoding="utf-8")
    return path


def jobs(work: Path) -> dict[str, PhraseJob]:
    """Writes the tuning pairs into `work`, where the models go too."""
    dev = write_pairs(work / "dev.tsv", pairs_of(dev_halves()[0]))
    general = PhraseJob(data=[GENERAL], output=work / "general", dev=[dev])
    return {
        "general": general,
        "domain": replace(general, data=[DOMAIN], output=work / "domain"),
        "finance": replace(
            general,
            data=[LABELS / "train", TERMS],
            output=work / "finance",
            select_for=XEBR,
            select_from=[GENERAL, DOMAIN],
            text=[LAWS],
        ),
    }


def trained(job: PhraseJob) -> Path:
    """The job's model, which is trained unless an earlier run left it."""
    if not (job.output / DESCRIPTION).exists():
        job.run()
    return job.output


def wikipedia_lexicon(work: Path) -> Path:
    """Built for xEBR, as in the paper."""
    path = work / "lexicon.tsv"
    dumps = map(str, sorted((DATA / "wikipedia/constructed").iterdir()))
    arguments = ["build-lexicon", str(XEBR), "--dump", *dumps, "-o", str(path), "--quiet"]
    if not path.exists() and command(arguments):
        raise RuntimeError("the lexicon could not be built")
    return path


def scores_of(texts: Sequence[str], references: Sequence[str]) -> list[Score]:
    return score(texts, Corpus([[reference] for reference in references], None, "de", True))


def cells(scores: Iterable[Score]) -> str:
    digits = {"exact": 0, "NIST": 2}
    return " | ".join(f"{s.value:.{digits.get(s.name, 1)}f}" for s in scores)
