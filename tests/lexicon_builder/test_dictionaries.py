import base64
import gzip
import json
import tracemalloc

import pytest
from lxml import html

from lexicon_builder.sources.dictionary import Vocabulary
from ontotrans.project.dictionaries import read_dictionary
from ontotrans.project.lexicon import wording_for
from ontotrans.terms.loading import load_terms


def entry(word, language, *translations):
    listed = [{"lang_code": code, "sense": sense, "word": w} for code, sense, w in translations]
    return {"word": word, "pos": "noun", "translations": listed, "lang_code": language}


ENTRIES = [
    entry("crane", "en", ("de", "wading bird", "Kranich"), ("de", "lifting machine", "Kran")),
    entry("heron", "en", ("fr", "bird", "héron"), ("de", "bird", "Reiher")),
    entry("Seilwinde", "de", ("en", "Gerät zum Heben", "winch")),
    entry("winch", "fr", ("de", "treuil", "Winsch")),
    {"title": "cranes", "redirect": "crane"},
]
FAR = "Grebes", "Petrels", "Puffins", "Auks", "Terns"  # from finance
FILLER = [(f"word{number}", f"Wort{number}") for number in range(2500)]


@pytest.fixture
def built(command, write):
    def built(labels, name, content, *more):
        labels = write("labels.txt", "\n".join(["en", *labels]))
        status, lexicon, error = command(
            labels, "--dictionary", write(name, content), "-o", "-", *more
        )
        assert status == 0, error
        return [tuple(line.split("\t")[:2]) for line in lexicon.splitlines()[1:]]

    return built


@pytest.mark.parametrize("style", [{}, {"sort_keys": True}, {"separators": (",", ":")}])
def test_the_other_labels_choose_among_wiktionarys_senses(style, built):
    data = gzip.compress("\n".join(json.dumps(its, **style) for its in ENTRIES).encode())
    site = built(["Cranes", "Lifting machines", "Winches", *FAR], "words.jsonl.gz", data)
    assert sorted(site) == [("crane", "Kran"), ("winch", "Seilwinde")]
    marsh = built(["Cranes", "Wading birds", "Herons"], "words.jsonl.gz", data)
    assert sorted(marsh) == [("crane", "Kranich"), ("heron", "Reiher")]


def test_longer_terms_choose_where_a_term_file_describes_no_sense(built):
    terms = "en\tde\ncrane\tKranich\ncrane\tKran\ntower crane\tTurmkran\nheron\tReiher\n"
    assert built(["Cranes", "Cranes on towers", *FAR], "terms.tsv", terms) == [("crane", "Kran")]


@pytest.mark.parametrize(
    "doubtful",
    [
        "auk\tAlk\nauk\tTölpel",
        "auks\tAlkenvögel\nauk\tAlk\nauk\tTölpel",
        "auk\tTölpel\nlittle auk\tKrabbentaucher",
    ],
)
def test_a_single_word_in_doubt_is_left_out(doubtful, built):
    found = built(["Little auks", *FAR], "terms.tsv", f"en\tde\ntern\tSeeschwalbe\n{doubtful}\n")
    assert {source for source, _ in found} - {"little auk"} == {"tern"}


def test_a_name_or_a_qualified_title_needs_support(built):
    titles = (
        "en\tde\nFull Moon\tVollmond (Band)\nHeron (ship)\tHeron\nCrane (bird)\tKranich (Art)\n"
    )
    labels = ["full moon", "Herons", "Cranes", "Birds"]
    assert built(labels, "titles.tsv", titles) == [("Crane", "Kranich")]


def test_in_finance_the_built_in_terms_stand(built):
    terms = "en\tde\nprovision\tProviant\nthree-month\tdreimonatig\nzeppelin\tLuftschiff\n"
    labels = ["Provisions for three months", "Trade receivables", "Depreciation of zeppelins"]
    assert built(labels, "terms.tsv", terms) == [("zeppelin", "Luftschiff")]


def test_finance_labels_that_need_no_dictionary_are_told_so(command, write):
    labels = write("l.txt", "en\nProvisions for taxes\nTrade receivables\n")
    terms = write("d.tsv", "en\tde\nprovision\tProviant\n")
    status, _, error = command(labels, "--dictionary", terms, "-o", "-", "-q")
    assert (status, "need no dictionary" in error) == (2, True)


def as_tbx(pairs):
    language = '<langSet xml:lang="{}"><tig><term>{}</term></tig></langSet>'.format
    body = "".join(
        f"<termEntry>{language('en', s)}{language('de', t)}</termEntry>" for s, t in pairs
    )
    return f"<martif><text><body>{body}</body></text></martif>"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.tsv", lambda pairs: "".join(f"{s}\t{t}\n" for s, t in pairs)),
        ("a.tsv", lambda pairs: "de\ten\n" + "".join(f'{t}\t{s}\n"Q\t"q\n' for s, t in pairs)),
        (
            "a.csv",
            lambda pairs: (
                "Terms\n\nid;German;English\n" + "".join(f'1;"{t}";{s}\r\n' for s, t in pairs)
            ),
        ),
        ("a.csv", lambda pairs: "en,de,note\n" + "".join(f'{s},{t},"a\nb"\n' for s, t in pairs)),
        ("a.tbx", as_tbx),
    ],
)
def test_a_long_term_file_is_read_to_its_end(name, written, built):
    content = written([*FILLER, ("bee-eater", "Bienenfresser")])
    assert built(["Bee eaters"], name, content) == [("bee-eater", "Bienenfresser")]


def test_a_forbidden_term_far_down_is_no_entry(built):
    rows = [("en", "de", "status"), *FILLER, ("heron", "Reier", "deprecated"), ("heron", "Reiher")]
    assert built(["Herons"], "a.tsv", "\n".join(map("\t".join, rows))) == [("heron", "Reiher")]


def test_memory_does_not_grow_with_the_file(write):
    lines = "".join(json.dumps(entry(s, "en", ("de", "x" * 400, t))) + "\n" for s, t in FILLER)
    path = write("large.jsonl.gz", gzip.compress(lines.encode()) * 20)
    tracemalloc.start()
    senses = list(read_dictionary(path, "en", "de", Vocabulary(["word7"], wording_for("en"))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(senses), peak < 20 * len(lines) / 3) == (20, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "words: the file is empty"),
        (json.dumps(ENTRIES[0]) + '\n{"word": "her', "words:2: this line is no JSON object"),
        ('{"id": 1}\n', "words:1: this is no entry of wiktextract"),
        (gzip.compress(json.dumps(ENTRIES[0]).encode())[:-9], "damaged or cut off"),
        ("en\tfr\ncrane\tgrue\n", "the header must name the languages"),
        ("<tmx><body><tu>", "XML syntax error"),
        ("en\tde\nheron\tReiher\n", "no term of the 1 labels has a translation in words"),
    ],
)
def test_a_bad_dictionary_is_one_line(content, message, command, write):
    arguments = write("l.txt", "en\nCranes"), "--dictionary", write("words", content)
    status, output, error = command(*arguments, "-o", "-", "-q")
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error


def test_uncovered_words_come_as_a_glossary_to_fill_in(command, write, tmp_path):
    labels = write("l.txt", "en\nHerons\nGrebe\nGrebes and herons\nEggs of the grebe\nPetrel\n")
    arguments = labels, "--dictionary", write("d.tsv", "en\tde\nheron\tReiher\n"), "-o", "l.tsv"
    assert "No source covers grebe (3);" in command(*arguments, "--report", "r.html")[2]
    assert json.loads(command(*arguments, "--json")[1])["uncovered"] == {"grebe": 3}
    link = html.parse(tmp_path / "r.html").xpath("//a[@download]/@href")[0]
    glossary = base64.b64decode(link.partition(",")[2]).decode()
    filled = write("glossary.tsv", glossary.replace("grebe\t\t", "grebe\tLappentaucher\t"))
    assert load_terms([filled], "en", "de")[0].pairs() == [("grebe", "Lappentaucher")]


def test_a_dictionary_joins_wikipedia_or_stands_in_for_it(built, finance_dumps):
    arguments = "d.tsv", "en\tde\nheron\tReiher\n", "--dump", *finance_dumps
    assert built(["Herons"], *arguments) == [("heron", "Reiher")]
    both = built(["Herons"], *arguments, "--category", "Accounting")
    assert {("heron", "Reiher"), ("Asset", "Vermögenswert")} <= set(both)


def test_real_entries_of_both_editions(command, write, shared_data):
    editions = [
        a for path in (shared_data / "wiktionary").iterdir() for a in ("--dictionary", path)
    ]
    labels = write("l.txt", "en\nFalcons and other birds\nInconspicuous falcons\n")
    lexicon = command(labels, *editions, "-o", "-")[1]
    assert "falcon\tFalke\t" in lexicon
    assert "inconspicuous\tunauffällig\t" in lexicon


LEITER = "earth conductor\tErdleiter\nouter conductor\tAußenleiter\nflat conductor\tFlachleiter\n"


def test_a_word_takes_the_sense_that_its_longer_terms_share(built):
    terms = f"en\tde\nconductor\tDirigent\nguest conductor\tGastdirigent\n{LEITER}"
    assert built(["Conductors", *FAR], "terms.tsv", terms) == [("conductor", "Leiter")]


def test_longer_terms_of_the_labels_words_count_for_more(built):
    terms = f"en\tde\nconductor\tDirigent\nguest conductor\tGastdirigent\n{LEITER}"
    found = built(["Guest conductors", "Conductors", *FAR], "terms.tsv", terms)
    assert dict(found)["conductor"] == "Dirigent"


def test_a_word_whose_longer_terms_disagree_is_left_out(built):
    senses = {"oil": "Ölquelle", "stair": "Treppenhaus", "ink": "Tintenfass", "gas": "Gasbohrung"}
    terms = "en\tde\nwell\tBrunnen\ntern\tSeeschwalbe\n"
    terms += "".join(f"{word} well\t{target}\n" for word, target in senses.items())
    assert built(["Wells", *FAR], "terms.tsv", terms) == [("tern", "Seeschwalbe")]
