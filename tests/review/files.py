"""Review files as another program reads and writes them."""

import csv
from dataclasses import replace

from ontotrans.review.babelon import COLUMNS
from ontotrans.review.remarks import parse_remarks


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def row(path, source):
    [found] = [each for each in rows(path) if each["source_value"] == source]
    return found


def states(path):
    return {
        each["source_value"]: (each["translation_value"], each["translation_status"])
        for each in rows(path)
    }


def save(path, records):
    columns = list(dict.fromkeys(column for record in records for column in record))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
    return path


def edit(path, source, text=None, status=None, **cells):
    cells |= {"translation_value": text} if text is not None else {}
    cells |= {"translation_status": status} if status else {}
    save(path, [each | cells if each["source_value"] == source else each for each in rows(path)])


def candidate(source, text, **cells):
    given = [f"ex:{source}", "rdfs:label", "en", source, "de", text, "CANDIDATE", ""]
    return dict(zip(COLUMNS, [*given, "ontotrans (tiny)", "ALGORITHM", ""], strict=True)) | cells


def make(path, translations):
    return save(path, [candidate(source, text) for source, text in translations.items()])


def remarks(found):
    """A row's comment without the reasons for its confidence, which depend on fitted weights."""
    return replace(parse_remarks(found["comment"]), reasons=()).render().removesuffix(".")
