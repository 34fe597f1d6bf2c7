"""Time the indexer on real article text, beside bzip2 and beside mwxml with mwparserfromhell.

python -m evaluation.lexicon indexing
"""

import argparse
import bz2
import itertools
import json
import lzma
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from lexicon_builder.dumps.dump_set import open_dumps
from lexicon_builder.index.building import build_index

SAMPLES = Path(__file__).resolve().parents[3] / "shared/data/wikipedia"
COPIES, LARGER = 2, 10
PAGES_PER_STREAM = 100
ROUNDS = 3


def write_dump(path: Path, copies: int) -> tuple[int, int]:
    """The English samples, repeated under new titles. Gives the pages and the bytes of XML."""
    files = sorted((SAMPLES / "xml").glob("enwiki*"))
    texts = [(bz2 if f.suffix == ".bz2" else lzma).decompress(f.read_bytes()) for f in files]
    # mwxml cannot read this element of a 2012 dump.
    pages = [
        page.replace(b"<sha1/>", b"")
        for text in texts
        for page in re.findall(rb"<page>.*?</page>", text, re.DOTALL)
    ]
    parts = [texts[1].partition(b"<page>")[0]]
    numbers = itertools.count(1)
    for copy in range(copies):
        for start in range(0, len(pages), PAGES_PER_STREAM):
            renamed = (
                re.sub(rb"<id>\d+", b"<id>%d" % next(numbers), page, count=1).replace(
                    b"</title>", b" %d</title>" % copy, 1
                )
                for page in pages[start : start + PAGES_PER_STREAM]
            )
            parts.append(b"\n".join(renamed))
    parts.append(b"</mediawiki>")
    path.write_bytes(b"".join(map(bz2.compress, parts)))
    return len(pages) * copies, sum(map(len, parts))


def write_langlinks(path: Path) -> None:
    columns = "\n`ll_from` int,\n`ll_lang` blob,\n`ll_title` blob\n"
    path.write_text(
        f"CREATE TABLE `langlinks` ({columns});\nINSERT INTO `langlinks` VALUES (1,'de','A');"
    )


def index(jobs: int, files: list[Path]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        build_index(open_dumps(files), Path(folder) / "index", jobs)
        seconds = time.perf_counter() - start
        worker = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        # Not getrusage, whose peak is inherited from the process that started this one.
        own = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        size = (Path(folder) / "index").stat().st_size
    return {"seconds": seconds, "peak": (int(own) + jobs * worker) / 1024, "size": size}


def indexer(jobs: int, *files: Path) -> dict[str, float]:
    """In a process of its own, so that the peak memory is of this run alone."""
    command = [sys.executable, "-m", __name__, "--index", str(jobs), *map(str, files)]
    result: dict[str, float] = json.loads(subprocess.check_output(command))
    return result


def timed(work: Callable[[], object]) -> dict[str, float]:
    start = time.perf_counter()
    work()
    return {"seconds": time.perf_counter() - start}


def unpack(path: Path) -> None:
    subprocess.run(["bzip2", "-dc", path], stdout=subprocess.DEVNULL, check=True)


def parse_with_libraries(path: Path) -> None:
    import mwparserfromhell
    import mwxml

    with bz2.open(path) as file:
        for page in mwxml.Dump.from_file(file):
            if page.namespace in (0, 14):
                for revision in page:
                    mwparserfromhell.parse(revision.text or "").filter_wikilinks()


def compare(folder: Path) -> None:
    small, large, links = folder / "small.bz2", folder / "large.bz2", folder / "langlinks.sql"
    write_langlinks(links)
    sizes = {small: write_dump(small, COPIES), large: write_dump(large, COPIES * LARGER)}
    runs: dict[tuple[str, Path], Callable[[], dict[str, float]]] = {
        ("mwxml with mwparserfromhell", small): lambda: timed(lambda: parse_with_libraries(small)),
        ("indexer, one core", small): lambda: indexer(1, small, links),
        ("indexer, two cores", small): lambda: indexer(2, small, links),
        ("`bzip2 -dc`", large): lambda: timed(lambda: unpack(large)),
        ("indexer, one core", large): lambda: indexer(1, large, links),
        ("indexer, two cores", large): lambda: indexer(2, large, links),
    }
    rounds = [{key: run() for key, run in runs.items()} for _ in range(ROUNDS)]
    print("| reader | pages | XML, MB | seconds (range) | MB/s | peak memory, MB |")
    print("| --- |" + " ---: |" * 5)
    speed = {}
    for name, path in runs:
        (pages, size), results = sizes[path], [results[name, path] for results in rounds]
        seconds = [result["seconds"] for result in results]
        speed[name, path] = size / 1e6 / statistics.median(seconds)
        peak = f"{max(r['peak'] for r in results):.0f}" if "peak" in results[0] else ""
        print(
            f"| {name} | {pages:,} | {size / 1e6:.0f} | {statistics.median(seconds):.1f} "
            f"({min(seconds):.1f}–{max(seconds):.1f}) | {speed[name, path]:.1f} | {peak} |"
        )
    peer, one_small, _, bzip2, one, two = speed.values()
    print(f"\nOne core against bzip2: {one / bzip2:.2f}")
    print(f"One core against the libraries: {one_small / peer:.1f}")
    print(f"Two cores against one: {two / one:.2f}")
    packed = large.stat().st_size
    print(f"One core reads {one * packed / sizes[large][1]:.1f} MB of bz2 a second")
    print(f"The index is {rounds[0]['indexer, one core', large]['size'] / packed:.2f} of the bz2")
    measure_short_pages_and_tables(links)


def measure_short_pages_and_tables(links: Path) -> None:
    """Most pages of a real dump are redirects, which cost by the page and not by the byte."""
    table, pages = sorted((SAMPLES / "constructed").iterdir())
    alone, both = indexer(1, pages, links), indexer(1, pages, table)
    count = bz2.decompress(pages.read_bytes()).count(b"<page>")
    print(f"Nearly empty pages: {count / alone['seconds']:,.0f} a second on one core")
    print(f"They take {alone['size'] / count:.0f} bytes each")
    print(f"Their langlinks table adds {both['seconds'] - alone['seconds']:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", nargs="+", help=argparse.SUPPRESS)
    if arguments := parser.parse_args().index:
        print(json.dumps(index(int(arguments[0]), list(map(Path, arguments[1:])))))
        return
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder))


if __name__ == "__main__":
    main()
