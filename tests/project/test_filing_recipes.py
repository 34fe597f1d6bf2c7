"""The recipes for an ESEF filing and an OBO ontology, with the commands that the manual prints."""

import json
import re
import shutil
from pathlib import Path

import fastobo
import pytest
import rdflib

from ontotrans import assembly
from tests.ontology import filings
from tests.ontology.graphs import added_lines
from tests.project.test_recipes import approve_all, recipe
from tests.review.files import edit
from tests.scripted import ScriptedEngine

TECHNICAL = "http://www.esma.europa.eu/taxonomy/ext/technical.xsd"


@pytest.fixture
def run(command, monkeypatch):
    monkeypatch.setattr(assembly, "NeuralEngine", lambda *_, **__: ScriptedEngine())

    def run(line):
        is_check = line.startswith("check")
        status, out, _ = command(
            line + " --engine neural --no-finance" * (not is_check) + " --json"
        )
        assert status == 0 or is_check
        return json.loads(out)

    return run


def stand_in_for_esma(extension):
    """ESMA's taxonomy is not at hand. This one has the concepts and roles that SAP points to."""

    def pointed_to(url, tag="loc"):
        pattern = rf'<[\w:]*{tag} [^>]*href="{re.escape(url)}#([^"]*)"'
        return sorted(set(re.findall(pattern, extension)))

    def elements(url, prefix):
        abstract = 'type="xbrli:stringItemType" abstract="true" substitutionGroup="xbrli:item"'
        names = [found.removeprefix(f"{prefix}_") for found in pointed_to(url)]
        kinds = "Abstract|Axis|Table|Member|LineItems|Placeholder|Items|Tags"
        return [
            filings.item(prefix, x, abstract * bool(re.search(f"({kinds})$", x))) for x in names
        ]

    def roles(url):
        found = re.findall(rf'roleURI="([^"]*)"[^>]*href="{re.escape(url)}#([^"]*)"', extension)
        uses = "<link:usedOn>link:definitionLink</link:usedOn>"
        return [
            f'<link:roleType id="{y}" roleURI="{x}">{uses}</link:roleType>' for x, y in set(found)
        ]

    names = [found.removeprefix("ifrs-full_") for found in pointed_to(filings.CORE)]
    official = {name: (f"Official {name}", f"Amtlich {name}") for name in names}
    own = f"{filings.ESMA}esef_cor.xsd"
    files = filings.base_files(
        official, elements(filings.CORE, "ifrs-full"), roles(own), elements(own, "esef_cor")
    )
    technical = filings.schema(
        TECHNICAL, roles(TECHNICAL), {}, elements(TECHNICAL, "esma_technical")
    )
    return files | {TECHNICAL.replace("http://", "esef/"): technical}


def test_saps_package_goes_from_source_to_a_reviewed_filing(shared_data, run):
    given = filings.unzipped(shared_data / "ontologies/xbrl/esef-extension-sap-2022.zip")
    files = {name.partition("/")[2]: text for name, text in given.items() if text}
    files["reports/sap.xhtml"] = filings.report(
        "http://www.sap.com/sap-2022-12-31.xsd",
        "http://www.sap.com/2022-12-31",
        "CostCloudSoftware",
    )
    source = filings.zipped("sap-2022-12-31.zip", {f"sap-2022-12-31/{x}": files[x] for x in files})
    base = filings.zipped("esef_taxonomy.zip", stand_in_for_esma("".join(files.values())))
    draft, _, publish, check = recipe("An ESEF filing")

    summary = run(draft)
    assert (summary["notices"], summary["files"][0]) == ([], "sap-2022-12-31.de.zip")
    edit(Path("review.tsv"), "Research and development expense", "Forschung und Entwicklung")
    approve_all()
    assert run(publish)["from_review"] == summary["translated"] > 20
    assert run(check)["counts"]["missing"] == 0

    released = filings.unzipped("sap-2022-12-31-de.zip")
    for name, text in files.items():
        added_lines(text, released.pop(f"sap-2022-12-31-de/{name}"))
    assert list(released) == ["sap-2022-12-31-de/www.sap.com/sap-2022-12-31_gen-de.xml"]
    (old_findings, old), (findings, new) = (
        filings.esef_view(Path(path).absolute(), Path(base).absolute())
        for path in (source, "sap-2022-12-31-de.zip")
    )
    assert not findings - old_findings
    assert set(old) < set(new) and len(new) - len(old) == summary["translated"]
    assert ("ResearchAndDevelopmentExpense", "negatedLabel", "Forschung und Entwicklung") in new


def test_the_fungal_anatomy_ontology_goes_from_source_to_a_reviewed_release(shared_data, run):
    source = Path(shutil.copy(shared_data / "ontologies/obo/fao-edit.obo", "."))
    draft, _, publish, publish_tagged, check = recipe("An OBO ontology")

    summary = run(draft)
    edit(Path("review.tsv"), "stipe", "Stiel")
    approve_all()
    assert run(publish)["from_review"] == summary["translated"] > 200
    run(publish_tagged)
    counts = run(check)["counts"]
    assert (counts["missing"], counts["stale"], counts["unapproved"]) == (0, 0, 0)

    added = added_lines(source.read_text(), Path("fao-de.obo").read_text())
    assert len(added) == summary["translated"] + 2  # with the two types of synonym
    [stipe] = [x for x in fastobo.load("fao-de.obo", threads=1) if str(x.id) == "FAO:0000006"]
    assert 'synonym: "Stiel" EXACT name_in_de []' in [str(clause).strip() for clause in stipe]
    graph = rdflib.Graph().parse("fao-de.owl")
    term = rdflib.URIRef("http://purl.obolibrary.org/obo/FAO_0000006")
    assert graph.value(term, rdflib.RDFS.label) == rdflib.Literal("Stiel", "de")
    assert len(graph) == summary["translated"]
