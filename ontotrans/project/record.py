"""What the review file says about each label of this release of an ontology."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from urllib.parse import quote, unquote

from ontotrans.files.text import portable
from ontotrans.ontology.document import Label, Reading
from ontotrans.ontology.properties import OBO, compact_name, is_synonym, local_part, short_name
from ontotrans.ontology.slots import Slot
from ontotrans.project.blank_nodes import new_ids, renamed
from ontotrans.project.origins import Concept, Origins, file_of
from ontotrans.review.babelon import ReviewFile, ReviewRow, plain
from ontotrans.review.details import Details

# Among several labels of one concept, a new one that is less like a lost one is another label.
_REWORDING_SIMILARITY = 0.6
# With a hundred labels new and a hundred lost, a concept was rewritten and not reworded.
_MOST_COMPARISONS = 10_000
_ID = re.compile(r"[\w.~:/?#@!$&'()*+,;=%-]+", re.ASCII)
_LABEL_AS_ID = "label:"


class Record:
    """Rows are known by their position in the file."""

    def __init__(
        self,
        file: ReviewFile,
        details: Details,
        slots: Sequence[Slot],
        reading: Reading,
        properties: Iterable[str],
        origins: Origins | None = None,
        surrounding: Sequence[Slot] = (),
    ) -> None:
        """`properties` are all that have text in the ontology, read by this run or not."""
        pair = reading.source_language, reading.target_language
        self.positions = [i for i, row in enumerate(file.rows) if row.is_in_pair(*pair)]
        ids = new_ids([file.rows[index] for index in self.positions], details, slots)
        self.file, self.details = renamed(file, details, ids)
        self.origins = origins
        self.current: dict[Label, int] = {}
        self.reworded: dict[Label, int] = {}  # rows that have the label's earlier text
        self.removed: set[int] = set()
        self.unread: list[int] = []  # rows of a property that this run leaves out
        self.elsewhere: set[int] = set()  # rows of files and namespaces that this run leaves out
        self._own_ids = origins.own_ids if origins else {}
        self._by_slot: dict[tuple[str, str], list[int]] = defaultdict(list)
        if self.positions:
            self._sort_rows(slots, properties, surrounding)
            for slot in slots:
                self._match(slot)
            self.elsewhere -= set(self.current.values())

    def subject_id(self, label: Label) -> str:
        """Babelon's tools need an IRI or a prefixed name, and know OBO's terms by their ids."""
        subject = self._own_ids.get(label.subject, label.subject)
        if "://" in subject:
            return compact_name(subject) if subject.startswith(OBO) else subject
        is_id = _ID.fullmatch(subject) and subject != label.text
        return subject if is_id else _LABEL_AS_ID + quote(subject, safe="", errors="replace")

    def rows_of(self, slot: Slot) -> list[ReviewRow]:
        """Also those for labels that the slot no longer has."""
        return [self.file.rows[i] for i in self._by_slot.get((slot.subject, slot.property), ())]

    def _sort_rows(
        self, slots: Sequence[Slot], properties: Iterable[str], surrounding: Sequence[Slot]
    ) -> None:
        """Each row goes to its slot. It counts as removed until a label is found for it."""
        rows = self.file.rows
        subject_for = _resolver({self._own_ids.get(slot.subject, slot.subject) for slot in slots})
        read = {slot.property for slot in slots}
        property_for = _resolver({*read, *properties})
        subjects = {index: subject_for(rows[index]["subject_id"]) for index in self.positions}
        self.elsewhere = self._of_other_files(subjects) | self._of_surrounding(surrounding)
        namesakes: dict[tuple[str, str], list[Slot]] = defaultdict(list)
        for slot in (slot for slot in slots if slot.subject in self._own_ids):
            namesakes[self._own_ids[slot.subject], slot.property].append(slot)
        gone: set[str] = set()
        for index, subject in subjects.items():
            property_ = property_for(rows[index]["predicate_id"])
            is_here = index not in self.elsewhere
            if property_ and property_ not in read:
                self.unread += [index] if is_here else []
                continue
            if is_here:
                self.removed.add(index)
            if subject and property_:
                self._by_slot[subject, property_].append(index)
                for slot in namesakes.get((subject, property_), ()):
                    if self._is_row_of(rows[index], slot):
                        self._by_slot[slot.subject, property_].append(index)
            elif not subject and is_here:
                gone.add(rows[index]["subject_id"])
        # A definition, in a run without them, goes only with its concept's labels.
        self.removed.update(index for index in self.unread if rows[index]["subject_id"] in gone)

    def _of_other_files(self, subjects: Mapping[int, str | None]) -> set[int]:
        if self.origins is None:
            return set()
        rows = self.file.rows
        names = {index: file_of(rows[index], self.details) for index in subjects}
        recorded: dict[str, list[Concept]] = defaultdict(list)
        for index, subject in subjects.items():
            recorded[names[index]].append((subject or rows[index].key[0], rows[index].key[2]))
        covered = self.origins.covered(recorded)
        return {index for index, name in names.items() if name not in covered}

    def _of_surrounding(self, surrounding: Sequence[Slot]) -> set[int]:
        if not surrounding:
            return set()
        subject_for = _resolver({slot.subject for slot in surrounding})
        property_for = _resolver({slot.property for slot in surrounding})
        there = {(x.subject, x.property, plain(x.text)) for its in surrounding for x in its.sources}
        keys = ((index, self.file.rows[index].key) for index in self.positions)
        return {
            i for i, key in keys if (subject_for(key[0]), property_for(key[1]), key[2]) in there
        }

    def _is_row_of(self, row: ReviewRow, slot: Slot) -> bool:
        """For a row whose id means another concept in each file."""
        assert self.origins is not None
        return any(
            plain(label.text) == row.key[2]
            or file_of(row, self.details) in self.origins.files_of(label)
            for label in slot.sources
        )

    def row(self, label: Label) -> ReviewRow | None:
        return self.file.rows[self.current[label]] if label in self.current else None

    def is_persons_work(self, label: Label) -> bool:
        row = self.row(label)
        return row is not None and not self.details.is_ours(row)

    def _our_texts(self, slot: Slot) -> set[str]:
        texts: set[str] = set()
        for index in self._by_slot.get((slot.subject, slot.property), ()):
            row = self.file.rows[index]
            earlier, its = row.remarks.earlier_source, self.details.of(row)
            if its.proposed and not its.written:
                continue  # it has never left the review file, even if the ontology agrees with it
            texts.update([row.translation, row.remarks.was, *its.written])
            texts.add(earlier.translation if earlier else "")
        return {plain(text) for text in texts if text}

    def our_targets(self, slot: Slot) -> tuple[Label, ...]:
        """The target labels that came into this slot from the review file."""
        texts = self._our_texts(slot) if slot.targets else ()
        return tuple(label for label in slot.targets if plain(label.text) in texts)

    def _match(self, slot: Slot) -> None:
        rows = self.file.rows
        indices = self._by_slot.get((slot.subject, slot.property))
        if not indices:
            return
        # Of two rows for one label, the more settled counts.
        ranked = sorted(indices, key=lambda i: (rows[i].is_approved, rows[i].is_persons_work))
        by_source = {rows[index].key[2]: index for index in ranked}
        labels = {label: plain(label.text) for label in (*slot.sources, *slot.variants)}
        self.current.update({x: by_source[text] for x, text in labels.items() if text in by_source})
        texts = set(labels.values())
        self.removed -= {index for index in indices if rows[index].key[2] in texts}
        new = [label for label in slot.sources if labels[label] and label not in self.current]
        lost = [index for index in by_source.values() if index in self.removed]
        for label, index in self._rewordings(new, lost, is_synonym(slot.property)):
            self.reworded[label] = index
            self.removed.remove(index)

    def _rewordings(
        self, new: list[Label], lost: list[int], are_synonyms: bool
    ) -> Iterator[tuple[Label, int]]:
        if len(new) * len(lost) > _MOST_COMPARISONS:
            return
        least = 0 if len(new) == 1 and not are_synonyms else _REWORDING_SIMILARITY
        old = {index: self.file.rows[index]["source_value"].lower() for index in lost}
        similarity = {
            (label, index): SequenceMatcher(None, label.text.lower(), old[index]).ratio()
            for label in new
            for index in lost
        }
        taken: set[Label | int] = set()
        for pair in sorted(similarity, key=similarity.__getitem__, reverse=True):
            if similarity[pair] >= least and taken.isdisjoint(pair):
                taken.update(pair)
                yield pair


def _resolver(iris: Iterable[str]) -> Callable[[str], str | None]:
    """Other projects write `HP:0000001` or `ex:Cash`, and declare no prefixes in the file."""
    known: dict[str, str] = {}
    composed: dict[str, str] = {}  # an editor may save the file in another Unicode normal form
    by_local_part: dict[str, list[str]] = defaultdict(list)
    for iri in iris:
        for name in (iri.strip(), short_name(iri), compact_name(iri)):
            known[name] = composed[portable(name)] = iri
        if "://" in iri:
            by_local_part[portable(local_part(iri))].append(iri)

    def resolve(name: str) -> str | None:
        for spelling in (name, name.strip("<>"), unquote(name.removeprefix(_LABEL_AS_ID))):
            if iri := known.get(spelling) or composed.get(portable(spelling)):
                return iri
        curie = re.fullmatch(r"([A-Za-z][\w.-]*):([^/:#]+)", portable(name.strip("<>")))
        if not curie:
            return None
        found = by_local_part.get(f"{curie[1]}_{curie[2]}") or by_local_part.get(curie[2], [])
        # `skos:prefLabel` is no other name for `skosxl:prefLabel`.
        is_own = len(found) == 1 and short_name(found[0]).startswith((found[0], "obo:"))
        return found[0] if is_own else None

    return resolve
