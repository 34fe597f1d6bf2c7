"""The sources of candidates. A new one is a file with a function `propose`, and a line below.

It returns a list of candidates for each task, best first. The list may be empty.
"""

from collections.abc import Callable, Sequence

from ontotrans.progress import Progress
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.sources import bound, large, neural, parent, phrase, repair
from ontotrans.translation.types import Candidate, Task

Source = Callable[[Sequence[Task], Knowledge, Progress], list[list[Candidate]]]

# They are asked in this order, and each sees the first choices of those before it.
SOURCES: dict[str, Source] = {
    "neural": neural.propose,
    "large": large.propose,
    "bound": bound.propose,
    "phrase": phrase.propose,
    "bound phrase": bound.propose_phrases,
    "repair": repair.propose,
    "in context": parent.propose,
}
