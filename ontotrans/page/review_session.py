"""The review page's calls: list, show, decide, teach and undo."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ontotrans.errors import OntotransError
from ontotrans.files.writing import write_files
from ontotrans.languages import language_for
from ontotrans.page.cards import card
from ontotrans.page.glossary_file import GlossaryChange, glossary_change
from ontotrans.page.guessing import guess_term
from ontotrans.page.listing import count_views, select
from ontotrans.page.messages import Answer, Calls, Message
from ontotrans.page.teaching import Lesson, Retranslator
from ontotrans.page.workspace import Workspace
from ontotrans.review import decisions
from ontotrans.review.babelon import Key, ReviewRow, plain
from ontotrans.review.details import RowDetails
from ontotrans.review.store import ConflictError, Done, Edit, replacing
from ontotrans.translation.types import Proposal


@dataclass(frozen=True)
class _Step:
    rows: list[Done]
    glossary: GlossaryChange | None


class ReviewSession:
    def __init__(self, workspace: Workspace, reviewer: str) -> None:
        self._space = workspace
        self._reviewer = reviewer
        self._retranslator = Retranslator(workspace.pair, workspace.llm)
        self._steps: list[_Step] = []
        self._previews: dict[tuple[Lesson, str], tuple[Proposal, str]] = {}
        self._lock = threading.Lock()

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
        return {**calls, "preview": self._preview}

    def _answer(self, call: Callable[[Message], Answer], message: Message) -> Answer:
        with self._lock:
            space = self._space
            space.refresh()
            found = space.version
            answer = call(message)
            state = {
                "mode": "review",
                "file": space.store.path.name,
                "languages": [space.pair.source, space.pair.target],
                "reviewer": self._reviewer,
                "counts": count_views(space.entries.values()),
                "versions": [found, space.version],  # before and after this call
                "readings": space.store.readings,
                "overwritten": len(space.store.overwritten()),
                "notices": space.notices,
            }
            return {**answer, "state": state}

    def _list(self, message: Message) -> Answer:
        view, search = message.get("view", str), message.get("search", str, "")
        found = select(self._space.entries.values(), view, search, message.get("byDoubt", bool))
        return {"ids": [e.id for e in found], "revisions": [e.row.revision for e in found]}

    def _rows(self, message: Message) -> Answer:
        space = self._space
        cards = [
            card(id_, space.entries[id_].row, space.details, space.terms, space.siblings(id_))
            for id_ in message.texts("ids")
            if id_ in space.entries
        ]
        return {"cards": cards}

    def _decide(self, message: Message) -> Answer:
        action, text = message.get("action", str), message.get("text", str, "")
        if action == "edit" and not plain(text):
            raise OntotransError("A translation cannot be empty.")
        changes: dict[str, Callable[[ReviewRow], ReviewRow]] = {
            "accept": self._accepted,
            "edit": lambda row: self._accepted(decisions.edited(row, text, self._reviewer)),
            "hold": lambda row: decisions.held(row) if row.translation else row,
            "note": lambda row: decisions.with_note(row, text),
        }
        if action not in changes:
            raise OntotransError(f"there is no action {action!r}")
        edits = [Edit(id_, seen, changes[action]) for id_, seen in message.revisions().items()]
        return self._change(edits)

    def _accepted(self, row: ReviewRow) -> ReviewRow:
        return decisions.approved(row, self._reviewer) if row.translation else row

    def _change(
        self,
        edits: Sequence[Edit],
        glossary: GlossaryChange | None = None,
        details: Mapping[Key, RowDetails] | None = None,
    ) -> Answer:
        files = {glossary.path: glossary.after} if glossary else {}
        done = self._space.change(edits, files, details or {})
        self._steps.append(_Step(done, glossary))
        return {"step": len(self._steps) - 1, "changed": {x.id: x.after.revision for x in done}}

    def _undo(self, message: Message) -> Answer:
        number = message.get("step", int)
        if number not in range(len(self._steps)):
            raise OntotransError("There is no such step to undo.")
        step = self._steps[number]
        entry = step.glossary
        if entry and (not entry.path.is_file() or entry.path.read_bytes() != entry.after):
            raise ConflictError(f"{entry.path} has changed since.")
        answer = self._change([done.reversed() for done in step.rows])
        if entry and entry.before is None:
            entry.path.unlink()
        elif entry and entry.before is not None:
            write_files({entry.path: entry.before})
        return answer

    def _settle_overwritten(self, message: Message) -> Answer:
        store = self._space.store
        lost = store.overwritten()
        if message.get("restore", bool):
            return self._change([replacing(x.id, store.rows[x.id], x.after) for x in lost])
        store.forget(done.id for done in lost)
        return {"changed": {}}

    def _guess(self, message: Message) -> Answer:
        entries = self._space.entries
        if (entry := entries.get(message.get("id", str))) is None:
            raise ConflictError("This row is no longer in the file.")
        rows = [other.row for other in entries.values()]
        source, target = guess_term(entry.row, rows, language_for(self._space.pair.source))
        return {"source": source, "target": target}

    def _lesson(self, message: Message) -> Answer:
        """Which rows go against the entry, and where it would be saved."""
        lesson, space = _lesson_in(message), self._space
        live = {id_: entry.row for id_, entry in space.entries.items() if entry.row.is_live}
        breaches = lesson.breaches(live, lesson.taught(space.terms, space.pair.source))
        ours = [id_ for id_ in breaches if space.details.is_ours(live[id_])]
        change = self._glossary_change(lesson)
        return {
            "ids": ours,
            "reviewed": len(breaches) - len(ours),
            "glossary": str(change.path),
            "replaced": change.replaced,
        }

    def _preview(self, message: Message) -> Answer:
        """The engine runs outside the lock, so that other tabs can go on saving."""
        lesson, space = _lesson_in(message), self._space
        with self._lock:
            taught = lesson.taught(space.terms, space.pair.source)
            rows = {x: space.entries[x].row for x in message.texts("ids") if x in space.entries}
            approved = [entry.row for entry in space.entries.values() if "approved" in entry.views]
        examples = (row for row in approved if lesson.is_used(row.translation, taught))
        found = self._retranslator.translate(
            list(rows.values()), examples, space.details, taught, space.options
        )
        previews = []
        for (id_, row), (proposal, maker) in zip(rows.items(), found, strict=True):
            self._previews[lesson, id_] = proposal, maker
            source, new = taught.marked(row["source_value"], proposal.text)
            shown = {
                "source": source,
                "old": row.translation,
                "new": new,
                "flags": proposal.messages,
            }
            previews.append({"id": id_, "revision": row.revision, **shown})
        return {"previews": previews}

    def _teach(self, message: Message) -> Answer:
        lesson, space = _lesson_in(message), self._space
        accept = message.get("accept", bool, False)

        def change(proposal: Proposal, maker: str, row: ReviewRow) -> ReviewRow:
            doubts = proposal.messages, proposal.confidence, proposal.reasons
            row = decisions.proposed(row, proposal.text, maker, *doubts)
            return self._accepted(row) if accept else row

        edits, details = [], {}
        for id_, seen in message.revisions().items():
            if (lesson, id_) not in self._previews or id_ not in space.entries:
                raise ConflictError("The rows have changed since they were shown.")
            proposal, maker = self._previews[lesson, id_]
            edits.append(Edit(id_, seen, partial(change, proposal, maker)))
            if (key := space.entries[id_].row.key) in space.details.rows:
                details[key] = space.details.rows[key].with_proposal(
                    proposal.text, proposal.alternatives
                )
        answer = self._change(edits, self._glossary_change(lesson), details)
        self._previews.clear()
        return answer

    def _glossary_change(self, lesson: Lesson) -> GlossaryChange:
        space = self._space
        if not space.pair.target:
            raise OntotransError("The file names no translation_language; start again with --to.")
        files = space.options.glossary, space.own_glossary
        return glossary_change(*files, space.pair, lesson.source, lesson.target)


def _lesson_in(message: Message) -> Lesson:
    lesson = Lesson(plain(message.get("source", str)), plain(message.get("target", str)))
    if not any(map(str.isalnum, lesson.source)) or not lesson.targets:
        raise OntotransError("An entry needs a term and its translation.")
    return lesson
