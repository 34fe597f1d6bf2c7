"""The OBO format, read as the triples of its OWL form (OBO Flat File Format 1.4, section 5).

OBO has no language tags, and its tools refuse a second name, definition or comment. So the language
goes into a synonym's type, or into a property of its own:

    synonym: "Hut" EXACT name_in_de []
    synonym: "Pilzhut" EXACT synonym_in_de []
    property_value: def_in_de "Der Teil, der …" xsd:string
"""

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from babel import Locale

from ontotrans.languages.tags import english_name
from ontotrans.ontology.properties import KNOWN_PREFIXES, OBO, OBO_IN_OWL, OWL, RDF, RDFS, XSD
from ontotrans.ontology.rdf import obo_scan
from ontotrans.ontology.rdf.blocks import Source
from ontotrans.ontology.rdf.marks import NoPlaceError
from ontotrans.ontology.rdf.obo_scan import Clause, Stanza, escaped, unescaped
from ontotrans.ontology.rdf.splice import Splice
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph, no_escape
from ontotrans.ontology.rdf.triples import Literal, Triple, literal, opaque

_SYNONYMS = {
    scope.upper(): f"{OBO_IN_OWL}has{scope}Synonym"
    for scope in ("Exact", "Narrow", "Broad", "Related")
}
_SCOPES = {predicate: scope for scope, predicate in _SYNONYMS.items()}
_TEXTS = {"name": RDFS + "label", "def": OBO + "IAO_0000115", "comment": RDFS + "comment"}
_TAGS = {predicate: tag for tag, predicate in _TEXTS.items()}
_TYPES = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_PREFIXES = {name: KNOWN_PREFIXES[name] for name in ("rdf", "rdfs", "owl", "xsd")}
_IN_LANGUAGE = re.compile(r"(.+)_in_([a-z]{2,3}(?:-[A-Za-z0-9]+)*)")

# The tags that come before each new line, in the order in which OBO's tools write a file.
_ABOUT_THE_FILE = ("format-version", "data-version", "date", "saved-by", "auto-generated-by")
_BEFORE_TYPES = (*_ABOUT_THE_FILE, "subsetdef", "synonymtypedef")
_BEFORE_SYNONYMS = ("id", "name", "namespace", "alt_id", "def", "comment", "subset", "synonym")
_BEFORE_VALUES = (*_BEFORE_SYNONYMS, "xref", "property_value")


class Obo:
    def __init__(self, name: str, language_to_write: str | None) -> None:
        self._name = name
        self._language = language_to_write

    def parse(self, source: Source) -> Graph:
        reader = _Reader(source.text(), self._name)
        triples = [triple for triple, _, _ in reader]
        notice = (
            "OBO has no language tags, so a translated name is an exact synonym of the type "
            f"name_in_{self._language}; --separate writes tagged labels as OWL"
        )
        return Graph(triples, reader.prefixes, (notice,) if self._language else (), has_tags=False)

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        return (triple for triple, _, _ in _Reader("".join(blocks), self._name))

    def escape_character(self, character: str) -> str:
        raise no_escape(self._name, character)

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterable[str]:
        splice = Splice(source.text())
        reader = _Reader(splice.text, self._name)
        places: dict[Triple, list[tuple[Stanza, Clause]]] = defaultdict(list)
        for triple, stanza, clause in reader:
            if triple in edits.anchors:
                places[triple].append((stanza, clause))
        gone = set()
        for triple, new_text in edits.replacements.items():
            for _, clause in places[triple]:
                _replace(splice, clause, new_text)
                gone |= {clause.start} if new_text is None else set()
        types: dict[str, str] = {}
        for addition in edits.additions:
            stanza, model = places[addition.anchor][0]
            line = _line_for(addition, model, types)
            before = _BEFORE_SYNONYMS if line.startswith("synonym") else _BEFORE_VALUES
            _add_line(splice, stanza, before, gone, line)
        for name, meaning in types.items():
            if name not in reader.synonym_types:
                line = f'synonymtypedef: {name} "{meaning}"'
                _add_line(splice, reader.header, _BEFORE_TYPES, gone, line)
        return splice.blocks()


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self._stanzas = list(obo_scan.stanzas(text, name))
        self.header = header = self._stanzas[0]
        spaces = (clause.words() for clause in header.tagged("idspace"))
        self.prefixes = {"oboInOwl": OBO_IN_OWL, **_PREFIXES}
        self.prefixes |= {words[0]: words[1] for words in spaces if len(words) > 1}
        self._ontology = header.first_word("ontology")
        # The language of each type of synonym, or nothing.
        self.synonym_types = dict(map(_synonym_type, header.tagged("synonymtypedef")))
        # `part_of` is short for the relation that its stanza's xref names.
        self._shorthands = {
            stanza.first_word("id"): xref
            for stanza in self._stanzas
            if stanza.kind == "Typedef" and ":" in (xref := stanza.first_word("xref"))
            if ":" not in stanza.first_word("id")
        }
        values = (clause for stanza in self._stanzas for clause in stanza.tagged("property_value"))
        properties = {word for clause in values for word in clause.words()[:1]}
        self._translatable = {_plain_name(x): self._iri(x) for x in properties} | _TEXTS

    def __iter__(self) -> Iterator[tuple[Triple, Stanza, Clause]]:
        for stanza in self._stanzas:
            subject = self._subject(stanza)
            for clause in stanza.clauses:
                if clause.tag == "synonymtypedef" and _IN_LANGUAGE.match(clause.value):
                    continue  # it comes with the first synonym of its type, and says nothing more
                if found := self._statement(stanza, clause):
                    yield Triple(subject, *found), stanza, clause
                else:
                    yield opaque(subject, f"{clause.tag}: {clause.value}"), stanza, clause

    def _subject(self, stanza: Stanza) -> str:
        if not stanza.kind:
            return self._ontology if ":" in self._ontology else f"{OBO}{self._ontology}.owl"
        if not (name := stanza.first_word("id")):
            raise self._error(stanza.start, f"this [{stanza.kind}] has no id")
        return self._entity(name)

    def _entity(self, name: str) -> str:
        return self._iri(self._shorthands.get(name, name))

    def _iri(self, name: str) -> str:
        prefix, colon, local = name.partition(":")
        if not colon:
            return f"{OBO}{self._ontology}#{name}"
        if local.startswith("//") or prefix == "urn":
            return name
        return self.prefixes.setdefault(prefix, f"{OBO}{prefix}_") + local

    def _statement(self, stanza: Stanza, clause: Clause) -> tuple[str, str | Literal] | None:
        """The predicate and the object, if the clause matters here."""
        tag = clause.tag
        if tag == "property_value":
            return self._property_value(clause)
        if not stanza.kind:
            stated = {"import": (OWL + "imports", clause.unquoted)}
            return (stated | {"ontology": (RDF + "type", OWL + "Ontology")}).get(tag)
        if tag == "def":
            return _TEXTS[tag], Literal(unescaped(self._string(clause)[1]))
        if tag in _TEXTS:
            return _TEXTS[tag], Literal(clause.unquoted)
        if tag.endswith("synonym"):
            return self._synonym(clause)
        match tag, clause.words():
            case "id", _ if stanza.kind in _TYPES:
                return RDF + "type", OWL + _TYPES[stanza.kind]
            case "is_a", [parent, *_]:
                relation = "subPropertyOf" if stanza.kind == "Typedef" else "subClassOf"
                return RDFS + relation, self._entity(parent)
            case "relationship", [relation, other, *_]:
                return self._iri(relation), self._entity(other)
            case "is_obsolete", [value, *_]:
                return OWL + "deprecated", Literal(value, "", XSD + "boolean")
        return None

    def _synonym(self, clause: Clause) -> tuple[str, Literal]:
        string = self._string(clause)
        words = clause.words(string.end())
        # Version 1.0 has the scope in the tag: `exact_synonym`.
        scope = words.pop(0) if words and words[0] in _SYNONYMS else clause.tag[:-8].upper()
        predicate, language = _SYNONYMS.get(scope, _SYNONYMS["RELATED"]), ""
        if words and (ours := _IN_LANGUAGE.fullmatch(words[0])) and ours[1] in ("name", "synonym"):
            predicate, language = _TEXTS.get(ours[1], predicate), ours[2]
        elif words:
            language = self.synonym_types.get(words[0], "")
        return predicate, literal(unescaped(string[1]), language or clause.language(string.end()))

    def _property_value(self, clause: Clause) -> tuple[str, Literal] | None:
        words, string = clause.words(), clause.quoted()
        if len(words) != 1 or string is None:
            return None
        text, datatype = unescaped(string[1]), [*clause.words(string.end()), "xsd:string"][0]
        if (ours := _IN_LANGUAGE.fullmatch(words[0])) and ours[1] in self._translatable:
            return self._translatable[ours[1]], literal(text, ours[2])
        return self._iri(words[0]), literal(
            text, clause.language(string.end()), self._iri(datatype)
        )

    def _string(self, clause: Clause) -> re.Match[str]:
        string = clause.quoted()
        if string is None or string.start():
            cause = f"the text of a {clause.tag} must stand between quotation marks"
            raise self._error(clause.value_start, cause)
        return string

    def _error(self, offset: int, cause: str) -> Exception:
        return obo_scan.error_at(self._text, offset, self._name, cause)


def _synonym_type(clause: Clause) -> tuple[str, str]:
    """A type such as `Spanish` or `OMO:0003011 "latin term"` says a synonym's language."""
    name, string = [*clause.words(), ""][0], clause.quoted()
    firsts = (re.split(r"[\W_]", text.lower())[0] for text in (name, string[1] if string else ""))
    return name, next(filter(None, map(_languages_by_name().get, firsts)), "")


@functools.cache
def _languages_by_name() -> dict[str, str]:
    return {name.lower(): code for code, name in Locale("en").languages.items() if len(code) == 2}


def _plain_name(property_: str) -> str:
    return re.sub(r"\W+", "_", property_)


def _line_for(addition: Addition, model: Clause, types: dict[str, str]) -> str:
    """The type of a new synonym is noted in `types`, with its description."""
    text, language, predicate = escaped(addition.text), addition.language, addition.predicate
    if addition.resource:
        raise NoPlaceError(addition.subject)
    if predicate not in _SCOPES and predicate != _TEXTS["name"]:
        name = _TAGS.get(predicate) or _plain_name(model.words()[0])
        name = ours[1] if (ours := _IN_LANGUAGE.fullmatch(name)) else name
        return f'property_value: {name}_in_{language} "{text}" xsd:string'
    kind = "synonym" if predicate in _SCOPES else "name"
    region = f" ({language})" if "-" in language else ""
    types[f"{kind}_in_{language}"] = f"{kind} in {english_name(language)}{region}"
    return f'synonym: "{text}" {_SCOPES.get(predicate, "EXACT")} {kind}_in_{language} []'


def _replace(splice: Splice, clause: Clause, text: str | None) -> None:
    string = None if clause.tag in ("name", "comment") else clause.quoted()
    if string is None:  # these two have no language, so they are never a translation
        raise NoPlaceError(clause.tag)
    if text is None:
        splice.delete((clause.start, clause.end))
    else:
        start, end = (clause.value_start + offset for offset in string.span(1))
        splice.replace((start, end), escaped(text))


def _add_line(
    splice: Splice, stanza: Stanza, before: Collection[str], gone: Collection[int], line: str
) -> None:
    """Below the last clause with one of these tags, of those whose start is not in `gone`."""
    staying = [clause for clause in stanza.clauses if clause.start not in gone]
    last = next((clause for clause in reversed(staying) if clause.tag in before), None)
    if last is None:
        splice.insert(stanza.start, line + splice.newline)
    else:
        splice.insert(last.end, splice.newline + line)
