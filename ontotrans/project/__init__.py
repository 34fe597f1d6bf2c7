"""One run over the user's files: which labels need a translation, where it goes, and its row."""
