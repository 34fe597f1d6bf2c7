"""`python -m evaluation.speed`. Workers cannot import a `__main__`, so the code is beside it."""

from evaluation.speed.sections import main

main()
