"""OWL's functional syntax: the axioms that matter here are read as the triples they stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ontotrans.errors import InputError
from ontotrans.files.encoding import line_and_column
from ontotrans.files.limits import MAX_NESTING, check_nesting
from ontotrans.ontology.properties import KNOWN_PREFIXES, OWL, RDF, RDFS, SKOSXL, local_part
from ontotrans.ontology.rdf.blocks import Source
from ontotrans.ontology.rdf.marks import NoPlaceError
from ontotrans.ontology.rdf.splice import Splice
from ontotrans.ontology.rdf.syntax import Addition, Edits, Graph, no_escape
from ontotrans.ontology.rdf.triples import Literal, Triple, is_blank, literal, opaque

ASSERTIONS = ("AnnotationAssertion", "DataPropertyAssertion", "ObjectPropertyAssertion")
_PROPERTY_KINDS = ("Object", "Data", "Annotation")
_RELATIONS = {
    "SubClassOf": RDFS + "subClassOf",
    **{f"Sub{kind}PropertyOf": RDFS + "subPropertyOf" for kind in _PROPERTY_KINDS},
    **{f"{kind}PropertyDomain": RDFS + "domain" for kind in _PROPERTY_KINDS},
}

_IRI, _NAME = r"<[^<>\r\n]*>", r'[^\s()<>"=]+'
# The OWL API writes names such as `obo:go#part_of`, so a comment starts only between tokens.
_TOKEN = re.compile(
    rf"""\s+|\#[^\r\n]*|(?P<iri>{_IRI})|(?P<name>{_NAME})|(?P<mark>[()=])
    |(?P<literal>(?P<quoted>"[^"\\]*(?:\\.[^"\\]*)*")
        (?:\s*@(?P<language>[A-Za-z]+(?:-[A-Za-z0-9]+)*)|\s*\^\^\s*(?P<type>{_IRI}|{_NAME}))?)
    |(?P<unclosed>.)""",
    re.VERBOSE | re.DOTALL,
)
_REST_IS_BLANK = re.compile(r"[ \t]*(?:#|[\r\n])")

Term = str | Literal | None  # None for an expression


def axiom_triple(kind: str, terms: Sequence[Term], declared: str, ontology: str) -> Triple | None:
    """The triple for an axiom of any OWL syntax. `declared` is the kind of its first operand."""
    match terms:
        case [str(predicate), str(subject), str() | Literal() as value] if kind in ASSERTIONS:
            return Triple(subject, predicate, value)
        case [str(predicate), str() | Literal() as value] if kind == "Annotation":
            return Triple(ontology, predicate, value)
        case [str(child), str(parent)] if kind in _RELATIONS:
            return Triple(child, _RELATIONS[kind], parent)
        case [str(its_class), str(individual)] if kind == "ClassAssertion":
            return Triple(individual, RDF + "type", its_class)
        case [str(imported)] if kind == "Import":
            return Triple(ontology, OWL + "imports", imported)
        case [str(entity)] if kind == "Declaration":
            its_class = OWL + declared.replace("DataProperty", "DatatypeProperty")
            return Triple(entity, RDF + "type", its_class)
    return None


@dataclass(slots=True)
class _Call:
    """A keyword with its brackets. Each argument is a further one, or a token."""

    keyword: str
    start: int
    end: int = 0
    arguments: list["_Call | re.Match[str]"] = field(default_factory=list)

    @property
    def operands(self) -> list["_Call | re.Match[str]"]:
        return [x for x in self.arguments if not isinstance(x, _Call) or x.keyword != "Annotation"]

    @property
    def tokens(self) -> list[re.Match[str]]:
        return [x for x in self.arguments if not isinstance(x, _Call)]


class OwlFunctional:
    def __init__(self, name: str) -> None:
        self._name = name

    def parse(self, source: Source) -> Graph:
        axioms = _Axioms(source.text(), self._name)
        return Graph([triple for triple, _ in axioms], axioms.prefixes)

    def triples(self, blocks: Iterable[str]) -> Iterator[Triple]:
        return (triple for triple, _ in _Axioms("".join(blocks), self._name))

    def escape_character(self, character: str) -> str:
        raise no_escape(self._name, character)

    def splice(self, source: Source, graph: Graph, edits: Edits) -> Iterable[str]:
        splice = Splice(source.text())
        places: dict[Triple, list[_Call]] = defaultdict(list)
        for triple, axiom in _Axioms(splice.text, self._name):
            if triple in edits.anchors:
                places[triple].append(axiom)
        for addition in edits.additions:
            model = places[addition.anchor][0]
            lines = _axioms_for(addition, model, graph)
            if _REST_IS_BLANK.match(splice.text, model.end):
                splice.add_lines_after(model.end, splice.indent_at(model.start), lines)
            else:
                splice.insert(model.end, "".join(f" {line}" for line in lines))
        for triple, new_text in edits.replacements.items():
            for axiom in places[triple]:
                if new_text is None:
                    splice.delete((axiom.start, axiom.end))
                else:
                    splice.replace(axiom.tokens[-1].span("quoted"), _quoted(new_text))
        return splice.blocks()


class _Axioms:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self.prefixes: dict[str, str] = {}
        self._ontology = ""

    def __iter__(self) -> Iterator[tuple[Triple, _Call]]:
        for axiom in self._calls():
            operands = axiom.operands
            first = operands[0] if operands else None
            declared = first.keyword if isinstance(first, _Call) else ""
            if axiom.keyword == "Declaration" and isinstance(first, _Call):
                operands = first.operands
            terms = [None if isinstance(x, _Call) else self._term(x) for x in operands]
            if axiom.keyword in ASSERTIONS and len(terms) != 3:
                cause = f"{axiom.keyword} needs a property, a subject and a value"
                raise self._error(axiom.start, cause)
            triple = axiom_triple(axiom.keyword, terms, declared, self._ontology)
            yield triple or opaque("", self._text[axiom.start : axiom.end]), axiom
        yield Triple(self._ontology, RDF + "type", OWL + "Ontology"), _Call("Ontology", 0)

    def _calls(self) -> Iterator[_Call]:
        """Those inside `Ontology(…)`. Each is forgotten once it is handed out."""
        stack = [_Call("", 0)]
        has_ontology = False
        for token in _TOKEN.finditer(self._text):
            if token.lastgroup == "unclosed":
                raise self._error(token.start(), f"this {token[0]} has no partner")
            if token[0] == "(":
                stack.append(self._opened(stack, token))
            elif token[0] != ")":
                stack[-1].arguments += [token] if token.lastgroup else []
            elif len(stack) == 1:
                raise self._error(token.start(), "this ) closes nothing")
            else:
                call = stack.pop()
                call.end = token.end()
                if len(stack) == 1:
                    has_ontology |= self._take_top_level(call)
                elif len(stack) == 2 and stack[1].keyword == "Ontology":
                    self._take_names(stack[1])
                    yield call
                else:
                    stack[-1].arguments.append(call)
        if len(stack) > 1:
            raise self._error(stack[-1].start, f"{stack[-1].keyword}( is never closed")
        if stack[0].tokens or not has_ontology:
            offset = min((token.start() for token in stack[0].tokens), default=len(self._text))
            raise self._error(offset, "only Prefix(…) and Ontology(…) may stand here")

    def _opened(self, stack: list[_Call], bracket: re.Match[str]) -> _Call:
        if len(stack) > MAX_NESTING:
            check_nesting(len(stack), self._name, line_and_column(self._text, bracket.start())[0])
        arguments = stack[-1].arguments
        if arguments and not isinstance(last := arguments[-1], _Call) and last[0].isalpha():
            arguments.pop()
            return _Call(last[0], last.start())
        return _Call("", bracket.start())  # `HasKey` has bare lists

    def _take_top_level(self, call: _Call) -> bool:
        """Whether it is the ontology."""
        if call.keyword == "Ontology":
            self._take_names(call)
            return True
        match call.keyword, [token[0] for token in call.tokens]:
            case "Prefix", [name, "=", iri] if name.endswith(":") and iri.startswith("<"):
                self.prefixes[name[:-1]] = iri[1:-1]
                return False
        raise self._error(call.start, "expected Prefix(name:=<IRI>) or Ontology(…)")

    def _take_names(self, ontology: _Call) -> None:
        """The tokens between the axioms, of which only the ontology's IRIs are in order."""
        for token in ontology.tokens:
            if not isinstance(name := self._term(token), str):
                raise self._error(token.start(), "a literal stands outside any axiom")
            self._ontology = self._ontology or name
        ontology.arguments.clear()

    def _term(self, token: re.Match[str]) -> Term:
        if token.lastgroup == "literal":
            text = re.sub(r'\\(["\\])', r"\1", token["quoted"][1:-1])
            datatype = self._iri(token["type"], token.start()) if token["type"] else ""
            return literal(text, token["language"] or "", datatype)
        return None if token[0].isdigit() else self._iri(token[0], token.start())

    def _iri(self, written: str, offset: int) -> str:
        if written.startswith(("<", "_:")):
            return written.strip("<>")
        prefix, colon, local = written.partition(":")
        namespace = self.prefixes.get(prefix, KNOWN_PREFIXES.get(prefix))
        if not colon or namespace is None:
            cause = f"the prefix {prefix}: is not declared" if colon else f"{written} is no IRI"
            raise self._error(offset, cause)
        return namespace + local

    def _error(self, offset: int, cause: str) -> InputError:
        place = line_and_column(self._text, offset)
        return InputError(self._name, f"OWL functional syntax error: {cause}", *place)


def _axioms_for(addition: Addition, model: _Call, graph: Graph) -> list[str]:
    def written(node: str) -> str:
        local = local_part(node)
        for prefix, namespace in graph.prefixes.items():
            if namespace + local == node and re.fullmatch(r"\w[\w-]*", local, re.ASCII):
                return f"{prefix}:{local}"
        return node if is_blank(node) else f"<{node}>"

    value = f"{_quoted(addition.text)}@{addition.language}"
    copied = " ".join(token[0] for token in model.tokens[:-1])
    if addition.is_beside_label:
        return [f"{model.keyword}({copied} {value})"]
    if addition.resource is None:
        subject = written(addition.subject)
        return [f"AnnotationAssertion({written(addition.predicate)} {subject} {value})"]
    if model.keyword not in ASSERTIONS:
        raise NoPlaceError(addition.subject)
    resource = written(addition.resource)
    content = ASSERTIONS[0] if model.keyword == ASSERTIONS[0] else "DataPropertyAssertion"
    return [
        f"{model.keyword}({copied} {resource})",
        f"ClassAssertion({written(SKOSXL + 'Label')} {resource})",
        f"{content}({written(SKOSXL + 'literalForm')} {resource} {value})",
    ]


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
