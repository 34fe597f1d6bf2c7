import json
import os
import signal
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import torch
from safetensors.torch import load_file

from ontotrans import ModelError, Translator
from ontotrans.cli.main import main
from ontotrans.engines.engine import MarkedText, Markup
from ontotrans.engines.neural import adapter, original
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.engines.neural.vocabulary import add_tokens
from ontotrans.files.locking import locked
from ontotrans.progress import ignore_progress
from ontotrans.training.neural.batches import Encoded, collated
from ontotrans.training.neural.examples import with_annotated_copies
from ontotrans.training.neural.loop import Training
from ontotrans.training.neural.student import Student
from tests import tiny_models, toy_task

SEEN, UNSEEN = toy_task.terms()
QUICK = "--steps 6 --check-every 2 --batch-tokens 200"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    torch.set_num_threads(1)
    write("pairs.tsv", toy_task.table(toy_task.pairs(SEEN)))
    write("terms.tsv", toy_task.table(SEEN))
    write("dev.tsv", toy_task.table(toy_task.pairs(UNSEEN[:3])))


@pytest.fixture
def train(untrained_t5, capsys):
    def train(line, model=untrained_t5):
        capsys.readouterr()
        status = main(["train", "neural", "--model", str(model), "--json", *line.split()])
        output, errors = capsys.readouterr()
        return json.loads(output) if status == 0 else (status, errors)

    return train


def weights(folder):
    return load_file(f"{folder}/model.safetensors")


def are_equal(first, second):
    return all(torch.equal(tensor, second[name]) for name, tensor in first.items())


def raw_translations(model, terms, device="cpu"):
    texts = []
    for source, target in terms:
        for frame in toy_task.FRAMES:
            start = frame.index("{")
            markup = Markup(start, start + len(source), (target,), (1.0,), "constraint")
            texts.append(MarkedText(frame.format(source), (markup,)))
    engine = NeuralEngine("en", "de", model, device, use_cache=False)
    return [its[0].text if its else "" for its in engine.translate(texts, ignore_progress)]


@pytest.mark.parametrize(("method", "steps"), [("replace", 400), ("append", 600)])
def test_a_model_learns_to_copy_terms_that_it_never_saw(train, write, monkeypatch, method, steps):
    terms, pairs = toy_task.ambiguous(SEEN, 2000)
    write("pairs.tsv", toy_task.table(pairs))
    write("terms.tsv", toy_task.table(terms))
    # Nothing can be learned from these pairs without their terms, or with a random one as a hint.
    monkeypatch.setattr(
        "ontotrans.training.neural.job.with_annotated_copies",
        lambda pairs, annotator, *_: with_annotated_copies(pairs, annotator, 1, 0, 1)[len(pairs) :],
    )
    summary = train(
        f"pairs.tsv -o out --terms terms.tsv --annotation {method} "
        f"--steps {steps} --learning-rate 0.02 --batch-tokens 300 --check-every 2000 --no-finance"
    )
    assert summary["device"] == ("cuda" if torch.cuda.is_available() else "cpu")
    references = [target for _, target in toy_task.pairs(UNSEEN)]
    found = raw_translations("out", UNSEEN)
    assert sum(map(str.__eq__, found, references)) >= 0.9 * len(references)

    translator = Translator(model="out", device="cpu", cache=False)
    label, reference = toy_task.pairs(UNSEEN)[0]
    with_term, without = translator.translate_labels([label] * 2, terms=[UNSEEN[:1], []])
    assert (with_term.text, with_term.flags) == (reference, ())
    assert without.text != reference


def test_the_folder_has_a_card_and_a_plot_and_no_checkpoint(train, tmp_path):
    summary = train(f"pairs.tsv -o out --dev dev.tsv {QUICK}")
    card = (tmp_path / "out/README.md").read_text()
    assert f"{summary['dev_loss']:.3f}" in card
    assert "`pairs.tsv`" in card
    assert str(tmp_path) not in card
    assert len(ElementTree.parse(tmp_path / "out/loss.svg").findall("{*}circle")) == 3
    assert not list(tmp_path.glob("*.checkpoint*"))
    assert train(f"pairs.tsv -o out {QUICK}", model="out")["base"] == "out"


def test_a_stopped_run_goes_on_to_the_very_same_weights(train, monkeypatch, tmp_path):
    line = f"pairs.tsv --dev dev.tsv --device cpu {QUICK}"
    train(f"{line} -o whole")
    step = Training._step

    def stopping(self, number, *rest):
        if number == 4:
            signal.raise_signal(signal.SIGTERM)
        step(self, number, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Training, "_step", stopping)
        assert train(f"{line} -o parts")[0] == 130
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["whole"]
    status, error = train(f"{line} -o parts --seed 2")
    assert (status, "other data or options" in error) == (2, True)
    assert train(f"{line} -o parts")["resumed_at"] == 2
    assert are_equal(weights("whole"), weights("parts"))
    train(f"{line} -o other --seed 2")
    assert not are_equal(weights("whole"), weights("other"))


def test_a_second_run_for_the_same_folder_is_refused(train, tmp_path):
    with locked(tmp_path / "out"):
        status, error = train(f"pairs.tsv -o out {QUICK}")
    assert status == 2
    assert "out: another ontotrans process is still writing it" in error
    assert not list(tmp_path.glob("out*"))


def test_training_leaves_pythons_arithmetic_as_it_was(train):
    train(f"pairs.tsv -o out {QUICK}")
    assert sys.float_info.min / 2 > 0


def test_training_stops_early_and_keeps_the_best_step(train, monkeypatch):
    losses, kept = iter([3.0, 2.0, 2.5, 2.1, 1.0]), []

    def dev_loss(self):
        kept.append(self.network.model.encoder.final_layer_norm.weight.detach().cpu().clone())
        return next(losses)

    monkeypatch.setattr(Training, "dev_loss", dev_loss)
    summary = train("pairs.tsv -o out --dev dev.tsv --steps 9 --check-every 1 --patience 2")
    assert (summary["steps"], summary["kept_step"], summary["dev_loss"]) == (4, 2, 2.0)
    assert torch.equal(weights("out")["encoder.final_layer_norm.weight"], kept[1])


def in_two_processes(line):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    command = f"{torchrun} -m ontotrans train neural {line} -o two --json"
    result = subprocess.run(
        [sys.executable, *command.split()],
        capture_output=True,
        text=True,
        env=os.environ | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}),
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_two_processes_can_start_from_the_shipped_model(finance):
    two = in_two_processes("dev.tsv --device cpu --steps 1 --batch-tokens 20")
    assert (two["base"], two["processes"]) == ("finance-en-de", 2)


def test_two_processes_learn_what_one_learns_from_all_their_batches(
    train, untrained_t5, monkeypatch
):
    line = f"pairs.tsv --dev dev.tsv --device cpu {QUICK}"
    two = in_two_processes(f"{line} --model {untrained_t5}")
    monkeypatch.setattr("ontotrans.training.neural.loop._BATCHES_PER_STEP", 4)
    assert two["processes"] == 2
    assert two["dev_loss"] == pytest.approx(train(f"{line} -o one")["dev_loss"], abs=2e-3)


@pytest.mark.parametrize("family", ["tiny_t5", "tiny_marian"])
def test_the_loss_is_the_models_own(family, request):
    model, tokenizer = original.load(family, request.getfixturevalue(family))
    texts = {"text": list(tiny_models.PAIRS), "text_target": list(tiny_models.PAIRS.values())}
    ids = tokenizer(**texts)
    batch = collated(list(map(Encoded, ids["input_ids"], ids["labels"])), torch.device("cpu"))
    own = model(batch.source, batch.source_mask, labels=batch.target).loss
    ours = Student(model, [3, 4], {5}).eval()(batch) / (batch.target >= 0).sum()
    assert ours.item() == pytest.approx(own.item(), rel=1e-4)


@pytest.mark.parametrize("family", ["tiny_t5", "tiny_marian"])
def test_a_missing_character_is_added_and_written(train, write, family, request):
    write(
        "new.tsv", toy_task.table([("Cash", "Kasse §")] * 20 + list(tiny_models.PAIRS.items())[:2])
    )
    if family == "tiny_marian":  # its toy tokenizer knows only whole words
        write("new.tsv", toy_task.table(list(tiny_models.PAIRS.items())))
    line = "new.tsv -o out --steps 40 --learning-rate 0.02 --no-finance"
    summary = train(line, model=request.getfixturevalue(family))
    engine = NeuralEngine("en", "de", "out", "cpu", use_cache=False)
    found = [
        its[0].text
        for its in engine.translate(list(map(MarkedText, ["Cash", "Assets"])), ignore_progress)
    ]
    is_t5 = family == "tiny_t5"
    assert (found, summary["new_characters"]) == (["Kasse" + " §" * is_t5, "Aktiva"], "§" * is_t5)


@pytest.mark.parametrize("kind", ["t5", "mt5"])
def test_an_output_layer_of_its_own_survives_new_tokens(kind, untrained_t5, tmp_path):
    from transformers import AutoConfig, AutoModelForSeq2SeqLM

    _, tokenizer = original.load("base", untrained_t5)
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "decoder_start_token_id": 0}
    config = AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), tie_word_embeddings=False, **sizes
    )
    model = AutoModelForSeq2SeqLM.from_config(config).eval()
    model.lm_head.weight = head = torch.nn.Parameter(torch.randn(len(tokenizer), 16))
    tokenizer.save_pretrained(tmp_path)
    add_tokens(model, tokenizer, ["§", "Ä"], tmp_path)
    assert torch.equal(model.lm_head.weight[:-2], head)
    new_ids = [len(tokenizer), len(tokenizer) + 1]
    batch = collated([Encoded([5, new_ids[0], 1], [new_ids[1], 6, 1])], torch.device("cpu"))
    own = model(batch.source, labels=batch.target).loss
    assert Student(model, new_ids, {5}).eval()(batch).item() == pytest.approx(3 * own.item(), 1e-4)


def test_without_enough_terms_the_model_is_given_none(train):
    summary = train(f"pairs.tsv -o out {QUICK} --terms terms.tsv")
    assert (summary["annotation"], summary["annotated"]) == (None, 0)
    assert "--terms" in summary["notices"][0]
    assert not NeuralEngine("en", "de", "out").takes_terms()


def test_left_out_terms_are_not_annotated(train, write):
    write("test-terms.tsv", toy_task.table(SEEN[20:70]))
    write("by-line.tsv", "".join(f"0\t7\t{source}\t{target}\n" for source, target in SEEN[70:]))
    line = f"pairs.tsv -o out {QUICK} --terms terms.tsv --annotation append --annotated-share 1"
    line += " --no-finance"
    fewer = train(f"{line} --leave-out test-terms.tsv --leave-out by-line.tsv")
    assert fewer["annotated"] <= 80 < train(line)["annotated"]


def test_select_for_mines_the_pairs(train, write):
    write("labels.txt", f"{SEEN[0][0]}\n")
    summary = train(f"pairs.tsv -o out {QUICK} --select-for labels.txt")
    assert summary["pairs"] == summary["selected"] == len(toy_task.FRAMES)


def test_an_adapter_restores_the_model_and_needs_its_own_base(untrained_t5, tmp_path):
    base, name = weights(untrained_t5), "encoder.block.0.layer.1.DenseReluDense.wi.weight"
    chance = torch.Generator().manual_seed(0)
    up, down = (torch.randn(4, size, generator=chance) for size in base[name].shape)
    row = torch.full([base[name].shape[1]], 0.5)
    config = {"format_version": 1, "annotation": "append", "pair": ["en", "de"], "examples": True}
    factors, rows = {name: (up.numpy(), down.numpy())}, {"<⟦like⟧>": row.numpy()}
    adapter.pack("base", untrained_t5, factors, rows, config, tmp_path / "adapter")
    adapter.merge(tmp_path / "adapter", untrained_t5, tmp_path / "merged")
    merged, change = weights("merged"), up.T @ down
    assert (merged[name] - base[name] - change).norm() < 0.02 * change.norm()
    assert {n for n in base if not base[n].equal(merged[n])} == {name, "shared.weight"}
    model, tokenizer = original.load("merged", tmp_path / "merged")
    assert merged["shared.weight"][tokenizer.get_vocab()["<⟦like⟧>"]].equal(row)
    assert model.config.ontotrans == config
    with pytest.raises(ModelError, match="not the weights of base"):
        adapter.merge(tmp_path / "adapter", tmp_path / "merged", tmp_path / "wrong")


@pytest.mark.parametrize(
    ("files", "line", "message"),
    [
        ({}, "absent.tsv -o out", "absent.tsv: no such file"),
        ({"out/notes.txt": "mine"}, "pairs.tsv -o out", "holds notes.txt, which training would"),
        ({"out.checkpoint": "cut"}, "pairs.tsv -o out", "out.checkpoint: this checkpoint is damag"),
        ({"long.tsv": f"en\tde\n{'Tax ' * 300}\tSteuer\n"}, "long.tsv -o out", "is too long"),
        ({}, "pairs.tsv -o -", "cannot go to standard output"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(train, write, tmp_path, files, line, message):
    for name, content in files.items():
        write(name, content)
    before = set(tmp_path.rglob("*"))
    status, error = train(line)
    assert (status, message in error) == (2, True), error
    assert set(tmp_path.rglob("*")) == before


def test_a_model_of_a_newer_format_is_refused(train, tmp_path):
    train(f"pairs.tsv -o out {QUICK}")
    config = tmp_path / "out/config.json"
    config.write_text(config.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(ModelError, match="newer ontotrans"):
        Translator(model="out").translate_labels(["Tax"])
