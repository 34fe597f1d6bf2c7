"""CSV, TSV and xlsx files as rows of text."""
