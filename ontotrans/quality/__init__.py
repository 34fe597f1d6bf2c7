"""Judge translations: `check`, `score`, and ratings."""
