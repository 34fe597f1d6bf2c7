import json

import pytest

from ontotrans import InputError
from tests.ontology.graphs import PREFIXES, added_lines, assert_graph
from tests.scripted import scripted_translator

LABEL = PREFIXES["rdfs"] + "label"
GERMAN = {"@value": "Kasse", "@language": "de"}
REMOTE = "http://127.0.0.1:1/context.jsonld"


@pytest.fixture
def translate(write):
    def translate(document, **options):
        text = document if isinstance(document, str) else json.dumps(document, indent=2)
        translator = scripted_translator({"Cash": "Kasse"})
        return translator.translate_file(write("in.jsonld", text), **options)

    return translate


@pytest.mark.parametrize(
    ("term", "value", "change"),
    [
        (LABEL, "Cash", {LABEL: GERMAN}),
        (LABEL, ["Cash"], {"label": ["Cash", GERMAN]}),
        ({"@container": "@language"}, {"en": "Cash"}, {"label": {"en": "Cash", "de": "Kasse"}}),
        (
            {"@container": "@language"},
            {"en": ["Cash"], "de": []},
            {"label": {"en": ["Cash"], "de": ["Kasse"]}},
        ),
        (
            {"@container": "@language"},
            {"en": "Cash", "de": None},
            {"label": {"en": "Cash", "de": "Kasse"}},
        ),
        ({"@container": "@index"}, {"short": "Cash"}, {LABEL: GERMAN}),
        ({"@language": "en"}, ["Cash"], {LABEL: [GERMAN]}),
        (LABEL, {"text": "Cash", "@language": "en"}, {LABEL: GERMAN}),
    ],
)
def test_a_label_goes_where_the_documents_shape_wants_it(translate, term, value, change):
    term = term if isinstance(term, str) else {"@id": LABEL, **term}
    context = {"@language": "en", "label": term, "text": "@value", "id": "@id"}
    document = {"@context": context, "id": "Cash", "label": value}
    output = translate(document).files[0]
    assert json.loads(output.read_text()) == document | change
    assert_graph(output, 'ex:Cash rdfs:label "Cash"@en, "Kasse"@de .')


def test_a_term_for_the_target_language_is_used_and_the_layout_kept(translate):
    context = {tag: {"@id": LABEL, "@language": tag} for tag in ("en", "de")}
    text = json.dumps({"@context": context, "en": "Cash", "@id": "a"}, indent="\t")
    assert added_lines(text, translate(text).files[0].read_text()) == ['\t"de": "Kasse",\n']


def test_a_label_in_a_named_graph_stays_in_it(translate):
    document = {"@id": "g", "@graph": [{"@id": "a", LABEL: "Cash"}]}
    written = json.loads(translate(document).files[0].read_text())
    assert written["@graph"][0][LABEL] == ["Cash", GERMAN]


def test_a_remote_context_that_is_needed_is_named(translate):
    with pytest.raises(InputError, match=rf'in\.jsonld:4:3: the key "label" needs .*{REMOTE}'):
        translate({"@context": REMOTE, "@id": "a", "label": "Cash"})


def test_a_local_copy_stands_in_for_a_remote_context(translate, write):
    copy = write("copy.json", json.dumps({"@context": {"label": LABEL}}))
    document = {"@context": REMOTE, "@id": "a", "label": ["Cash"]}
    output = translate(document, contexts={REMOTE: copy}).files[0]
    assert json.loads(output.read_text()) == document | {"label": ["Cash", GERMAN]}


def test_a_remote_context_that_is_not_needed_is_only_mentioned(translate):
    summary = translate({"@context": [REMOTE, {"label": LABEL}], "@id": "a", "label": "Cash"})
    assert summary.translated == 1
    assert REMOTE in summary.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"@id": "a",\n "label" "Cash"}', r"in\.jsonld:2:10: JSON syntax error"),
        (
            '[{"@id": "a"},\n {"http://p": 1,\n  "@id": 5},\n {"@id": "c"}]',
            r"in\.jsonld:3:3: JSON-LD",
        ),
        ('{"@id": "a",\n "@context": {"a": 5}}', r"in\.jsonld:2:2: JSON-LD"),
    ],
)
def test_a_syntax_error_names_file_line_and_column(translate, text, message):
    with pytest.raises(InputError, match=message):
        translate(text)


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_context_that_does_not_propagate_ends_at_the_next_node(translate, write, is_imported):
    code = {"label": "http://e/code"}
    scoped = {"@propagate": False} | ({"@import": REMOTE} if is_imported else code)
    context = {"label": LABEL, "part": {"@id": "http://e/part", "@context": scoped}}
    inner = {"@id": "http://e/b", "label": "A code", "http://e/p": {"label": "Cash"}}
    copy = write("context.jsonld", json.dumps({"@context": code}))
    summary = translate({"@context": context, "part": inner}, contexts={REMOTE: copy})
    inner["http://e/p"][LABEL] = GERMAN
    assert json.loads(summary.files[0].read_text())["part"] == inner


@pytest.mark.parametrize("inside", [REMOTE, {"label": 5}, {"a": "b:x", "b": "a:x"}])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_nothing_inside_a_json_literal_is_json_ld(translate, inside, is_wrapped):
    data = {"@context": inside, "label": "Cash", "t": 1}
    entry = {"http://e/d": {"@value": data, "@type": "@json"}} if is_wrapped else {"data": data}
    context = {"label": LABEL, "data": {"@id": "http://e/d", "@type": "@json"}}
    document = {**entry, "label": "Cash", "@context": context}
    summary = translate(document)
    assert json.loads(summary.files[0].read_text()) == document | {LABEL: GERMAN}
    assert not summary.notices
