"""All the inputs of a job as one document: its files, and what they import."""

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ontotrans.errors import InputError, OntotransError, OutputError
from ontotrans.files.reading import STANDARD_STREAM, input_name, read_input, read_stored
from ontotrans.files.writing import same_file, with_language
from ontotrans.languages.tags import tag_matches
from ontotrans.ontology.destination import Destination, check_no_link
from ontotrans.ontology.document import Change, Document, Label, Ontology, Reading
from ontotrans.ontology.imports import CATALOG_NAME, Catalogs
from ontotrans.ontology.opening import open_document, read_as_given
from ontotrans.ontology.properties import local_part, spellings
from ontotrans.ontology.rdf.document import RdfDocument
from ontotrans.ontology.rdf.triples import Triple, is_blank
from ontotrans.ontology.slots import find_slots
from ontotrans.project import separate
from ontotrans.project.babelon_input import BabelonInput, is_babelon
from ontotrans.project.members import Member, about_files, find_members, is_ontology, is_taxonomy
from ontotrans.project.union import Union, with_context

_NAMESPACES_SHOWN = 3


class Inputs:
    """`own_files`, such as the review file and the glossary, are no part of a folder."""

    def __init__(
        self,
        paths: Sequence[Path],
        reading: Reading,
        destination: Destination,
        own_files: Collection[Path] = (),
    ) -> None:
        self.name = ", ".join(map(input_name, paths[:3])) + (", ..." if paths[3:] else "")
        self._reading = reading
        # A taxonomy's new labels are files of their own anyway.
        self._is_separate = destination.separate and not all(map(is_taxonomy, paths))
        self._one_file = destination.path if self._is_separate else None
        if self._one_file and separate.names_rdf_file(self._one_file):
            own_files = [*own_files, self._one_file]
            # A second run on `*.ttl` names the output of the first.
            paths = [path for path in paths if not same_file(path, self._one_file)] or paths
            destination = Destination(separate=True)
        else:
            self._one_file = None
        members = find_members(paths, destination, reading.target_language, own_files)
        self.folders = members.folders
        self._copies = {} if self._is_separate else members.copies
        self._notices = members.notices
        self.documents: dict[Path, Document] = {}
        self._outputs: dict[Path, Path] = {}  # by input
        self._earlier_outputs: list[Path] = []
        for member in members.files:
            self._add(member, is_alone=len(paths) == 1 and not self.folders)
        # Nor are they copied, since their drafts would get into a release of approved labels.
        self._notices += about_files(self._earlier_outputs, "are left out, as earlier outputs")
        self.outputs = list(dict.fromkeys([*self._outputs.values(), *self._copies]))
        self.output = self.outputs[0]
        ontologies = {path: document.ontology for path, document in self.documents.items()}
        self.union = Union(ontologies, reading.target_language)
        ontology = self._in_namespaces(self._with_imports(self.union.ontology))
        if self._is_separate:
            ontology = self._for_a_file_of_its_own(ontology)
        unused = (f"{name} is not used in {self.name}" for name in sorted(ontology.unused_names))
        self.ontology = replace(ontology, notices=(*self._notices, *ontology.notices, *unused))

    @property
    def is_several(self) -> bool:
        return len(self.documents) > 1 or bool(self.folders)

    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        by_file = self.union.changes_by_file(changes)
        if self._is_separate:
            return self._labels_files(by_file)
        files: dict[Path, bytes] = {}
        for path, document in self.documents.items():
            for output, data in document.render(by_file[path]).items():
                if files.setdefault(output, data) != data:
                    raise OutputError(f"{output}: two inputs would write it; name only one of them")
        return files | {output: read_stored(path) for output, path in self._copies.items()}

    def _add(self, member: Member, is_alone: bool) -> None:
        path, destination = member.path, member.destination
        if self._is_separate:
            reading = replace(self._reading, is_for_writing=False)
            document = _open(path, reading, Destination(STANDARD_STREAM))
        else:
            document = _open(path, self._reading, destination)
        pair = self._reading.source_language, self._reading.target_language
        is_twin = member.has_twin and self._reading.is_for_writing
        if is_twin and any(slot.sources for slot in find_slots(document.ontology.labels, *pair)):
            self._earlier_outputs.append(path)
            return
        self.documents[path] = document
        if not self._is_separate:
            self._outputs[path] = document.output
        elif not isinstance(document, RdfDocument):
            raise InputError(input_name(path), "--separate is for RDF, OWL and OBO")
        elif self._one_file or is_alone:
            output = self._one_file or destination.file_for(path, pair[1])
            if same_file(output, path):
                raise OutputError(f"{output}: this is the input; the new labels need another file")
            if output == destination.path:
                separate.check_names_rdf_file(output)
            self._outputs[path] = separate.as_rdf_file(output)
        else:
            output = with_language(destination.path or path, pair[1])
            self._outputs[path] = separate.as_rdf_file(output)
        if self._is_separate and not self._one_file:
            check_no_link(self._outputs[path])

    def _with_imports(self, ontology: Ontology) -> Ontology:
        imported = list(self._imported())
        if not imported:
            return ontology
        labels = (label for each in imported for label in each.labels)
        return self._surrounded(with_context(ontology, imported), labels)

    def _imported(self) -> Iterator[Ontology]:
        """Each file that the inputs import, directly or not, and that is no input or output."""
        stated = {iri for each in self.documents.values() for iri in each.ontology.iris}
        queue = [(path, path, each.ontology.imports) for path, each in self.documents.items()]
        if not any(imports for _, _, imports in queue):
            return
        seen = set(map(os.path.realpath, [*self.documents, *self.outputs]))
        catalogs = Catalogs()
        missing: dict[str, None] = {}
        for root, importer, imports in queue:  # grows while it is walked
            for iri in (iri for iri in imports if iri not in stated):
                file = catalogs.locate(iri, importer, root)
                if file is None:
                    missing[iri] = None
                elif (real := os.path.realpath(file)) not in seen:
                    seen.add(real)
                    try:
                        ontology = read_as_given(file, self._reading)
                    except InputError as error:
                        self._notices.append(f"an import is not used: {error}")
                        continue
                    stated.update(ontology.iris)
                    queue.append((root, file, ontology.imports))
                    yield ontology
        self._notices += catalogs.notices
        if lacking := [iri for iri in missing if iri not in stated]:
            self._notices.append(
                f"{len(lacking)} import(s) give no context, because no {CATALOG_NAME} names a "
                f"local file for them, such as {lacking[0]}"
            )

    def _in_namespaces(self, ontology: Ontology) -> Ontology:
        if not self._reading.namespaces:
            return ontology
        starts = tuple(s for name in self._reading.namespaces for s in spellings(name))

        def is_own(label: Label) -> bool:
            # The IRI of an ontology or a scheme is often its namespace without the last sign.
            return any(f"{label.subject}{end}".startswith(starts) for end in "#/")

        if not any(map(is_own, ontology.labels + ontology.names)):
            found = Counter(x.subject.removesuffix(local_part(x.subject)) for x in ontology.labels)
            shown = ", ".join(name for name, _ in found.most_common(_NAMESPACES_SHOWN) if name)
            cause = f"no concept is in {' or '.join(self._reading.namespaces)}"
            raise InputError(self.name, cause + (f"; it has {shown}" if shown else ""))
        foreign = [x for x in ontology.labels if not is_own(x) and not is_blank(x.subject)]
        if foreign:
            self._notices.append(
                f"{len({label.subject for label in foreign})} concept(s) of other namespaces "
                f"are left as they are, such as {foreign[0].subject}"
            )
        names = tuple(filter(is_own, ontology.names))
        return self._surrounded(_without(replace(ontology, names=names), foreign), foreign)

    def _for_a_file_of_its_own(self, ontology: Ontology) -> Ontology:
        """The inputs stay as they are, so nothing can replace a translation in them."""
        nameless = [label for label in ontology.labels if not separate.has_iri(label.subject)]
        if nameless:
            self._notices.append(
                f"{len(nameless)} label(s) are left out, because another file cannot name a blank "
                f'node or a relative IRI, such as that of "{nameless[0].text}"'
            )
        # OBO's typed synonyms are no tagged labels. They are a memory, and are written again.
        typed = [x for x in ontology.labels if self._is_target(x) and self._lacks_tag(x)]
        slots = {(label.subject, label.property) for label in typed}
        memory = (self._fixed(x) for x in ontology.labels if (x.subject, x.property) in slots)
        labels = tuple(map(self._fixed, _without(ontology, [*nameless, *typed]).labels))
        names = tuple(label for label in ontology.names if separate.has_iri(label.subject))
        around = (*ontology.surrounding_labels, *nameless, *memory)
        return replace(ontology, labels=labels, names=names, surrounding_labels=around)

    def _lacks_tag(self, label: Label) -> bool:
        documents = (self.documents[path] for path in self.union.files_of(label))
        return not label.is_official and not any(
            isinstance(each, RdfDocument) and each.has_tags for each in documents
        )

    def _surrounded(self, ontology: Ontology, labels: Iterable[Label]) -> Ontology:
        """With labels that are not ours to change. They can be the translations of our own."""
        around = [label for label in map(self._fixed, labels) if not is_blank(label.subject)]
        subjects = {label.subject for label in ontology.labels}
        done = {(x.subject, x.property) for x in ontology.labels if self._is_target(x)}
        existing = (
            label
            for label in around
            if label.is_official
            and label.subject in subjects
            and (label.subject, label.property) not in done
        )
        return replace(
            ontology,
            labels=(*ontology.labels, *existing),
            surrounding_labels=(*ontology.surrounding_labels, *around),
        )

    def _fixed(self, label: Label) -> Label:
        return replace(label, is_official=True) if self._is_target(label) else label

    def _is_target(self, label: Label) -> bool:
        is_filled = bool(label.text.strip())
        return is_filled and tag_matches(label.language, self._reading.target_language)

    def _labels_files(self, by_file: dict[Path, list[Change]]) -> dict[Path, bytes]:
        """A file with no new labels is written only if it is the one output, or had some."""
        triples: dict[Path, list[Triple]] = defaultdict(list)
        for path, document in self.documents.items():
            assert isinstance(document, RdfDocument)
            additions = [Change(c.source, c.text) for c in by_file[path] if c.text]
            triples[self._outputs[path]] += document.added_triples(additions)
        wanted = [path for path, its in triples.items() if its or path.is_file()] or [self.output]
        return {path: separate.labels_file(triples[path], path) for path in wanted}


def read_inputs(paths: Sequence[Path], reading: Reading, own_files: Iterable[Path] = ()) -> Inputs:
    """For jobs that write no labels: no earlier output beside a file counts, or is in the way."""
    reading = replace(reading, is_for_writing=False)
    with tempfile.TemporaryDirectory() as nowhere:
        return Inputs(paths, reading, Destination(Path(nowhere)), list(own_files))


def _open(path: Path, reading: Reading, destination: Destination) -> Document:
    if path.is_dir() or reading.column or is_ontology(path) or is_taxonomy(path):
        return open_document(path, reading, destination)
    file = read_input(path)
    if not is_babelon(file):
        return open_document(path, reading, destination, file)
    if reading.bases or destination.attach:
        raise OntotransError(f"{file.name}: --base and --attach are for XBRL")
    return BabelonInput(path, file, reading, destination)


def _without(ontology: Ontology, labels: Iterable[Label]) -> Ontology:
    gone = set(labels)
    return replace(ontology, labels=tuple(x for x in ontology.labels if x not in gone))
