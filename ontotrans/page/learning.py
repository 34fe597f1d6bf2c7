"""Translate the unreviewed labels again, in the background, as decisions come in.

What is left to do follows from the files alone, so a server that is started again carries on.
"""

import contextlib
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from ontotrans.languages import language_for
from ontotrans.page.marks import Terms
from ontotrans.page.teaching import Retranslation, Retranslator
from ontotrans.page.workspace import Snapshot, Workspace
from ontotrans.review.babelon import Key, ReviewRow
from ontotrans.review.details import RowDetails
from ontotrans.review.influence import Lessons, Reach
from ontotrans.review.store import ConflictError, Edit, replacing

# About a screen of rows. What a decision teaches waits for at most one other round.
ROUND = 20
# A tab that has said nothing for this long is hidden or closed.
_SECONDS_OF_ATTENTION = 15
# A round may be waiting for a download or a server, and Ctrl-C must not.
_SECONDS_TO_END = 5
# Of each row. Undoing further back than this translates the row again.
_CHANGES_REMEMBERED = 25
_SPARED = (
    "The candidates that {} wrote do not learn from your decisions; start the page with --llm."
)


@dataclass(frozen=True)
class Attention:
    """Where a tab's reviewer is."""

    pinned: frozenset[str]  # the row in focus, and the selected ones
    ahead: Sequence[str]  # the rows next in line
    since: float = field(default_factory=time.monotonic)


@dataclass
class Cause:
    """A decision that teaches."""

    step: int
    tab: str
    name: str  # as in "Your correction of “Cash” changed 3 labels."
    reach: Reach
    changed: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Change:
    """What one round did to a row."""

    before: ReviewRow
    details: RowDetails  # as they were before
    after: ReviewRow
    step: int  # the latest that the round knew of
    cause: str


class Learner:
    """`learn` takes the session's lock itself. The caller holds it for every other method."""

    def __init__(self, space: Workspace, retranslator: Retranslator, lock: threading.Lock) -> None:
        self._space, self._retranslator, self._lock = space, retranslator, lock
        self._language = language_for(space.pair.source)
        self._tabs: dict[str, Attention] = {}
        self._causes: list[Cause] = []
        self._changes: dict[str, deque[Change]] = defaultdict(
            lambda: deque(maxlen=_CHANGES_REMEMBERED)
        )
        self._undos = 0
        # The glossary with which a row, at a revision, was last found or made to fit.
        self._fitted: dict[str, tuple[str, Terms]] = {}
        self._due: set[str] = set()
        self._version = ""
        self._wake = threading.Event()
        self._is_running = self._is_working = False
        self.trouble = ""
        self.notices: Sequence[str] = ()

    @property
    def is_on(self) -> bool:
        """Without a run on record, nothing says how the candidates were made."""
        return self._is_running and self._space.has_run

    @property
    def is_busy(self) -> bool:
        return self.is_on and (self._wake.is_set() or self._is_working)

    @property
    def waiting(self) -> int:
        return len(self._due - self._pinned())

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        self._is_running = self._is_working = True
        thread = threading.Thread(target=self._run, daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._lock:  # so that no round is being saved, and none will be
                self._undos += 1
                self._is_running = False
            self._wake.set()
            thread.join(_SECONDS_TO_END)

    def attend(self, tab: str, attention: Attention) -> None:
        self._tabs.pop(tab, None)
        self._tabs[tab] = attention

    def nudge(self) -> None:
        """Starts a round if the files have changed, or a row that waits is no longer pinned."""
        if self._space.version != self._version or (self.waiting and not self.trouble):
            self._wake.set()

    def note(self, cause: Cause) -> None:
        self._causes.append(cause)

    def latest_effect(self, tab: str) -> Cause | None:
        return next((c for c in reversed(self._causes) if c.tab == tab and c.changed), None)

    def changes(self, id_: str) -> Sequence[Change]:
        """What learning did to a row, unless something else has changed the row since."""
        changes, row = self._changes.get(id_), self._space.store.rows.get(id_)
        return changes if changes and row and changes[-1].after.revision == row.revision else ()

    def reworded(self, id_: str) -> Change | None:
        """The latest change to a row's text."""
        changes = reversed(self.changes(id_))
        return next((c for c in changes if c.before.translation != c.after.translation), None)

    def reworded_ids(self) -> list[str]:
        """Those of the latest decision first."""
        steps = {id_: change.step for id_ in self._changes if (change := self.reworded(id_))}
        return sorted(steps, key=lambda id_: -steps[id_])

    def as_seen(self, edit: Edit, was_shown: bool = True) -> Edit:
        """An edit that learning has overtaken applies to the text that the reviewer saw."""
        changes = self.changes(edit.id)
        seen = next((c.before for c in changes if c.before.revision == edit.revision), None)
        if seen is None or (now := changes[-1].after.revision) == edit.revision:
            return edit
        row = ReviewRow(seen.cells)
        return Edit(edit.id, now, (lambda _: edit.change(row)) if was_shown else edit.change)

    @contextlib.contextmanager
    def taking_back(
        self, step: int, tab: str
    ) -> Iterator[tuple[list[Edit], dict[Key, RowDetails]]]:
        """Yields what restores the rows that learned from a step. The caller saves it."""
        cause = next((cause for cause in self._causes if cause.step == step), None)
        edits, details, pinned = [], {}, self._pinned(but=tab)
        for id_ in self._changes:
            changes = [change for change in self.changes(id_) if change.step >= step]
            if not cause or not changes:
                continue
            first, now = changes[0], changes[-1].after
            if not cause.reach.includes(now.key[2], first.details.path):
                continue
            its = self._space.details.of(now)
            if id_ in pinned:  # by another tab, so it is translated again when that lets go
                details[now.key] = replace(its, lessons="undone")
            else:
                edits.append(replacing(id_, now, first.before))
                details[now.key] = its.back_to(first.details)
        yield edits, details
        for edit in edits:
            while (kept := self._changes[edit.id]) and kept[-1].step >= step:
                kept.pop()
        self._space.store.forget(edit.id for edit in edits)
        self._causes = [other for other in self._causes if other is not cause]
        self._undos += 1

    def learn(self, most: int = ROUND) -> int:
        """One round, those next in line first. Returns how many rows it translated."""
        with self._lock:
            self._space.refresh()
            self._version = self._space.version
            snapshot, undos = self._space.snapshot(), self._undos
            causes, pinned = list(self._causes), self._pinned()
            ahead = [attention.ahead for attention in reversed(self._tabs.values())]
        due = self._outdated(snapshot)
        self._due = set(due)
        # After the rows in view come those that the latest decision bears on.
        latest = (x for x in due if causes and _reaches(causes[-1], snapshot.rows[x], snapshot))
        line = dict.fromkeys(chain(*ahead, latest, due))
        ids = [id_ for id_ in line if id_ in self._due and id_ not in pinned][:most]
        found = self._retranslator.translate(ids, snapshot) if ids else {}
        # If the file changes at this very moment, the rows are still due in the next round.
        with self._lock, contextlib.suppress(ConflictError):
            if found and undos == self._undos:
                self._save(found, snapshot, causes)
        return len(found)

    def _run(self) -> None:
        with contextlib.suppress(Exception):  # the first round says what is wrong
            if self._space.has_run:
                self._retranslator.prepare(self._space.options)
        while self._is_running:
            self._is_working = True
            self._wake.clear()
            try:
                while self.is_on and self.learn():
                    self.trouble = ""
                self.trouble = ""
            except Exception as error:  # the reviewer must hear of it, and can go on deciding
                self.trouble = f"Learning has stopped until the next decision: {error}"
            self._is_working = False
            if self._is_running:
                self._wake.wait()

    def _pinned(self, but: str | None = None) -> set[str]:
        earliest = time.monotonic() - _SECONDS_OF_ATTENTION
        self._tabs = {tab: its for tab, its in self._tabs.items() if its.since > earliest}
        return {id_ for tab, its in self._tabs.items() if tab != but for id_ in its.pinned}

    def _outdated(self, snapshot: Snapshot) -> list[str]:
        lessons, details = Lessons(snapshot.rows.values(), self._language), snapshot.details
        due, spared = [], set()
        for id_, row in snapshot.rows.items():
            is_outdated = lessons.is_outdated(row, details)
            # The offline sources are the weaker, so only a glossary term is worth the exchange.
            if is_outdated and (llm := details.of(row).llm) and not self._retranslator.has_llm:
                spared.add(llm)
                is_outdated = False
            if is_outdated or self._lacks_new_term(id_, snapshot):
                due.append(id_)
        self.notices = [_SPARED.format(llm) for llm in sorted(spared)]
        return due

    def _lacks_new_term(self, id_: str, snapshot: Snapshot) -> bool:
        row, terms = snapshot.rows[id_], snapshot.terms
        if self._fitted.get(id_) == (row.revision, terms):
            return False
        if snapshot.details.is_untouched(row) and terms.is_untried(row):
            return True
        self._fitted[id_] = row.revision, terms
        return False

    def _save(
        self, found: Mapping[str, Retranslation], snapshot: Snapshot, causes: Sequence[Cause]
    ) -> None:
        space, pinned = self._space, self._pinned()
        space.refresh()
        fresh = {
            id_: new
            for id_, new in found.items()
            if id_ not in pinned and space.store.rows.get(id_) == snapshot.rows[id_]
        }
        rows = {id_: snapshot.rows[id_] for id_ in fresh}
        earlier = {id_: space.details.of(row) for id_, row in rows.items()}
        edits = [Edit(id_, rows[id_].revision, new.row) for id_, new in fresh.items()]
        space.change(edits, {}, {rows[x].key: new.details(earlier[x]) for x, new in fresh.items()})
        space.store.forget(fresh)  # they are no decisions
        step = causes[-1].step if causes else -1
        for id_, before in rows.items():
            after = space.store.rows[id_]
            cause = next((c for c in reversed(causes) if _reaches(c, before, snapshot)), None)
            if cause and after.translation != before.translation:
                cause.changed.add(id_)
            name = cause.name if cause else "earlier decisions"
            self._changes[id_].append(Change(before, earlier[id_], after, step, name))
            self._fitted[id_] = after.revision, snapshot.terms
        self._due -= fresh.keys()


def _reaches(cause: Cause, row: ReviewRow, snapshot: Snapshot) -> bool:
    return cause.reach.includes(row.key[2], snapshot.details.of(row).path)
