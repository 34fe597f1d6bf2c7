"""`python -m evaluation.language_models PART`."""

from evaluation.running import run_part

run_part(__package__, "perplexity", "speed")
