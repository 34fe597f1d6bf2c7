import gzip
import json
from pathlib import Path

import pytest

from ontotrans.cli.main import main
from ontotrans.engines.language_models.loading import load_language_model, read_vocabulary
from tests.training.corpora.samples import ONTOLOGY, TABBED


@pytest.fixture
def run(tmp_path, monkeypatch, write, capfd):
    monkeypatch.chdir(tmp_path)
    write("o.ttl", ONTOLOGY)
    write("pairs.tsv", TABBED)
    write("rain.txt", "The rain fell.\nThen the wind rose, too.\n")
    return lambda line: (main(line.split()), *capfd.readouterr())


def words(path):
    return set(read_vocabulary(Path(path))) - {"<unk>", "<s>", "</s>"}


def test_training_takes_the_german_side_and_order_five(run):
    status, out, err = run("train lm pairs.tsv -o models/de.arpa")
    assert (status, out) == (0, "")
    assert err.startswith("6 lines gave a model of order 5")
    model = load_language_model(Path("models/de.arpa"))
    assert (model.order, "Löhne" in model, "salaries" in model) == (5, True, False)


def test_raw_text_is_tokenised_and_truecased_unless_the_user_objects(run):
    assert run("train lm rain.txt -o a.arpa -q") == (0, "", "")
    assert {"the", "rose", "￭,"} <= words("a.arpa")
    assert "The" not in words("a.arpa")
    run("train lm rain.txt -o b.arpa --tokenised")
    assert {"The", "rose,"} <= words("b.arpa")


def test_tokenised_text_is_left_as_it_is_unless_raw_text_joins_it(run, write):
    write("t.txt", "Long-term debt , too .\n")
    assert "tokenised already" in run("train lm t.txt -o a.arpa")[2]
    assert words("a.arpa") == {"Long-term", "debt", ",", "too", "."}
    run("train lm t.txt rain.txt -o b.arpa")
    assert {"￭,", ","} & words("b.arpa") == {"￭,"}


def test_the_model_goes_to_a_compressed_file_or_to_standard_output(run):
    summary = json.loads(run("train lm o.ttl --lang en --order 2 -o m.arpa.gz --json")[1])
    _, out, err = run("train lm o.ttl --lang en --order 2 -o - --json")
    assert gzip.decompress(Path("m.arpa.gz").read_bytes()).decode() == out
    assert f"ngram 2={summary['ngrams'][1]}\n" in out
    assert json.loads(err)["lines"] == 6


def test_perplexity_prints_a_ranked_table_and_writes_the_report(run):
    run("train lm rain.txt -o rain.arpa")
    status, out, err = run("perplexity o.ttl --lm rain=rain.arpa --corpus pairs.tsv -o r.html")
    assert status == 0
    assert [line.split()[0] for line in out.splitlines()] == ["model", "pairs.tsv", "rain"]
    assert err.startswith("6 lines, 25 tokens")
    assert "<strong>pairs.tsv</strong> is closest" in Path("r.html").read_text("utf-8")


def test_the_language_picks_labels_and_sides_and_one_name_joins_corpora(run):
    line = "perplexity o.ttl --corpus a=pairs.tsv --corpus a=rain.txt --lang de --json"
    result = json.loads(run(line)[1])
    [model] = result["models"]
    assert (result["words"], model["unknown_words"], model["vocabulary"]) == (18, 0, 27)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train lm empty.txt -o out", "empty.txt: the corpus is empty"),
        ("train lm rain.txt gone.txt -o out", "gone.txt: no such file"),
        ("train lm . -o rain.txt", "rain.txt: this is one of the inputs"),
        ("train lm rain.txt --lang english -o out", "unknown language"),
        ("perplexity o.ttl -o out", "nothing to compare with"),
        ("perplexity o.ttl --corpus a=rain.txt -o o.ttl", "o.ttl: this is one of the inputs"),
        ("perplexity o.ttl --corpus a=empty.txt -o out", "empty.txt: the corpus is empty"),
        ("perplexity o.ttl --corpus a=cut.arpa -o out", "cut.arpa:1: this is a language model"),
        ("perplexity o.ttl --lm a=cut.arpa -o out", "cut.arpa:6: the ARPA file is cut off"),
        ("perplexity o.ttl --lm a=rain.txt -o out", "rain.txt: this is no ARPA or KenLM model"),
        ("perplexity o.ttl --lm a=. -o out", "cannot be read"),
        ("perplexity o.ttl --lm a=cut.arpa --corpus a=rain.txt", "has this name"),
        ("perplexity - --corpus a=-", "only one input"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(run, write, line, message):
    write("empty.txt", "")
    write("cut.arpa", "\\data\\\nngram 1=4\nngram 2=2\n\n\\1-grams:\n-1\t<un")
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not Path("out").exists()
