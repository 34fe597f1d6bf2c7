"""`python -m evaluation.phrase PART`."""

from evaluation.running import run_part

run_part(__package__, "tables", "speed", "scale")
