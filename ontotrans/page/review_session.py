"""The review page's calls: list, show, decide, teach and undo."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from ontotrans.errors import OntotransError
from ontotrans.files.limits import MAX_LABEL_LENGTH
from ontotrans.files.writing import write_files
from ontotrans.languages import language_for
from ontotrans.page.cards import card
from ontotrans.page.glossary_file import GlossaryChange, glossary_change
from ontotrans.page.guessing import guess_term
from ontotrans.page.learning import Attention, Cause, Learner
from ontotrans.page.listing import count_views, ordered, select
from ontotrans.page.messages import Answer, Calls, Message
from ontotrans.page.recurring import recurring_terms
from ontotrans.page.teaching import NewTerm, Retranslation, Retranslator
from ontotrans.page.workspace import Workspace
from ontotrans.review import decisions
from ontotrans.review.babelon import Key, ReviewRow, plain
from ontotrans.review.details import RowDetails
from ontotrans.review.influence import Reach
from ontotrans.review.store import ConflictError, Done, Edit, replacing


@dataclass(frozen=True)
class _Step:
    rows: list[Done]
    details: Mapping[Key, RowDetails]  # as they were before
    glossary: GlossaryChange | None


class ReviewSession:
    def __init__(
        self, workspace: Workspace, reviewer: str, retranslator: Retranslator | None = None
    ) -> None:
        self._space = workspace
        self._reviewer = reviewer
        self._language = language_for(workspace.pair.source)
        self._retranslator = retranslator or Retranslator(workspace.pair)
        self._steps: list[_Step] = []
        self._previews: dict[tuple[NewTerm, str], Retranslation] = {}
        self._deciders: dict[str, str] = {}  # for each row, the tab that last decided it
        self._replaced: dict[str, list[Answer]] = defaultdict(list)  # by that tab
        self._lock = threading.Lock()
        self.learner = Learner(workspace, self._retranslator, self._lock)

    @property
    def calls(self) -> Calls:
        own = {
            "state": lambda _: {},
            "list": self._list,
            "rows": self._rows,
            "decide": self._decide,
            "undo": self._undo,
            "overwritten": self._settle_overwritten,
            "guess": self._guess,
            "lesson": self._lesson,
            "teach": self._teach,
        }
        calls = {name: partial(self._answer, call) for name, call in own.items()}
        # These take long, and run outside the lock, so that other tabs can go on saving.
        return {**calls, "preview": self._preview, "terms": self._terms}

    def _answer(self, call: Callable[[Message], Answer], message: Message) -> Answer:
        with self._lock:
            space, tab = self._space, _tab(message)
            space.refresh()
            found = space.version
            attention = Attention(frozenset(message.texts("pinned")), message.texts("ahead"))
            self.learner.attend(tab, attention)
            answer = call(message)
            self.learner.nudge()
            learned = len(self.learner.reworded_ids())
            state = {
                "mode": "review",
                "file": space.store.path.name,
                "languages": [space.pair.source, space.pair.target],
                "reviewer": self._reviewer,
                "counts": {**count_views(space.entries.values()), "learned": learned},
                "versions": [found, space.version],  # before and after this call
                "readings": space.store.readings,
                "overwritten": len(space.store.overwritten()),
                "replaced": list(self._replaced.get(tab, ())),
                "learning": self._learning(tab),
                "notices": [*space.notices, *self._retranslator.notices, *self.learner.notices],
            }
            return {**answer, "state": state}

    def _learning(self, tab: str) -> Answer:
        learner, cause = self.learner, self.learner.latest_effect(tab)
        return {
            "isOn": learner.is_on,
            "isBusy": learner.is_busy,
            "waiting": learner.waiting,
            "trouble": learner.trouble,
            "effect": cause and {"cause": cause.name, "labels": len(cause.changed)},
        }

    def _list(self, message: Message) -> Answer:
        view, search = message.get("view", str), message.get("search", str, "")
        entries = self._space.entries
        if view == "learned":
            found = select((entries[id_] for id_ in self.learner.reworded_ids()), "all", search)
        else:
            found = select(entries.values(), view, search)
            found = ordered(found, message.get("order", str), entries, self._language)
        return {
            "ids": [entry.id for entry in found],
            "revisions": [entry.row.revision for entry in found],
            "approved": [entry.id for entry in found if entry.row.is_approved],
        }

    def _rows(self, message: Message) -> Answer:
        ids = (id_ for id_ in message.texts("ids") if id_ in self._space.entries)
        return {"cards": [card(id_, self._space, self.learner) for id_ in ids]}

    def _decide(self, message: Message) -> Answer:
        action, text = message.get("action", str), _typed(message, "text")
        if action == "edit" and not plain(text):
            raise OntotransError("A translation cannot be empty.")
        changes: dict[str, Callable[[ReviewRow], ReviewRow]] = {
            "accept": self._accepted,
            "edit": lambda row: self._accepted(decisions.edited(row, text, self._reviewer)),
            "hold": _held,
            "note": lambda row: decisions.with_note(row, text),
        }
        if action not in changes:
            raise OntotransError(f"there is no action {action!r}")
        unshown = set(message.texts("unshown"))
        edits = [
            self.learner.as_seen(Edit(id_, seen, changes[action]), id_ not in unshown)
            for id_, seen in message.revisions().items()
        ]
        answer = self._change(message, edits)
        if teaching := [x.after for x in self._steps[-1].rows if _teaches(x)]:
            noun = {"edit": "correction of", "hold": "reopening of"}.get(action, "approval of")
            what = f"“{teaching[0].key[2]}”" if len(teaching) == 1 else f"{len(teaching)} labels"
            self._note_cause(message, f"{noun} {what}", [row.key[2] for row in teaching])
        return answer

    def _accepted(self, row: ReviewRow) -> ReviewRow:
        return decisions.approved(row, self._reviewer) if row.translation else row

    def _note_cause(self, message: Message, name: str, sources: Sequence[str]) -> None:
        reach = Reach(sources, self._language)
        self.learner.note(Cause(len(self._steps) - 1, _tab(message), name, reach))

    def _change(
        self,
        message: Message,
        edits: Sequence[Edit],
        details: Mapping[Key, RowDetails] | None = None,
        glossary: GlossaryChange | None = None,
    ) -> Answer:
        files = {glossary.path: glossary.after} if glossary else {}
        earlier = {key: self._space.details.rows[key] for key in details or ()}
        done = self._space.change(edits, files, details or {})
        self._steps.append(_Step(done, earlier, glossary))
        for each in done:
            self._tell_the_decider(each, _tab(message))
        return {"step": len(self._steps) - 1, "changed": {x.id: x.after.revision for x in done}}

    def _tell_the_decider(self, done: Done, tab: str) -> None:
        before, after = done.before, done.after
        if (before.translation, before.status) == (after.translation, after.status):
            return
        decider, self._deciders[done.id] = self._deciders.get(done.id, tab), tab
        if decider != tab and before.is_persons_work and before.translation != after.translation:
            texts = {"source": after.key[2], "old": before.translation, "new": after.translation}
            self._replaced[decider].append({"id": done.id, **texts})

    def _undo(self, message: Message) -> Answer:
        number = message.get("step", int)
        if number not in range(len(self._steps)):
            raise OntotransError("There is no such step to undo.")
        step, now = self._steps[number], self._space.details.rows
        entry = step.glossary
        if entry and (not entry.path.is_file() or entry.path.read_bytes() != entry.after):
            raise ConflictError(f"{entry.path} has changed since.")
        with self.learner.taking_back(number, _tab(message)) as (unlearned, details):
            # A row that the step gave a new candidate may have learned more since.
            edits = {edit.id: edit for edit in unlearned}
            edits |= {done.id: self.learner.as_seen(done.reversed()) for done in step.rows}
            details |= {x: now[x].back_to(its) for x, its in step.details.items() if x in now}
            answer = self._change(message, list(edits.values()), details)
        if entry and entry.before is None:
            entry.path.unlink()
        elif entry and entry.before is not None:
            write_files({entry.path: entry.before})
        self._space.refresh()
        return answer

    def _settle_overwritten(self, message: Message) -> Answer:
        store = self._space.store
        lost = store.overwritten()
        if message.get("restore", bool):
            return self._change(message, [replacing(x.id, store.rows[x.id], x.after) for x in lost])
        store.forget(done.id for done in lost)
        return {"changed": {}}

    def _terms(self, _: Message) -> Answer:
        with self._lock:
            self._space.refresh()
            snapshot = self._space.snapshot()
        found = recurring_terms(list(snapshot.rows.values()), snapshot.terms)
        return {"terms": [asdict(term) for term in found]}

    def _guess(self, message: Message) -> Answer:
        entries, id_ = self._space.entries, message.get("id", str)
        if id_ not in entries:
            raise ConflictError("This row is no longer in the file.")
        row = entries[id_].row
        # The row itself remembers only its first text, which learning may have replaced.
        steps = (done for step in reversed(self._steps) for done in step.rows if done.id == id_)
        texts = (done.before.translation for done in steps)
        old = next((text for text in texts if text != row.translation), row.remarks.was)
        rows = [other.row for other in entries.values()]
        source, target = guess_term(row, old, rows, self._language)
        return {"source": source, "target": target}

    def _lesson(self, message: Message) -> Answer:
        """Which rows go against the entry, and where it would be saved."""
        term, space = _term_in(message), self._space
        live = {id_: entry.row for id_, entry in space.entries.items() if entry.row.is_live}
        breaches = term.breaches(live, term.taught(space.terms, space.pair.source))
        ours = [id_ for id_ in breaches if space.details.is_ours(live[id_])]
        change = self._glossary_change(term)
        return {
            "ids": ours,
            "reviewed": len(breaches) - len(ours),
            "glossary": str(change.path),
            "replaced": change.replaced,
        }

    def _preview(self, message: Message) -> Answer:
        term = _term_in(message)
        with self._lock:
            snapshot = self._space.snapshot()
        taught = term.taught(snapshot.terms, self._space.pair.source)
        ids = [id_ for id_ in message.texts("ids") if id_ in snapshot.rows]
        previews = []
        snapshot = replace(snapshot, terms=taught)
        for id_, found in self._retranslator.translate(ids, snapshot).items():
            self._previews[term, id_] = found
            row, proposal = snapshot.rows[id_], found.proposal
            source, new = taught.marked(row["source_value"], proposal.text)
            texts = {"source": source, "old": row.translation, "new": new}
            previews.append(
                {"id": id_, "revision": row.revision, "flags": proposal.messages, **texts}
            )
        return {"previews": previews}

    def _teach(self, message: Message) -> Answer:
        """`rows` get their previews. `unticked` rows are held, so that no run changes them."""
        term, space = _term_in(message), self._space
        accept = message.get("accept", bool, False)

        def change(found: Retranslation, row: ReviewRow) -> ReviewRow:
            return self._accepted(found.row(row)) if accept else found.row(row)

        edits = [Edit(id_, seen, _held) for id_, seen in message.revisions("unticked").items()]
        details = {}
        for id_, seen in message.revisions().items():
            if (term, id_) not in self._previews or id_ not in space.entries:
                raise ConflictError("The rows have changed since they were shown.")
            found = self._previews[term, id_]
            edits.append(Edit(id_, seen, partial(change, found)))
            if (key := space.entries[id_].row.key) in space.details.rows:
                details[key] = found.details(space.details.rows[key])
        edits = [self.learner.as_seen(edit) for edit in edits]
        answer = self._change(message, edits, details, self._glossary_change(term))
        signed = [done.after.key[2] for done in self._steps[-1].rows if _teaches(done)]
        self._note_cause(message, f"entry for “{term.source}”", [term.source, *signed])
        self._previews.clear()
        return answer

    def _glossary_change(self, term: NewTerm) -> GlossaryChange:
        space = self._space
        if not space.pair.target:
            raise OntotransError("The file names no translation_language; start again with --to.")
        files = space.options.glossary, space.own_glossary
        return glossary_change(*files, space.pair, term.source, term.target)


def _tab(message: Message) -> str:
    return message.get("tab", str, "")


def _held(row: ReviewRow) -> ReviewRow:
    return decisions.held(row) if row.translation else row


def _teaches(done: Done) -> bool:
    before, after = (row.is_approved and row.translation for row in (done.before, done.after))
    return before != after


def _typed(message: Message, name: str) -> str:
    """A longer text would be saved in a file that ontotrans then refuses to read."""
    text = message.get(name, str, "")
    if (length := max(len(text), len(plain(text)))) > MAX_LABEL_LENGTH:
        raise OntotransError(f"It has {length:,} characters; the limit is {MAX_LABEL_LENGTH:,}.")
    return text


def _term_in(message: Message) -> NewTerm:
    term = NewTerm(plain(_typed(message, "source")), plain(_typed(message, "target")))
    if not any(map(str.isalnum, term.source)) or not term.targets:
        raise OntotransError("An entry needs a term and its translation.")
    return term.with_like_brackets()
