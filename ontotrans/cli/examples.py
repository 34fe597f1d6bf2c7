"""The end of each command's `--help`: the formats that it takes, and examples."""

import argparse
import textwrap

_WIDTH = 78

_ONTOLOGIES = (
    "ontologies and thesauri in RDF/XML, Turtle, N-Triples, N-Quads, TriG, JSON-LD, OWL/XML, OWL "
    "functional syntax or OBO; XBRL linkbases, taxonomies and packages; label lists in TSV, CSV, "
    "xlsx or Babelon; folders of such files"
)
_TERM_FILES = "Term files are TSV, CSV, xlsx, TBX, TMX or XLIFF."
_CORPORA = f"The data are parallel text, term files, or bilingual {_ONTOLOGIES}. {_TERM_FILES}"

# By command: its formats, and the arguments of its examples.
_ENDINGS: dict[str, tuple[str, list[str]]] = {
    "": (
        f"It translates {_ONTOLOGIES}. `ontotrans COMMAND --help` says more.",
        ["translate-ontology labels.ttl --review review.tsv", "review review.tsv"],
    ),
    "translate-ontology": (
        f"It reads {_ONTOLOGIES}. The output has the input's format, and the review file is "
        f"Babelon TSV. {_TERM_FILES}",
        [
            "labels.ttl --review review.tsv --glossary terms.tbx",
            "labels.ttl --review review.tsv --only-approved",
            "modules/ --review review.tsv --definitions",
        ],
    ),
    "translate": (
        f"It reads and writes plain text. {_TERM_FILES}",
        ["labels.txt -o labels.de.txt --glossary terms.tsv"],
    ),
    "explain": (
        f"--in reads {_ONTOLOGIES}. {_TERM_FILES}",
        ['"Other provisions"', '"Stocks" --in labels.ttl'],
    ),
    "review": (f"The review file is Babelon TSV. {_TERM_FILES}", ["review.tsv"]),
    "export": (
        "It reads Babelon TSV, and writes XLIFF (.xlf), xlsx or TMX, by the output's suffix.",
        ["review.tsv -o job.xlf --only-open", "review.tsv -o memory.tmx"],
    ),
    "import": (
        "It reads XLIFF 1.2 or 2, xlsx or CSV, and updates a review file in Babelon TSV.",
        ['review.tsv job.xlf --translator "The agency"'],
    ),
    "check": (
        f"It reads {_ONTOLOGIES}. {_TERM_FILES}",
        ["labels.de.ttl --glossary terms.tsv", "labels.de.ttl --accepted accepted.tsv"],
    ),
    "build-lexicon": (
        f"It reads {_ONTOLOGIES}. Wikipedia comes from its API, or from its XML and SQL dumps. The "
        "lexicon is TSV, the report HTML, and the graph GraphML.",
        ["labels.ttl --api -o lexicon.tsv"],
    ),
    "train": (_CORPORA, ["phrase memory.tmx -o my-model", "neural memory.tmx -o my-model"]),
    "train phrase": (
        f"{_CORPORA} The model is a folder, for --phrase-model.",
        ["terms.tsv memory.tmx --dev dev.tsv -o my-model"],
    ),
    "train neural": (
        f"{_CORPORA} The model is a folder with safetensors, for --model.",
        ["last-release.ttl terms.tsv -o my-model"],
    ),
    "train lm": (
        f"It reads plain text, parallel text, term files, or {_ONTOLOGIES}. It writes ARPA.",
        ["laws.txt pairs.tsv -o de.arpa"],
    ),
    "score": (
        "It reads plain text with one translation on each line, or TSV, CSV or xlsx with a column "
        f"for each language. {_TERM_FILES}",
        ["ours.txt reference.txt --compare theirs.txt"],
    ),
    "perplexity": (
        f"It reads plain text, or {_ONTOLOGIES}. A language model is ARPA or KenLM binary, and the "
        "report is HTML.",
        ["labels.ttl --corpus law=laws.txt --corpus news=news.txt"],
    ),
    "rate": (
        "It reads review files in Babelon TSV, and writes the ratings as TSV.",
        ["neural.tsv phrase.tsv --sample 150 -o ratings.tsv"],
    ),
    "rating-report": (
        "It reads the TSV of `ontotrans rate`, and writes HTML.",
        ["ratings.tsv -o report.html"],
    ),
}


def add_examples(parser: argparse.ArgumentParser) -> None:
    """To the parser, and to those of all the commands below it."""
    formats, examples = _ENDINGS.get(parser.prog.partition(" ")[2], ("", []))
    if examples:
        lines = (f"  {line}" for line in textwrap.wrap(formats, _WIDTH - 2, break_on_hyphens=False))
        commands = (f"  {parser.prog} {arguments}" for arguments in examples)
        parser.epilog = "\n".join(["formats:", *lines, "", "examples:", *commands])
        parser.description = textwrap.fill(parser.description or "", _WIDTH)
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
    for command in commands_of(parser):
        add_examples(command)


def commands_of(parser: argparse.ArgumentParser) -> list[argparse.ArgumentParser]:
    groups = (action for action in parser._actions if action.nargs == argparse.PARSER)
    return [
        its for group in groups if isinstance(group.choices, dict) for its in group.choices.values()
    ]
