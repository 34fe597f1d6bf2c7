"""The contexts of a JSON-LD document. Remote ones come from local copies or not at all."""

import graphlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ontotrans.errors import InputError
from ontotrans.files.encoding import decode, line_and_column
from ontotrans.files.limits import MAX_NESTING
from ontotrans.files.reading import read_input
from ontotrans.ontology.rdf.json_scan import Node, load_json, scan
from ontotrans.ontology.rdf.splice import Splice

_DEEPEST_CHAIN = 10


class Contexts:
    """All the term definitions in a document, whatever their scope.

    That is enough to choose how to write a label. What the text means is left to the parser.
    """

    def __init__(self, text: str, name: str, copies: Mapping[str, Path]) -> None:
        load_json(text, name)
        self.root = scan(text)
        self.terms: dict[str, dict[str, Any]] = {}
        self.absent: list[str] = []
        self._text = text
        self._name = name
        self._copies = copies
        self._inlined: list[tuple[Node, str]] = []
        self.nodes = list(self._walk())  # without what is inside contexts and JSON literals
        self._check_absent_are_not_needed()

    def scratch_copy(self) -> Splice:
        """The document with every context written out."""
        scratch = Splice(self._text)
        for node, context in self._inlined:
            scratch.replace((node.start, node.end), context)
        return scratch

    def meaning(self, key: str | None) -> str:
        """The keyword or IRI, possibly a compact one, that a key stands for."""
        return str(self.terms.get(key or "", {}).get("@id") or key or "")

    def containers(self, key: str | None) -> set[str]:
        container = self.terms.get(key or "", {}).get("@container") or []
        return (
            {str(name) for name in container} if isinstance(container, list) else {str(container)}
        )

    @property
    def prefixes(self) -> dict[str, str]:
        return {term: self.meaning(term) for term in self.terms}

    def _walk(self) -> Iterator[Node]:
        """An object's context is read before its other entries, wherever it stands."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            yield node
            if node.key == "@context" or self._is_json_literal(node):
                continue
            for child in (child for child in node.children if child.key == "@context"):
                context = load_json(self._text[child.start : child.end], self._name)
                self._inlined.append((child, json.dumps(self._inline(context, 0))))
            stack += reversed(node.children)

    def _is_json_literal(self, node: Node) -> bool:
        # Only a value of the type `@json` may be an object or an array.
        is_typed = self.terms.get(node.key or "", {}).get("@type") == "@json"
        return is_typed or self.meaning(node.key) == "@value"

    def _inline(self, context: object, depth: int, levels: int = 0) -> object:
        """An object stays one, because `@propagate` counts only there.

        `depth` counts remote contexts, `levels` the term definitions that lead to this one.
        """
        if depth > _DEEPEST_CHAIN:
            raise InputError(self._name, "its JSON-LD contexts include each other without end")
        if isinstance(context, list):
            parts = (self._inline(entry, depth, levels) for entry in context)
            return [x for part in parts for x in (part if isinstance(part, list) else [part])]
        if isinstance(context, str):
            return self._inline(self._local_copy(context), depth + 1, levels)
        if not isinstance(context, dict):
            return context
        imported = self._inline(context.get("@import", []), depth + 1, levels) or {}
        own = {key: value for key, value in context.items() if key != "@import"}
        # Oxigraph recurses from a term into those that define it, and would overflow the stack.
        levels += self._longest_chain(own)
        if levels > MAX_NESTING:
            cause = f"its JSON-LD terms are nested deeper than the limit of {MAX_NESTING} levels"
            raise InputError(self._name, cause)
        for term, definition in own.items():
            if isinstance(definition, dict) and "@context" in definition:
                scoped = self._inline(definition["@context"], depth, levels)
                own[term] = definition | {"@context": scoped}
            if not term.startswith("@"):
                self.terms[term] = (
                    definition if isinstance(definition, dict) else {"@id": definition}
                )
        if isinstance(imported, dict):
            return imported | own
        return [*imported, own] if isinstance(imported, list) else [imported, own]

    def _longest_chain(self, context: dict[str, object]) -> int:
        order: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
        for term, definition in context.items():
            order.add(term, *filter(context.__contains__, _names_in(term, definition)))
        try:
            order.prepare()
        except graphlib.CycleError as error:
            cause = f'the JSON-LD term "{error.args[1][0]}" is defined by means of itself'
            raise InputError(self._name, cause) from error
        length = 0
        while ready := order.get_ready():
            order.done(*ready)
            length += 1
        return length

    def _local_copy(self, url: str) -> object:
        if url not in self._copies:
            self.absent.append(url)
            return []
        file = read_input(self._copies[url])
        document = load_json(decode(file.data, file.name).text, file.name)
        if not isinstance(document, dict) or "@context" not in document:
            raise InputError(file.name, 'a JSON-LD context file needs a "@context" entry')
        return document["@context"]

    def _check_absent_are_not_needed(self) -> None:
        for node in self.nodes if self.absent else ():
            if node.key is not None and not self._is_defined(node, node.key):
                url = self.absent[0]
                raise InputError(
                    self._name,
                    f'the key "{node.key}" needs the remote context {url}, and nothing is '
                    f"fetched; save a copy and pass --context {url}=FILE",
                    *line_and_column(self._text, node.entry[0]),
                )

    def _is_defined(self, node: Node, key: str) -> bool:
        prefix, colon, rest = self.meaning(key).partition(":")
        if colon:
            return rest.startswith("//") or prefix == "urn" or prefix in self.terms
        is_map_key = node.parent is not None and self.containers(node.parent.key) - {
            "@set",
            "@list",
        }
        return key in self.terms or key.startswith("@") or bool(is_map_key)


def _names_in(term: str, definition: object) -> set[str]:
    """The other terms that a definition may use: whole, or as the prefix of a compact IRI."""
    entries = definition if isinstance(definition, dict) else {"@id": definition}
    values = [term, *(entries.get(key) for key in ("@id", "@type", "@reverse"))]
    names = {value for value in values if isinstance(value, str) and not value.startswith("@")}
    parts = (name.partition(":") for name in names)
    prefixes = {prefix for prefix, _, rest in parts if not rest.startswith("//")}
    return set() if term.startswith("@") else (names | prefixes) - {term}
