"""A folder or several files as one job."""

import shutil
from pathlib import Path

import pytest

from ontotrans import InputError, OutputError
from ontotrans.ontology.document import Reading
from ontotrans.project.lexicon import source_labels
from ontotrans.review.details import read_details
from tests.ontology import taxonomies
from tests.project.modules import REVIEW, german, module, project, translate, tree
from tests.review.files import edit, row, rows, states


def removed():
    return [each["source_value"] for each in rows(REVIEW) if "removed from" in each["comment"]]


def test_the_output_mirrors_the_folder_and_the_hierarchy_crosses_files(write):
    before = tree(project())
    write("onto/README.md", "Read me.")
    write("onto/.git/HEAD", "ref")
    write("onto/package.json", '{"name": "x"}')
    summary = translate("onto", review=REVIEW)
    assert set(tree("onto.de")) == {"core.ttl", "law/tax.ttl", "README.md", "package.json"}
    assert german("onto.de/core.ttl") == ["Kasse", "Schuld"]
    assert german("onto.de/law/tax.ttl") == ["Steuer"]
    assert (summary.found, summary.notices) == (3, ())
    assert before.items() <= tree("onto").items()
    assert row(REVIEW, "Tax")["source"] == "./onto/law/tax.ttl"
    assert [its.path for key, its in read_details(REVIEW).rows.items() if "Tax" in key] == [
        ("Debt",)
    ]


def test_one_files_translation_is_a_memory_for_the_others():
    module("onto/a.ttl", 'ex:a rdfs:label "Cash"@en, "Barmittel"@de .')
    module("onto/b.ttl", 'ex:b rdfs:label "Cash"@en .')
    assert translate("onto", in_place=True).from_memory == 1
    assert german("onto/b.ttl") == ["Barmittel"]


def test_a_label_that_two_files_state_has_one_row_and_is_corrected_in_both():
    for name in "ab":
        module(f"onto/{name}.ttl", 'ex:a skos:prefLabel "Cash"@en .')
    assert translate("onto", in_place=True, review=REVIEW).found == len(rows(REVIEW)) == 1
    edit(REVIEW, "Cash", "Bargeld", "OFFICIAL")
    translate("onto", in_place=True, review=REVIEW)
    assert german("onto/a.ttl") == german("onto/b.ttl") == ["Bargeld"]


def test_several_files_get_their_usual_outputs_or_a_common_folder():
    project()
    files = ["onto/core.ttl", "onto/law/tax.ttl"]
    translate(files, "out")
    assert set(tree("out")) == {"core.ttl", "law/tax.ttl"}
    translate(files)
    assert translate(sorted(Path("onto").rglob("*.ttl"))).translated == 3
    assert set(tree("onto")) == {"core.ttl", "core.de.ttl", "law/tax.ttl", "law/tax.de.ttl"}


@pytest.mark.parametrize("part", ["onto/law", "onto/law/tax.ttl"])
@pytest.mark.parametrize("whole", ["onto", "onto/*", "onto/*/*.ttl"])
def test_the_draft_of_a_part_is_no_input_and_stays_out_of_the_release(part, whole):
    module(project() / "trade/sale.ttl", 'ex:invoice rdfs:label "Invoice" .')
    translate(part, review=REVIEW)
    edit(REVIEW, "Tax", "Abgabe", "OFFICIAL")
    summary = translate(sorted(Path().glob(whole)), "out", review=REVIEW, only_approved=True)
    assert german("out/law/tax.ttl") == ["Abgabe"]
    assert not any(b"Steuer" in data for data in tree("out").values())
    assert "1 file(s) are left out, as earlier outputs: onto/law" in summary.notices[0]


def test_an_output_inside_the_folder_is_no_input_of_the_next_run():
    project()
    for _ in range(2):
        assert translate("onto", "onto/de", review="onto/review.tsv").found == 3
    assert set(tree("onto/de")) == {"core.ttl", "law/tax.ttl"}


@pytest.mark.parametrize("in_place", [False, True])
def test_one_broken_file_means_that_nothing_is_written(in_place):
    module(project() / "zeta.ttl", "ex:broken rdfs:label .")
    before = tree(".")
    with pytest.raises(InputError, match=r"zeta\.ttl:8"):
        translate("onto", review=REVIEW, in_place=in_place)
    assert tree(".") == before


@pytest.mark.parametrize(
    ("output", "cause"),
    [("all.ttl", "is a folder"), ("-", "is a folder"), ("onto", "--in-place"), ("out", "folder")],
)
def test_an_output_that_cannot_mirror_the_folder_is_refused(output, cause):
    project()
    Path("out/law/tax.ttl").mkdir(parents=True)
    before = tree(".")
    with pytest.raises(OutputError, match=cause):
        translate("onto", output)
    assert tree(".") == before


def test_links_lead_neither_reading_nor_writing_out_of_the_folders():
    project()
    Path("onto/secret.ttl").symlink_to(module("private/s.ttl", "").resolve())
    assert "secret.ttl" in translate("onto", "out").notices[0]
    assert "secret.ttl" not in tree("out")
    shutil.rmtree("out/law")
    Path("out/law").symlink_to(Path("private").resolve())
    with pytest.raises(OutputError, match="leads out of"):
        translate("onto", "out")


@pytest.mark.parametrize("part", ["onto/law", "onto/law/tax.ttl"])
@pytest.mark.parametrize("has_details", [True, False])
def test_a_run_on_a_part_leaves_the_other_rows_alone(part, has_details):
    translate(project(), review=REVIEW)
    others = REVIEW.read_text().splitlines()[:3]
    if not has_details:
        Path("review.details.jsonl").unlink()
    module("onto/law/tax.ttl", 'ex:loan rdfs:label "Loan" .')
    summary = translate(part, in_place=True, review=REVIEW)
    assert REVIEW.read_text().splitlines()[:3] == others
    assert removed() == ["Tax"]
    assert "2 row(s) of the review file belong to other inputs" in summary.notices[0]


def test_a_loop_over_the_files_keeps_one_review_file():
    files = sorted(project().rglob("*.ttl"))
    for path in files * 2:
        translate(path, review=REVIEW)
        assert removed() == []
    assert list(states(REVIEW)) == ["Debt", "Cash", "Tax"]


@pytest.mark.parametrize("folder", ["onto", "next-year"])
def test_the_rows_of_a_deleted_file_are_removed_and_a_moved_concept_keeps_its_row(folder):
    translate(project(), review=REVIEW)
    edit(REVIEW, "Cash", "Bargeld", "OFFICIAL")
    module(f"{folder}/core.ttl", 'ex:debt rdfs:label "Debt" .')
    module(f"{folder}/money.ttl", 'ex:cash rdfs:label "Cash" .')
    Path(f"{folder}/law/tax.ttl").unlink(missing_ok=True)
    translate(folder, review=REVIEW)
    assert removed() == ["Tax"]
    assert german(f"{folder}.de/money.ttl") == ["Bargeld"]
    assert row(REVIEW, "Cash")["source"] == f"./{folder}/money.ttl"


def test_a_release_under_a_new_name_still_removes_rows():
    translate(module("v1.ttl", 'ex:a rdfs:label "Cash" . ex:b rdfs:label "Tax" .'), review=REVIEW)
    translate(module("v2.ttl", 'ex:a rdfs:label "Money" .'), review=REVIEW)
    assert (list(states(REVIEW)), removed()) == (["Money", "Tax"], ["Tax"])
    assert "source" not in rows(REVIEW)[0]


def test_the_same_id_in_two_lists_is_two_concepts(write):
    write("lists/a.csv", "id,en\n1,Cash\n")
    write("lists/b.csv", "id,en\n1,Tax\n")
    translate("lists", review=REVIEW)
    edit(REVIEW, "Tax", "Abgabe", "OFFICIAL")
    write("lists/a.csv", "id,en\n1,Money\n")
    translate("lists", review=REVIEW)
    translate("lists/b.csv", "b.csv", review=REVIEW)
    assert tree("lists.de") == {
        "a.csv": b"id,en,de\n1,Money,Geld\n",
        "b.csv": Path("b.csv").read_bytes(),
    }
    assert states(REVIEW) == {"Money": ("Geld", "CANDIDATE"), "Tax": ("Abgabe", "OFFICIAL")}
    assert removed() == []


def test_a_property_that_one_file_lacks_is_no_error():
    module(project() / "notes.ttl", 'ex:loan ex:note "Loan" .')
    assert translate("onto", properties=["ex:note"]).notices == ()
    assert german("onto.de/notes.ttl") == ["Darlehen"]


def test_names_become_labels_only_where_no_file_has_one():
    retired = "ex:Money a owl:Class ; owl:deprecated true ."
    module(project() / "classes.ttl", f"ex:cash a owl:Class . ex:Loan a owl:Class . {retired}")
    summary = translate("onto", labels_from_names=True)
    assert summary.unlabelled == ("http://example.org/Loan",)
    assert german("onto.de/classes.ttl") == ["Darlehen"]


def test_a_folder_with_xbrl_is_a_taxonomy_as_before(write):
    write("t/t.xsd", taxonomies.schema("lab/en.xml"))
    cash = taxonomies.labelled("Cash", taxonomies.resource("Cash", "l"))
    write("t/lab/en.xml", taxonomies.linkbase(cash))
    module("t/extra.ttl", 'ex:a rdfs:label "Tax" .')
    summary = translate("t")
    assert summary.files[0] == Path("t.de/t.de.xsd")
    assert "extra.ttl" in summary.notices[0]


def test_a_lexicon_takes_the_labels_of_all_inputs():
    paths = [project(), module("more.ttl", '<http://other.org/a> rdfs:label "Loan" .')]
    assert source_labels(paths, Reading()) == ["Cash", "Debt", "Loan", "Tax"]
    assert source_labels(paths, Reading(namespaces=("http://other.org/",))) == ["Loan"]


def test_a_folder_with_nothing_to_translate_is_an_error(write):
    write("notes/README.md", "Read me.")
    with pytest.raises(InputError, match="no XBRL files, no ontology and no list"):
        translate("notes")
