"""`python -m evaluation.terms PART`."""

from evaluation.running import run_part

run_part(__package__, "labels", "sentences")
