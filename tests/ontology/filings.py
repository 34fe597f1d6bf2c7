"""A small ESEF filing, a stand-in for ESMA's taxonomy, and Arelle's reading of both."""

import zipfile
from collections import Counter

from arelle.api.Session import Session
from arelle.RuntimeOptions import RuntimeOptions

from tests.ontology.taxonomies import (
    CONCEPT_LABEL,
    ELEMENT_LABEL,
    NAMESPACES,
    ROLE,
    arc,
    link,
    locator,
    resource,
)

ESMA = "http://www.esma.europa.eu/taxonomy/2021-03-24/"
CORE = "http://xbrl.ifrs.org/taxonomy/2021-03-24/full_ifrs/full_ifrs-cor_2021-03-24.xsd"
OWN = "http://example.org/acme-2022-12-31.xsd"
TOP = "acme/example.org/acme-2022-12-31"
SHEET_ROLE = "http://example.org/role/sheet"
# The standard label of each core concept, in English and in German.
OFFICIAL = {
    "Inventories": ("Inventories", "Vorratsvermögen"),
    "Revenue": ("Revenue", "Umsatzerlöse"),
    "Provisions": ("Other provisions", "Andere Rückstellungen"),
}
ENGLISH = [
    (f"{CORE}#ifrs-full_Inventories", "label", "Inventories"),
    (f"{CORE}#ifrs-full_Revenue", "terseLabel", "Sales"),
    (f"{OWN}#acme_Cloud", "label", "Cloud fees"),
    (f"{OWN}#acme_Other", "label", "Other provisions"),
]


def item(prefix, name, attributes=""):
    attributes = attributes or (
        'type="xbrli:monetaryItemType" substitutionGroup="xbrli:item" xbrli:balance="credit"'
    )
    return (
        f'<xs:element id="{prefix}_{name}" name="{name}" {attributes} nillable="true" '
        'xbrli:periodType="duration"/>'
    )


def reference(href):
    return (
        f'<link:linkbaseRef xlink:type="simple" xlink:href="{href}" '
        f'xlink:role="{ROLE}labelLinkbaseRef" '
        'xlink:arcrole="http://www.w3.org/1999/xlink/properties/linkbase"/>'
    )


def schema(namespace, information=(), imports=None, elements=()):
    instance = "http://www.xbrl.org/2003/xbrl-instance-2003-12-31.xsd"
    imports = {"http://www.xbrl.org/2003/instance": instance, **(imports or {})}
    annotation = ["<xs:annotation><xs:appinfo>", *information, "</xs:appinfo></xs:annotation>"]
    lines = [
        f'<xs:schema {NAMESPACES} targetNamespace="{namespace}" elementFormDefault="qualified">',
        *(annotation if information else ()),
        *(f'<xs:import namespace="{its}" schemaLocation="{at}"/>' for its, at in imports.items()),
        *elements,
        "</xs:schema>\n",
    ]
    return "\n".join(lines)


def labels(entries, language):
    """A linkbase. Each entry is a concept's address, a role and a text."""
    parts = (
        f"\n{locator(href, f'c{n}')}\n{resource(text, f'l{n}', role, language)}\n"
        + arc(f"c{n}", f"l{n}")
        for n, (href, role, text) in enumerate(entries)
    )
    return f"<link:linkbase {NAMESPACES}>\n{link(*parts)}\n</link:linkbase>\n"


def metadata(top, prefixes, entry):
    rewrites = "".join(
        f'<rewriteURI uriStartString="http://{host}/" rewritePrefix="../{host}/"/>'
        for host in prefixes
    )
    return {
        f"{top}/META-INF/catalog.xml": (
            f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{rewrites}</catalog>'
        ),
        f"{top}/META-INF/taxonomyPackage.xml": f"""\
<taxonomyPackage xmlns="http://xbrl.org/2016/taxonomy-package" xml:lang="en">
  <identifier>{entry}</identifier><name>{top}</name>
  <entryPoints>
    <entryPoint>
      <entryPointDocument href="{entry}"/>
      <languages>
        <language>en</language>
      </languages>
    </entryPoint>
  </entryPoints>
</taxonomyPackage>
""",
    }


def base_files(official=OFFICIAL, elements=None, information=(), own_elements=()):
    core = "http://xbrl.ifrs.org/taxonomy/2021-03-24/ifrs-full"
    files = {
        CORE: schema(core, elements=elements or [item("ifrs-full", name) for name in official]),
        f"{ESMA}esef_cor.xsd": schema(f"{ESMA}esef_cor", information, {core: CORE}, own_elements),
    }
    for column, language in enumerate(("en", "de")):
        entries = [(f"{CORE}#ifrs-full_{x}", "label", its[column]) for x, its in official.items()]
        files[f"{ESMA}esef_cor-lab-{language}.xml"] = labels(entries, language)
    hosts = ["www.esma.europa.eu", "xbrl.ifrs.org"]
    stored = {url.replace("http://", "esef/"): text for url, text in files.items()}
    return stored | metadata("esef", hosts, f"{ESMA}esef_cor.xsd")


def report(schema_url, namespace, concept):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"
  xmlns:link="http://www.xbrl.org/2003/linkbase" xmlns:xlink="http://www.w3.org/1999/xlink"
  xmlns:xbrli="http://www.xbrl.org/2003/instance" xmlns:iso4217="http://www.xbrl.org/2003/iso4217"
  xmlns:own="{namespace}" xml:lang="en">
<head><title>Report</title></head>
<body><div style="display:none"><ix:header>
<ix:references><link:schemaRef xlink:type="simple" xlink:href="{schema_url}"/></ix:references>
<ix:resources><xbrli:context id="c"><xbrli:entity>
<xbrli:identifier scheme="http://standards.iso.org/iso/17442">00000000000000000098\
</xbrli:identifier></xbrli:entity><xbrli:period><xbrli:startDate>2022-01-01</xbrli:startDate>
<xbrli:endDate>2022-12-31</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:unit id="u"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit></ix:resources>
</ix:header></div>
<p><ix:nonFraction name="own:{concept}" contextRef="c" unitRef="u"
  decimals="0">7</ix:nonFraction></p>
</body></html>
"""


def filing_files(english=ENGLISH, german=(), loaded=("en",)):
    """`loaded` are the languages of ESMA's labels to which the schema refers."""
    own = {"en": english} | ({"de": german} if german else {})
    information = [
        *(reference(f"acme-2022-12-31_lab-{language}.xml") for language in own),
        *(reference(f"{ESMA}esef_cor-lab-{language}.xml") for language in loaded),
        f'<link:roleType id="sheet" roleURI="{SHEET_ROLE}"><link:definition>Balance sheet'
        "</link:definition><link:usedOn>link:presentationLink</link:usedOn></link:roleType>",
    ]
    imports = {f"{ESMA}esef_cor": f"{ESMA}esef_cor.xsd"}
    concepts = [item("acme", "Cloud"), item("acme", "Other")]
    return {
        **metadata("acme", ["example.org"], OWN),
        f"{TOP}.xsd": schema("http://example.org/2022", information, imports, concepts),
        **{f"{TOP}_lab-{language}.xml": labels(its, language) for language, its in own.items()},
        "acme/reports/acme.xhtml": report(OWN, "http://example.org/2022", "Cloud"),
    }


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def unzipped(path):
    """The top folder of a filing is called as it was before `--attach` renamed it."""
    with zipfile.ZipFile(path) as archive:
        return {
            name.replace(".de/", "/", 1): archive.read(name).decode() for name in archive.namelist()
        }


def esef_view(filing, base):
    """The codes of what Arelle's ESEF plugin finds in the report, and the German that it shows."""
    options = RuntimeOptions(
        entrypointFile=str(filing),
        packages=[str(base)],
        plugins="validate/ESEF",
        disclosureSystemName="esef-2022",
        validate=True,
        internetConnectivity="offline",
        disablePersistentConfig=True,
        keepOpen=True,
        logFile="logToBuffer",
    )
    with Session() as session:
        session.run(options)
        [model] = session.get_models()
        assert model.facts, session.get_logs("text")
        records = session._cntlr.logHandler.logRecordBuffer
        findings = Counter(x.messageCode for x in records if x.levelname not in ("INFO", "DEBUG"))
        german = sorted(
            (
                found.fromModelObject.get("name") or found.fromModelObject.get("id"),
                found.toModelObject.role.rpartition("/")[2],
                found.toModelObject.textValue,
            )
            for arcrole in (CONCEPT_LABEL, ELEMENT_LABEL)
            for found in model.relationshipSet(arcrole).modelRelationships
            if found.toModelObject.xmlLang == "de"
        )
    return findings, german
