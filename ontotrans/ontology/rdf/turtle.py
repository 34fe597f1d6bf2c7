"""Turtle, and with it N-Triples, TriG, N-Quads and the part of N3 that is Turtle."""

import contextlib
import heapq
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import pyoxigraph as ox

from ontotrans.errors import InputError
from ontotrans.files.encoding import line_and_column
from ontotrans.files.limits import MAX_NESTING, check_nesting
from ontotrans.ontology.other_formats import explained_as_n3
from ontotrans.ontology.properties import RDF, SKOSXL, local_part
from ontotrans.ontology.rdf import turtle_scan
from ontotrans.ontology.rdf.blocks import Source, as_file, edited
from ontotrans.ontology.rdf.marks import MARK_PREDICATE, Marks, NoPlaceError
from ontotrans.ontology.rdf.splice import Span, Splice
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph, Waiting
from ontotrans.ontology.rdf.triples import (
    BASE,
    Triple,
    from_oxigraph,
    is_blank,
    relative_to_file,
)
from ontotrans.ontology.rdf.turtle_batches import Place, located_batches, paired_literals
from ontotrans.ontology.rdf.turtle_scan import Statement, Verb

# TriG and N-Quads add graphs to Turtle and to N-Triples, and neither holds the other.
_DIALECTS = {".ttl": ox.RdfFormat.TURTLE, ".trig": ox.RdfFormat.TRIG, ".nq": ox.RdfFormat.N_QUADS}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_NEEDS_ESCAPE = re.compile(r'[\\"\n\r\t]')
_REST_IS_BLANK = re.compile(r"[ \t]*(?:#|[\r\n]|\Z)")
_PREFIX_DECLARATION = re.compile(r"(?i)prefix\s*([^\s:]{0,100}):")
_VISIBLE = re.compile(r"\S")


class _Task(NamedTuple):
    offset: int
    entry: int
    rank: int  # new lines at one place keep the order of their additions
    edit: Addition | str | None  # else a string's new text, or None to remove it
    subject: str


class Turtle:
    def __init__(self, name: str, suffix: str) -> None:
        self._name = name
        self._dialect = _DIALECTS.get(suffix, ox.RdfFormat.TURTLE)
        self._is_lenient = False

    def parse(self, source: Source) -> Graph:
        self._check_depth(source.text())
        errors = []
        for dialect in dict.fromkeys([self._dialect, *_DIALECTS.values()]):
            self._dialect = dialect
            try:
                return self._parsed(source)
            except InputError as error:
                errors.append(error)
        # The dialect that gets furthest is the one that was meant.
        raise explained_as_n3(max(errors, key=lambda error: error.line or 0), source.text())

    def _parsed(self, source: Source) -> Graph:
        self._is_lenient = False
        try:
            return self._graph(source)
        except InputError as error:
            # Published files do have IRIs with a stray character, and other tools read them.
            if not re.search("IRI (code point|percent)", error.cause):
                raise
        self._check_iris_are_closed(source.text())
        self._is_lenient = True
        return self._graph(source)

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        with self._explained():
            yield from from_oxigraph(self._parser(blocks, self._is_lenient))

    def escape_character(self, character: str) -> str:
        return f"\\U{ord(character):08X}"

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterator[str]:
        literals = paired_literals(graph.triples, edits)
        if literals is None:
            yield from self._spliced_by_marks(source.text(), graph, edits)
            return
        waiting = Waiting(edits)
        for text, found in located_batches(source.blocks(), literals, edits):
            added = [(found[new.anchor][0], new) for new in waiting.take(found)]
            yield from _written(text, _tasks(added, found, edits), {})

    def _spliced_by_marks(self, text: str, graph: Graph, edits: Edits) -> Iterator[str]:
        marks: Marks[Place] = Marks(edits)
        insertions: Iterable[tuple[int, int, str]] = _string_marks(text, edits, marks)
        if edits.need_predicates:
            insertions = heapq.merge(insertions, _predicate_marks(text, marks, self._dialect))
        with self._explained():
            marks.collect(self._parser(edited(text, insertions), is_lenient=True), graph.triples)
        added = [(marks.place_for(new), new) for new in edits.additions]
        replaced = {triple: marks.places_of(triple) for triple in edits.replacements}
        prefixes = _prefixes_that_always_hold(text, graph) if edits.need_predicates else {}
        return _written(text, _tasks(added, replaced, edits), prefixes)

    def _check_depth(self, text: str) -> None:
        """Oxigraph recurses into triple terms, and would overflow the stack."""
        if (offset := turtle_scan.too_deep_at(text, MAX_NESTING)) is not None:
            check_nesting(MAX_NESTING + 1, self._name, line_and_column(text, offset)[0])

    def _check_iris_are_closed(self, text: str) -> None:
        """Read leniently, an open one would swallow the statements up to the next `>`."""
        if (offset := turtle_scan.unclosed_iri_at(text)) is not None:
            cause = f"{self._dialect.name} syntax error: this IRI has no closing >"
            raise InputError(self._name, cause, *line_and_column(text, offset))

    def _graph(self, source: Source) -> Graph:
        parser = self._parser(source.blocks(), self._is_lenient)
        with self._explained():
            return Graph(list(from_oxigraph(parser)), parser.prefixes)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except SyntaxError as error:
            cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
            cause = f"{self._dialect.name} syntax error: {cause}"
            raise InputError(self._name, cause, error.lineno, error.offset) from error

    def _parser(self, blocks: Iterable[str], is_lenient: bool) -> ox.QuadParser:
        return ox.parse(as_file(blocks), self._dialect, base_iri=BASE, lenient=is_lenient)


def _string_marks(text: str, edits: Edits, marks: Marks[Place]) -> Iterator[tuple[int, int, str]]:
    wanted = edits.anchor_texts
    for start, end, entry in turtle_scan.strings(text):
        quotes = 3 if text.startswith(('"""', "'''"), start) else 1
        content = text[start + quotes : end - quotes]
        if content in wanted or "\\" in content:
            yield start + quotes, start + quotes, marks.mark((start, entry))


def _predicate_marks(
    text: str, marks: Marks[Place], dialect: ox.RdfFormat
) -> Iterator[tuple[int, int, str]]:
    for statement in turtle_scan.statements(text):
        end = ";"
        if dialect == ox.RdfFormat.N_QUADS:
            end = f"{_graph_of(statement, text)} .\n{text[statement.start : min(statement.verbs)]}"
        for at in statement.verbs:
            yield at, at, f' <{MARK_PREDICATE}> "{marks.mark((at, statement.start))}" {end} '


def _graph_of(statement: Statement, text: str) -> str:
    """The fourth term of a line of N-Quads, with a space before it."""
    return f" {text[slice(*statement.graph)]}" if statement.graph else ""


def _tasks(
    added: list[tuple[Place, Addition]], found: Mapping[Triple, list[Place]], edits: Edits
) -> list[_Task]:
    """In the order of the text."""
    tasks = [_Task(*place, rank, new, new.subject) for rank, (place, new) in enumerate(added)]
    for triple in filter(edits.replacements.__contains__, found):
        new_text = edits.replacements[triple]
        tasks += [_Task(*place, -1, new_text, triple.subject) for place in found[triple]]
    return sorted(tasks, key=attrgetter("offset"))


def _written(text: str, tasks: list[_Task], prefixes: Mapping[str, str]) -> Iterator[str]:
    splice = Splice(text)
    for statement, its_tasks in _by_statement(text, tasks):
        _Writer(splice, statement, prefixes).write(its_tasks)
    return splice.blocks()


def _by_statement(text: str, tasks: list[_Task]) -> Iterator[tuple[Statement, list[_Task]]]:
    """Only statements that have a task are scanned, and none is kept."""
    first = scanned = 0
    while first < len(tasks):
        task = tasks[first]
        following = turtle_scan.statements(text, max(scanned, task.entry))
        statement = next((found for found in following if found.end > task.offset), None)
        if statement is None:
            raise NoPlaceError(task.subject)
        last = first + 1
        while last < len(tasks) and tasks[last].offset < statement.end:
            last += 1
        yield statement, tasks[first:last]
        first, scanned = last, statement.end


def _prefixes_that_always_hold(text: str, graph: Graph) -> dict[str, str]:
    """Those that are declared above the first statement and never again."""
    first = next(turtle_scan.statements(text), Statement(0))
    later = set(_PREFIX_DECLARATION.findall(text, first.start))
    return {prefix: iri for prefix, iri in graph.prefixes.items() if prefix not in later}


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES) if _NEEDS_ESCAPE.search(text) else text}"'


@dataclass(slots=True)
class _Writer:
    """Edits one statement."""

    splice: Splice
    statement: Statement
    prefixes: Mapping[str, str]

    def write(self, tasks: list[_Task]) -> None:
        gone: dict[Verb, set[Span]] = {}
        for offset, _, _, edit, subject in sorted(tasks, key=attrgetter("rank")):
            string = self.statement.strings.get(offset)
            verb = string.verb if string else self.statement.verbs.get(offset)
            if verb and isinstance(edit, Addition):
                self._add(verb, edit)
            elif string and isinstance(edit, str):
                self.splice.replace(string.quoted, _quoted(edit))
            elif string:
                gone.setdefault(string.verb, set()).add(string.object)
            else:
                raise NoPlaceError(subject)
        if gone:
            self._remove(gone)

    def _add(self, verb: Verb, addition: Addition) -> None:
        value = f"{_quoted(addition.text)}@{addition.language}"
        predicate = self.splice.text[slice(*verb.predicate)]
        if addition.resource is None:
            predicate = predicate if addition.is_beside_label else self._iri(addition.predicate)
            self._add_pair(verb, f"{predicate} {value}")
            return
        node = addition.resource if is_blank(addition.resource) else self._iri(addition.resource)
        label_class, form = self._iri(SKOSXL + "Label"), self._iri(SKOSXL + "literalForm")
        self._add_pair(verb, f"{predicate} {node}")
        if self.prefixes:
            self._add_statement(f"{node} a {label_class} ; {form} {value}")
        else:  # N-Triples has neither `a` nor `;`
            self._add_statement(f"{node} <{RDF}type> {label_class}")
            self._add_statement(f"{node} {form} {value}")

    def _iri(self, iri: str) -> str:
        local = local_part(iri)
        for prefix, namespace in self.prefixes.items():
            if namespace + local == iri and re.fullmatch(r"\w[\w-]*", local, re.ASCII):
                return f"{prefix}:{local}"
        return f"<{relative_to_file(iri)}>"

    def _add_pair(self, verb: Verb, pair: str) -> None:
        """Give the verb's subject a predicate and object, on a line of its own if possible."""
        splice, start, subject = self.splice, verb.predicate[0], self.statement.subject
        starts_line = splice.starts_line(start)
        if verb.semicolons and _REST_IS_BLANK.match(splice.text, verb.semicolons[-1] + 1):
            end = verb.semicolons[-1]
            indent = splice.indent_at(start) if starts_line else self._next_indent(end)
            space = " " if splice.text[end - 1].isspace() else ""
            splice.add_lines_after(end, indent, [f"{pair}{space};"])
        elif starts_line:
            line = f"{splice.indent_at(start)}{pair} ;{splice.newline}"
            splice.insert(splice.line_start(start), line)
        elif subject and not verb.is_nested:
            self._add_statement(f"{splice.text[slice(*subject)]} {pair}")
        else:
            splice.insert(verb.objects[-1][1], f" ; {pair}")

    def _next_indent(self, offset: int) -> str:
        following = _VISIBLE.search(self.splice.text, self.splice.line_end(offset))
        return self.splice.indent_at(following.start()) if following else ""

    def _add_statement(self, triples: str) -> None:
        splice, start, end = self.splice, self.statement.start, self.statement.end
        new = f"{triples}{_graph_of(self.statement, splice.text)} ."
        if not self.statement.has_stop:  # nothing can follow it, so the new one goes before
            gap = splice.newline + splice.indent_at(start) if splice.starts_line(start) else " "
            splice.insert(start, new + gap)
        elif _REST_IS_BLANK.match(self.splice.text, end):
            self.splice.add_lines_after(end, self.splice.indent_at(start), [new])
        else:
            self.splice.insert(end, f" {new} ")

    def _remove(self, gone: dict[Verb, set[Span]]) -> None:
        splice, statement = self.splice, self.statement
        emptied = {verb for verb, objects in gone.items() if len(objects) == len(verb.objects)}
        for verb, objects in gone.items():
            splice.delete_items(verb.objects, verb.commas, objects)
        for verb in emptied:
            splice.delete(verb.predicate)
            for semicolon in verb.semicolons:
                splice.delete((semicolon, semicolon + 1))
        verbs = statement.verbs.values()
        if emptied.issuperset(verbs) and not statement.subject:  # `[] .` is no statement
            splice.delete((statement.start, statement.end))
        elif statement.subject and emptied.issuperset(x for x in verbs if not x.is_nested):
            splice.delete(statement.subject)
            if statement.graph:
                splice.delete(statement.graph)
            if statement.has_stop:
                splice.delete((statement.end - 1, statement.end))
