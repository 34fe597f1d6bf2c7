import pytest

from tests.scripted import scripted_translator


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ("HGB s. 272(2)", "§ 272 Abs. 2 HGB"),
        ("section 6b EStG", "§ 6b EStG"),
        ("AktG s. 58(2) sentence 1 no. 3", "§ 58 Abs. 2 Satz 1 Nr. 3 AktG"),
    ],
)
def test_a_german_statute_is_cited_the_german_way(citation, expected):
    [found] = scripted_translator().translate_labels([f"Reserve under {citation}"])
    assert found.text == f"Reserveung underung {expected}"
    assert found.flags == ('not in the dictionary: "Reserveung, underung"',)


@pytest.mark.parametrize("citation", ["section 5 IFRS", "section 4 ISO", "section 12"])
def test_other_rules_get_no_paragraph_sign(citation):
    [found] = scripted_translator().translate_labels([f"Reserve under {citation}"])
    assert "§" not in found.text
