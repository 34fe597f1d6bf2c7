import bz2
import gzip
import lzma
import math
import random
import re
from pathlib import Path

import pytest

from ontotrans.engines.language_models.arpa import write_arpa
from ontotrans.engines.language_models.arpa_reading import read_arpa
from ontotrans.engines.language_models.estimation import estimate
from ontotrans.engines.language_models.loading import load_language_model, read_vocabulary
from ontotrans.engines.language_models.model import word_scores
from ontotrans.engines.language_models.ngrams import write_arrays
from ontotrans.engines.language_models.trie import TrieModel
from ontotrans.errors import InputError
from tests.damage import damaged_copies

# `train lm --order 3` on four labels. KenLM's `build_binary` made the other two files of that name.
INCOME = Path(__file__).with_name("income.arpa")
ARPA = INCOME.read_bytes()
WORDS = ["net", "income", "after", "tax", "other"]
LABEL = ["other", "income", "after", "unheard", "tax"]


def own_model(data):
    return TrieModel(read_arpa(data.splitlines(keepends=True), "model"))


def sentences(words, count, seed):
    choices = random.Random(seed)
    return [choices.choices(words, k=choices.randint(1, 8)) for _ in range(count)]


@pytest.mark.parametrize(("count", "order"), [(1, 5), (3, 2), (20, 3), (300, 5), (300, 6)])
def test_kenlm_loads_our_files_and_all_readers_agree(kenlm, tmp_path, count, order):
    ngrams = estimate(sentences([*WORDS, "Überschuss", "￭,", "\\"], count, 1), order)
    write_arpa(ngrams, path := tmp_path / "model.arpa")
    oracle, loaded = kenlm.Model(str(path)), load_language_model(path)
    assert type(loaded).__name__ == "KenlmModel"
    for words in sentences([*WORDS, "Überschuss", "unheard"], 100, 2):
        expected = [score for score, _, _ in oracle.full_scores(" ".join(words))]
        for model in (loaded, TrieModel(ngrams), own_model(path.read_bytes())):
            assert word_scores(model, words) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["test.arpa", "test_nounk.arpa"])
def test_our_reader_agrees_with_kenlm_on_pruned_models(kenlm, shared_data, name):
    path = shared_data / "formats/arpa" / name
    oracle, ours = kenlm.Model(str(path)), own_model(path.read_bytes())
    listed = [line.split("\t")[1].split() for line in path.read_text().split("\n") if "\t" in line]
    for pieces in sentences([*listed, ["unheard"]], 500, 3):
        words = [word for piece in pieces for word in piece if word not in ("<s>", "</s>")]
        expected = [score for score, _, _ in oracle.full_scores(" ".join(words))]
        assert word_scores(ours, words) == pytest.approx(expected, abs=1e-4)


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize("order", [3, 5])
def test_held_out_scores_are_the_recorded_ones(shared_data, order):
    folder = shared_data / "formats/arpa"
    model = load_language_model(folder / f"europarl-de.{order}gram.arpa.xz")
    recorded = (folder / f"europarl-de.{order}gram.heldout-scores.txt").read_text("utf-8")
    lines = (folder / "europarl-de.heldout.txt").read_text("utf-8").splitlines()
    scores = [score for line in lines for score in word_scores(model, line.split())]
    assert scores == pytest.approx(
        list(map(float, re.findall(r"=\d+ \d (\S+)", recorded))), abs=1e-5
    )


@pytest.mark.usefixtures("either_reader")
def test_states_merge_when_the_words_before_no_longer_matter():
    model = load_language_model(INCOME)

    def state_after(text):
        state = model.start()
        for word in text.split():
            state = model.score(state, word)[1]
        return state

    assert len({state_after("other net income"), state_after("tax net income")}) == 1
    assert state_after("net income") != state_after("other income")
    assert state_after("net unheard") == model.no_context()
    assert ("tax" in model, "unheard" in model, "<unk>" in model) == (True, False, False)


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(ARPA),
        bz2.compress(ARPA),
        lzma.compress(ARPA),
        ARPA.replace(b"\n", b"\r\n"),
        ARPA.replace(b"\t", b" "),
        ARPA.replace(b"<unk>", b"<UNK>"),
        ARPA.rstrip(),
        b"\xef\xbb\xbf" + ARPA,
        b"A note from another toolkit\n\n" + ARPA,
    ],
    ids=["gz", "bz2", "xz", "crlf", "spaces", "UNK", "no-last-newline", "bom", "note"],
)
def test_other_ways_to_write_the_file_give_the_same_scores(write, data):
    path = write("model", data)
    expected = word_scores(own_model(ARPA), LABEL)
    assert word_scores(load_language_model(path), LABEL) == pytest.approx(expected, abs=1e-5)
    assert set(read_vocabulary(path)) == {*WORDS, "<unk>", "<s>", "</s>"}


@pytest.mark.parametrize("order", [1, 8])
def test_orders_that_kenlm_refuses_still_load(tmp_path, order):
    ngrams = estimate(sentences(WORDS, 50, 4), order)
    write_arpa(ngrams, path := tmp_path / "model.arpa")
    model = load_language_model(path)
    assert model.order == order
    assert word_scores(model, LABEL) == pytest.approx(word_scores(TrieModel(ngrams), LABEL))


@pytest.mark.usefixtures("either_reader")
def test_a_file_cut_off_anywhere_is_an_error_with_its_last_line(write):
    for end in range(len(b"\\data\\"), len(ARPA) - 1):
        with pytest.raises(InputError, match="cut off") as error:
            load_language_model(write("cut.arpa", ARPA[:end]))
        assert error.value.line == len(ARPA[:end].splitlines())


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_cut_off_compressed_file_is_an_error(write, compress):
    with pytest.raises(InputError, match=r"cut.arpa.gz:\d+: .*cut off"):
        load_language_model(write("cut.arpa.gz", compress(ARPA)[:200]))


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (rb"(?s).*", b"", "bad: the file is empty"),
        (rb"\\data", b"data", "no ARPA or KenLM model"),
        (rb"2=10", b"2=11", r"bad:28: the header says 11 2-grams, and there are 10"),
        (rb"2=10", b"2=9", r"bad:26: .* more 2-grams than the header says"),
        (rb"2=10", b"2=99999999999999", r"bad:28: the header says"),
        (rb"\S+(?=\tnet\t)", b"much", "bad:10: expected a log probability"),
        (rb"\S+(?=\tnet\t)", b"0.5", "bad:10: a log probability must be"),
        (rb"\tnet income\t", b"\tnet wage\t", r'bad:\d+: "wage" is not among the 1-grams'),
        (rb"\tnet income after", b"\ttax income after", r"bad:\d+: this n-gram without its last"),
        (rb"<s>", b"<start>", "lack <s>"),
    ],
)
def test_a_damaged_file_is_an_error_with_the_place(write, old, new, message):
    with pytest.raises(InputError, match=message):
        load_language_model(write("bad", re.sub(old, new, ARPA)))


@pytest.mark.usefixtures("kenlm")
@pytest.mark.parametrize("suffix", [".probing", ".trie"])
def test_binary_models_load_through_kenlm(write, suffix):
    path = INCOME.with_suffix(suffix)
    expected = word_scores(own_model(ARPA), LABEL)
    assert word_scores(load_language_model(path), LABEL) == pytest.approx(expected, abs=1e-5)
    assert sorted(read_vocabulary(path)) == sorted(read_vocabulary(INCOME))
    with pytest.raises(InputError, match="binary model is cut off"):
        load_language_model(write("cut", path.read_bytes()[:200]))


@pytest.mark.usefixtures("without_kenlm")
def test_a_binary_model_says_that_it_needs_kenlm():
    with pytest.raises(InputError, match="needs kenlm"):
        load_language_model(INCOME.with_suffix(".trie"))


@pytest.mark.usefixtures("either_reader")
def test_a_file_damaged_anyhow_gives_scores_or_an_error(write):
    refused = 0
    for copy in damaged_copies(ARPA, 500, [b"\\end\\", b"<unk>", b"<UNK>", b"ngram 4=0\n"]):
        try:
            scores = word_scores(load_language_model(write("bad", copy)), LABEL)
            assert not any(map(math.isnan, scores))
        except InputError as error:
            assert error.file.endswith("bad")
            refused += 1
    assert 0 < refused < 500


@pytest.mark.usefixtures("either_reader")
def test_an_endless_line_is_refused(write):
    endless = gzip.compress(b"\\data\\\n") + gzip.compress(b"x" * 10**7) * 500
    with pytest.raises(InputError, match="bad:2: this line is longer than the limit"):
        load_language_model(write("bad", endless))


@pytest.mark.usefixtures("without_kenlm")
def test_stored_arrays_stand_in_for_the_arpa_file(tmp_path):
    ngrams = estimate(sentences([*WORDS, "Überschuss"], 50, 4))
    write_arrays(ngrams, tmp_path / "arrays")
    loaded = load_language_model(INCOME, tmp_path / "arrays")
    assert word_scores(loaded, LABEL) == word_scores(TrieModel(ngrams), LABEL)
