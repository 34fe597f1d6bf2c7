"""JSON-LD.

A label joins the array or language map that holds its source. Beside a single value it gets a key
of its own, so that programs which read the file as plain JSON find the old keys unchanged.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pyoxigraph as ox

from ontotrans.errors import InputError
from ontotrans.files.encoding import line_and_column
from ontotrans.ontology.properties import SKOSXL
from ontotrans.ontology.rdf.blocks import Source, as_file
from ontotrans.ontology.rdf.json_contexts import Contexts
from ontotrans.ontology.rdf.json_scan import Node
from ontotrans.ontology.rdf.marks import MARK_PREDICATE, Marks, NoPlaceError
from ontotrans.ontology.rdf.splice import Span, Splice
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph
from ontotrans.ontology.rdf.triples import (
    BASE,
    Triple,
    from_oxigraph,
    is_blank,
    relative_to_file,
)

_MAPS = {"@language", "@index", "@id", "@type"}
_LINK_OR_TYPE = re.compile(r"((pref|alt|hidden)Label|[@#:]type)$")


class JsonLd:
    def __init__(self, name: str, context_copies: Mapping[str, Path]) -> None:
        self._name = name
        self._copies = context_copies

    def parse(self, source: Source) -> Graph:
        return self._graph(source.text())

    def _graph(self, text: str) -> Graph:
        contexts = Contexts(text, self._name, self._copies)
        try:
            triples = list(from_oxigraph(_parser(contexts.scratch_copy())))
        except SyntaxError as error:
            place = line_and_column(text, _blamed(contexts).entry[0])
            raise InputError(self._name, f"JSON-LD error: {error.msg}", *place) from error
        notices = [f"the remote context {url} was not fetched" for url in contexts.absent]
        return Graph(triples, contexts.prefixes, tuple(dict.fromkeys(notices)))

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        return iter(self._graph("".join(blocks)).triples)

    def escape_character(self, character: str) -> str:
        return json.dumps(character).strip('"')

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterable[str]:
        text = source.text()
        contexts = Contexts(text, self._name, self._copies)
        marks = _locate(text, contexts, graph, edits)
        writer = _Writer(Splice(text), contexts)
        for addition in edits.additions:
            writer.add(marks.place_for(addition), addition)
        for triple, new_text in edits.replacements.items():
            for string in marks.places_of(triple):
                writer.replace(string, new_text)
        return writer.blocks()


def _parser(scratch: Splice) -> ox.QuadParser:
    # Strict mode drops a statement with a faulty IRI or language tag in silence.
    return ox.parse(as_file(scratch.blocks()), ox.RdfFormat.JSON_LD, base_iri=BASE, lenient=True)


def _blamed(contexts: Contexts) -> Node:
    """The entry that makes a document invalid. The parser gives no position, so leave parts out."""
    node = contexts.root
    while True:
        low, high = 0, len(node.children)
        while low < high:  # the fewest children that still fail
            middle = (low + high) // 2
            low, high = (low, middle) if _fails(contexts, node, middle) else (middle + 1, high)
        if low == 0:
            return node
        node = node.children[low - 1]
        if node.key == "@context":
            return node


def _fails(contexts: Contexts, node: Node, children: int) -> bool:
    """Whether the document is invalid when it ends after that many of the node's children."""
    scratch = contexts.scratch_copy()
    current: Node | None = node
    while current:
        entries = [child.entry for child in current.children]
        scratch.delete_items(entries, current.commas, set(entries[children:]))
        children = current.parent.children.index(current) + 1 if current.parent else 0
        current = current.parent
    try:
        list(_parser(scratch))
    except SyntaxError:
        return True
    return False


def _locate(text: str, contexts: Contexts, graph: Graph, edits: Edits) -> Marks[Node]:
    wanted = edits.anchor_texts
    marks: Marks[Node] = Marks(edits)
    scratch = contexts.scratch_copy()
    for node in contexts.nodes:
        is_label = node.kind == '"' and json.loads(text[node.start : node.end]) in wanted
        if is_label and _may_be_literal(node, contexts):
            scratch.insert(node.start + 1, marks.mark(node))
        if edits.need_predicates and _is_link_or_type(node, contexts):
            marker = f'"{MARK_PREDICATE}": {{"@value": "{marks.mark(node)}"}}, '
            scratch.insert(node.entry[0], marker)
    marks.collect(_parser(scratch), graph.triples)
    return marks


def _may_be_literal(string: Node, contexts: Contexts) -> bool:
    key = _keyed(string).key
    meaning = contexts.meaning(key)
    is_iri = contexts.terms.get(key or "", {}).get("@type") in ("@id", "@vocab")
    return not is_iri and (meaning in ("@value", "@set", "@none") or not meaning.startswith("@"))


def _is_link_or_type(node: Node, contexts: Contexts) -> bool:
    owner = node.parent
    if owner is None or not _LINK_OR_TYPE.search(contexts.meaning(node.key)):
        return False
    is_value = any(contexts.meaning(child.key) == "@value" for child in owner.children)
    return not is_value and contexts.meaning(owner.key) != "@reverse"


def _keyed(node: Node) -> Node:
    """The node itself, or the array around it that has a key."""
    while node.key is None and node.parent:
        node = node.parent
    return node


class _Writer:
    def __init__(self, splice: Splice, contexts: Contexts) -> None:
        self._splice = splice
        self._contexts = contexts
        # By object and key, because a key can be written only once.
        self._new_values: dict[tuple[Node, str], list[tuple[Node, object]]] = defaultdict(list)
        self._gone: set[Node] = set()

    def add(self, place: Node, addition: Addition) -> None:
        value: object = {"@value": addition.text, "@language": addition.language}
        if addition.resource:
            name = addition.resource
            identity = {} if is_blank(name) else {"@id": relative_to_file(name)}
            value = identity | {"@type": SKOSXL + "Label", SKOSXL + "literalForm": value}
        item = self._item(place) if addition.is_beside_label else place
        member = _keyed(item)
        owner = member.parent
        if owner is None:
            raise NoPlaceError(addition.subject)
        definition = self._contexts.terms.get(member.key or "", {})
        if "@language" in self._contexts.containers(owner.key):
            self._new_values[owner, addition.language].append((member, addition.text))
        elif addition.is_beside_label and (twin := self._twin_term(definition, addition.language)):
            self._new_values[owner, twin].append((member, addition.text))
        elif addition.is_beside_label and item is not member and not definition.get("@language"):
            self._append(item, json.dumps(value, ensure_ascii=False))
        elif addition.resource and member.kind == "[" and member.children:
            self._append(member.children[-1], json.dumps(value, ensure_ascii=False))
        else:
            while owner.parent and self._is_wrapper(owner):
                member = _keyed(owner)
                owner = member.parent or owner
            self._new_values[owner, addition.predicate].append((member, value))

    def replace(self, string: Node, text: str | None) -> None:
        if text is None:
            self._gone.add(self._item(string))
        else:
            self._splice.replace((string.start, string.end), json.dumps(text, ensure_ascii=False))

    def blocks(self) -> Iterator[str]:
        for (owner, key), entries in self._new_values.items():
            values = [json.dumps(value, ensure_ascii=False) for _, value in entries]
            self._add_values(owner, key, entries[0][0], values)
        by_parent: dict[Node, set[Span]] = defaultdict(set)
        for node in self._gone:
            by_parent[node.parent or node].add(node.entry)
        for parent, gone in by_parent.items():
            self._splice.delete_items([c.entry for c in parent.children], parent.commas, gone)
        return self._splice.blocks()

    def _item(self, string: Node) -> Node:
        """The string, or the value object around it."""
        is_wrapped = self._contexts.meaning(string.key) == "@value"
        return string.parent if is_wrapped and string.parent else string

    def _is_wrapper(self, node: Node) -> bool:
        """Whether this object is a map or a set of values, and no node."""
        is_set = any(self._contexts.meaning(child.key) == "@set" for child in node.children)
        return is_set or bool(self._contexts.containers(node.key) & _MAPS)

    def _twin_term(self, definition: Mapping[str, object], language: str) -> str | None:
        """The file's `label_de` for its `label_en`."""
        twin = {**definition, "@language": language}
        terms = self._contexts.terms.items() if definition.get("@id") else ()
        return next((term for term, other in terms if other == twin), None)

    def _add_values(self, owner: Node, key: str, beside: Node, values: list[str]) -> None:
        joined = ", ".join(values)
        existing = owner.member(key)
        if existing is None:
            is_set = "@set" in self._contexts.containers(key)
            value = f"[{joined}]" if len(values) > 1 or beside.kind == "[" or is_set else joined
            self._append(beside, f"{json.dumps(key)}: {value}")
        elif existing.kind == "n" or existing in self._gone:  # "n" is null
            self._overwrite(existing, f"[{joined}]" if values[1:] else joined)
        elif existing.kind != "[":
            self._splice.insert(existing.start, "[")
            self._splice.insert(existing.end, f", {joined}]")
        elif existing.children and existing.children[-1] in self._gone:
            self._overwrite(existing.children[-1], joined)
        elif existing.children:
            self._append(existing.children[-1], joined)
        else:
            self._splice.insert(existing.start + 1, joined)

    def _overwrite(self, value: Node, text: str) -> None:
        """New values take the place of one that was to go, which keeps the commas right."""
        self._gone.discard(value)
        self._splice.replace((value.start, value.end), text)

    def _append(self, after: Node, entry: str) -> None:
        splice, start = self._splice, after.entry[0]
        gap = splice.newline + splice.indent_at(start) if splice.starts_line(start) else " "
        splice.insert(after.end, f",{gap}{entry}")
