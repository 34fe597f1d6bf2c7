"""The default engine: several sources of candidates, and a choice that sees the whole file."""
