"""What an engine that takes terms is asked, and what happens when it misses one."""

import pytest

from ontotrans import InputError, OntotransError, Translator
from ontotrans.terms.line_terms import read_line_terms
from tests.scripted import ScriptedEngine, scripted_translator


class AnnotatedEngine(ScriptedEngine):
    """Its script has "[source=term]" for a binding term, and "[source?hint]" for a hint."""

    def takes_hints(self):
        return True

    takes_terms = inflects_terms = takes_hints

    def shown(self, marked):
        text = marked.text
        for m in reversed(marked.markup):
            sign = "?" if m.mode == "inclusive" else "="
            inside = f"[{text[m.start : m.end]}{sign}{m.translations[0]}]"
            text = text[: m.start] + inside + text[m.end :]
        return text


def asked(label, terms=None, finance=True, **options):
    engine = AnnotatedEngine()
    scripted_translator(engine=engine, finance=finance, **options).translate_labels(
        [label], terms=terms
    )
    return engine.asked[0]


def test_the_glossary_binds_and_the_lexicon_hints_after_a_mask(write):
    files = {"glossary": write("g.tsv", "widget\tDing"), "lexicon": write("l.tsv", "gadget\tGerät")}
    assert asked("{0} widgets and gadgets", **files) == "X1 [widgets=Ding] and [gadgets?Geräte]"


def test_built_in_terms_are_hints_unless_switched_off():
    assert asked("Old trade payables").startswith("Old [trade payables?Verbindlichkeiten aus")
    assert asked("Old trade payables", finance=False) == "Old trade payables"


def test_the_longest_hint_wins_and_then_the_users(write):
    short, same = write("a.tsv", "trade\tHandel"), write("b.tsv", "trade payables\tKreditoren")
    assert "Handel" not in asked("Old trade payables", lexicon=short)
    assert asked("Old trade payables", lexicon=same) == "Old [trade payables?Kreditoren]"


def test_a_built_in_term_that_is_the_whole_label_wins():
    script = {"[Stocks?Vorräte]": "Bestand", "[Greenhouses=Gewächshaus]": "Gewächshäuser"}
    translator = scripted_translator(engine=AnnotatedEngine(script), finance=True)
    found = translator.translate_labels(["Stocks", "Greenhouses"])
    assert [translation.text for translation in found] == ["Vorräte", "Gewächshäuser"]


def test_a_mined_term_that_is_the_whole_label_loses_to_a_confident_model(write):
    engine = AnnotatedEngine({"[Stocks?Pranger]": "Vorräte"})
    lexicon = write("l.tsv", "stocks\tPranger")
    translator = Translator(engine="neural", model=engine, lexicon=lexicon, finance=False)
    assert translator.translate_labels(["Stocks"])[0].text == "Vorräte"


def test_a_model_that_cannot_drop_hints_gets_no_built_in_ones():
    engine = ScriptedEngine()
    scripted_translator(engine=engine).translate_labels(["Old trade payables"])
    assert not any("Verbindlichkeiten" in text for text in engine.asked)


@pytest.mark.parametrize(
    ("answer", "passes"), [("Alte Abgabe", True), ("Alte XQT", True), ("Alte Zölle", False)]
)
def test_an_acronym_is_kept_or_becomes_its_hint(write, answer, passes):
    engine = AnnotatedEngine({"Old [XQT?Abgabe]": answer})
    translator = scripted_translator(engine=engine, lexicon=write("l.tsv", "XQT\tAbgabe"))
    [found] = translator.translate_labels(["Old XQT"])
    assert (found.text == answer) == passes


def test_no_space_follows_a_bracket_or_slash_unless_the_source_has_one():
    engine = AnnotatedEngine({"Red (blue/green)": "Rot ( Blau/ Grün)", "Red/ blue": "Rot/ Blau"})
    found = scripted_translator(engine=engine).translate_labels(["Red (blue/green)", "Red/ blue"])
    assert [translation.text for translation in found] == ["Rot (Blau/Grün)", "Rot/ Blau"]


def test_a_candidate_with_an_english_function_word_loses():
    engine = AnnotatedEngine({"Day of rain": ["Tag of Regen", "Regentag"]})
    assert (
        scripted_translator(engine=engine).translate_labels(["Day of rain"])[0].text == "Regentag"
    )


def test_an_inflected_term_is_not_flagged(write):
    engine = AnnotatedEngine({"Old [widgets=rotes Ding]": "Alte rote Dinge"})
    translator = scripted_translator(engine=engine, glossary=write("g.tsv", "widget\trotes Ding"))
    [found] = translator.translate_labels(["Old widgets"])
    assert (found.text, found.flags) == ("Alte rote Dinge", ())


def test_a_term_that_the_model_misses_is_placed_by_the_last_resort(write):
    script = {"Old [widget=Ding]": "Altes Teil", "Old Ding": "Altes Teil", "Old X1": "Altes X1"}
    glossary = write("g.tsv", "widget\tDing")
    translator = scripted_translator(engine=AnnotatedEngine(script), glossary=glossary)
    assert translator.translate_labels(["Old widget"])[0].text == "Altes Ding"


def test_each_label_has_its_own_terms_before_the_glossarys(write):
    script = {f"Old [widget={term}]": f"Altes {term}" for term in ("Ding", "Teil", "Stück")}
    glossary = write("g.tsv", "widget\tDing")
    translator = scripted_translator(engine=AnnotatedEngine(script), glossary=glossary)
    terms = [[["widget", "Teil"]], {"widget": "Stück"}, [], [("gadget", "Gerät")]]
    found = translator.translate_labels(["Old widget"] * 4, terms=terms)
    assert [t.text for t in found] == ["Altes Teil", "Altes Stück", "Altes Ding", "Altes Ding"]
    assert found[3].flags == ('the term "gadget" is not in this text',)
    with pytest.raises(OntotransError, match="1 lists of terms for 2 labels"):
        translator.translate_labels(["a", "b"], terms=[[]])


def test_an_own_term_across_two_parts_is_flagged():
    translator = scripted_translator(engine=AnnotatedEngine({"Widgets due": "Fällige Teile"}))
    [found] = translator.translate_labels(["1. Widgets due"], terms=[[("1. Widgets", "Erstlinge")]])
    assert found.flags == ('glossary term not used: "1. Widgets" is "Erstlinge"',)


@pytest.mark.parametrize(
    "content",
    [
        "tax\tSteuer\tloan\tKredit\n\n",
        '"tax"\t"Steuer"\t"loan"\t"Kredit"\n\n',
        "0\t21\ttax\tSteuer\tloan\tKredit\t\t\r\n1\t51\t\t\r\n\r\n",
        "\ufefftax \t Steuer\tloan\tKredit\n\t\n".encode("utf-16-le"),
    ],
)
def test_line_terms_are_read_with_or_without_row_numbers(write, content):
    found = read_line_terms(write("t.tsv", content), 2)
    assert found == [[("tax", "Steuer"), ("loan", "Kredit")], []]


@pytest.mark.parametrize(
    ("content", "message"),
    [("tax\tSteuer\n", "1 rows of terms for 2 lines"), ("\ntax\n", r"t.tsv:2: each source term")],
)
def test_line_terms_that_do_not_fit_are_an_error(write, content, message):
    with pytest.raises(InputError, match=message):
        read_line_terms(write("t.tsv", content), 2)
