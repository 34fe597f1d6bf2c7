"""The ratings here are made up, to test the arithmetic."""

import json
import random
from pathlib import Path

import pytest
from lxml import html
from nltk.metrics.agreement import AnnotationTask

from ontotrans.cli.main import main
from ontotrans.quality.rating.agreement import agreement
from ontotrans.quality.rating.ratings import read_ratings, render_ratings

STORED = Path(__file__).with_name("format-1") / "model-labelled-ratings.tsv"
HEADER = (
    "rater\tsystem\tsubject_id\tpredicate_id\tsource_value\ttranslation_value\trating\tseconds\n"
)


def random_labels(seed, raters):
    generator = random.Random(seed)
    truths = generator.choices("ACN", [6, 3, 1], k=60)
    return [
        {f"r{n}": generator.choice(truth * 3 + "ACN" + "A" * n) for n in range(raters)}
        for truth in truths
    ]


def nltk_task(labels):
    return AnnotationTask([(r, i, c) for i, label in enumerate(labels) for r, c in label.items()])


@pytest.mark.parametrize(("seed", "raters"), [(1, 2), (2, 3), (3, 6)])
def test_agreement_equals_nltks(seed, raters):
    labels = random_labels(seed, raters)
    ours, task = agreement(labels), nltk_task(labels)
    expected = task.avg_Ao(), task.S(), task.pi(), task.multi_kappa(), task.alpha()
    assert (ours.observed, ours.s, ours.pi, ours.kappa, ours.alpha) == pytest.approx(expected)


def test_with_gaps_alpha_takes_all_labels_and_the_others_the_complete_ones():
    labels = random_labels(4, 3)
    for label in labels[:20]:
        del label["r0"]
    del labels[0]["r1"]
    ours = agreement(labels)
    assert ours.labels == 40
    assert ours.alpha == pytest.approx(nltk_task(labels).alpha())
    assert ours.kappa == pytest.approx(nltk_task(labels[20:]).multi_kappa())


def test_agreement_is_undefined_for_one_rater_or_one_class():
    alone, alike = agreement([{"r0": "A"}, {"r0": "N"}]), agreement([{"r0": "A", "r1": "A"}])
    assert (alone.s, alone.pi, alone.kappa, alone.alpha) == (None,) * 4
    assert (alike.s, alike.pi, alike.kappa, alike.alpha) == (1, None, None, None)


def test_shares_and_times_follow_the_paper(write, capsys):
    lines = [
        "r0\tone\ta\tp\tCash\tKasse\tA\t2",
        "r0\ttwo\ta\tp\tCash\tKasse\tA\t2",
        "r1\tone\ta\tp\tCash\tKasse\tAcceptable\t4",
        "r0\tone\tb\tp\tNet <debt>\tNetz\tN\t10",
        "r1\tone\tb\tp\tNet <debt>\tNetz\tc\t20,0",
        "r0\tone\tc\tp\tTax\tSteuer\tA\t5",
    ]
    path = write("ratings.tsv", HEADER + "\n".join(lines))
    report = path.with_name("report.html")
    assert main(["rating-report", str(path), str(path), "--json", "-o", str(report)]) == 0
    results = json.loads(capsys.readouterr().out)
    assert results["systems"][0]["shares"] == {"A": 0.6, "C": 0.2, "N": 0.2}
    assert [rater["ratings"] for rater in results["raters"]] == [3, 2]
    assert [(t["at"], t["seconds"]) for t in results["time_by_length"]] == [(1, 4), (2, 15)]
    assert [(t["at"], t["seconds"]) for t in results["time_by_score"]] == [(2, 15), (6, 3)]
    page = html.parse(report).getroot()
    assert [len(plot.findall("rect")) for plot in page.iter("svg")] == [2, 2, 3]
    assert "Net <debt>" in page.text_content()
    assert "odel-labelled" not in page.text_content()


def test_ratings_of_format_1_open_and_a_models_are_marked(tmp_path, capsys):
    assert main(["rating-report", str(STORED), "-o", str(tmp_path / "report.html")]) == 0
    assert capsys.readouterr().out.startswith("Model-labelled")
    assert "Model-labelled" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("en\tde\n", ":1: this is no ratings file"),
        (HEADER, ": it has no ratings"),
        (HEADER + "r0\ts\ta\tp\tx\ty\tB\t1", ":2: rating 'B' is none of A, C, N"),
        (HEADER + "r0\ts\ta\tp\tx\ty\tA\tnan", ":2: 'nan' is no number of seconds"),
        (
            HEADER + "r0\ts\ta\tp\tx\ty\tA\t1\nr0\ts\ta\tp\tx\ty\tN\t1",
            ': r0 rated "y" both A and N',
        ),
    ],
)
def test_bad_ratings_are_named(write, capsys, text, cause):
    assert main(["rating-report", str(write("ratings.tsv", text))]) == 2
    assert f"ratings.tsv{cause}" in capsys.readouterr().err


def test_a_column_that_someone_added_to_the_ratings_survives(write):
    path = write("ratings.tsv", "why\t" + HEADER + "too long\tr\ts\tx\tp\tCash\tKasse\tC\t1\n")
    header, line = render_ratings(read_ratings(path)).decode().splitlines()
    assert header.endswith("\twhy") and line.endswith("\ttoo long")


def test_names_and_labels_stay_text_in_the_report_and_in_the_ratings(write, tmp_path):
    text = "=</title><img src=x>{{1+1}}"
    row = "\t".join([text] * 6 + ["A", "2", "model"])
    path = write("ratings.tsv", HEADER.replace("\n", "\tlabelled_by\n") + row)
    assert main(["rating-report", str(path), "-o", str(tmp_path / "a.html")]) == 0
    page = html.parse(tmp_path / "a.html")
    assert not page.xpath("//script | //img | //*[@src or @href]")
    assert page.xpath("//td/text()").count(text) == 6
    written = render_ratings(ratings := read_ratings(path))
    assert written.decode().count(f'" {text}"') == 6
    assert read_ratings(write("again.tsv", written)) == ratings


def report_on(write, capsys, lines):
    assert main(["rating-report", str(write("r.tsv", HEADER + "\n".join(lines))), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_rater_in_two_spellings_is_one_and_a_thin_agreement_is_a_notice(write, capsys):
    both = [f"{r}\ts\t{n}\tp\tx\ty\t{'AN'[n % 2]}\t1" for r in ("Rater1", "B") for n in range(9)]
    results = report_on(write, capsys, [*both, "rater1\ts\t0\tp\tx\ty\tA\t1"])
    assert results["systems"][0]["agreement"]["kappa"] == 1
    assert results["notices"] == ["rater1 and Rater1 count as one rater"]
    [notice] = report_on(write, capsys, [*both, "Ratre1\ts\t0\tp\tx\ty\tA\t1"])["notices"]
    assert "the 1 of its 9 labels" in notice and "Ratre1 rated 1" in notice


def test_only_a_systems_latest_translation_counts(write, capsys):
    results = report_on(write, capsys, ["r\ts\ta\tp\tx\told\tN\t1", "r\ts\ta\tp\tx\tnew\tA\t1"])
    assert results["systems"][0]["shares"]["A"] == 1
    assert results["notices"][0].startswith("1 rating(s) of s are left out")


@pytest.mark.parametrize(
    "command",
    [
        "rating-report second.tsv -o",
        "perplexity second.tsv --corpus a=second.tsv -o",
        "build-lexicon --category A --dump second.tsv -o l.tsv --report",
        "build-lexicon --category A --dump second.tsv -o l.tsv --graph",
    ],
)
def test_no_report_replaces_a_data_file(write, capsys, monkeypatch, command):
    first = write("first.tsv", STORED.read_bytes())
    monkeypatch.chdir(write("second.tsv", STORED.read_bytes()).parent)
    assert main([*command.split(), "first.tsv"]) == 2
    assert "first.tsv: it holds other data" in capsys.readouterr().err
    assert first.read_bytes() == STORED.read_bytes()


def test_a_report_replaces_an_earlier_one_of_any_name(tmp_path):
    command = ["rating-report", str(STORED), "-o", str(tmp_path / "report.txt")]
    assert [main(command), main(command)] == [0, 0]
