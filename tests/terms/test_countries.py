from ontotrans.pack import pack_for
from ontotrans.terms.built_in import built_in_lexicon, countries_and_currencies


def test_countries_and_currencies_have_their_german_names():
    names = dict(countries_and_currencies(pack_for("en", "de")))
    assert names["Austria"] == "Österreich"
    assert names["Swiss Franc"] == "Schweizer Franken"
    assert names["Trinidad and Tobago"] == names["Trinidad & Tobago"] == "Trinidad und Tobago"


def test_a_name_that_is_also_a_common_word_is_left_out():
    assert not {"Jersey", "world", "Unknown Region"} & set(
        dict(countries_and_currencies(pack_for("en", "de")))
    )


def test_they_are_hints_of_a_default_install():
    found = built_in_lexicon(pack_for("en", "de")).find("Sales in Hungary")
    assert [match.targets[0] for match in found if match.source == "Hungary"] == ["Ungarn"]
