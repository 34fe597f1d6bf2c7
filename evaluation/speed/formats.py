"""Reading and writing a large thesaurus, against rdflib's parse and serialise.

python -m evaluation.speed.formats [--triples N] [--syntaxes turtle rdfxml ntriples] [--repeats N]

ontotrans opens the file, adds a German label beside each English one, proves the result and saves
it. rdflib only parses the file and saves it. Each run has a process of its own. With the
defaults it takes about five minutes.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "ex": "http://example.org/ns#",
}
BASE = "http://example.org/thesaurus/"
# The dash matters: one character beyond Latin-1 doubles what Python needs for the file's text.
WORDS = (
    "market trade labour capital tax policy bank credit price income public rural energy growth "
    "theory export société – law risk"
)


@dataclass(frozen=True)
class Text:
    text: str
    language: str = ""


# A concept's address, and the values of each property. An address is relative to BASE.
Concept = tuple[str, dict[str, Sequence[str | Text]]]


@dataclass(frozen=True)
class Run:
    seconds: float  # of CPU time
    megabytes: float


def concepts(triples: int) -> Iterator[Concept]:
    """Shaped like STW: 14 triples to a concept, 40% of them literals and 14% English labels."""
    generator, words, count = random.Random(0), WORDS.split(), max(1, triples // 14)

    def texts(language: str, number: int) -> list[Text]:
        return [Text(" ".join(generator.sample(words, 3)), language) for _ in range(number)]

    def links(number: int) -> list[str]:
        return [f"descriptor/{generator.randrange(count)}" for _ in range(number)]

    for number in range(count):
        yield (
            f"descriptor/{number}",
            {
                "rdf:type": ["skos:Concept", "ex:Descriptor"],
                "skos:notation": [Text(f"{number:09}")],
                "skos:prefLabel": [*texts("en", 1), *texts("fr", 1)],
                "skos:altLabel": [*texts("en", number % 3), *texts("fr", 1 + number % 2)],
                "skos:inScheme": ["scheme"],
                "skos:broader": [f"descriptor/{number // 8}", *links(number % 2)],
                "skos:narrower": links(2),
                "skos:related": links(2),
            },
        )


def _iri(name: str) -> str:
    prefix, colon, local = name.partition(":")
    return PREFIXES[prefix] + local if colon else BASE + name


def _quoted(value: Text) -> str:
    return f'"{value.text}"' + (f"@{value.language}" if value.language else "")


def turtle(thesaurus: Iterable[Concept]) -> Iterator[str]:
    def term(value: str | Text) -> str:
        return (
            _quoted(value) if isinstance(value, Text) else value if ":" in value else f"<{value}>"
        )

    yield f"@base <{BASE}> .\n"
    yield from (f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
    for subject, values in thesaurus:
        lines = (f"    {name} {', '.join(map(term, its))}" for name, its in values.items())
        yield f"\n<{subject}>\n" + " ;\n".join(lines) + " .\n"


def ntriples(thesaurus: Iterable[Concept]) -> Iterator[str]:
    for subject, values in thesaurus:
        for name, its in values.items():
            for value in its:
                term = _quoted(value) if isinstance(value, Text) else f"<{_iri(value)}>"
                yield f"<{_iri(subject)}> <{_iri(name)}> {term} .\n"


def rdfxml(thesaurus: Iterable[Concept]) -> Iterator[str]:
    declarations = "".join(f'\n  xmlns:{prefix}="{iri}"' for prefix, iri in PREFIXES.items())
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF{declarations}>\n'
    for subject, values in thesaurus:
        yield f'  <rdf:Description rdf:about="{_iri(subject)}">\n'
        for name, its in values.items():
            for value in its:
                if isinstance(value, Text):
                    language = f' xml:lang="{value.language}"' if value.language else ""
                    yield f"    <{name}{language}>{value.text}</{name}>\n"
                else:
                    yield f'    <{name} rdf:resource="{_iri(value)}"/>\n'
        yield "  </rdf:Description>\n"
    yield "</rdf:RDF>\n"


# The name in the table, rdflib's name, the file's suffix, and what writes it.
SYNTAXES = {
    "turtle": ("Turtle", "turtle", ".ttl", turtle),
    "rdfxml": ("RDF/XML", "xml", ".rdf", rdfxml),
    "ntriples": ("N-Triples", "nt", ".nt", ntriples),
}


def write_thesaurus(folder: Path, syntax: str, triples: int) -> Path:
    _, _, suffix, lines = SYNTAXES[syntax]
    path = folder / f"thesaurus{suffix}"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines(concepts(triples)))
    return path


def run_ontotrans(path: Path, _syntax: str) -> Run:
    # Imported here, so that neither side's memory counts the other's modules.
    from ontotrans.files.writing import write_files
    from ontotrans.ontology.destination import Destination
    from ontotrans.ontology.document import Change, Reading
    from ontotrans.ontology.opening import open_document

    start = time.process_time()
    document = open_document(path, Reading(), Destination())
    english = (label for label in document.ontology.labels if label.language == "en")
    write_files(document.render([Change(label, f"Übersetzt: {label.text}") for label in english]))
    run = _finished(start)
    document.output.unlink()
    return run


def run_rdflib(path: Path, syntax: str) -> Run:
    import rdflib

    start, name, output = time.process_time(), SYNTAXES[syntax][1], path.with_name("rdflib")
    rdflib.Graph().parse(path, format=name).serialize(output, format=name, encoding="utf-8")
    return _finished(start)


def _finished(start: float) -> Run:
    """Linux keeps `ru_maxrss` across `exec`, so it would count the parent."""
    status = Path("/proc/self/status").read_text()
    return Run(time.process_time() - start, int(status.split("VmHWM:")[1].split()[0]) / 1024)


def _in_new_process(job: Callable[[Path, str], Run], path: Path, syntax: str) -> Run:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, path, syntax).result()


def _with_range(median: float, times: Sequence[float]) -> str:
    return f"{median:.1f}" + (f" ({times[0]:.1f}–{times[-1]:.1f})" if times[1:] else "")


def _cells(ours: Sequence[Run], theirs: Sequence[Run]) -> list[str]:
    times = [sorted(run.seconds for run in runs) for runs in (ours, theirs)]
    medians = [statistics.median(its) for its in times]
    peaks = [max(run.megabytes for run in runs) for runs in (ours, theirs)]
    return [
        *map(_with_range, medians, times),
        f"{medians[1] / medians[0]:.1f}",
        *(f"{peak:,.0f}" for peak in peaks),
        f"{peaks[0] / peaks[1]:.0%}",
    ]


def file_speed(
    triples: int = 1_000_000, syntaxes: Iterable[str] = SYNTAXES, repeats: int = 1
) -> str:
    """A Markdown table: median CPU seconds with their range, and peak memory."""
    lines = [
        f"| {triples:,} triples | file MB | ontotrans s | rdflib s | times as fast "
        "| ontotrans MB | rdflib MB | share of memory |",
        "| --- |" + " ---: |" * 7,
    ]
    for syntax in syntaxes:
        with tempfile.TemporaryDirectory() as folder:
            path = write_thesaurus(Path(folder), syntax, triples)
            ours, theirs = [], []
            for _ in range(repeats):
                ours.append(_in_new_process(run_ontotrans, path, syntax))
                theirs.append(_in_new_process(run_rdflib, path, syntax))
            size = f"{path.stat().st_size / 2**20:,.0f}"
        lines.append(f"| {' | '.join([SYNTAXES[syntax][0], size, *_cells(ours, theirs)])} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, default=1_000_000)
    parser.add_argument("--syntaxes", nargs="+", choices=SYNTAXES, default=list(SYNTAXES))
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    print(file_speed(options.triples, options.syntaxes, options.repeats))


if __name__ == "__main__":
    main()
