"""An interrupted `train phrase` goes on from its last finished stage."""

import os
from dataclasses import replace

import pytest

from ontotrans.pack import pack_for
from ontotrans.terms.built_in import built_in_pairs
from ontotrans.training.phrase_job import PhraseJob
from ontotrans.training.phrase_stages import Stages

STEPS_OF_BUILDING = {"Aligning words", "Writing the phrase table"}


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/phrase-training"


@pytest.fixture
def job(write, tmp_path):
    def pairs(name, chosen):
        return [write(name, "".join(f"{en}\t{de}\n" for en, de in [("en", "de"), *chosen]))]

    every = built_in_pairs(pack_for("en", "de"))
    data, dev = pairs("data.tsv", every[::40]), pairs("dev.tsv", every[1::40][-8:])
    return PhraseJob(data=data, dev=dev, output=tmp_path / "model")


def interrupt_in_third_round(job):
    def progress(step, done, total):
        if step == "Tuning" and done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        job.run(progress)


def finished(job):
    """The model's files, and how far each step was at its first report."""
    firsts = {}
    job.run(lambda step, done, _: firsts.setdefault(step, done))
    return {path.name: path.read_bytes() for path in job.output.iterdir()}, firsts


def test_a_rerun_goes_on_and_gives_the_same_model(job, kept):
    whole, _ = finished(job)
    interrupt_in_third_round(job)
    assert finished(job) == (whole, {"Tuning": 2 * 8 + 1})
    assert not list(kept.iterdir())


def test_the_summary_says_that_it_resumed(job):
    interrupt_in_third_round(job)
    assert job.run().notices[0].startswith("resumed after")
    assert not job.run().notices


def test_other_text_builds_again_and_other_dev_pairs_only_tune_again(job, write):
    interrupt_in_third_round(job)
    assert finished(replace(job, text=[write("t.txt", "Zinsen")]))[1].keys() > STEPS_OF_BUILDING
    assert finished(replace(job, dev=[write("d.tsv", "Cash\tKasse")]))[1] == {"Tuning": 1}


@pytest.mark.parametrize(
    "name", ["model/phrase-table", "model/lm.arpa", "model/result.json", "round-0-*/result.json"]
)
@pytest.mark.parametrize(
    "damage", [lambda x: x[:-9], lambda x: x[:-3] + bytes([x[-3] ^ 1]) + x[-2:]]
)
def test_a_damaged_stage_is_made_again(job, kept, name, damage):
    whole, _ = finished(job)
    interrupt_in_third_round(job)
    [path] = kept.glob(f"*/{name}")
    path.write_bytes(damage(path.read_bytes()))
    again, firsts = finished(job)
    assert again == whole
    assert firsts != {"Tuning": 2 * 8 + 1}


def test_a_run_that_finishes_meanwhile_does_no_harm(job, tmp_path):
    others = []

    def progress(step, done, _):
        if (step, done) == ("Tuning", 12):
            others.append(finished(replace(job, output=tmp_path / "other"))[0])

    job.run(progress)
    assert others == [{path.name: path.read_bytes() for path in job.output.iterdir()}]


def test_a_cache_that_cannot_be_written_costs_no_run(job, write):
    write("cache", "a file")
    assert job.run().tuned_on == 8


def test_only_the_latest_unfinished_runs_are_kept(kept):
    for number in range(5):
        Stages([number]).run("stage", lambda: "kept")
        for folder in kept.iterdir():
            os.utime(folder, (0, folder.stat().st_mtime - 60))
    assert len(list(kept.iterdir())) == 3
    assert Stages([4]).run("stage", lambda: "made again") == "kept"
