import shutil
import tarfile
import zipfile

import pytest
from lxml import etree

from ontotrans import InputError, OutputError
from ontotrans.ontology.xbrl import writing
from tests.ontology.graphs import added_lines
from tests.ontology.taxonomies import (
    CUSTOM_ROLE,
    ELEMENT_LABEL,
    SHEET_ROLE,
    arc,
    arelle_view,
    labelled,
    link,
    linkbase,
    locator,
    presentation,
    resource,
    schema,
)
from tests.ontology.test_hierarchy import context_of
from tests.scripted import scripted_translator

SCRIPT = {"Assets": "Aktiva", "Stocks": "Vorräte", "Cash": "Kasse", "Balance sheet": "Bilanz"}
ENGLISH = [labelled(name, resource(name, "l")) for name in ("Assets", "Stocks", "Cash")]
CONCEPT_LABELS = [
    ("Assets", "label", "Aktiva"),
    ("Cash", "label", "Kasse"),
    ("Stocks", "label", "Vorräte"),
]
DEFINITION = (SHEET_ROLE, "label", "11 - Bilanz")
ALL_LABELS = [*CONCEPT_LABELS, DEFINITION]


def translate(path, *output, **options):
    return scripted_translator(SCRIPT).translate_file(path, *output, **options)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def taxonomy(write):
    """Write a taxonomy with these linkbases, and return its entry schema."""

    def taxonomy(**linkbases):
        linkbases = {"en": linkbase(*ENGLISH), "pre": presentation()} | linkbases
        for name, text in linkbases.items():
            write(f"tax/my links/{name}.xml", text)
        return write("tax/t.xsd", schema(*(f"my%20links/{name}.xml" for name in linkbases)))

    return taxonomy


@pytest.mark.parametrize("output", [None, "else where/deep/german.xsd", "folder"])
def test_arelle_shows_the_labels_of_an_entry_schema_wherever_it_lies(taxonomy, tmp_path, output):
    entry = taxonomy()
    before = snapshot(tmp_path)
    summary = translate(entry, output and tmp_path / output)
    assert arelle_view(summary.files[0]) == ([], ALL_LABELS)
    assert summary.translated == 4
    assert before.items() <= snapshot(tmp_path).items()


def test_arelle_would_notice_a_faulty_linkbase(taxonomy):
    undeclared = linkbase(labelled("Cash", resource("Cash", "l", "http://example.org/other")))
    assert "xbrl.3.5.2.4:missingRoleRef" in arelle_view(taxonomy(en=undeclared))[0]


def test_a_label_is_keyed_by_concept_role_and_language(taxonomy):
    roles = ("terseLabel", "verboseLabel", "totalLabel", "periodStartLabel", CUSTOM_ROLE)
    english = [resource("Cash", "l", role) for role in ("label", "documentation", *roles)]
    german = resource("Barmittel", "l", language="de")
    entry = taxonomy(en=linkbase(labelled("Cash", *english, german)))
    expected = [("Cash", role.rpartition("/")[2], "Barmittel") for role in ("label", *roles)]
    assert arelle_view(translate(entry).files[0]) == ([], [*sorted(expected), DEFINITION])
    _, labels = arelle_view(translate(entry, definitions=True).files[0])
    assert ("Cash", "documentation", "Barmittel") in labels


@pytest.mark.parametrize(("priority", "expected"), [(1, "Kasse"), (0, "Kasse"), (-1, "Oldung")])
def test_an_overridden_label_is_not_translated(taxonomy, priority, expected):
    override = [locator("Cash", "c"), locator("en.xml#old", "o")]
    override += [arc("c", "o", f'use="prohibited" priority="{priority}"')]
    override += [resource("Cash", "l"), arc("c", "l")] if priority >= 0 else []
    entry = taxonomy(
        en=linkbase(labelled("Cash", resource("Old", "l", attributes='id="old"'))),
        override=linkbase(link(*override)),
    )
    assert arelle_view(translate(entry).files[0]) == ([], [("Cash", "label", expected), DEFINITION])


def test_a_generic_label_is_translated_in_place_of_the_definition(taxonomy):
    generic = f"""<link:roleRef xlink:type="simple" roleURI="http://www.xbrl.org/2008/role/link"
      xlink:href="http://www.xbrl.org/2008/generic-link.xsd#standard-link-role"/>
    <link:roleRef xlink:type="simple" roleURI="http://www.xbrl.org/2008/role/label"
      xlink:href="http://www.xbrl.org/2008/generic-label.xsd#standard-label"/>
    <link:arcroleRef xlink:type="simple" arcroleURI="{ELEMENT_LABEL}"
      xlink:href="http://www.xbrl.org/2008/generic-label.xsd#element-label"/>
    <gen:link xlink:type="extended" xlink:role="http://www.xbrl.org/2008/role/link">
      {locator("../t.xsd#element(/1/1/1/5)", "r")}
      <label:label xlink:type="resource" xlink:label="l" xml:lang="en"
        xlink:role="http://www.xbrl.org/2008/role/label">Assets</label:label>
      <gen:arc xlink:type="arc" xlink:arcrole="{ELEMENT_LABEL}" xlink:from="r" xlink:to="l"/>
    </gen:link>"""
    view = arelle_view(translate(taxonomy(generic=linkbase(generic))).files[0])
    assert view == ([], [*CONCEPT_LABELS, (SHEET_ROLE, "label", "Aktiva")])


def test_a_role_definition_that_is_german_already_is_left(taxonomy):
    entry = taxonomy()
    entry.write_text(entry.read_text().replace("Balance Sheet", "Bilanz nach HGB"))
    summary = translate(entry)
    assert (summary.translated, summary.notices) == (
        3,
        ("1 role definition(s) already read as 'de'",),
    )


def test_a_lone_linkbase_gives_one_linkbase(taxonomy, tmp_path):
    source = taxonomy().parent / "my links/en.xml"
    [output] = translate(source, tmp_path / "out/de.xml").files
    assert arelle_view(output) == ([], CONCEPT_LABELS)
    assert translate(source).files[0].name == "en.de.xml"


def test_a_lone_linkbase_needs_no_schema(write):
    summary = translate(write("links/en.xml", linkbase(*ENGLISH)))
    assert 'xlink:href="../t.xsd#t_Cash"' in summary.files[0].read_text()
    assert "1 file(s) that the taxonomy refers to are not here" in summary.notices[0]


def test_a_folder_gives_a_folder_with_a_linkbase_for_each_source(taxonomy, write, tmp_path):
    taxonomy(en=linkbase(*ENGLISH[:2]))
    write("tax/unlisted/en.xml", linkbase(ENGLISH[2]))
    summary = translate(tmp_path / "tax")
    assert {path.name for path in (tmp_path / "tax.de").iterdir()} == {
        "t.de.xsd",
        "t-labels.de.xml",
        "my links-en.de.xml",
        "unlisted-en.de.xml",
    }
    assert arelle_view(summary.files[0]) == ([], ALL_LABELS)


@pytest.fixture
def package(tmp_path):
    """Its linkbase names the schema by the URL that the catalog maps."""
    url = "http://example.org/tax/"
    files = {
        "META-INF/catalog.xml": f"""<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
            <rewriteURI uriStartString="{url}" rewritePrefix="../files/"/></catalog>""",
        "META-INF/taxonomyPackage.xml": f"""<taxonomyPackage xml:lang="en"
            xmlns="http://xbrl.org/2016/taxonomy-package"><identifier>{url}</identifier>
            <entryPoints><entryPoint><entryPointDocument href="{url}t.xsd"/></entryPoint>
            </entryPoints></taxonomyPackage>""",
        "files/t.xsd": schema("links/en.xml"),
        "files/links/en.xml": linkbase(*ENGLISH, schema_href=f"{url}t.xsd"),
    }
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"p/{name}", text)
    return tmp_path / "p.zip"


def test_a_package_gives_a_package_that_arelle_opens(package):
    [output] = translate(package).files
    assert output.name == "p.de.zip"
    assert arelle_view("http://example.org/tax/t.de.xsd", output) == ([], ALL_LABELS)
    with zipfile.ZipFile(package) as old, zipfile.ZipFile(output) as new:
        changed = [name for name in old.namelist() if new.read(name) != old.read(name)]
        assert changed == ["p/META-INF/taxonomyPackage.xml"]
        assert added_lines(old.read(*changed).decode(), new.read(*changed).decode())


def test_a_package_lists_the_new_entry_points_once(package, tmp_path):
    [output] = translate(package).files
    for target in ("fr", "de"):
        scripted_translator(target=target).translate_file(output, in_place=True)
        scripted_translator(target=target).translate_file(package, tmp_path / "out")
    name = "p/META-INF/taxonomyPackage.xml"
    with zipfile.ZipFile(output) as archive:
        manifests = archive.read(name), (tmp_path / "out" / name).read_bytes()
    for manifest in manifests:
        documents = etree.fromstring(manifest).iterfind("{*}*/{*}entryPoint/{*}entryPointDocument")
        urls = [f"http://example.org/tax/t{infix}.xsd" for infix in (".de", ".fr", "")]
        assert sorted(document.get("href") for document in documents) == urls


def test_a_tar_archive_can_be_written_as_a_folder(taxonomy, tmp_path):
    with tarfile.open(tmp_path / "t.tar.xz", "w:xz") as archive:
        archive.add(taxonomy().parent, "tax")
    assert translate(tmp_path / "t.tar.xz").files[0].name == "t.de.tar.xz"
    summary = translate(tmp_path / "t.tar.xz", tmp_path / "out")
    assert arelle_view(summary.files[0]) == ([], ALL_LABELS)


def test_an_archive_entry_that_points_outside_is_refused(package, tmp_path):
    with zipfile.ZipFile(package, "a") as archive:
        archive.writestr("../outside.txt", "")
    with pytest.raises(InputError, match="points outside"):
        translate(package, tmp_path / "out")


@pytest.mark.parametrize("name", ["tax/t.xsd", "tax", "tax/my links/en.xml", "p.zip"])
def test_a_rerun_and_a_run_on_the_output_change_nothing(taxonomy, package, tmp_path, name):
    taxonomy()
    first = translate(tmp_path / name)
    before = snapshot(tmp_path)
    output = first.files[0].parent if name == "tax" else first.files[0]
    for summary in (translate(tmp_path / name), translate(output, in_place=name == "p.zip")):
        assert (summary.kept, summary.translated) == (first.translated, 0)
        assert snapshot(tmp_path) == before


def test_a_rerun_keeps_corrections_adds_new_labels_and_drops_lost_concepts(taxonomy, tmp_path):
    entry = taxonomy(en=linkbase(*ENGLISH[:2]), pre=linkbase())
    translate(entry)
    ours = tmp_path / "tax/en.de.xml"
    ours.write_text(ours.read_text().replace("Aktiva", "Vermögen"))
    taxonomy(en=linkbase(ENGLISH[0], ENGLISH[2]), pre=linkbase())
    entry.write_text(schema("my%20links/en.xml", "my%20links/pre.xml", concepts=["Assets", "Cash"]))
    summary = translate(entry)
    expected = [("Assets", "label", "Vermögen"), ("Cash", "label", "Kasse"), DEFINITION]
    assert arelle_view(summary.files[0]) == ([], expected)
    assert "1 label(s) of an earlier run are left out" in summary.notices[0]


def test_retranslate_prohibits_the_taxonomys_own_labels(taxonomy, tmp_path):
    old = link(
        locator("Cash", "c"),
        resource("Alt", "l", language="de"),
        arc("c", "l", 'order="2" priority="3"'),
    )
    entry = taxonomy(de=linkbase(old))
    assert translate(entry).kept == 1
    summary = translate(entry, retranslate=True)
    assert (summary.replaced, arelle_view(summary.files[0])) == (1, ([], ALL_LABELS))
    before = snapshot(tmp_path)
    translate(entry, retranslate=True)
    translate(entry)
    assert snapshot(tmp_path) == before


def test_two_languages_live_side_by_side(taxonomy, tmp_path):
    taxonomy()
    german = translate(tmp_path / "tax", in_place=True)
    french = scripted_translator(target="fr").translate_file(tmp_path / "tax", in_place=True)
    assert (french.files[0].name, french.translated) == ("t.fr.xsd", 4)
    assert arelle_view(german.files[0]) == ([], ALL_LABELS)


@pytest.mark.parametrize("output", ["t.xsd", "my links/pre.xml"])
def test_a_file_of_the_taxonomy_is_never_overwritten(taxonomy, tmp_path, output):
    entry = taxonomy()
    before = snapshot(tmp_path)
    with pytest.raises(OutputError, match="never overwritten"):
        translate(entry, entry.parent / output)
    assert snapshot(tmp_path) == before


def test_another_taxonomys_labels_are_not_overwritten(taxonomy, tmp_path):
    translate(taxonomy(), tmp_path / "out")
    other = shutil.copytree(tmp_path / "tax", tmp_path / "other")
    with pytest.raises(OutputError, match="holds the labels for"):
        translate(other / "t.xsd", tmp_path / "out")


def test_unlabelled_and_deprecated_concepts_are_counted(taxonomy):
    deprecated = resource("2020", "l", "http://www.xbrl.org/2009/role/deprecatedDateLabel")
    entry = taxonomy(en=linkbase(ENGLISH[0], labelled("Cash", resource("Cash", "l"), deprecated)))
    summary = translate(entry)
    assert (summary.unlabelled, summary.skipped_by_reason) == (("t_Stocks",), {"deprecated": 1})
    summary = translate(entry, labels_from_names=True, include_deprecated=True)
    assert arelle_view(summary.files[0]) == (arelle_view(entry)[0], ALL_LABELS)


def test_presentation_arcs_are_the_hierarchy(taxonomy):
    context = context_of(taxonomy(), "t_Stocks")
    assert (context.parents, context.siblings) == (("Assets",), ("Cash",))


def test_a_syntax_error_names_the_linkbase_that_has_it(taxonomy):
    with pytest.raises(InputError, match=r"pre\.xml:2:\d+: XML syntax error"):
        translate(taxonomy(pre="<a>\n</b>"))


@pytest.mark.parametrize("in_place", [False, True])
def test_labels_of_several_earlier_runs_are_never_doubled(taxonomy, tmp_path, in_place):
    entry = taxonomy()
    translate(entry.parent / "my links/en.xml")
    translate(entry)
    output = translate(entry.parent, in_place=in_place).files[0]
    ours = output.with_name("en.de.xml")
    ours.write_text(ours.read_text().replace("Kasse", "Bargeld"))
    translate(entry.parent, in_place=in_place)
    corrected = [(*label[:2], label[2].replace("Kasse", "Bargeld")) for label in ALL_LABELS]
    assert arelle_view(output) == ([], corrected)


def test_our_linkbase_that_the_schema_has_adopted_is_not_copied(taxonomy, tmp_path):
    entry = taxonomy()
    translate(entry.parent / "my links/en.xml")
    entry.write_text(schema("my%20links/en.xml", "my%20links/en.de.xml"))
    assert arelle_view(translate(entry.parent).files[0]) == ([], ALL_LABELS)


def test_unpacking_a_package_overwrites_no_other_file(package, write, tmp_path):
    edited = write("out/p/files/t.xsd", "edited")
    with pytest.raises(OutputError, match="would be overwritten"):
        translate(package, tmp_path / "out")
    assert edited.read_text() == "edited"


def test_a_concepts_documentation_is_its_definition(taxonomy):
    labels = resource("Cash", "l"), resource("Notes and coins", "l", "documentation")
    entry = taxonomy(en=linkbase(labelled("Cash", *labels)))
    assert context_of(entry, "t_Cash").definition == "Notes and coins"


def test_a_linkbase_that_loses_a_label_is_not_written(taxonomy, tmp_path, monkeypatch):
    whole = writing.linkbase
    monkeypatch.setattr(writing, "linkbase", lambda *its: whole(*its[:3], its[3][1:], its[4]))
    with pytest.raises(OutputError, match="exactly the intended labels"):
        translate(taxonomy())
    assert not list(tmp_path.rglob("*.de.*"))
