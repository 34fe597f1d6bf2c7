from ontotrans.training.corpora.selection import select_for


def selected(labels, sources, **options):
    pairs = ((source, source.upper()) for source in sources)
    return [source for source, _ in select_for(labels, pairs, **options)]


def test_labels_and_their_ngrams_find_pairs_whatever_the_case_and_number():
    wanted = ["The FIXED ASSET was sold.", "Our subsidiary grew.", "Assets fell."]
    sources = ["The weather of May.", *wanted, "A fixture of 2007.", wanted[0]]
    assert selected(["Fixed Assets of Subsidiaries 2007"], sources) == wanted


def test_each_query_keeps_the_pairs_that_the_labels_cover_best():
    sources = ["Tax is a word of three letters.", "Deferred tax.", "He got a tax on his dog."]
    assert selected(["Deferred tax"], sources, per_query=1) == ["Deferred tax."]


def test_a_frequent_word_does_not_crowd_out_a_rare_one():
    rare = "Nobody at the long meeting had ever heard of goodwill."
    sources = [*(f"Tax {number}" for number in range(100)), rare]
    assert selected(["Tax", "Goodwill"], sources, per_query=2) == ["Tax 0", "Tax 1", rare]


def test_repeated_pairs_take_one_place():
    sources = ["Tax", "Tax", "Tax", "A tax is due"]
    assert selected(["Tax"], sources, per_query=2) == ["Tax", "A tax is due"]


def test_the_sources_language_gives_the_inflections():
    assert selected(["Umsätze"], ["Der Umsatz stieg.", "Es regnet."], language="de") == [
        "Der Umsatz stieg."
    ]
