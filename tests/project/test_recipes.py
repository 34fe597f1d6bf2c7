"""The recipe for a folder, and the examples for CI, with the commands that the manual prints."""

import json
import re
import shlex
import shutil
from pathlib import Path

import rdflib
import yaml

from ontotrans import assembly
from tests.conftest import REPOSITORY
from tests.project.modules import REVIEW, project, translate, tree
from tests.review.files import rows, save
from tests.scripted import ScriptedEngine


def recipe(heading):
    manual = (REPOSITORY / "docs/recipes.md").read_text("utf-8")
    section = manual.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"(?m)^ *ontotrans (.*)$", section)


def approve_all():
    official = {"translation_status": "OFFICIAL"}
    save(REVIEW, [row | official if row["translation_value"] else row for row in rows(REVIEW)])


def test_fibos_foundations_go_from_source_to_a_reviewed_release(shared_data, command, monkeypatch):
    shutil.unpack_archive(shared_data / "ontologies/fibo-foundations.tar.xz", filter="data")
    monkeypatch.chdir("fibo")
    monkeypatch.setattr(assembly, "NeuralEngine", lambda *_, **__: ScriptedEngine())
    source = tree("FND")
    draft, review, publish, check = recipe("A folder of modules")

    def run(line):
        status, out, _ = command(f"{line} --engine neural --no-finance --json")
        assert status == 0
        return json.loads(out)

    summary = run(draft)
    assert summary["translated"] == summary["review_rows"]["open"] > 2500
    assert review == f"review {REVIEW}"
    approve_all()
    assert run(publish)["from_review"] == summary["translated"]
    counts = json.loads(command(f"{check} --json")[1])["counts"]
    assert (counts["missing"], counts["stale"], counts["unapproved"]) == (0, 0, 0)

    released = tree("FND.de")
    assert (tree("FND"), set(released)) == (source, set(source))
    old, new = (rdflib.Graph().parse(f"{top}/Law/LegalCapacity.rdf") for top in ("FND", "FND.de"))
    english = {(s, p) for s, p, _ in old if p in (rdflib.RDFS.label, rdflib.SKOS.definition)}
    german = {(s, p) for s, p, o in new if getattr(o, "language", "") == "de"}
    assert (
        english - {(s, p) for s, p in english if (s, rdflib.OWL.deprecated, None) in old} <= german
    )


def test_the_commands_of_the_hooks_and_the_workflow_fail_until_all_is_right(command):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    workflow = yaml.safe_load((REPOSITORY / "examples/check-translations.yml").read_text())
    files = sorted(map(str, project("ontology").rglob("*.ttl")))
    lines = [
        [*shlex.split(hook["entry"]), *(name for name in files if re.search(hook["files"], name))]
        for hook in hooks
    ]
    lines.append(shlex.split(workflow["jobs"]["check"]["steps"][-1]["run"]))

    def statuses():
        assert all(Path(program).name == "ontotrans" for program, *_ in lines)
        return [command(" ".join(arguments))[0] for _, *arguments in lines]

    translate("ontology", review=REVIEW)
    assert statuses() == [1, 1, 1]
    translate("ontology", review=REVIEW, in_place=True)
    assert statuses() == [0, 0, 1]
    approve_all()
    assert statuses() == [0, 0, 0]
