"""`--adapt`, on a tiny real model."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import pytest

from ontotrans import OntotransError, Translator
from ontotrans.training.neural import adaptation, loop
from ontotrans.training.neural.adaptation import Recipe

# Only letters that the tiny model has. It was trained to translate "Cash" as "Kasse".
WORDS = ["".join(letters) for letters in itertools.product("stnr", "aeio", "stnr", "aeio")]
PAIRS = [(f"Cash {word}", "Passiva Steuern") for word in WORDS]


@pytest.fixture
def translator(tiny_t5, write, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOTRANS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(adaptation, "_RECIPE", Recipe(epochs=40, learning_rate=0.02))

    def make(pairs=PAIRS[:120], adapt=True, **options):
        memory = write("memory.tsv", "en\tde\n" + "".join(f"{en}\t{de}\n" for en, de in pairs))
        return Translator(
            model=tiny_t5, finance=False, memory=memory, adapt=adapt, device="cpu", **options
        )

    return make


def notices(translator, labels=("Cash tote sane",)):
    translator.translate_labels(labels)
    return " ".join(translator.notices)


def folder_in(notice):
    return Path(notice.rpartition("it is in ")[2])


def test_the_adapted_model_has_learned_the_approved_labels(translator, tiny_t5):
    folder = folder_in(notices(translator()))

    def alone(model):
        neural = Translator(engine="neural", model=model, finance=False, device="cpu")
        return neural.translate_labels(["Cash rore"])[0].text

    assert alone(folder) == "Passiva Steuern" != alone(tiny_t5)


def test_it_is_kept_until_the_approved_labels_are_others(translator):
    assert notices(translator()).startswith("adapted the model")
    assert notices(translator(PAIRS[:125])).startswith("used the model that an earlier run")
    assert notices(translator(PAIRS[60:180])).startswith("adapted the model")


def test_a_model_that_makes_room_takes_its_conversion_along(translator, monkeypatch):
    monkeypatch.setattr(adaptation, "_MODELS_KEPT", 1)
    notices(translator())
    kept = folder_in(notices(translator(PAIRS[60:180])))
    assert list(kept.parent.glob("adapted-*")) == [kept]
    [conversion] = kept.parents[1].glob("models/*adapted*/model.bin")
    assert kept.name in conversion.parent.name


def test_a_damaged_model_is_trained_again(translator):
    weights = folder_in(notices(translator())) / "model.safetensors"
    whole = weights.read_bytes()
    weights.write_bytes(whole[:100])
    assert notices(translator()).startswith("adapted the model")
    assert weights.read_bytes() == whole


def test_a_stopped_run_goes_on_from_its_checkpoint(translator, monkeypatch):
    monkeypatch.setattr(adaptation, "_FEWEST_STEPS", 60)
    steps = []

    def stop_once(step, done, total):
        if step == "Training":
            steps.append(done)
            if len(steps) == 46:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        notices(translator(progress=stop_once))
    assert notices(translator(progress=stop_once)).startswith("adapted the model")
    assert steps[45:47] == [45, 40]


def test_on_a_slow_machine_the_clock_ends_the_training(translator, monkeypatch):
    clock, rates, step = itertools.count(step=60), [], loop.Training._step

    def noted(training, *arguments):
        step(training, *arguments)
        rates.append(training._optimiser.param_groups[0]["lr"])

    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(loop.Training, "_step", noted)
    assert notices(translator()).startswith("adapted the model")
    assert len(rates) == 11  # steps of a minute each
    assert rates[-1] < max(rates) / 5


def test_too_few_labels_give_a_notice_and_the_usual_model(translator):
    assert notices(translator(PAIRS[:20])) == "--adapt needs 100 approved labels; there are 20"


def test_it_is_neither_run_nor_suggested_unless_asked_for(translator, tmp_path):
    labels = [f"Assets {word}" for word in WORDS[:60]]
    assert "adapt" not in notices(translator(PAIRS, adapt=False), labels)
    assert not (tmp_path / "cache" / "adapted").exists()


def test_only_the_hybrid_adapts():
    with pytest.raises(OntotransError, match="--adapt needs --engine hybrid"):
        Translator(engine="neural", adapt=True)
