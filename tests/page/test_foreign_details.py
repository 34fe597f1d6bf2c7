"""A review file arrives with details that someone else wrote."""

import json
import shutil
from pathlib import Path

import pytest

from ontotrans import InputError, OutputError, Translator
from ontotrans.files import limits
from ontotrans.options import RunOptions
from ontotrans.page.options import Overrides
from ontotrans.page.workspace import Workspace
from ontotrans.project.own_runs import record_run
from ontotrans.review.details import read_details
from tests.ontology.graphs import HEAD
from tests.page.test_review_session import ENTRY, PHRASE_MODEL, Client
from tests.review.files import make
from tests.scripted import scripted_translator

TERMS = "en\tde\ncash\tGeheimkasse\n"
REVIEW, DETAILS = Path("job/review.tsv"), Path("job/review.details.jsonl")
OWN_GLOSSARY = Path("job/review.glossary.de.tsv")


@pytest.fixture(autouse=True)
def outside(tmp_path, write, monkeypatch):
    """The user stands in `project`, and this file lies above it."""
    write("project/job/in.ttl", HEAD + 'ex:a rdfs:label "Cash" .')
    monkeypatch.chdir(tmp_path / "project")
    make(REVIEW, {"Cash": "Kasse"})
    return write("outside.tsv", TERMS)


def send(*lines, **options):
    head = {"format": "ontotrans-review-details", "version": 1, "runs": {"de": options}}
    DETAILS.write_text("\n".join([json.dumps(head), *lines]))


def opened(review=REVIEW, **overrides):
    return Workspace(review, None, Overrides(**overrides))


def translate(**options):
    return scripted_translator(**options).translate_file("job/in.ttl", review=REVIEW)


@pytest.mark.parametrize("option", ["glossary", "lexicon", "memory"])
@pytest.mark.parametrize("name", ["../../outside.tsv", "{}", "link.tsv", "up/outside.tsv"])
def test_a_file_outside_is_neither_read_nor_taught(outside, option, name):
    Path("job/link.tsv").symlink_to(outside)
    Path("job/up").symlink_to(outside.parent)
    send(**{option: [name.format(outside)]})
    space = opened()
    assert space.options.term_files == ()
    [notice] = space.notices
    assert notice.startswith(f"{DETAILS}: ") and "is not read: it lies outside" in notice
    Client(REVIEW)("teach", rows={}, **ENTRY)
    assert outside.read_text() == TERMS
    assert OWN_GLOSSARY.read_text("utf-8") == "en\tde\nprovision\tRückstellung\n"


def test_a_glossary_in_the_project_counts_unless_that_is_the_home_folder(monkeypatch):
    for name in ("terms.tsv", "job/terms.tsv"):
        Path(name).write_text(TERMS)
    send(glossary=["../terms.tsv", "terms.tsv"])
    assert opened().options.glossary == (Path("terms.tsv"), Path("job/terms.tsv"))
    monkeypatch.setenv("HOME", str(Path.cwd()))
    assert opened().options.glossary == (Path("job/terms.tsv"),)


@pytest.mark.parametrize(
    ("option", "name", "flag"),
    [
        ("model", "someone/their-model", "--model"),
        ("model", "./model", "--model"),
        ("phrase_model", "model", "--phrase-model"),
    ],
)
def test_a_model_that_no_own_run_named_is_not_used(option, name, flag):
    shutil.copytree(PHRASE_MODEL, "job/model")
    send(**{option: name})
    space = opened()
    assert space.options == RunOptions()
    assert space.notices[0].endswith(f"if you trust it, give it as {flag}")


def test_the_command_line_may_name_anything(outside):
    send(glossary=["../../outside.tsv"], model="someone/their-model")
    space = opened(glossary=(outside,), model="someone/their-model")
    assert space.options == RunOptions(glossary=(outside,), model="someone/their-model")
    assert space.notices == []


def test_an_own_run_may_name_anything_for_its_own_review_file(outside):
    translate(glossary=outside)
    options = RunOptions(glossary=(outside,), model="someone/their-model")
    record_run(REVIEW, options)
    send(**options.stored(REVIEW.parent))
    space = opened()
    assert (space.options.model, space.notices) == ("someone/their-model", [])
    Client(REVIEW)("teach", rows={}, **ENTRY)
    assert outside.read_text("utf-8") == TERMS + "provision\tRückstellung\n"

    theirs = opened(Path(shutil.copytree("job", "theirs")) / "review.tsv")
    assert (theirs.options.glossary, theirs.options.model) == ((), None)


def test_an_own_runs_phrase_model_is_used():
    Translator(engine="phrase", phrase_model=PHRASE_MODEL).translate_file(
        "job/in.ttl", review=REVIEW
    )
    assert opened().options.phrase_model.samefile(PHRASE_MODEL)


def test_a_run_into_another_language_vouches_for_nothing():
    send(glossary=["../../outside.tsv"])
    translate(target="fr")
    assert read_details(REVIEW).runs["de"] == {"glossary": ["../../outside.tsv"]}
    assert Workspace(REVIEW, "de", Overrides()).options.glossary == ()


@pytest.mark.parametrize(
    ("option", "value", "expected"),
    [
        ("glossary", 5, "a list of files"),
        ("glossary", "terms.tsv", "a list of files"),
        ("memory", ["a\0b"], "a list of files"),
        ("lexicon", ["\ud800"], "a list of files"),
        ("model", ["a"], "a name or null"),
        ("phrase_model", True, "a name or null"),
        ("engine", "other", "hybrid or neural or phrase"),
        ("finance", "no", "true or false"),
    ],
)
def test_an_option_of_the_wrong_kind_is_named(option, value, expected):
    send(**{option: value})
    space = opened()
    assert space.options == RunOptions()
    assert space.notices == [
        f'{DETAILS}:1: the run\'s options are ignored: "{option}" must be {expected}'
    ]


def test_a_name_that_is_too_long_is_a_file_that_is_not_here():
    send(glossary=["x" * 5000])
    assert opened().notices[0].endswith("it is not here")


@pytest.mark.parametrize(
    "line",
    [
        "[" * 200_000,
        '{"key": "abcd"}',
        '{"key": ["a", "b", "c", "de"], "path": [["a"]]}',
        r'{"key": ["a", "b", "c", "de"], "path": ["\ud800"]}',
    ],
    ids=["deep", "no list", "no text", "surrogate"],
)
def test_damaged_details_are_ignored_and_the_next_run_replaces_them(line):
    send(line)
    assert opened().notices == [f"{DETAILS}: ignored, it is damaged; it holds no decisions"]
    translate()
    assert opened().notices == []


def test_details_past_the_size_limit_are_not_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1 << 20)
    send(" " * (1 << 20))
    assert opened().notices == [f"{DETAILS}: ignored, it is larger than the limit of 1 MiB"]


def test_details_that_are_a_link_are_neither_read_nor_written(outside):
    DETAILS.symlink_to(outside)
    assert opened().notices == [f"{DETAILS}: ignored, it is a link"]
    with pytest.raises(OutputError, match="it is a link"):
        translate()
    assert outside.read_text() == TERMS


@pytest.mark.parametrize("use", [opened, translate])
def test_the_reviewers_glossary_is_no_link_out_of_the_folder(outside, use):
    OWN_GLOSSARY.symlink_to(outside)
    with pytest.raises(InputError, match=r"de\.tsv: it is a link out of its folder"):
        use()
