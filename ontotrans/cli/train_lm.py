"""`ontotrans train lm`."""

import argparse
from pathlib import Path

from ontotrans.cli.options import add_summary_options
from ontotrans.cli.reporting import print_json, print_summary, progress_bars
from ontotrans.cli.training_options import TOKENISED_NOTICE, add_text_options, check_output
from ontotrans.options import DEFAULT_TARGET

NAME = "lm"
HELP = "estimate a Kneser-Ney language model, and write it as ARPA"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        type=Path,
        nargs="+",
        metavar="DATA",
        help="text, parallel corpora, ontologies or folders",
    )
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the ARPA file")
    add_text_options(parser, DEFAULT_TARGET)
    add_summary_options(parser)


def run(options: argparse.Namespace) -> None:
    from ontotrans.engines.language_models.arpa import arpa_blocks
    from ontotrans.engines.language_models.estimation import estimate
    from ontotrans.files.compression import compress_for
    from ontotrans.files.reading import STANDARD_STREAM
    from ontotrans.files.writing import write_files
    from ontotrans.languages.tags import normalise_tag
    from ontotrans.training.corpora.monolingual import (
        all_tokenised,
        given_tokens,
        read_passages,
        truecased_tokens,
    )

    output: Path = options.output
    check_output(output, options.data)
    passages = list(read_passages(options.data, normalise_tag(options.lang)))
    is_tokenised = options.tokenised or all_tokenised(passages)
    with progress_bars(options.quiet) as progress:
        sentences = given_tokens(passages) if is_tokenised else truecased_tokens(passages, progress)
        model = estimate(sentences, options.order, progress)
        write_files({output: compress_for(output, b"".join(arpa_blocks(model, progress)))})

    lines = sum(len(passage.lines) for passage in passages)
    sizes = [len(level) for level in model.levels]
    notices = [TOKENISED_NOTICE] if is_tokenised and not options.tokenised else []
    if model.order < options.order:
        notices.append(f"no line is long enough for order {options.order}")
    if options.json:
        summary = {"output": output, "lines": lines, "order": model.order, "ngrams": sizes}
        print_json({**summary, "notices": notices}, output == STANDARD_STREAM)
    elif not options.quiet:
        counts = " / ".join(f"{size:,}" for size in sizes)
        described = f"{lines:,} lines gave a model of order {model.order} with {counts} n-grams"
        print_summary(notices, [described, f"wrote {output}"])
