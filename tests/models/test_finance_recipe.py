import importlib
import random
from pathlib import Path

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from ontotrans.engines.neural.annotation import Term
from ontotrans.training.neural.batches import Encoded
from ontotrans.training.neural.examples import Example

FOLDER = Path(__file__).resolve().parents[2] / "models/finance-en-de"
NEW_IDS = list(range(52, 60))
needs_bfloat16 = pytest.mark.skipif(
    not torch.backends.mkldnn.is_available() or not torch.ops.mkldnn._is_mkldnn_bf16_supported(),
    reason="oneDNN has no bfloat16 on this CPU",
)


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module


def encoded(count, longest):
    chance = random.Random(0)

    def tokens(most):
        return [chance.randrange(2, 60) for _ in range(chance.randint(2, most))]

    return [Encoded(tokens(longest), tokens(longest // 2)) for _ in range(count)]


def tiny_t5():
    torch.manual_seed(0)
    sizes = {"vocab_size": 60, "d_model": 32, "d_kv": 8, "d_ff": 64, "num_heads": 4}
    config = T5Config(**sizes, num_layers=2, decoder_start_token_id=0, dropout_rate=0.0)
    return T5ForConditionalGeneration(config)


def loss_of(model, examples):
    sides = ((torch.tensor([e.source]), torch.tensor([e.target])) for e in examples)
    return sum(model(source, labels=target).loss * target.numel() for source, target in sides)


def test_rows_hold_each_example_once_with_little_padding(load):
    examples = [*encoded(1500, 60), Encoded([5] * 200, [6] * 90)]
    batches = load("rows").packed([*examples, Encoded([5] * 257, [6])], seed=0)
    found = [example for batch in batches for row in batch for example in row]
    assert sorted(map(id, found)) == sorted(map(id, examples))
    sources = torch.cat([load("rows").as_tensors(b).source_owner.flatten() for b in batches])
    assert len(sources) == 1024 * len(batches)
    assert (sources >= 0).float().mean() > 0.85


@needs_bfloat16
@pytest.mark.parametrize("resting", [0, 1])
def test_the_low_rank_network_is_t5_with_its_factors_merged(load, resting):
    model, [batch] = tiny_t5(), load("rows").packed(encoded(12, 30), seed=0)
    network = load("low_rank").LowRankT5(model, NEW_IDS, range(52), rank=4)
    for linear in network.linear.values():
        torch.nn.init.normal_(linear.up, std=10)
    network.rest(resting)
    loss = network(load("rows").as_tensors(batch))
    loss.backward()
    merged = tiny_t5()
    for name, (up, down) in network.factors().items():
        merged.get_parameter(name).data += torch.from_numpy(up.T @ down)
    expected = loss_of(merged, [example for row in batch for example in row])
    expected.backward()
    assert loss.item() == pytest.approx(expected.item(), rel=0.003)
    linear = network.linear["encoder1wi"]
    whole = merged.get_parameter("encoder.block.1.layer.1.DenseReluDense.wi.weight").grad
    of_up = (linear.down @ whole.T).flatten()
    assert torch.cosine_similarity(linear.up.grad.flatten(), of_up, dim=0) > 0.99
    assert (network.linear["encoder0wi"].up.grad is None) == bool(resting)


@needs_bfloat16
def test_a_stopped_stage_goes_on_to_the_same_weights(load, tmp_path):
    def trained(name, *lengths):
        for steps in lengths:
            network = load("low_rank").LowRankT5(tiny_t5(), NEW_IDS, range(52), rank=4)
            trainer = load("stage").Trainer(network, tmp_path / name)
            trainer.run(load("stage").Stage("only", steps, (1.0, 1.0)), encoded(40, 30))
        return trainer

    whole, resumed = trained("whole", 4), trained("resumed", 2, 4)
    assert whole.steps[-1]["loss"] < whole.steps[0]["loss"]
    assert whole.network.linear["decoder1wo"].up.equal(resumed.network.linear["decoder1wo"].up)


@pytest.mark.parametrize(
    ("wrong", "left_out", "expected"),
    [(0.0, (), ["Zinsen"]), (1.0, (), ["Zinsen", "Bein"]), (1.0, {"leg"}, ["Zinsen"])],
)
def test_an_unused_hint_is_rare_and_a_test_term_is_never_one(load, wrong, left_out, expected):
    terms = load("corpus").index_of([("interest", "Zinsen"), ("leg", "Bein")])
    hinter = load("hinting").Hinter(terms, left_out, random.Random(0))
    hints = hinter.hints(("Interest legs", "Zinsseiten"), wrong)
    assert [hint.target for hint in hints] == expected


def test_a_near_match_is_another_pair_with_the_same_wording(load):
    pair = "Other operating income", "Sonstige betriebliche Erträge"
    alike = "Other operating costs", "Sonstige betriebliche Kosten"
    unlike = "Other operating income, net", "Übriges Ergebnis"
    assert load("neighbours").Neighbours([pair, unlike, alike]).nearest(pair) == alike
    assert load("neighbours").Neighbours([pair, unlike]).nearest(pair) is None


def test_a_swapped_noun_overrules_the_hint(load):
    words = load("other_words").OtherWords(["die Abschreibung", "die Abwertung"], random.Random(1))
    hint = Term(0, 12, "Abschreibung", is_hint=True)
    near = "Depreciation of cars", "Abschreibung auf Autos"
    example = Example("Depreciation of tools", "Abschreibung auf Werkzeuge", (hint,), near)
    swapped = {words.in_near_match(example) for _ in range(20)} - {example}
    other = near[0], "Abwertung auf Autos"
    assert swapped == {Example(example.source, "Abwertung auf Werkzeuge", (hint,), other)}


def test_plurals_of_terms(load):
    terms = [
        ("secured loan", "besichertes Darlehen"),
        ("swap contract", "Swapvertrag"),
        ("levy", "Abgeltung"),
        ("costs", "Kosten"),
    ]
    assert [(pair.source, pair.target) for pair in load("composing").plurals(terms)] == [
        ("secured loans", "besicherte Darlehen"),
        ("swap contracts", "Swapverträge"),
        ("levies", "Abgeltungen"),
    ]
