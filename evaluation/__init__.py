"""The experiments. Each folder measures one thing, with `python -m evaluation.FOLDER`."""
