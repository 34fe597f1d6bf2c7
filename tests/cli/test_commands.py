import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import ctranslate2
import pytest

from ontotrans.cli.main import main
from tests.ontology.graphs import HEAD, added_lines

EXAMPLES = Path(__file__).parents[2] / "examples"
ONTOLOGY = HEAD + 'ex:a rdfs:label "Cash" .\nex:b rdfs:label "Assets", "Vermögen"@de .\n'
COMMAND = [sys.executable, "-m", "ontotrans"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write("in.ttl", ONTOLOGY)


@pytest.fixture
def run(capsys, tiny_t5):
    def run(line):
        # The built-in terms would outvote the tiny model.
        model = [] if line.startswith("score") else ["--model", str(tiny_t5), "--no-finance"]
        capsys.readouterr()
        return main([*line.split(), *model]), *capsys.readouterr()

    return run


@pytest.mark.usefixtures("stock")
def test_the_readmes_example_gains_only_german_lines(capsys):
    shutil.copytree(EXAMPLES, "examples")
    line = "translate-ontology examples/labels.rdf --glossary examples/glossary.tsv"
    assert main(line.split()) == 0
    old, new = (Path(f"examples/{n}.rdf").read_text("utf-8") for n in ("labels", "labels.de"))
    lines = added_lines(old, new)
    assert len(lines) == 18
    assert '    <rdfs:label xml:lang="de">Sonstige Rückstellungen</rdfs:label>\n' in lines
    assert "21 labels found: 3 kept, 18 translated, 0 skipped" in capsys.readouterr().err


def test_the_summary_goes_to_standard_error_and_the_input_stays(run):
    status, out, err = run("translate-ontology in.ttl")
    assert (status, out) == (0, "")
    assert err.splitlines() == [
        "2 labels found: 1 kept, 1 translated, 0 skipped",
        "Of those translated: 0 from memory, 0 need a look",
        "Wrote in.de.ttl",
    ]
    assert Path("in.ttl").read_text("utf-8") == ONTOLOGY


def test_json_gives_the_summary_and_in_place_changes_the_input(run):
    _, out, _ = run("translate-ontology in.ttl --in-place --json --review r.tsv")
    summary = json.loads(out)
    assert [summary[key] for key in ("found", "kept", "translated", "flagged")] == [2, 1, 1, 0]
    assert summary["files"] == ["in.ttl", "r.tsv"]
    assert '"Kasse"@de' in Path("in.ttl").read_text("utf-8")


def test_standard_input_goes_to_standard_output(tiny_t5):
    command = [*COMMAND, "translate-ontology", "-", "--json", "--no-finance", "--model", tiny_t5]
    result = subprocess.run(command, input=ONTOLOGY.encode(), capture_output=True, check=True)
    assert added_lines(ONTOLOGY, result.stdout.decode()) == ['ex:a rdfs:label "Kasse"@de .\n']
    assert json.loads(result.stderr)["translated"] == 1


def test_translate_gives_one_line_for_each_line(run, write):
    write("lines.txt", "Cash\r\n\r\nH76\nFIXED ASSETS\u2028Cash")
    assert run("translate lines.txt")[:2] == (0, "Kasse\n\nH76\nAnlagevermögen Kasse\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("translate-ontology absent.rdf", "absent.rdf: no such file"),
        ("translate-ontology broken.ttl -o in.de.ttl", "broken.ttl:1:9: Turtle syntax error"),
        ("translate-ontology in.ttl --to xx", "unknown language 'xx'"),
        ("translate-ontology in.ttl --to en-GB", "no language pair"),
        ("translate-ontology in.ttl --device cuda", "no CUDA GPU"),
        ("translate-ontology in.ttl --glossary absent.tsv", "absent.tsv: no such file"),
        ("translate-ontology in.ttl -o in.ttl", "use --in-place"),
        ("translate-ontology in.ttl -o x.ttl --in-place", "not both"),
        ("translate-ontology in.ttl -o in.ttl/x.ttl", "in.ttl/x.ttl: cannot be written"),
        ("translate-ontology in.ttl --review in.ttl/r.tsv", "r.tsv: cannot be written"),
        ("translate-ontology in.ttl --review in.de.ttl", "needs a name of its own"),
        ("translate-ontology in.ttl --memory terms.txt -o terms.txt", "one of the term files"),
        ("translate-ontology in.ttl -o x.rdf", "keeps the input's format"),
        ("translate-ontology in.ttl --review r.xlsx", "a review file is TSV"),
        ("translate-ontology .", "broken.ttl:1:9: Turtle syntax error"),
        ("translate in.ttl -o in.ttl", "this is an input"),
        ("score in.ttl broken.ttl", "in.ttl: has 9 segments, and broken.ttl has 1"),
        ("score in.ttl in.ttl --glossary terms.tsv", "--sources"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(
    run, write, tmp_path, monkeypatch, line, message
):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 0)
    write("broken.ttl", "<a> <b> .")
    write("in.de.ttl", "earlier")
    write("terms.txt", "tax\tSteuer")
    write("terms.tsv", "tax\tSteuer")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_gives_one_line_and_changes_nothing(write, tmp_path):
    earlier = write("in.de.ttl", "earlier")
    command = [*COMMAND, "translate-ontology", "-", "-o", earlier]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b" " * 2**20)  # returns once the command is reading
        process.send_signal(signal.SIGINT)
        _, err = process.communicate()
    assert (process.returncode, err) == (130, b"ontotrans: interrupted; no file was changed\n")
    assert earlier.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_score_takes_tables_several_references_and_a_second_system(run, write):
    write("gold.tsv", "en\tde\nCash\tKasse\nOther taxes\tSonstige Steuern\n")
    write("more.txt", "Bargeld\n\n")
    write("ours.txt", "bargeld\nAndere Steuern\n")
    write("theirs.txt", "Geld\n\n")
    write("terms.tsv", "tax\tSteuer\ncash\tKasse")
    line = "score ours.txt gold.tsv more.txt --lowercase --glossary terms.tsv --compare theirs.txt"
    scores = json.loads(run(f"{line} --json")[1])["scores"]
    assert list(scores) == [
        "exact",
        "BLEU-2",
        "BLEU-4",
        "chrF",
        "TER",
        "NIST",
        "METEOR",
        "term use",
    ]
    assert (scores["exact"]["value"], scores["exact"]["comparison"]["score"]) == (1, 0)
    assert scores["term use"]["value"] == 50
    assert run(line)[1].splitlines()[1].split()[:3] == ["exact", "1", "0"]
