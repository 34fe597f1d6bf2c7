"""Which labels are translated, in every syntax that rdflib can write."""

import pytest

from ontotrans import InputError
from tests.ontology.graphs import HEAD, SYNTAXES, assert_graph, turtle_graph
from tests.scripted import ScriptedEngine, scripted_translator


@pytest.fixture(params=[*SYNTAXES, "pretty.rdf", "compact.jsonld", "by hand.ttl"])
def run(request, write):
    """Translate a graph, check the result and a second run, and return the first summary."""

    def run(body, expected, script=None, **options):
        name = f"in-{request.param}"
        graph = turtle_graph(body)
        if "hand" in name:
            text = HEAD + body
        elif "pretty" in name:
            text = graph.serialize(format="pretty-xml")
        else:
            syntax = SYNTAXES[name[name.rindex(".") :]]
            text = graph.serialize(format=syntax, auto_compact="compact" in name)
        summary = scripted_translator(script).translate_file(write(name, text), **options)
        assert_graph(summary.files[0], expected.replace("+", body, 1))
        assert summary.found == summary.kept + summary.translated + summary.skipped
        again = scripted_translator(script).translate_file(summary.files[0], **options)
        assert again.files[0].read_bytes() == summary.files[0].read_bytes()
        return summary

    return run


@pytest.mark.parametrize("tag", ["", "^^xsd:string", "@en", "@EN", "@en-US", "@en-GB"])
def test_untagged_typed_and_regional_labels_are_source_labels(run, tag):
    run(f'ex:a rdfs:label "Cash"{tag} .', '+ ex:a rdfs:label "Cashung"@de .')


def test_two_regional_spellings_give_one_translation(run):
    summary = run(
        'ex:a rdfs:label "Labor"@en-US, "Labour"@en-GB .', '+ ex:a rdfs:label "Labourung"@de .'
    )
    assert (summary.found, summary.skipped_by_reason) == (2, {"regional variant": 1})


@pytest.mark.parametrize("tag", ["de", "de-DE", "DE"])
def test_a_target_label_is_kept_and_is_a_memory_for_the_rest(run, tag):
    summary = run(
        f'ex:a rdfs:label "Stocks"@en, "Vorräte"@{tag} . ex:b skos:prefLabel "STOCKS"@en .',
        '+ ex:b skos:prefLabel "Vorräte"@de .',
    )
    assert (summary.kept, summary.translated, summary.from_memory) == (1, 1, 1)


def test_retranslate_replaces_target_labels_and_does_not_learn_from_them(run):
    summary = run(
        """ex:a rdfs:label "Ratio"@en, "Derzeitige"@de, "Verhältnis"@de, "Ratio"@nl .
        ex:b rdfs:label "Cash"@en, "Falsch"@de-AT . ex:c rdfs:label "Cash"@en .
        ex:d rdfs:label "Nur deutsch"@de .""",
        """ex:a rdfs:label "Ratio"@en, "Ratioung"@de, "Ratio"@nl .
        ex:b rdfs:label "Cash"@en, "Cashung"@de-AT . ex:c rdfs:label "Cash"@en, "Cashung"@de .
        ex:d rdfs:label "Nur deutsch"@de .""",
        retranslate=True,
    )
    assert (summary.translated, summary.replaced) == (3, 3)


def test_a_blank_target_label_is_filled(run):
    run('ex:a skos:prefLabel "Cash"@en, ""@de .', 'ex:a skos:prefLabel "Cash"@en, "Cashung"@de .')


def test_each_label_goes_under_its_own_property_and_duplicates_are_dropped(run):
    summary = run(
        """ex:a rdfs:label "Stocks"@en, "Inventory"@en, "Goods"@en ; skos:prefLabel "Stocks"@en ;
        skos:altLabel "Inventory"@en, "Goods"@en ; skos:hiddenLabel "Wares"@en .""",
        """+ ex:a rdfs:label "Vorräte"@de, "Waren"@de ; skos:prefLabel "Vorräte"@de ;
        skos:altLabel "Waren"@de .""",
        {"Stocks": "Vorräte", "Inventory": "Vorräte", "Goods": "Waren", "Wares": "Waren"},
    )
    assert summary.skipped_by_reason == {"duplicate": 3}


def test_a_concept_gets_one_preferred_label_even_if_it_has_two(run):
    run(
        'ex:a skos:prefLabel "Cash"@en, "Money" .',
        '+ ex:a skos:prefLabel "Kasse"@de .',
        {"Cash": "Kasse", "Money": "Kasse"},
    )


def test_a_preferred_label_avoids_an_existing_synonym(run):
    summary = run(
        'ex:a skos:prefLabel "Cash"@en ; skos:altLabel "Kasse"@de .',
        '+ ex:a skos:prefLabel "Bargeld"@de .',
        {"Cash": ["Kasse", "Bargeld"]},
    )
    assert summary.flagged == 1


def test_synonyms_in_two_languages_are_not_pairs(run):
    run(
        """ex:a skos:altLabel "Cash"@en, "Münzen"@de .
        ex:b rdfs:label "Cash"@en, "Coins"@en, "Geld"@de .
        ex:c rdfs:label "Cash"@en .""",
        '+ ex:c rdfs:label "Cashung"@de .',
    )


@pytest.mark.parametrize("mark", ["owl:deprecated true", "a owl:DeprecatedClass"])
def test_deprecated_concepts_are_skipped_and_counted_unless_asked_for(run, mark):
    body = f'ex:a rdfs:label "Cash"@en ; {mark} .'
    assert run(body, "+").skipped_by_reason == {"deprecated": 1}
    run(body, '+ ex:a rdfs:label "Cashung"@de .', include_deprecated=True)


def test_skos_xl_labels_get_a_new_resource(run):
    run(
        """ex:a xl:prefLabel ex:cash-en ; xl:altLabel [ xl:literalForm "Money"@en ], ex:coins .
        ex:cash-en xl:literalForm "Cash"@en . ex:coins xl:literalForm "Coins"@en .
        ex:cash-de a ex:Taken .""",
        """+ ex:a xl:prefLabel ex:cash-de-2 ;
            xl:altLabel [ a xl:Label ; xl:literalForm "Moneyung"@de ], ex:coins-de .
        ex:cash-de-2 a xl:Label ; xl:literalForm "Cashung"@de .
        ex:coins-de a xl:Label ; xl:literalForm "Coinsung"@de .""",
    )


def test_retranslate_changes_the_form_of_a_skos_xl_label(run):
    body = """ex:a xl:prefLabel ex:en, ex:de .
    ex:en xl:literalForm "Cash"@en . ex:de xl:literalForm "Falsch"@de ."""
    run(body, body.replace("Falsch", "Cashung"), retranslate=True)


def test_labels_on_blank_nodes_work(run):
    run(
        """ex:a ex:part [ rdfs:label "Cash"@en ], [ rdfs:label "Tax"@en ; ex:n 1 ],
        [ xl:prefLabel [ xl:literalForm "Loan"@en ] ] .""",
        """ex:a ex:part [ rdfs:label "Cash"@en, "Cashung"@de ],
        [ rdfs:label "Tax"@en, "Taxung"@de ; ex:n 1 ],
        [ xl:prefLabel [ xl:literalForm "Loan"@en ],
            [ a xl:Label ; xl:literalForm "Loanung"@de ] ] .""",
    )


def test_definitions_and_other_properties_are_translated_only_on_request(run):
    body = 'ex:a rdfs:label "Cash"@en, "Kasse"@de ; rdfs:comment "Coins"@en ; ex:hint "Notes" .'
    run(body, "+")
    run(body, '+ ex:a rdfs:comment "Coinsung"@de .', definitions=True)
    for name in ("hint", "http://example.org/hint"):
        run(body, '+ ex:a ex:hint "Notesung"@de .', properties=[name])
    run(body, '+ ex:a rdfs:comment "Coinsung"@de .', properties=["rdfs:comment"])


def test_unlabelled_concepts_are_listed_and_on_request_named_after_their_iri(run):
    body = 'ex:FixedAssets a owl:Class . ex:Net_Profit a skos:Concept . ex:a rdfs:label "1" .'
    known = '+ ex:a rdfs:label "1"@de .'
    listed = {"http://example.org/FixedAssets", "http://example.org/Net_Profit"}
    assert set(run(body, known).unlabelled) == listed
    named = """ex:FixedAssets rdfs:label "Fixedung assetsung"@de .
    ex:Net_Profit skos:prefLabel "Netung profitung"@de ."""
    run(body, known + named, labels_from_names=True)


def test_imports_are_not_followed(run):
    body = 'ex:o owl:imports <http://127.0.0.1:1/absent.owl> ; rdfs:label "Cash" .'
    run(body, '+ ex:o rdfs:label "Cashung"@de .')


def test_a_file_with_no_source_labels_lists_what_it_has(write):
    path = write("in.ttl", HEAD + 'ex:a rdfs:label "Kas"@nl, "Caisse"@fr ; ex:name "Cash"@en .')
    with pytest.raises(InputError) as error:
        scripted_translator().translate_file(path)
    assert "no labels in 'en'" in str(error.value)
    assert "rdfs:label (nl 1, fr 1); http://example.org/name (en 1)" in str(error.value)


@pytest.mark.parametrize("option", ["properties", "parent_properties"])
def test_a_property_that_the_file_lacks_gives_a_notice(write, option):
    path = write("in.ttl", HEAD + 'ex:a rdfs:label "Cash" .')
    summary = scripted_translator().translate_file(path, **{option: ["ex:typo"]})
    assert summary.translated == 1
    assert "property ex:typo is not used" in summary.notices[0]


def test_a_label_that_is_no_text_is_reported(write):
    path = write("in.ttl", HEAD + 'ex:a rdfs:label "Cash", 5, "<b>x</b>"^^rdf:HTML .')
    assert "2 label(s) are not plain text" in scripted_translator().translate_file(path).notices[0]


def test_a_file_that_needs_nothing_never_asks_the_engine(write):
    engine = ScriptedEngine()
    path = write("in.ttl", HEAD + 'ex:a rdfs:label "Cash", "Kasse"@de .')
    summary = scripted_translator(engine=engine).translate_file(path)
    assert (engine.asked, summary.files[0].read_bytes()) == ([], path.read_bytes())


def test_regional_synonyms_that_are_other_words_are_all_translated(run):
    summary = run(
        """ex:a skos:altLabel "Labor"@en, "Labour"@en-GB, "Work"@en-US ;
        rdfs:label "Stocks"@en-GB, "Inventory"@en-US, "Goods" .""",
        """+ ex:a skos:altLabel "Laborung"@de, "Workung"@de ;
        rdfs:label "Stocksung"@de, "Goodsung"@de .""",
    )
    assert summary.skipped_by_reason == {"regional variant": 2}


def test_replacing_a_label_that_an_axiom_annotates_is_reported(run):
    axiom = '[] a owl:Axiom ; owl:annotatedTarget "Alt"@de . ex:a rdfs:label "Cash", '
    summary = run(axiom + '"Alt"@de .', axiom + '"Cashung"@de .', retranslate=True)
    assert summary.notices == ("1 replaced label(s) are still named by an owl:Axiom",)


@pytest.mark.parametrize("retranslate", [False, True])
def test_a_plain_literal_has_its_language_in_its_text(run, retranslate):
    body = """ex:a rdfs:label "Invoice@en"^^rdf:PlainLiteral .
        ex:b rdfs:label "Ship@"^^rdf:PlainLiteral, "Boot@de"^^rdf:PlainLiteral ."""
    expected = body.replace("Boot", "Schiff") if retranslate else body
    script = {"Invoice": "Rechnung", "Ship": "Schiff"}
    run(body, expected + 'ex:a rdfs:label "Rechnung"@de .', script, retranslate=retranslate)
