"""`check` on a project and its review file, and Babelon files as inputs."""

import json
from pathlib import Path

import pytest

from ontotrans import InputError, OutputError
from tests.project.modules import REVIEW, module, project, translate
from tests.review.files import edit, rows

BABELON = """source_language\tsource_value\tsubject_id\tpredicate_id\ttranslation_language\t\
translation_value\ttranslation_status\tcomment
en\tCash\tEX:1\trdfs:label\tde\tBarmittel\tOFFICIAL\t
en\tDue in 30 days\tEX:2\trdfs:label\tde\tFällig in 60 Tagen\tCANDIDATE\tdraft
en\tTax\tEX:3\trdfs:label\tde\t\tNOT_TRANSLATED\tdraft
en\tDebt\tEX:3\toboInOwl:hasExactSynonym\tde\tSchulden\tOFFICIAL\t
en\tLoan\tEX:3\toboInOwl:hasExactSynonym\tde\tNOT_TRANSLATED\tNOT_TRANSLATED\t
en\tMoney\tEX:4\trdfs:label\tfr\t\tNOT_TRANSLATED\t
"""


@pytest.fixture
def found(command):
    def found(arguments):
        status, out, _ = command(f"check {arguments} --json")
        findings = json.loads(out)["findings"]
        assert status == bool(findings)
        return [(each["check"], each["source"]) for each in findings]

    return found


@pytest.fixture
def approved():
    translate(project(), in_place=True, review=REVIEW)
    for source in ("Cash", "Debt", "Tax"):
        edit(REVIEW, source, status="OFFICIAL")


def replace_in(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def test_a_folder_is_checked_across_its_files_and_each_finding_names_its_file(command):
    module("onto/a.ttl", 'ex:a rdfs:label "Cash", "Kasse"@de .')
    module("onto/b/b.ttl", 'ex:b rdfs:label "Cash", "Barmittel"@de .')
    status, out, _ = command("check onto")
    assert (status, out.split()[0], out.split()[-1]) == (1, "onto/b/b.ttl:", "[inconsistent]")
    assert command("check onto/a.ttl onto/b/b.ttl")[1] == out


def test_a_file_of_translations_is_checked_with_its_sources(found):
    translate(project(), "german.ttl", separate=True)
    assert len(found("onto")) == 3
    assert found("onto german.ttl") == []


@pytest.mark.parametrize("inputs", ["onto", "onto/law/tax.ttl"])
def test_a_source_that_changed_after_its_approval_is_found(approved, found, command, inputs):
    assert found(f"{inputs} --review review.tsv --require-approval") == []
    replace_in("onto/law/tax.ttl", '"Tax"', '"Duty"')
    assert found(f"{inputs} --review review.tsv") == [("stale", "Duty")]
    assert 'approved for "Tax"' in command(f"check {inputs} --review review.tsv")[1]
    # The model offers the old translation again, which nobody has approved for this source.
    translate("onto", in_place=True, review=REVIEW, script={"Duty": "Steuer"})
    assert found(f"{inputs} --review review.tsv --require-approval") == [("stale", "Duty")]
    edit(REVIEW, "Duty", status="OFFICIAL")
    assert found(f"{inputs} --review review.tsv --require-approval") == []


def test_unapproved_labels_are_reported_on_request(approved, found, command):
    edit(REVIEW, "Cash", status="UNDER_REVIEW")
    replace_in("onto/core.ttl", "Schuld", "Verbindlichkeit")
    module("onto/new.ttl", 'ex:loan rdfs:label "Loan", "Darlehen"@de .')
    assert found("onto --review review.tsv") == []
    lines = command("check onto --review review.tsv --require-approval")[1].splitlines()
    assert [line.rpartition(": ")[2] for line in lines] == [
        'the approved translation is "Schuld" [unapproved]',
        "its row is UNDER_REVIEW, not OFFICIAL [unapproved]",
        "no row approves it [unapproved]",
    ]


@pytest.mark.parametrize("option", ["--require-approval", "--only stale"])
def test_a_check_of_approval_needs_the_review_file(approved, command, option):
    status, _, error = command(f"check onto {option}")
    assert (status, "needs --review" in error) == (2, True)


def test_a_babelon_file_is_checked_row_by_row(write, found):
    write("de.tsv", BABELON)
    faults = [("numbers", "Due in 30 days"), ("missing", "Tax"), ("missing", "Loan")]
    assert found("de.tsv") == faults
    assert found("de.tsv --only unapproved") == [("unapproved", "Due in 30 days")]


def test_only_the_empty_rows_of_a_babelon_file_are_filled(write):
    summary = translate(write("de.tsv", BABELON), in_place=True)
    assert Path("de.tsv").read_text() == BABELON.replace(
        "de\t\tNOT_TRANSLATED", "de\tSteuer\tCANDIDATE"
    ).replace("NOT_TRANSLATED\tNOT_TRANSLATED", "Darlehen\tCANDIDATE")
    assert "en to fr (1)" in summary.notices[0]
    translate("de.tsv", in_place=True, retranslate=True)
    assert rows(Path("de.tsv"))[0]["translation_value"] == "Barmittel"


@pytest.mark.parametrize("options", [{"in_place": True}, {"output": "out.xlsx"}])
def test_babelon_is_written_only_under_a_name_for_tsv(write, found, options):
    source = write("de.csv", BABELON.replace("\t", ","))
    with pytest.raises(OutputError, match="Babelon is written as TSV"):
        translate(source, **options)
    assert ("missing", "Tax") in found("de.csv")
    translate(source)
    assert rows(Path("de.de.tsv"))[2]["translation_value"] == "Steuer"


def test_a_babelon_file_for_another_language_is_refused(write):
    with pytest.raises(InputError, match=r"only rows for other languages: en to fr \(6\)"):
        translate(write("fr.tsv", BABELON.replace("\tde\t", "\tfr\t")))


def test_our_rows_have_the_names_that_babelons_tools_know(write):
    body = """@prefix obo: <http://purl.obolibrary.org/obo/> . obo:FAO_01 rdfs:label "Cash" ;
    obo:IAO_0000115 "Money" ;
    <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "Tax" ."""
    inputs = [module("in.ttl", body), write("list.csv", "en\nCash at bank\n2030\n")]
    for _ in range(2):
        translate(inputs, review=REVIEW, definitions=True)
    assert [(each["subject_id"], each["predicate_id"]) for each in rows(REVIEW)] == [
        ("FAO:01", "rdfs:label"),
        ("FAO:01", "IAO:0000115"),
        ("FAO:01", "oboInOwl:hasExactSynonym"),
        ("label:Cash%20at%20bank", "rdfs:label"),
        ("label:2030", "rdfs:label"),
    ]
    comments = [each["comment"] for each in rows(REVIEW) if each["comment"]]
    assert comments and not any(comment.endswith("]") for comment in comments)
