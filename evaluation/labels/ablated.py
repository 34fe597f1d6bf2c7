"""`python -m evaluation.labels.ablated PART ARGUMENT...` is ontotrans without one of its parts."""

import sys

from ontotrans import assembly
from ontotrans.cli.main import main
from ontotrans.translation.knowledge.knowledge import WHOLE_FILE
from ontotrans.translation.sources import SOURCES

# The ways in which the whole file bears on a label, and each source but the first.
PARTS = (*sorted(WHOLE_FILE), *list(SOURCES)[1:])

if __name__ == "__main__":
    part, *arguments = sys.argv[1:]
    if part in SOURCES:
        del SOURCES[part]
    else:
        vars(assembly)["WHOLE_FILE"] -= {part}  # a KeyError, should assembly cease to read it
    sys.exit(main(arguments))
