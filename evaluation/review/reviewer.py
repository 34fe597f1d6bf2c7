"""A reviewer who makes the calls that the page makes."""

from collections.abc import Sequence
from pathlib import Path

from ontotrans.page.messages import Answer, Message
from ontotrans.page.options import Overrides
from ontotrans.page.review_session import ReviewSession
from ontotrans.page.workspace import Workspace


class Reviewer:
    def __init__(self, review: Path) -> None:
        self.space = Workspace(review, None, Overrides(engine="hybrid", quality="fast"))
        session = ReviewSession(self.space, "simulated")
        self.learner, self._calls = session.learner, session.calls
        self._ahead: Sequence[str] = ()

    def call(self, name: str, **fields: object) -> Answer:
        return self._calls[name](Message({"ahead": list(self._ahead), **fields}))

    def most_useful_first(self) -> list[str]:
        ids: list[str] = self.call("list", view="open", order="useful")["ids"]
        return ids

    def look_ahead(self, ids: Sequence[str]) -> None:
        self._ahead = ids
        self.call("state")

    def read(self, ids: Sequence[str]) -> list[str]:
        return [self.space.entries[id_].row.translation for id_ in ids]

    def sign(self, id_: str, text: str) -> None:
        seen = {id_: self.space.entries[id_].row.revision}
        self.call("decide", action="edit", text=text, rows=seen)
