"""What a rater is shown: the systems' translations of the same labels, mixed and unnamed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from ontotrans.errors import InputError, OntotransError
from ontotrans.quality.rating.ratings import Item, Rating, rater_key
from ontotrans.review.babelon import digest, plain
from ontotrans.review.details import read_details
from ontotrans.review.language_pair import LanguagePair, choose_pair
from ontotrans.review.store import ReviewStore


@dataclass
class Task:
    item: Item
    path: tuple[str, ...] = ()
    systems: list[str] = field(default_factory=list)  # those that agree are rated at one go


@dataclass(frozen=True)
class Campaign:
    tasks: list[Task]
    pair: LanguagePair
    notices: tuple[str, ...]
    rater: str  # as the earlier ratings spell the name


def make_campaign(
    systems: Mapping[str, Path],
    rater: str,
    sample: int | None,
    target: str | None,
    earlier: Sequence[Rating] = (),
) -> Campaign:
    """Every rater gets the same sample, each in an order of their own."""
    translations: dict[str, dict[tuple[str, str, str], str]] = {}
    paths: dict[tuple[str, str, str], tuple[str, ...]] = {}
    rater, notices = _known_as(rater, earlier)
    for name, path in systems.items():
        file, details = ReviewStore(path).file, read_details(path)
        pair = choose_pair(file, str(path), target)
        target = pair.target or None
        rows = [row for row in file.rows if pair.includes(row) and row.is_live and row.translation]
        if not rows:
            raise InputError(path, "no row has a translation")
        texts = {row.key[:3]: plain(row.translation) for row in rows}
        version = _version_name(name, texts, earlier, {*systems, *translations} - {name})
        if version != name:
            notices.append(
                f'{path} is rated as "{version}", since "{name}" had other translations when it '
                "was rated; those that are the same keep their ratings"
            )
        translations[version] = texts
        # One path for all systems, or a missing one would tell them apart.
        paths |= {row.key[:3]: details.of(row).path for row in rows if details.of(row).path}
        notices += pair.notices
        if edited := sum(bool(row.remarks.was) and row.is_persons_work for row in rows):
            notices.append(f"{path}: {edited} row(s) were corrected, and are rated as they stand")
    shared = set.intersection(*map(set, translations.values()))
    if not shared:
        raise OntotransError("the files have no translated label in common")
    if left := len(set().union(*translations.values())) - len(shared):
        notices.append(f"{left} label(s) are left out, because not every file translates them")
    tasks: dict[Item, Task] = {}
    for key in sorted(shared, key=lambda key: digest(key, 16))[:sample]:
        for name, texts in translations.items():
            item = plain(key[0]), plain(key[1]), key[2], texts[key]
            tasks.setdefault(item, Task(item, paths.get(key, ()))).systems.append(name)
    mixed = sorted(tasks.values(), key=lambda task: digest([rater, *task.item], 16))
    return Campaign(mixed, pair, tuple(notices), rater)


def _known_as(rater: str, earlier: Sequence[Rating]) -> tuple[str, list[str]]:
    """The rater's name in the earlier ratings, and a notice unless it is the one given."""
    names = list(dict.fromkeys(rating.rater for rating in earlier))
    if rater in names or not names:
        return rater, []
    if known := next((name for name in names if rater_key(name) == rater_key(rater)), None):
        return known, [f"{rater} is taken to be {known}, who has rated before"]
    return rater, [f"{rater} is a new rater; the ratings so far are by {', '.join(names)}"]


def _version_name(
    name: str, texts: Mapping[tuple[str, str, str], str], earlier: Sequence[Rating], used: set[str]
) -> str:
    """The system's name, with a number if other translations were rated under it."""
    now = {tuple(map(plain, key)): text for key, text in texts.items()}
    taken = used | {r.system for r in earlier if now.get(r.item[:3], r.item[3]) != r.item[3]}
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if each not in taken)
