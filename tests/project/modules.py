"""Small ontologies of several files, and an independent reading of what was written."""

from pathlib import Path

import rdflib

from tests.ontology.graphs import HEAD
from tests.scripted import ScriptedEngine, scripted_translator

SCRIPT = {
    "Cash": "Kasse",
    "Tax": "Steuer",
    "Debt": "Schuld",
    "Loan": "Darlehen",
    "Money": "Geld",
    "Invoice": "Rechnung",
}
REVIEW = Path("review.tsv")


def module(name, body):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEAD + body + "\n")
    return path


def project(folder="onto"):
    module(f"{folder}/core.ttl", 'ex:debt rdfs:label "Debt" . ex:cash rdfs:label "Cash" .')
    module(f"{folder}/law/tax.ttl", 'ex:tax rdfs:label "Tax" ; rdfs:subClassOf ex:debt .')
    return Path(folder)


def translate(paths, output=None, *, script=SCRIPT, engine=None, memory=(), **options):
    translator = scripted_translator(engine=engine or ScriptedEngine(script), memory=memory)
    return translator.translate_file(paths, output, **options)


def german(path, language="de"):
    graph = rdflib.Graph().parse(path)
    return sorted(str(o) for o in graph.objects() if getattr(o, "language", "") == language)


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
