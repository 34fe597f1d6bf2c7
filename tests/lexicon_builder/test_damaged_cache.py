"""What we keep in the cache is made again when it is damaged, and the run goes on."""

import contextlib
import random
import shutil
import sqlite3

import pytest

from lexicon_builder.dumps.dump_set import open_dumps
from lexicon_builder.errors import DamagedIndexError, DiscardedError, LexiconError
from lexicon_builder.index.building import build_index
from lexicon_builder.index.reading import WikiIndex
from lexicon_builder.mining.lexicon import build_lexicon
from lexicon_builder.mining.settings import Settings
from tests.lexicon_builder.finance_wiki import LABELS
from tests.lexicon_builder.test_download import FILES, PAGES, mirror

DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[:9000],
    "cut in its last page": lambda data: data[:-5],
    "garbled": lambda data: data[:8192] + b"\xa5" * (len(data) - 8192),
    "misspelt": lambda data: data.replace(b'{"name"', b'{"nome"'),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_is_built_again(damage, command, labels_file, finance_dumps, tmp_path):
    arguments = labels_file, "--dump", *finance_dumps, "-o", "-"
    lexicon = command(*arguments)[1]
    [index] = tmp_path.rglob("*.sqlite")
    index.write_bytes(damaged := damage(index.read_bytes()))
    shutil.copy(index, tmp_path / "mine")
    status, again, said = command(*arguments)
    assert (status, again) == (0, lexicon)
    assert "was damaged, and is deleted" in said

    assert command(*arguments, "--index", "mine")[0] == 2
    assert (tmp_path / "mine").read_bytes() == damaged


@pytest.fixture
def index_file(finance_dumps, tmp_path):
    build_index(open_dumps(finance_dumps), tmp_path / "wiki.sqlite")
    return tmp_path / "wiki.sqlite"


def mined(path):
    with contextlib.closing(WikiIndex(path)) as index:
        return build_lexicon(LABELS, index, Settings())


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_flipped_bit_gives_a_lexicon_or_one_of_our_errors(index_file, write):
    data, dice, refused = index_file.read_bytes(), random.Random(0), 0
    for place in dice.sample([place for place, byte in enumerate(data) if byte], 400):
        flipped = bytearray(data)
        flipped[place] ^= 1 << dice.randrange(8)
        try:
            mined(write("flipped.sqlite", bytes(flipped)))
        except LexiconError:
            refused += 1
    assert refused


@pytest.mark.parametrize("change", ["to_section = NULL", "redirect = x'41'"])
def test_a_value_of_the_wrong_type_is_damage(index_file, change):
    with contextlib.closing(sqlite3.connect(index_file)) as database, database:
        database.execute(f"UPDATE page SET {change} WHERE title = 'Balance sheet'")
    with pytest.raises(DamagedIndexError, match="wrong type"):
        mined(index_file)


def test_a_damaged_unfinished_index_is_discarded(finance_dumps, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    dumps, path = open_dumps(finance_dumps), tmp_path / "wiki.sqlite"
    with pytest.raises(KeyboardInterrupt):
        build_index(dumps, path, 1, stop)
    staging = tmp_path / "wiki.sqlite.partial/staging.sqlite"
    staging.write_bytes(DAMAGE["garbled"](staging.read_bytes()))
    with pytest.raises(DiscardedError, match="partial: was damaged"):
        build_index(dumps, path)
    build_index(dumps, path)
    assert [found.name for found in tmp_path.glob("wiki.*")] == ["wiki.sqlite"]


def test_a_work_folder_beside_a_finished_index_is_cleared(finance_dumps, tmp_path, write):
    build_index(open_dumps(finance_dumps), tmp_path / "wiki.sqlite")
    left = write("wiki.sqlite.partial/staging.sqlite", "gigabytes")
    build_index(open_dumps(finance_dumps), tmp_path / "wiki.sqlite")
    assert not left.parent.exists()


@pytest.mark.parametrize("damaged", ["file", "part", "plan"])
def test_a_damaged_download_is_fetched_again(damaged, serve, command, labels_file, tmp_path):
    url, requests = serve(mirror)
    arguments = labels_file, "--download", "--mirror", url, "-o", "-"
    lexicon = command(*arguments)[1]
    [pages], [plan] = tmp_path.rglob(PAGES), tmp_path.rglob("*.json")
    pages.unlink()
    if damaged == "file":
        pages.write_bytes(FILES[PAGES][:50] + bytes(50) + FILES[PAGES][100:])
    elif damaged == "part":
        pages.with_name(f"{PAGES}.part").write_bytes(bytes(100))
    else:
        plan.write_text(plan.read_text().replace('"checksum": "', '"checksum": "0'))
    requests.clear()
    assert command(*arguments)[:2] == (0, lexicon)
    assert pages.read_bytes() == FILES[PAGES]
    assert not [request for request in requests if request.path.endswith(".sql.gz")]
