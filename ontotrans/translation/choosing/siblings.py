"""Keep different siblings different."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from ontotrans.translation.knowledge.memory import text_key
from ontotrans.translation.types import Flag, Proposal, Request


def _words(text: str) -> str:
    """Labels that differ only in case or in hyphens are the same label."""
    return re.sub(r"[\s_-]+", "", text_key(text))


def separate_siblings(
    requests: Sequence[Request],
    proposals: Sequence[Proposal],
    settled: Iterable[tuple[Request, str]],
) -> list[Proposal]:
    """`settled` are the siblings that already have a translation, which cannot change."""
    # In each group, the source that each translation belongs to.
    owners: dict[Hashable, dict[str, str]] = defaultdict(dict)
    for request, text in settled:
        for group in request.sibling_groups:
            owners[group].setdefault(text_key(text), request.text)
    # A label that occurs several times changes everywhere or nowhere.
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, (request, proposal) in enumerate(zip(requests, proposals, strict=True)):
        places[text_key(request.text), text_key(proposal.text)].append(index)

    def rival(text: str, indices: list[int]) -> str | None:
        source = _words(requests[indices[0]].text)
        groups = (group for index in indices for group in requests[index].sibling_groups)
        found = (owners[group].get(text_key(text)) for group in groups)
        return next((other for other in found if other and _words(other) != source), None)

    def precedence(indices: list[int]) -> tuple[bool, int]:
        # Where two labels collapse, it is usually the longer one that lost a word.
        return proposals[indices[0]].origin == "model", len(requests[indices[0]].text)

    result = list(proposals)
    for indices in sorted(places.values(), key=precedence):
        proposal = proposals[indices[0]]
        if other := rival(proposal.text, indices):
            free = (text for text in proposal.alternatives if not rival(text, indices))
            text = next(free, "")
            code = "second choice" if text else "siblings"
            relation = "chosen to differ from that of" if text else "the same as that of"
            flag = Flag(code, f'the translation is {relation} its sibling "{other}"')
            # The confidence and its reasons were those of the first choice.
            for index in indices:
                new = replace(proposals[index], flags=(*proposals[index].flags, flag))
                if text:
                    others = (new.text, *(its for its in new.alternatives if its != text))
                    new = replace(new, text=text, alternatives=others, translator="")
                    new = replace(new, confidence=None, reasons=())
                result[index] = new
        for index in indices:
            for group in requests[index].sibling_groups:
                owners[group].setdefault(text_key(result[index].text), requests[index].text)
    return result
