"""Find the terms of the glossary and the lexicons in a label and in its translation."""

import re
from dataclasses import dataclass

from ontotrans.languages.language import Language
from ontotrans.review.babelon import ReviewRow
from ontotrans.terms.matching import Match, TermIndex
from ontotrans.translation.rules import binding_terms, missing_terms

# Text, the kind of term that it is (or nothing), and the entry. The page needs no offsets, which
# JavaScript counts differently.
Piece = tuple[str, str, str]
_Span = tuple[int, int, str, str]


@dataclass(frozen=True, eq=False)
class Terms:
    glossary: TermIndex
    lexicon: TermIndex
    built_in: TermIndex | None
    target: Language

    def marked(self, source: str, translation: str) -> tuple[list[Piece], list[Piece]]:
        in_source: list[_Span] = []
        in_translation: list[_Span] = []
        binding = binding_terms(self.glossary, source, self.glossary.language)
        indexes = {"glossary": self.glossary, "lexicon": self.lexicon, "built in": self.built_in}
        for name, index in indexes.items():
            kind = "glossary" if name == "glossary" else "lexicon"
            for term in index.find(source) if index else ():
                entry = f"{name}: {term.source} → {' | '.join(term.targets)}"
                places = self._places(term, translation)
                in_translation += [(*place, kind, entry) for place in places]
                due = [other for other in binding if other.source == term.source]
                if kind == "glossary" and missing_terms(due, self.target, translation):
                    in_source.append((term.start, term.end, "missing", entry))
                elif places:
                    in_source.append((term.start, term.end, kind, entry))
        return _pieces(source, in_source), _pieces(translation, in_translation)

    def is_untried(self, row: ReviewRow) -> bool:
        """Whether the row lacks a glossary term, and has no flag to say that an engine tried."""
        terms = binding_terms(self.glossary, row["source_value"], self.glossary.language)
        unused = missing_terms(terms, self.target, row.translation)
        return any(flag.message not in row.remarks.flags for flag in unused)

    def _places(self, term: Match, translation: str) -> list[tuple[int, int]]:
        # Folding may lengthen the text: "ß" gives "ss".
        letters = [self.target.fold(letter) for letter in translation]
        origins = [index for index, folded in enumerate(letters) for _ in folded]
        return [
            (origins[found.start()], origins[found.end() - 1] + 1)
            for target in term.targets
            for found in re.finditer(self.target.term_pattern(target), "".join(letters))
            if found[0]
        ]


def _pieces(text: str, spans: list[_Span]) -> list[Piece]:
    """Of spans that overlap, the one listed first counts."""
    kept: list[_Span] = []
    for span in spans:
        if all(span[1] <= other[0] or other[1] <= span[0] for other in kept):
            kept.append(span)
    pieces: list[Piece] = []
    position = 0
    for start, end, kind, entry in sorted(kept):
        pieces += [(text[position:start], "", ""), (text[start:end], kind, entry)]
        position = end
    return [piece for piece in [*pieces, (text[position:], "", "")] if piece[0]]
