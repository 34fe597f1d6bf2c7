"""The rating mode's calls. No answer names a system, or anyone else's rating."""

import threading
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import OntotransError
from ontotrans.files.compression import compress_for
from ontotrans.files.locking import locked
from ontotrans.files.writing import check_writable, write_files
from ontotrans.page.messages import Answer, Calls, Message
from ontotrans.quality.rating.campaign import Campaign
from ontotrans.quality.rating.ratings import (
    CLASSES,
    ERRORS,
    Item,
    Rating,
    read_ratings,
    render_ratings,
)
from ontotrans.review.store import ConflictError


class RatingSession:
    def __init__(self, campaign: Campaign, path: Path, rater: str, labelled_by: str) -> None:
        self._campaign, self._path = campaign, path
        self._rater, self._labelled_by = rater, labelled_by
        self._lock = threading.Lock()
        check_writable(path)
        self._credit_added_systems()

    @property
    def calls(self) -> Calls:
        return {"state": self._state, "tasks": self._tasks, "rate": self._rate}

    def _state(self, _: Message) -> Answer:
        pair = self._campaign.pair
        languages = [pair.source, pair.target]
        return {"state": {"mode": "rating", "reviewer": self._rater, "languages": languages}}

    def _tasks(self, _: Message) -> Answer:
        own = self._own(self._read())
        tasks = [
            {
                "path": task.path,
                "source": task.item[2],
                "translation": task.item[3],
                "rating": own[task.item].rating if task.item in own else "",
                "errors": own[task.item].errors if task.item in own else (),
            }
            for task in self._campaign.tasks
        ]
        return {"tasks": tasks, "classes": list(CLASSES.items()), "errors": ERRORS}

    def _rate(self, message: Message) -> Answer:
        number, code = message.get("task", int), message.get("rating", str)
        seconds = message.get("milliseconds", int) / 1000
        if number not in range(len(self._campaign.tasks)) or code not in CLASSES or seconds < 0:
            raise OntotransError("this is no rating of a label on this page")
        task = self._campaign.tasks[number]
        errors = tuple(error for error in ERRORS if error in message.texts("errors"))
        with self._lock, locked(self._path):
            ratings = self._read()
            earlier = self._own(ratings).get(task.item)
            if (earlier.rating if earlier else "") != message.get("seen", str):
                raise ConflictError("This label was rated in another tab or in the file.")
            # Second thoughts are part of the time that a label takes.
            seconds += (earlier.seconds or 0) if earlier else 0
            others = [r for r in ratings if (r.rater, r.item) != (self._rater, task.item)]
            same = {r.system: r for r in ratings if (r.rater, r.item) == (self._rater, task.item)}
            rating = Rating(self._rater, "", task.item, code, seconds, errors, self._labelled_by)
            new = [replace(rating, system=x, other_cells=r.other_cells) for x, r in same.items()]
            new += [replace(rating, system=x) for x in task.systems if x not in same]
            self._write([*others, *new])
        return {}

    def _credit_added_systems(self) -> None:
        """A system that joins later is not rated again where it agrees with one that was."""
        with locked(self._path):
            ratings = self._read()
            own = self._own(ratings)
            known = {(r.system, r.item) for r in ratings if r.rater == self._rater}
            added = [
                replace(own[task.item], system=system)
                for task in self._campaign.tasks
                for system in task.systems
                if task.item in own and (system, task.item) not in known
            ]
            if added:
                self._write([*ratings, *added])

    def _own(self, ratings: list[Rating]) -> dict[Item, Rating]:
        return {rating.item: rating for rating in ratings if rating.rater == self._rater}

    def _read(self) -> list[Rating]:
        return read_ratings(self._path) if self._path.exists() else []

    def _write(self, ratings: list[Rating]) -> None:
        write_files({self._path: compress_for(self._path, render_ratings(ratings))})
