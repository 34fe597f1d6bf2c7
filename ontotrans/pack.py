"""What ships for a language pair: a folder in `packs/`, described by its `pack.json`.

`packs/any` has what a pack leaves out, and serves the pairs that have none.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontotrans.errors import InputError
from ontotrans.languages.tags import primary_subtag

PACKS = Path(__file__).with_name("packs")
# The pairs whose model does not have the usual name, or serves a group of languages.
_PUBLISHED_MODELS = PACKS / "any/models.json"
_MANIFEST = "pack.json"
_SINGLE_FILES = {"senses", "styles", "trial", "weights", "weights_without_model", "phrase_weights"}
_ADAPTER = "adapter.safetensors"


@dataclass(frozen=True, kw_only=True)
class Pack:
    """The fields after the languages are the keys of the manifest."""

    source: str
    target: str
    general_model: str  # on the model hub
    weights: Path  # of the chooser and the confidence
    # With these, the default runs on the other sources where no neural model can be had.
    weights_without_model: Path | None = None
    phrase_weights: Path | None = None  # for the phrase model that is built from its pairs
    domain: str = ""
    # For "fast" and "best", a folder of the pack with an adapter. Its name is the model's name.
    models: Mapping[str, str] = field(default_factory=dict, hash=False)
    terms: tuple[Path, ...] = ()  # hints for the neural model
    pairs: tuple[Path, ...] = ()  # whole labels, from which the phrase engine learns too
    country_names: bool = False  # whether CLDR's countries and currencies join the terms
    senses: Path | None = None
    styles: Path | None = None
    trial: Path | None = None  # pairs on which a language model must hold its own

    @property
    def model(self) -> str:
        return self.models.get("fast", self.general_model)


def pack_for(source: str, target: str, with_domain: bool = True) -> Pack:
    """Without its domain, a pack has only its weights and its small model, which reads hints."""
    source, target = primary_subtag(source), primary_subtag(target)
    settings = _manifest(PACKS / "any")
    if published := json.loads(_PUBLISHED_MODELS.read_bytes()).get(f"{source}-{target}"):
        settings["general_model"] = published
    settings |= _manifest(PACKS / f"{source}-{target}")
    if not with_domain:
        small = {
            quality: name
            for quality, name in settings.get("models", {}).items()
            if quality == "fast"
        }
        settings = {key: settings[key] for key in ("general_model", "weights")} | {"models": small}
    settings["general_model"] = settings["general_model"].format(source=source, target=target)
    return Pack(source=source, target=target, **settings)


def shipped_adapter(model: str) -> Path | None:
    """The adapter of the model with this name, if a pack has one."""
    return next((path for path in PACKS.glob(f"*/*/{_ADAPTER}") if path.parent.name == model), None)


def _manifest(folder: Path) -> dict[str, Any]:
    path = folder / _MANIFEST
    if not path.exists():
        return {}
    try:
        settings = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(path, f"this is no JSON object: {error}") from error
    if unknown := settings.keys() - (Pack.__dataclass_fields__.keys() - {"source", "target"}):
        raise InputError(path, f'a pack has no "{min(unknown)}"')
    for key in settings.keys() & {"terms", "pairs"}:
        settings[key] = tuple(file for name in settings[key] for file in _files(path, name))
    for key in settings.keys() & _SINGLE_FILES:
        settings[key] = _files(path, settings[key])[0]
    return settings


def _files(manifest: Path, pattern: str) -> list[Path]:
    if files := sorted(manifest.parent.glob(pattern)):
        return files
    raise InputError(manifest, f'no file matches "{pattern}"')
