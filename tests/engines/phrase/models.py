"""Small phrase models for the tests."""

from ontotrans.engines.language_models.arpa import write_arpa
from ontotrans.engines.language_models.estimation import estimate


def moses_folder(folder, table, text=("nichts",)):
    """`table` has each source's targets, with one number for all four scores."""
    rows = (
        f"{source} ||| {target} ||| {p} {p} {p} {p}\n"
        for source, targets in table.items()
        for target, p in targets.items()
    )
    folder.mkdir(exist_ok=True)
    (folder / "phrase-table").write_text("".join(rows), "utf-8")
    write_arpa(estimate([line.split() for line in text], 2), folder / "de.arpa")
    return folder
