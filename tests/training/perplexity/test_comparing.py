import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from ontotrans.engines.language_models.arpa import write_arpa
from ontotrans.engines.language_models.estimation import estimate
from ontotrans.training.corpora.monolingual import Passage, read_passages
from ontotrans.training.perplexity.comparing import compare
from ontotrans.training.perplexity.report import html_report

LABELS = ["Net Income", "Income Tax (deferred)", "Goodwill"]
FINANCE = ["The net income rose.", "Income tax (deferred) fell.", "Net assets rose."]
WEATHER = ["The rain fell.", "The wind rose, and the net was lost."]
LINES = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1).map(" ".join), min_size=1)


def raw(lines):
    return [Passage(lines, False)]


def compared(text, **corpora):
    return compare(raw(text), {name: raw(lines) for name, lines in corpora.items()}, {})


def test_a_tiny_corpus_has_the_lowest_perplexity_and_still_comes_last():
    models = compared(LABELS, tiny=["Hello"], weather=WEATHER, finance=FINANCE).models
    assert [model.name for model in models] == ["finance", "weather", "tiny"]
    assert min(models, key=lambda model: model.perplexity).name == "tiny"
    assert [model.unknown_rate for model in models] == [1 / 8, 7 / 8, 1]


@settings(max_examples=40)
@given(LINES, LINES)
def test_knowing_any_word_beats_knowing_none(text, corpus):
    best, worst = compared(text, blank=["z"], some=[*corpus, text[0][0]]).models
    assert best.name == "some"
    assert best.shared_perplexity < worst.shared_perplexity


def test_the_shared_perplexity_worked_out_on_paper(write):
    unigrams = {"<unk>": 0.4, "<s>": 1, "</s>": 0.1, "cash": 0.3, "debt": 0.2}
    rows = "".join(f"{math.log10(p)}\t{word}\n" for word, p in unigrams.items())
    path = write("m.arpa", f"\\data\\\nngram 1=5\n\n\\1-grams:\n{rows}\n\\end\\\n")
    comparison = compare(raw(["Cash flow"]), {}, {"m": path})
    [model] = comparison.models
    assert comparison.shared_vocabulary == 3
    assert model.shared_perplexity == pytest.approx(((0.9 * 0.3 + 0.1 / 3) * (0.1 / 3)) ** -0.5)
    assert model.perplexity == pytest.approx((0.3 * 0.4 * 0.1) ** (-1 / 3))
    assert model.perplexity_without_unknown == pytest.approx((0.3 * 0.1) ** -0.5)


def test_the_figures_are_kenlms_for_a_model_and_for_its_corpus(shared_data):
    folder = shared_data / "formats/arpa"
    text, corpus = (
        list(read_passages([folder / f"europarl-de.{n}.txt"], "de")) for n in ("heldout", "train")
    )
    models = compare(
        text, {"corpus": corpus}, {"lm": folder / "europarl-de.3gram.arpa.xz"}, 3
    ).models
    for model in models:
        figures = model.perplexity, model.perplexity_without_unknown, model.unknown_words
        assert figures == pytest.approx((221.458, 109.300, 176), abs=1e-3)


@pytest.mark.parametrize(
    "sentence",
    ["owner ￭'￭ s funds (￭ IFRS ￭)", "owner ' s funds ( ifrs )", "Owner &apos; s Funds ( IFRS )"],
)
def test_a_given_model_meets_the_text_in_its_own_spelling(tmp_path, sentence):
    write_arpa(estimate([sentence.split()]), path := tmp_path / "m.arpa")
    text = raw(["OWNER'S funds (IFRS)"])
    one, other = compare(text, {"corpus": text}, {"lm": path}).models
    assert (one.unknown_words, other.unknown_words) == (0, 0)
    assert one.log_probability == pytest.approx(other.log_probability)


def test_the_hardest_labels_come_first_and_once():
    [model] = compared(LABELS * 2, finance=FINANCE).models
    assert len(model.hardest) == 3
    assert (model.hardest[0].text, model.hardest[0].unknown_words) == ("Goodwill", ("Goodwill",))


def test_the_report_is_one_page_with_a_chart_and_labels_that_stay_text():
    label = "<img src=x> netting & net"
    comparison = compared([*LABELS, label], **{"<b>rain": WEATHER, "finance": FINANCE})
    page = html.fromstring(html_report(comparison, "<i>.owl", "en"))
    assert not page.xpath("//script | //link | //img | //b | //i | //*[@src or @href]")
    assert page.xpath("//h3/text()") == ["finance", "<b>rain"]
    closest, furthest = (float(x.rstrip("%")) for x in page.xpath("//circle/@cx"))
    assert 0 < closest < furthest < 100
    cell = next(span for span in page.iter("span") if span.text_content() == label)
    assert cell.xpath("mark/text()") == ["<", "img", "src", "=", "x", ">", "netting", "&"]


def test_the_chart_shows_long_names_whole():
    names = [f"corpora/{year}/annual-reports-of-listed-companies.txt" for year in (2011, 2012)]
    report = html_report(compared(LABELS, **dict.fromkeys(names, FINANCE)), "labels.owl", "en")
    shown = html.fromstring(report).xpath('//div[@class="chart"]/p/text()')
    assert sorted(shown) == [f"{name}: " for name in names]


def test_a_files_name_that_is_not_unicode_can_be_written_into_the_report():
    report = html_report(compared(LABELS, **{"caf\udce9": FINANCE}), "</title>\udcff", "en")
    assert html.fromstring(report.encode()).findtext(".//title") == "Perplexity of </title> "
