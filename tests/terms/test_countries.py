from ontotrans.terms.built_in import built_in_lexicon
from ontotrans.terms.built_in.countries import countries_and_currencies


def test_countries_and_currencies_have_their_german_names():
    names = dict(countries_and_currencies())
    assert names["Austria"] == "Österreich"
    assert names["Swiss Franc"] == "Schweizer Franken"
    assert names["Trinidad and Tobago"] == names["Trinidad & Tobago"] == "Trinidad und Tobago"


def test_a_name_that_is_also_a_common_word_is_left_out():
    assert not {"Jersey", "world", "Unknown Region"} & set(dict(countries_and_currencies()))


def test_they_are_hints_of_a_default_install():
    found = built_in_lexicon("en", "de").find("Sales in Hungary")
    assert [match.targets[0] for match in found if match.source == "Hungary"] == ["Ungarn"]
