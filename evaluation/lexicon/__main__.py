"""`python -m evaluation.lexicon PART`."""

from evaluation.running import run_part

run_part(__package__, "quality", "indexing", "targets")
