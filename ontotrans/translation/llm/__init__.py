"""A language model as a source: what it is asked, and how its answers are judged."""
