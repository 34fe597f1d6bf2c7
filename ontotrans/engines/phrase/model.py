"""A phrase model, and the folder that holds it. `docs/phrase-engine.md` describes the files."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from ontotrans.engines.language_models.loading import load_language_model
from ontotrans.engines.language_models.model import LanguageModel
from ontotrans.engines.phrase.moses_vocabulary import MosesVocabulary
from ontotrans.engines.phrase.search import Limits
from ontotrans.engines.phrase.table import PhraseTable, read_any_table
from ontotrans.engines.phrase.vocabulary import LearnedVocabulary, Vocabulary
from ontotrans.engines.phrase.weights import PhraseWeights
from ontotrans.errors import InputError, ModelError
from ontotrans.languages import language_for
from ontotrans.languages.tags import primary_subtag

FORMAT_VERSION = 1
DESCRIPTION = "phrase-model.json"
TABLE = "phrase-table"
LANGUAGE_MODEL = "lm.arpa"
SOURCE_WORDS, TARGET_WORDS = "source-words.tsv", "target-words.tsv"
FILES = (DESCRIPTION, TABLE, LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS)

_LANGUAGE_MODEL_SUFFIXES = {".arpa", ".lm", ".blm", ".binlm", ".klm"}
# Beyond these a number is damage, and would overflow.
_LARGEST_WEIGHT, _MOST_DIGITS = 1e6, 18


@dataclass(frozen=True)
class PhraseModel:
    table: PhraseTable
    language_model: LanguageModel
    source: Vocabulary
    target: Vocabulary
    weights: PhraseWeights
    limits: Limits = field(default_factory=Limits)


def load_model(folder: Path, source: str, target: str, arrays: Path | None = None) -> PhraseModel:
    """`arrays` is where `build_model` left a copy of the language model."""
    if not folder.is_dir():
        cause = "a phrase model is a folder" if folder.exists() else "no such folder"
        raise ModelError(f"{folder}: {cause}; `ontotrans train phrase` makes one")
    try:
        if any((folder / name).exists() for name in (DESCRIPTION, SOURCE_WORDS)):
            return _load_ours(folder, source, target, arrays)
        return _load_from_moses(folder, source, target)
    except OSError as error:
        raise ModelError(f"{error.filename or folder}: {error.strerror}") from error


def write_description(folder: Path, source: str, target: str, weights: PhraseWeights) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "source": source,
        "target": target,
        "table_bytes": (folder / TABLE).stat().st_size,
        "weights": {name: float(f"{value:.5g}") for name, value in asdict(weights).items()},
    }
    (folder / DESCRIPTION).write_bytes(json.dumps(description, indent=2).encode() + b"\n")


def write_counts(path: Path, counts: Mapping[str, int]) -> None:
    path.write_bytes("".join(f"{word}\t{counts[word]}\n" for word in sorted(counts)).encode())


def _load_ours(folder: Path, source: str, target: str, arrays: Path | None) -> PhraseModel:
    description = _read_description(folder / DESCRIPTION)
    pair = description["source"], description["target"]
    if list(map(primary_subtag, pair)) != [primary_subtag(source), primary_subtag(target)]:
        raise ModelError(f"{folder} translates {pair[0]} to {pair[1]}, not {source} to {target}")
    # A table that was edited or cut off since is read whole, which checks and sorts it.
    is_as_written = (folder / TABLE).stat().st_size == description["table_bytes"] > 0
    return PhraseModel(
        PhraseTable.mapped(folder / TABLE) if is_as_written else read_any_table(folder / TABLE)[0],
        load_language_model(folder / LANGUAGE_MODEL, arrays),
        LearnedVocabulary(_read_counts(folder / SOURCE_WORDS), language_for(source)),
        LearnedVocabulary(_read_counts(folder / TARGET_WORDS), language_for(target)),
        PhraseWeights(**description["weights"]),
    )


def _load_from_moses(folder: Path, source: str, target: str) -> PhraseModel:
    files = sorted(path for path in folder.iterdir() if path.is_file())
    tables = [path for path in files if path.name.startswith(TABLE)]
    models = [path for path in files if _LANGUAGE_MODEL_SUFFIXES & set(path.suffixes)]
    for found, what in ((tables, f"phrase table ({TABLE}*)"), (models, "language model (*.arpa)")):
        if len(found) != 1:
            names = ", ".join(path.name for path in found) or "none"
            raise ModelError(f"{folder}: a phrase model has one {what}, and this has {names}")
    table, source_words, target_words = read_any_table(tables[0])
    return PhraseModel(
        table,
        load_language_model(models[0]),
        MosesVocabulary(source_words, language_for(source)),
        MosesVocabulary(target_words, language_for(target)),
        PhraseWeights(),
    )


def _read_description(path: Path) -> dict[str, Any]:
    try:
        description = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise InputError(path, f"this is not JSON: {cause}", line) from error
    version = description.get("format_version") if isinstance(description, dict) else None
    if version != FORMAT_VERSION:
        raise ModelError(
            f"{path}: format version {version} is not {FORMAT_VERSION}; "
            "update ontotrans, or train the model again"
        )
    for key, kind in {"source": str, "target": str, "table_bytes": int, "weights": dict}.items():
        if not isinstance(description.get(key), kind):
            raise InputError(path, f'"{key}" is missing or of the wrong type')
    for name, value in description["weights"].items():
        if name not in (known.name for known in fields(PhraseWeights)):
            raise InputError(path, f'there is no weight "{name}"')
        if not isinstance(value, int | float) or not abs(value) <= _LARGEST_WEIGHT:
            raise InputError(path, f'the weight "{name}" is not a number up to a million')
    return dict(description)


def _read_counts(path: Path) -> dict[str, int]:
    counts = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        word, _, count = line.partition(b"\t")
        if not count.isdigit() or len(count) > _MOST_DIGITS or not int(count):
            raise InputError(path, "expected a word, a tab and a count above 0", number)
        counts[word.decode(errors="replace")] = int(count)
    return counts
