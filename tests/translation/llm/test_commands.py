"""`--llm` on the command line."""

import json
import shutil
from pathlib import Path

import pytest

from ontotrans.cli.main import main
from ontotrans.options import LlmOptions
from ontotrans.page.messages import Message
from ontotrans.page.options import Overrides
from ontotrans.page.review_session import ReviewSession
from ontotrans.page.teaching import Retranslator
from ontotrans.page.workspace import Workspace
from ontotrans.review.babelon import read_review_file
from ontotrans.review.details import details_path
from tests.llm_server import Reply

pytestmark = pytest.mark.usefixtures("scripted_commands")


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    shutil.copy(Path(__file__).parents[3] / "examples/labels.rdf", folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("ONTOTRANS_LLM_URL", server.url)
    return lambda command: main([*command.split(), "--no-finance"])


def test_the_model_replaces_open_candidates_and_is_named(server, run, capsys, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_LLM_KEY", "sk-0123456789")
    assert run("translate-ontology labels.rdf --review r.tsv") == 0
    assert server.bodies == []
    assert run("translate-ontology labels.rdf --review r.tsv --llm big") == 0
    assert {row["translator"] for row in read_review_file(Path("r.tsv")).rows} == {
        "ontotrans (big)"
    }
    assert "Otherheit provisionsheit" in Path("labels.de.rdf").read_text("utf-8")
    assert f"{len(server.bodies)} request(s) to {server.host}" in capsys.readouterr().err
    written = "".join(path.read_text("utf-8") for path in Path().iterdir())
    assert server.host not in written and "sk-0123456789" not in written


def test_a_dry_run_sends_and_writes_nothing(server, run, capsys):
    assert run("translate-ontology labels.rdf --review r.tsv --llm big --dry-run --json") == 0
    usage = json.loads(capsys.readouterr().out)["llm"]
    assert usage["labels"] > 10 and usage["requests"] > 1 and usage["input_tokens"] > 1000
    assert run("translate labels.rdf -o out.txt --llm big --dry-run") == 0
    assert "Nothing was sent or written" in capsys.readouterr().err
    assert (server.bodies, list(Path().iterdir())) == ([], [Path("labels.rdf")])


def test_explain_shows_the_request_and_the_reply_also_from_the_cache(server, run, capsys):
    server.script["Cash"] = "Kasse"
    for _ in range(2):
        assert run("explain Cash --llm big") == 0
        shown = capsys.readouterr().out
        assert "Kasse  (big)" in shown and '"text": "Cash"' in shown and '"text": "Kasse"' in shown
    assert server.texts == ["Cash"]


def test_a_wrong_key_is_one_line_and_status_2(server, run, capsys):
    server.reply = lambda body: Reply({}, 401)
    assert run("translate-ontology labels.rdf --llm big") == 2
    error = f"ontotrans: error: {server.host} wants ONTOTRANS_LLM_KEY set (HTTP 401)\n"
    assert capsys.readouterr().err == error
    assert not Path("labels.de.rdf").exists()


@pytest.mark.parametrize("with_llm", [True, False])
def test_the_page_asks_a_model_only_if_the_command_names_it(
    server, run, monkeypatch, capsys, with_llm
):
    assert run("translate-ontology labels.rdf --review r.tsv --llm big") == 0
    details = details_path(Path("r.tsv"))
    wish = f'"llm": "big", "llm_url": "{server.url}", "engine"'
    edited = details.read_text("utf-8").replace('"engine"', wish)
    assert wish in edited
    details.write_text(edited, "utf-8")
    server.bodies, server.script["Other provisions"] = [], "Übrige Rückstellungen"
    entry, shown = {"source": "provision", "target": "Rückstellung"}, []

    def preview(calls, *_):
        ids = calls["lesson"](Message(entry))["ids"]
        shown.append(repr(calls["preview"](Message({"ids": ids, **entry}))))

    monkeypatch.setattr("ontotrans.cli.review.serve", preview)
    capsys.readouterr()
    assert main(["review", "r.tsv", "--no-learning", *["--llm", "big"] * with_llm]) == 0
    assert bool(server.bodies) == ("Übrige" in shown[0]) == with_llm
    assert (f"request(s) to {server.host}" in capsys.readouterr().err) == with_llm


@pytest.mark.parametrize("with_llm", [True, False])
def test_learning_replaces_a_language_models_candidates_only_with_its_help(server, run, with_llm):
    assert run("translate-ontology labels.rdf --review r.tsv --llm big") == 0
    space = Workspace(Path("r.tsv"), None, Overrides())
    llm = LlmOptions("big", server.url, 10**6, 1, 10, False) if with_llm else None
    session = ReviewSession(space, "tester", Retranslator(space.pair, llm))
    ids = {entry.row.key[2]: id_ for id_, entry in space.entries.items()}
    before = space.entries[ids["Other provisions"]].row
    assert before["translator"] == "ontotrans (big)"
    seen = {ids["Provisions"]: space.entries[ids["Provisions"]].row.revision}
    session.calls["decide"](Message({"action": "edit", "text": "Vorsorgen", "rows": seen}))
    server.script["Other provisions"] = "Sonstige Vorsorgen"
    session.learner.learn()
    after = space.entries[ids["Other provisions"]].row
    notices = session.calls["state"](Message({}))["state"]["notices"]
    assert after.translation == ("Sonstige Vorsorgen" if with_llm else before.translation)
    assert any("that big wrote do not learn" in notice for notice in notices) != with_llm
