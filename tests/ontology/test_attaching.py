"""An issuer's extension, with `--base` and `--attach`."""

import re
import zipfile

import pytest
from lxml import etree

from ontotrans import InputError, OutputError
from ontotrans.cli.main import main
from ontotrans.ontology.document import Reading
from ontotrans.ontology.opening import read_as_given
from ontotrans.ontology.xbrl import editing
from tests.ontology.filings import (
    CORE,
    OWN,
    TOP,
    base_files,
    esef_view,
    filing_files,
    unzipped,
    zipped,
)
from tests.ontology.graphs import added_lines
from tests.ontology.test_xbrl import snapshot
from tests.review.files import edit, rows
from tests.scripted import scripted_translator

SCRIPT = {"Sales": "Umsatz", "Cloud fees": "Clouderlöse", "Balance sheet": "Bilanz"}
SHOWN = [
    ("Cloud", "label", "Clouderlöse"),
    ("Inventories", "label", "Vorratsvermögen"),
    ("Other", "label", "Andere Rückstellungen"),  # in the base's wording
    ("Provisions", "label", "Andere Rückstellungen"),
    ("Revenue", "label", "Umsatzerlöse"),
    ("Revenue", "terseLabel", "Umsatz"),
    ("sheet", "label", "Bilanz"),
]
GERMAN, SCHEMA = f"{TOP}_lab-de.xml", f"{TOP}.xsd"
OWN_GERMAN = [(f"{OWN}#acme_Cloud", "label", "Wolke")]


@pytest.fixture
def base(tmp_path):
    return zipped(tmp_path / "esef.zip", base_files())


@pytest.fixture
def filing(tmp_path):
    return lambda name="acme.zip", **parts: zipped(tmp_path / name, filing_files(**parts))


@pytest.fixture
def attach(base):
    def attach(path, *output, target="de", **options):
        options = {"base": base, "attach": True} | options
        return scripted_translator(SCRIPT, target=target).translate_file(path, *output, **options)

    return attach


def texts(linkbase):
    return [label.text for label in etree.fromstring(linkbase.encode()).iter("{*}label")]


def assert_only_lines_added(source, output):
    new = unzipped(output)
    for name, text in unzipped(source).items():
        added_lines(text, new[name])


def test_the_report_shows_the_german_and_esef_finds_nothing_new(filing, base, attach):
    summary = attach(source := filing())
    [output] = summary.files
    before, german = esef_view(source, base)
    assert (german, esef_view(output, base)) == ([], (before, SHOWN))
    assert (summary.kept, summary.translated, summary.notices, summary.unlabelled) == (1, 4, (), ())
    assert_only_lines_added(source, output)
    assert unzipped(output).keys() - unzipped(source).keys() == {GERMAN, f"{TOP}_gen-de.xml"}
    assert "<language>de</language>" in unzipped(output)["acme/META-INF/taxonomyPackage.xml"]


@pytest.mark.parametrize("attaches", [True, False])
def test_official_labels_count_without_the_package_of_their_concepts(
    filing, base, attach, attaches
):
    only_esma = {name: text for name, text in base_files().items() if "ifrs.org/" not in name}
    summary = attach(filing(), base=zipped(base.with_name("esma.zip"), only_esma), attach=attaches)
    assert CORE in summary.notices[0]
    whole = attach(filing(), base.with_name("x") / "acme.de.zip", attach=attaches)
    assert unzipped(summary.files[0]) == unzipped(whole.files[0])


def test_a_rerun_with_nothing_to_add_says_so(base, attach, write, capsys):
    for name, text in filing_files().items():
        write(name, text)
    attach(folder := base.with_name("acme"), in_place=True)
    options = ["--base", str(base), "--attach", "--in-place", "--engine", "neural"]
    assert main(["translate-ontology", str(folder), *options]) == 0
    assert capsys.readouterr().err.endswith("0 translated, 0 skipped\nNo file had to change\n")


def test_the_plugin_would_notice_a_doubled_core_label_and_a_wrong_name(filing, base, attach):
    [output] = attach(filing(loaded=["de"]), base=()).files
    files = {
        name.replace("_lab-de", "_lab-en.de"): text.replace("31_lab-de", "31_lab-en.de")
        for name, text in unzipped(output).items()
    }
    findings, _ = esef_view(zipped(output, files), base)
    assert "ESEF.3.4.5.taxonomyElementDuplicateLabels" in findings
    assert "ESEF.3.1.5.extensionTaxonomyDocumentNameDoesNotFollowNamingConvention" in findings


def test_the_issuers_german_linkbase_gains_lines_and_is_edited_by_retranslate(filing, base, attach):
    source = filing(german=OWN_GERMAN, loaded=["de"])
    [output] = attach(source).files
    assert_only_lines_added(source, output)
    assert texts(unzipped(output)[GERMAN]) == ["Wolke", "Umsatz", "Andere Rückstellungen"]
    assert attach(source, retranslate=True).replaced == 1
    assert esef_view(output, base) == (esef_view(source, base)[0], SHOWN)


@pytest.mark.parametrize("attaches", [True, False])
@pytest.mark.parametrize("loaded", [[], ["de"]])
def test_an_official_label_is_never_overridden(filing, attach, tmp_path, attaches, loaded):
    source, review = filing(loaded=loaded), tmp_path / "review.tsv"
    attach(source, review=review, base=(), attach=attaches)
    edit(review, "Inventories", "Lager", "OFFICIAL")
    for options in ({}, {"retranslate": True}, {"only_approved": True}):
        summary = attach(source, review=review, attach=attaches, **options)
        written = "".join(unzipped(summary.files[0]).values())
        assert not re.search("Lager|Inventoriesung|prohibited", written)
        assert written.count("esef_cor-lab-de.xml") == 1


def test_official_labels_that_would_double_the_issuers_only_teach(filing, attach):
    summary = attach(filing(german=[(f"{CORE}#ifrs-full_Inventories", "label", "Lager")]))
    files = unzipped(summary.files[0])
    assert "esef_cor-lab-de.xml only teaches its wording" in summary.notices[0]
    assert "esef_cor-lab-de.xml" not in files[SCHEMA]
    assert texts(files[GERMAN]) == ["Lager", "Umsatz", "Clouderlöse", "Andere Rückstellungen"]


def test_without_the_options_the_notices_name_them(filing, attach):
    missing, report = attach(source := filing(), base=(), attach=False).notices
    assert missing.endswith("--base PACKAGE supplies a base taxonomy")
    assert re.search(r"reports/acme\.xhtml does not load the new labels; --attach", report)
    assert read_as_given(source, Reading()).notices == (missing,)


@pytest.mark.parametrize("suffix", [".xbri", ".xbr"])
@pytest.mark.parametrize("name", [None, "other"])
def test_a_report_package_stays_a_zip_file(filing, attach, tmp_path, suffix, name):
    [output] = attach(filing("acme" + suffix), name and tmp_path / (name + suffix)).files
    assert output.name == (name or "acme.de") + suffix
    assert zipfile.is_zipfile(output)


def test_a_report_package_that_came_out_as_a_folder_keeps_its_labels(filing, attach, tmp_path):
    source = filing("acme.xbri")
    first = attach(source, tmp_path / "unpacked", attach=False)
    folder = (tmp_path / "unpacked").rename(tmp_path / "acme.de.xbri")
    again = attach(source, attach=False)
    assert (again.kept, again.translated) == (first.kept + first.translated, 0)
    assert first.translated > 0
    assert folder.is_dir()


@pytest.fixture(params=["zip", "zip to folder", "folder", "folder to folder", "in place"])
def job(request, filing, write, tmp_path):
    """The input and the options for each way in which a filing comes and goes."""

    def job(**parts):
        options = {"output": tmp_path / "out"} if " to " in request.param else {}
        if request.param.startswith("zip"):
            return filing(**parts), options
        for name, text in filing_files(**parts).items():
            write(f"in/{name}", text)
        return tmp_path / "in", options | {"in_place": request.param == "in place"}

    return job


def rewrite(output, old, new):
    """Correct a label in an archive, or in the folder that holds the file."""
    if output.suffix == ".zip":
        zipped(output, {name: text.replace(old, new) for name, text in unzipped(output).items()})
        return
    for path in output.parent.rglob("*.xml"):
        path.write_text(path.read_text().replace(old, new))


def german_in(output):
    if output.suffix == ".zip":
        return texts(unzipped(output)[GERMAN])
    return texts(output.with_name("acme-2022-12-31_lab-de.xml").read_text())


@pytest.mark.parametrize("german", [(), OWN_GERMAN])
def test_a_rerun_keeps_corrections_and_changes_nothing(job, attach, tmp_path, german):
    source, options = job(german=german)
    output = attach(source, **options).files[0]
    rewrite(output, ">Umsatz<", ">Erlöse<")
    assert attach(source, **options).translated == 0
    before = snapshot(tmp_path)
    attach(source, **options)
    assert snapshot(tmp_path) == before
    assert sorted(german_in(output))[1:] == sorted(["Erlöse", "Wolke" if german else "Clouderlöse"])


def test_a_release_has_only_the_approved_labels(job, attach, tmp_path):
    source, options = job(german=OWN_GERMAN)
    attach(source, review=(review := tmp_path / "review.tsv"), **options)
    edit(review, "Sales", "Erlöse", "OFFICIAL")
    output = attach(source, review=review, only_approved=True, **options).files[0]
    assert german_in(output) == ["Wolke", "Erlöse"]


def test_the_files_of_a_run_without_attach_are_found_and_retired(job, attach, tmp_path):
    source, options = job(german=OWN_GERMAN)
    old = attach(source, base=(), attach=False, retranslate=True, **options).files[0]
    assert old.name in ("acme.de.zip", "acme-2022-12-31.de.xsd")
    rewrite(old, ">Umsatz<", ">Erlöse<")
    summary = attach(source, **options)
    assert summary.translated == 0
    assert "1 label(s) of an earlier run are left out: the taxonomy has" in summary.notices[0]
    assert german_in(summary.files[0]) == ["Clouderlöse", "Erlöse", "Otherung provisionsung"]
    if old.suffix == ".zip":
        assert not [name for name in unzipped(old) if ".de." in name]
    else:
        assert not any(texts(path.read_text()) for path in tmp_path.rglob("*.de.xml"))


def test_an_earlier_output_as_the_input_loses_its_extra_entry_point(filing, attach, tmp_path):
    [old] = attach(source := filing(), attach=False).files
    attach(old, in_place=True)
    assert unzipped(old) == unzipped(attach(source, tmp_path / "x/acme.zip").files[0])


def test_a_run_without_attach_finds_the_attached_labels(filing, attach):
    [output] = attach(source := filing()).files
    rewrite(output, ">Umsatz<", ">Erlöse<")
    assert attach(source, attach=False).translated == 0
    assert "".join(unzipped(output).values()).count(">Erlöse<") == 1


def test_a_second_language_joins_the_first(filing, attach):
    [output] = attach(filing()).files
    attach(output, target="fr", in_place=True)
    assert re.findall(r"31_lab-(\w+)", unzipped(output)[SCHEMA]) == ["en", "de", "fr"]


@pytest.mark.parametrize(
    "layout",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("link:", "lb:").replace("xmlns:link", "xmlns:lb"),
        lambda text: re.sub(r"\n(?=<link:(linkbaseRef|roleType)|</xs:appinfo)", "", text),
        lambda text: text.replace(' id="sheet"', ""),
    ],
    ids=["crlf", "prefix", "appinfo on one line", "no id"],
)
def test_in_any_layout_only_lines_are_added(tmp_path, attach, layout):
    files = filing_files(german=OWN_GERMAN)
    files = {name: layout(text).replace("xlb:", "xlink:") for name, text in files.items()}
    [output] = attach(source := zipped(tmp_path / "acme.zip", files)).files
    assert_only_lines_added(source, output)
    assert attach(output, in_place=True).kept == 5


def test_an_sec_extension_is_a_flat_archive(tmp_path, attach):
    files = {
        name.rpartition("/")[2].replace("_lab-en", "_lab"): re.sub(
            "http://example.org/(?=acme)", "", text.replace("31_lab-en", "31_lab")
        )
        for name, text in filing_files().items()
        if "META-INF" not in name
    }
    written = unzipped(attach(zipped(tmp_path / "sec.zip", files)).files[0])
    assert 'href="acme-2022-12-31_lab-de.xml"' in written["acme-2022-12-31.xsd"]
    assert len(texts(written["acme-2022-12-31_lab-de.xml"])) == 3


def test_an_edit_in_a_named_folder_is_not_overwritten(filing, attach, tmp_path):
    attach(source := filing(), tmp_path / "out")
    (schema := tmp_path / "out" / SCHEMA).write_text(edited := schema.read_text() + "<!-- mine -->")
    with pytest.raises(OutputError, match="would be overwritten"):
        attach(source, tmp_path / "out")
    assert schema.read_text() == edited


def test_a_base_may_be_a_folder_and_check_takes_it(filing, write, tmp_path, capsys):
    for name, text in base_files().items():
        write(f"base/{name}", text)
    main(["check", str(filing()), "--base", str(tmp_path / "base"), "--only", "missing"])
    findings, summary = capsys.readouterr()
    assert ("Sales" in findings, "Inventories" in findings) == (True, False)
    assert "not here" not in summary


def test_the_bases_labels_get_no_rows_in_the_review_file(filing, attach, tmp_path):
    attach(filing(), review=(review := tmp_path / "review.tsv"))
    assert "Revenue" not in [row["source_value"] for row in rows(review)]


def test_what_the_options_cannot_take_is_refused(filing, attach, write, tmp_path):
    turtle = write("a.ttl", '<a> <http://www.w3.org/2000/01/rdf-schema#label> "Cash" .')
    with pytest.raises(InputError, match=r"a\.ttl: --attach is for XBRL"):
        attach(turtle)
    with pytest.raises(InputError, match=r"a\.ttl: --base takes a taxonomy package"):
        attach(filing(), base=turtle)
    with pytest.raises(InputError, match=r"no META-INF/catalog\.xml"):
        attach(filing(), base=zipped(tmp_path / "b.zip", {"a.xsd": ""}))
    with pytest.raises(OutputError, match="give the whole folder or package"):
        attach(write("t.xsd", filing_files()[SCHEMA]))


def test_a_schema_that_does_not_load_the_labels_is_not_written(filing, attach, monkeypatch):
    monkeypatch.setattr(editing.Editor, "refer_to", lambda *_: None)
    with pytest.raises(OutputError, match="exactly the intended labels"):
        attach(filing())
