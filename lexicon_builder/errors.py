"""The exceptions of the lexicon builder. Each message is one line, fit to show to a user."""


class LexiconError(Exception):
    """Bad input, a bad setting or a server that fails."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))


class DumpError(LexiconError):
    """A dump file is cut off, corrupt, or not what it should be."""


class DamagedIndexError(LexiconError):
    """An index is no longer as it was written."""


class NoLinksError(LexiconError):
    """A wiki has no interlanguage link at all to a language."""


class DiscardedError(LexiconError):
    """A file that we made or fetched was damaged. It is deleted, so another attempt can succeed."""
