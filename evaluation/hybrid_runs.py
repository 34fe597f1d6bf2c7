"""Run one system on one set, and keep its output, so that the report resumes where it stopped."""

import json
import sys
import time
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

from ontotrans.hybrid.parts import Parts
from ontotrans.hybrid.pipeline import HybridPipeline
from phrase_systems import wikipedia_lexicon
from taxonomies import TITLES, case

from ontotrans.assembly import assemble
from ontotrans.options import RunOptions

WITH_LEXICON = "with the Wikipedia lexicon"
ADAPTED = "hybrid --adapt"
WITHOUT = {f"without {field.name}": field.name for field in fields(Parts)}

_case = cache(case)


@dataclass(frozen=True)
class Setting:
    name: str
    is_half: bool
    finance: bool = True

    def __str__(self) -> str:
        how = "half translated" if self.is_half else "no German seen"
        return ", ".join([TITLES[self.name], how, *([] if self.finance else ["--no-finance"])])


@dataclass(frozen=True)
class Output:
    sources: list[str]
    references: list[str]
    texts: list[str]
    confidences: list[float]

    def only(self, wanted: list[bool]) -> "Output":
        columns = self.sources, self.references, self.texts, self.confidences
        rows = [row for row, keep in zip(zip(*columns, strict=True), wanted, strict=True) if keep]
        return Output(*map(list, zip(*rows, strict=True)))

    def __add__(self, other: "Output") -> "Output":
        return Output(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


def output_of(setting: Setting, system: str, work: Path) -> Output:
    labels = _case(setting.name, setting.is_half)
    path = work / f"{setting}; {system}.json"
    if not path.exists():
        options = RunOptions(
            engine=system if system in ("neural", "phrase") else "hybrid",
            lexicon=(wikipedia_lexicon(work),) if system == WITH_LEXICON else (),
            finance=setting.finance,
            adapt=system == ADAPTED,
        )
        pipeline, _ = assemble("en", "de", options)
        if system in WITHOUT and isinstance(pipeline, HybridPipeline):
            pipeline = replace(pipeline, parts=Parts(**{WITHOUT[system]: False}))
        started = time.monotonic()
        found = [(its.text, its.confidence or 0.0) for its in labels.translated(pipeline)]
        print(f"{path.stem}: {time.monotonic() - started:.0f} s", file=sys.stderr)
        path.with_suffix(".tmp").write_text(json.dumps(found), encoding="utf-8")
        path.with_suffix(".tmp").replace(path)
    found = json.loads(path.read_text(encoding="utf-8"))
    return Output(
        [label.text for label in labels.references],
        list(labels.references.values()),
        [" ".join(text.split()) for text, _ in found],
        [confidence for _, confidence in found],
    )
