"""`ontotrans translate`."""

import argparse
from pathlib import Path

from ontotrans.cli.options import add_translation_options, translator_from
from ontotrans.cli.reporting import (
    llm_lines,
    llm_summary,
    print_dry_run,
    print_json,
    print_summary,
    progress_bars,
)
from ontotrans.engines.phrase.markup import MODES
from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import compress_for
from ontotrans.files.reading import STANDARD_STREAM, read_input, split_lines
from ontotrans.files.writing import check_writable, same_file, write_files
from ontotrans.terms.line_terms import read_line_terms

NAME = "translate"
HELP = "translate plain text, one line in and one line out"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "input",
        nargs="?",
        type=Path,
        default=STANDARD_STREAM,
        metavar="FILE",
        help="default: stdin",
    )
    add("-o", "--output", type=Path, default=STANDARD_STREAM, help="default: stdout")
    add(
        "--xml-input",
        choices=MODES,
        metavar="MODE",
        help=f"read Moses XML markup, with --engine phrase: {', '.join(MODES)}",
    )
    add(
        "--line-terms",
        type=Path,
        metavar="FILE",
        help="a row of binding terms for each line: source and target in turn, parted by tabs",
    )
    add_translation_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.translator import LABELS

    inputs = [options.input, *options.glossary, *options.lexicon, *options.memory]
    inputs += [options.line_terms] if options.line_terms else []
    if any(same_file(options.output, path) for path in inputs):
        raise OutputError(f"{options.output}: this is an input; choose another output")
    check_writable(options.output)
    with progress_bars(options.quiet) as progress:
        translator = translator_from(options, progress)
        file = read_input(options.input)
        labels = split_lines(file)
        terms = read_line_terms(options.line_terms, len(labels)) if options.line_terms else None
        try:
            translations = translator.translate_labels(
                labels, terms=terms, xml_input=options.xml_input
            )
        except InputError as error:
            if error.file != LABELS:
                raise
            raise InputError(file.name, error.cause, error.line, error.column) from error
    usage = translator.llm_usage
    if options.dry_run:
        print_dry_run(usage, translator.notices, options.json)
        return
    text = "".join(" ".join(translation.text.splitlines()) + "\n" for translation in translations)
    write_files({options.output: compress_for(options.output, text.encode())})

    count = sum(bool(translation.source.strip()) for translation in translations)
    remembered = sum(translation.origin == "memory" for translation in translations)
    flags = {line: found.flags for line, found in enumerate(translations, 1) if found.flags}
    if options.json:
        summary = {
            "found": count,
            "translated": count,
            "flagged": len(flags),
            "from_memory": remembered,
            "flags_by_line": flags,
            "confidence": [
                found.confidence and round(found.confidence, 2) for found in translations
            ],
            "notices": translator.notices,
            **llm_summary(usage),
        }
        print_json(summary, stdout_is_taken=options.output == STANDARD_STREAM)
    else:
        lines = [f"line {line}: {'; '.join(reasons)}" for line, reasons in flags.items()]
        lines.append(
            f"{count} lines translated: {remembered} from memory, {len(flags)} need a look"
        )
        print_summary(translator.notices, () if options.quiet else [*lines, *llm_lines(usage)])
