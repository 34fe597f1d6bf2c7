"""An RDF file in any syntax, as a document whose labels can change."""

import codecs
import contextlib
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ontotrans.errors import InputError, OutputError
from ontotrans.files.compression import compress_for
from ontotrans.files.encoding import decode
from ontotrans.ontology.collector import collection_paused
from ontotrans.ontology.document import Change, Reading
from ontotrans.ontology.rdf.blocks import Source, blocks_of
from ontotrans.ontology.rdf.labels import GraphReader, Linked
from ontotrans.ontology.rdf.marks import NoPlaceError
from ontotrans.ontology.rdf.proof import is_old_graph_with_edits
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph, Syntax
from ontotrans.ontology.rdf.triples import PLAIN_LITERAL, Literal, Triple, is_blank, untangled


class RdfDocument:
    def __init__(
        self, name: str, source: Source, syntax: Syntax, reading: Reading, output: Path
    ) -> None:
        self.output = output
        self._name = name
        self._source = source
        self._syntax = syntax
        self._reading = reading
        with _long_tokens_explained(name):
            self._graph = syntax.parse(source)
            self._as_written = _tangled_literals(self._graph.triples)
            reader = GraphReader(name, self._untangled_graph(), reading)
            self.ontology = reader.ontology()
        self._concepts = reader.concepts
        self.has_tags = self._graph.has_tags

    def render(self, changes: Sequence[Change]) -> dict[Path, bytes]:
        with collection_paused(), _long_tokens_explained(self._name):
            data = self._edited(self._edits(changes)) if changes else self._source.data
        return {self.output: compress_for(self.output, data)}

    def added_triples(self, changes: Sequence[Change]) -> list[Triple]:
        return [triple for new in self._edits(changes).additions for triple in new.triples()]

    def _untangled_graph(self) -> Graph:
        if not self._as_written:
            return self._graph
        read = {written: plain for plain, its in self._as_written.items() for written in its}
        return replace(self._graph, triples=[read.get(t, t) for t in self._graph.triples])

    def _edited(self, edits: Edits) -> bytes:
        refusal = f"{self._name}: nothing was written, because the new labels"
        try:
            data = self._encoded(self._syntax.splice(self._source, self._graph, edits))
            if is_old_graph_with_edits(self._graph.triples, edits, lambda: self._read_back(data)):
                return data
        except NoPlaceError as error:
            raise OutputError(f"{refusal} have no place in how it writes {error}") from error
        except InputError as error:
            raise OutputError(f"{refusal} would break it: {error.cause}") from error
        raise OutputError(f"{refusal} would change other statements")

    def _read_back(self, data: bytes) -> Iterator[Triple]:
        if self._source.encoding.lower() == "utf-8":
            return self._syntax.triples(replace(self._source, data=data).blocks())
        # An encoding that was guessed must be guessed again, with the new labels in the text.
        return self._syntax.triples(blocks_of(decode(data, "the result").text))

    def _encoded(self, blocks: Iterable[str]) -> bytes:
        encoding = self._source.encoding

        def writable(match: re.Match[str]) -> str:
            fits = match[0].encode(encoding, "ignore")
            return match[0] if fits else self._syntax.escape_character(match[0])

        encoder, data = codecs.getincrementalencoder(encoding)(), io.BytesIO()
        data.write(self._source.byte_order_mark)
        for block in blocks:
            try:
                data.write(encoder.encode(block))
            except UnicodeEncodeError:
                data.write(encoder.encode(re.sub(r"[^\0-\x7f]", writable, block)))
        data.write(encoder.encode("", final=True))
        return data.getvalue()

    def _edits(self, changes: Sequence[Change]) -> Edits:
        language = self._reading.target_language
        taken: set[str | Literal] = set()
        additions = []
        replacements: dict[Triple, str | None] = {}
        for change in changes:
            source, place = change.source, change.source.place
            if change.old is not None:
                old = change.old.place
                assert isinstance(old, Triple | Linked)
                read = old.literal if isinstance(old, Linked) else old
                for written in self._as_written.get(read, [read]):
                    replacements[written] = change.text and change.text + _tag_in_text(written)
                continue
            assert change.text is not None
            resource = None
            if isinstance(place, Triple):
                anchor = self._as_written.get(place, [place])[0]
            elif not isinstance(place, Linked):
                anchor = self._concepts[source.subject]
            else:
                anchor = place.link
                taken = taken or {x for t in self._graph.triples for x in (t.subject, t.object)}
                resource = self._new_resource(place.literal.subject, taken)
            additions.append(Addition(anchor, source.property, change.text, language, resource))
        return Edits(additions, replacements)

    def _new_resource(self, source: str, taken: set[str | Literal]) -> str:
        """`ex:assets-en` gives `ex:assets-de`, and so does `ex:assets`."""
        language = self._reading.target_language
        tag = re.escape(self._reading.source_language)
        if is_blank(source):
            stem = self._unused_blank_name + str(len(taken))
        else:
            renamed, count = re.subn(rf"(?<=[-_.]){tag}$", language, source)
            stem = renamed if count else f"{source}-{language}"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        return name

    @cached_property
    def _unused_blank_name(self) -> str:
        """Looked for in the text, because the graph's blank nodes have lost their names."""
        name, text = f"_:label-{self._reading.target_language}-", self._source.text()
        while name[2:] in text:
            name += "x"
        return name


def _tangled_literals(triples: list[Triple]) -> dict[Triple, list[Triple]]:
    """For each statement that has its language in its text, all the ways in which it is written."""
    ways: dict[Triple, list[Triple]] = {}
    for triple in triples:
        if type(value := triple.object) is Literal and value.datatype == PLAIN_LITERAL:
            ways.setdefault(triple._replace(object=untangled(value)), []).append(triple)
    for triple in filter(ways.__contains__, triples) if ways else ():
        ways[triple].append(triple)
    return ways


def _tag_in_text(triple: Triple) -> str:
    value = triple.object
    assert isinstance(value, Literal)
    return value.text[value.text.rindex("@") :] if value.datatype == PLAIN_LITERAL else ""


@contextlib.contextmanager
def _long_tokens_explained(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        if "buffer" not in str(error):  # a real lack of memory, and not Oxigraph's limit
            raise
        cause = "a string, an IRI or a comment is longer than the limit of 16 MiB"
        raise InputError(name, cause) from error
