import pytest

from ontotrans.errors import InputError
from ontotrans.training.corpora.monolingual import read_labels, read_passages, read_texts
from tests.ontology.graphs import HEAD
from tests.training.corpora.samples import ENGLISH, GERMAN, ONTOLOGY, PAIRS, TABBED, TMX, lines


def text(language, *paths):
    return lines(read_texts(paths, language))


@pytest.mark.parametrize(
    "files",
    [
        {"c.tsv": TABBED},
        {"c.tsv": lines(f"{de}\t{en}" for en, de in PAIRS)},
        {"c.tsv": "de\ten\n" + lines(f"{de}\t{en}" for en, de in PAIRS)},
        {"c.tsv": "source\ttarget\n" + TABBED},
        {"c.csv": TABBED.replace("\t", ",")},
        {
            "c.csv": "id;English;German\n"
            + lines(f"{i};{en};{de}" for i, (en, de) in enumerate(PAIRS))
        },
        {"c.tsv": "Our terms\t\nen\tde\n" + TABBED},
        {"c.tmx": TMX},
        {"c.ttl": ONTOLOGY},
        {"c.en": ENGLISH, "c.de": GERMAN},
    ],
)
def test_the_language_picks_the_side(write, tmp_path, files):
    for name, content in files.items():
        write(name, content)
    assert (text("en", tmp_path), text("de", tmp_path)) == (ENGLISH, GERMAN)


@pytest.mark.parametrize("name", ["notes.txt", "notes.md", "notes", "notes.en"])
def test_plain_text_is_taken_whole_whatever_the_language(write, name):
    content = 'term\n<b class="x">Cash</b>, debt; more\n"an open quote\n'
    assert text("de", write(name, content + "\n")) == content


def test_a_label_list_gives_its_labels_once_each(write):
    path = write("list.tsv", "id\tlabel\n1\tCash\n2\tDebt\n3\tCash\n")
    assert read_labels(path, "en") == ["Cash", "Debt"]


def test_a_review_file_gives_its_sources_and_its_approved_translations(write):
    header = "subject_id predicate_id source_language source_value translation_language"
    rows = [f"{header} translation_value translation_status"]
    rows += ["a label en Cash de Kasse OFFICIAL", "b label en Debt de Schuld CANDIDATE"]
    path = write("review.tsv", lines(rows).replace(" ", "\t"))
    assert (text("en", path), text("de", path)) == ("Cash\nDebt\n", "Kasse\n")


def test_untagged_labels_beside_tagged_ones_count_as_english(write):
    path = write("o.ttl", HEAD + 'ex:a rdfs:label "Cash", "Kasse"@de . ex:b rdfs:label "Debt" .')
    assert (text("en", path), text("de", path)) == ("Cash\nDebt\n", "Kasse\n")


def test_tokenised_text_is_kept_and_can_be_joined(write):
    [passage] = read_passages([write("t", "<s> net-net , he said . </s>\n<s> </s>\n")], "en")
    assert (passage.lines, passage.texts) == (["net-net , he said ."], ["net-net, he said."])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.txt", " \n", "c.txt: the corpus is empty"),
        ("c.ttl", ONTOLOGY, "c.ttl: no labels in 'fr'; languages: de, en"),
        ("c.tmx", TMX, "c.tmx: no .*'fr'; languages: de, en"),
        ("c.tsv", "en\tde\n" + TABBED, "c.tsv:1: no column is headed 'fr'"),
    ],
    ids=range(4),
)
def test_a_file_without_the_language_says_so(write, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        text("fr", write(name, content))
    assert "'fr' and 'fr'" not in str(error.value)
    assert "--column" not in str(error.value)


def test_texts_are_taken_from_beside_their_category_also_when_apostrophes_quote_them(write):
    texts = [f"Das Team von Smith's Bank stieg um {n}; so geht's weiter" for n in range(12)]
    rows = ["Wirtschaft;'" + text.replace("'", "''") + "'" for text in texts]
    path = write("news.csv", lines([*rows, 'Wirtschaft;"Ja", sagt sie']))
    assert list(read_texts([path], "de")) == [*texts, '"Ja", sagt sie']


def test_the_real_news_give_one_text_for_each_row(shared_data):
    texts = list(read_texts([shared_data / "german-text/news/10kgnad-wirtschaft.csv.xz"], "de"))
    assert len(set(texts)) == 141
    assert not any(text.startswith("'") for text in texts)


def test_folders_that_link_to_each_other_are_read_once(write, tmp_path):
    for name, other in ("ab", "ba"):
        write(f"{name}/text.txt", f"Text {name}").with_name("link").symlink_to(tmp_path / other)
    assert sorted(read_texts([tmp_path / "a"], "en")) == ["Text a", "Text b"]
