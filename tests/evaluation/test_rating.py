"""The figures that quality is reported by, on ratings whose right figures are known."""

from dataclasses import dataclass

import pytest

from evaluation.rating.drawing import BLIND, RatingError, rated, write_blind_file
from evaluation.rating.scoring import report
from evaluation.sets import Case
from evaluation.systems import Translated
from ontotrans.ontology.document import Label, Ontology

LABELS = tuple(Label(text, "label", text, "en") for text in ("Assets", "Cash", "Loans", "Shares"))
RATINGS = {"Aktiva": "A", "Kasse": "A", "Darlehen": "A", "Aktie": "C", "Geld": "N", "Teile": "N"}


@dataclass
class Given:
    name: str
    rows: list

    def translated(self, labels, work):
        return [Translated(*row) for row in self.rows]


@pytest.fixture
def blind(tmp_path):
    case = Case("uk", False, Ontology(LABELS, {"Cash": ["Assets"]}), dict.fromkeys(LABELS, ""))
    new = [("Aktiva", False, 0.9), ("Kasse", True, 0.8), ("Darlehen", False, 0.2)]
    old = [("Aktiva", False, 0.5), ("Geld", True, 0.6), ("Darlehen", False, 0.4)]
    systems = [
        Given("new", [*new, ("Aktie", False, 0.3)]),
        Given("old", [*old, ("Teile", False, 0.1)]),
    ]
    write_blind_file([case], systems, tmp_path, 1)
    return [line.split("\t") for line in (tmp_path / BLIND).read_text().splitlines()[1:]]


def test_the_rater_sees_each_translation_once_beside_its_rivals(blind):
    assert sorted(row[3] for row in blind) == sorted(RATINGS)
    first, second = (number for number, row in enumerate(blind) if row[1:3] == ["Cash", "Assets"])
    assert second == first + 1


def test_the_report_has_the_shares_their_difference_and_the_flags(blind, write, tmp_path, capsys):
    ratings = write("rated.tsv", "".join(f"{row[0]}\t{RATINGS[row[3]]}\n" for row in blind))
    report(rated(tmp_path, [ratings]))
    printed = capsys.readouterr().out
    assert "| new | 4 | 75.0% | 25.0% | 0.0% |" in printed
    assert "| old | 4 | 50.0% | 0.0% | 50.0% |" in printed
    assert "| new less old | +25.0 (+0.0 to +75.0) | -50.0 (-100.0 to +0.0) |" in printed
    assert "| new |  | 33.3% | 100.0% | 0.67 |" in printed
    assert "| old | 50.0% | 0.0% | 0.0% | 0.50 |" in printed


def test_a_row_without_a_rating_is_an_error(blind, write, tmp_path):
    ratings = write("rated.tsv", "".join(f"{row[0]}\tA\n" for row in blind[1:]))
    with pytest.raises(RatingError, match=blind[0][0]):
        rated(tmp_path, [ratings])


def test_with_half_approved_the_sets_own_german_is_rated_too(tmp_path):
    case = Case("banks", True, Ontology(LABELS[:1], {}), {LABELS[0]: "Aktiva"})
    write_blind_file([case], [Given("new", [("Geld", False, 0.5)])], tmp_path, 1)
    rows = (tmp_path / BLIND).read_text().splitlines()[1:]
    assert sorted(row.split("\t")[3] for row in rows) == ["Aktiva", "Geld"]
