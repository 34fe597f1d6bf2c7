"""The phrase engine: the paper's tables, and its speed."""
