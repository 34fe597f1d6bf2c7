"""The n-gram language models: the paper's table, and their speed."""
