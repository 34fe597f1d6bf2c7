"""Questions as the JSON of a request, and the translations in a reply."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ontotrans.files.cache import digest
from ontotrans.files.text import writable

# Ollama's context has 4,096 tokens unless it is told otherwise, and it cuts what is more in
# silence. The request and its reply must fit, with room for the error of the estimate.
_TOKENS_PER_BATCH = 3200
_LABELS_PER_BATCH = 16
_BYTES_PER_TOKEN = 3.5
# Of a reply: a translation against its source, and the JSON around each.
_GROWTH, _TOKENS_AROUND = 1.6, 16
_ID_DIGITS = 3
_THOUGHTS = re.compile(r"^.*?</think>", re.DOTALL)
_REPLY_START = re.compile(r'\{\s*"translations"|\[\s*\{\s*"(id|text)"')


def tokens_in(text: str) -> int:
    """An estimate, since each model has a vocabulary of its own."""
    return round(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)


@dataclass(frozen=True)
class Question:
    """A text to translate. `about` and `company` are further members of its item in a request."""

    text: str
    about: Mapping[str, object] = field(default_factory=dict)
    # What depends on the other labels of the run. A saved answer holds though this changes.
    company: Mapping[str, object] = field(default_factory=dict)
    is_alone: bool = False  # whether it gets a request of its own

    @cached_property
    def key(self) -> str:
        return digest(self.text, self.about, self.is_alone)

    @cached_property
    def item(self) -> dict[str, object]:
        members = {**self.about, **self.company}
        return {"text": self.text} | {name: value for name, value in members.items() if value}

    @cached_property
    def reply_tokens(self) -> int:
        return round(tokens_in(self.text) * _GROWTH) + _TOKENS_AROUND

    @cached_property
    def tokens(self) -> int:
        return tokens_in(json.dumps(self.item, ensure_ascii=False)) + self.reply_tokens


def batches(questions: Iterable[Question], instructions: str) -> Iterator[list[Question]]:
    """Neighbours stay together, as many as fit into a request."""
    room = _TOKENS_PER_BATCH - tokens_in(instructions)
    batch: list[Question] = []
    used = 0
    for question in questions:
        if question.is_alone:
            yield [question]
            continue
        if batch and (len(batch) == _LABELS_PER_BATCH or used + question.tokens > room):
            yield batch
            batch, used = [], 0
        batch.append(question)
        used += question.tokens
    if batch:
        yield batch


def with_ids(batch: Sequence[Question]) -> dict[str, Question]:
    """The ids have no order, so a model that skips a label cannot count on and shift the rest."""
    found: dict[str, Question] = {}
    for question in batch:
        ids = (f"k{question.key[:length]}" for length in range(_ID_DIGITS, len(question.key) + 1))
        found[next(id_ for id_ in ids if id_ not in found)] = question
    return found


def request_text(heading: Mapping[str, str], asked: Mapping[str, Question]) -> str:
    labels = [{"id": id_, **question.item} for id_, question in asked.items()]
    return json.dumps({**heading, "labels": labels}, ensure_ascii=False)


def response_format(ids: Sequence[str]) -> dict[str, object]:
    def only(**members: object) -> dict[str, object]:
        closed = {"required": list(members), "additionalProperties": False}
        return {"type": "object", "properties": members, **closed}

    item = only(id={"type": "string", "enum": list(ids)}, text={"type": "string"})
    items = {"type": "array", "items": item, "minItems": len(ids), "maxItems": len(ids)}
    schema = {"name": "translations", "schema": only(translations=items)}
    return {"type": "json_schema", "json_schema": schema}


def translations_in(reply: str) -> dict[str, str] | None:
    """By id, without those that were given two texts. None if the reply has no such JSON.

    A server may ignore the schema, so the JSON may stand in a code fence or among other words, or
    be only the list.
    """
    reply = _THOUGHTS.sub("", reply)
    start = _REPLY_START.search(reply)
    try:
        found, _ = json.JSONDecoder().raw_decode(
            reply, (start.start() if start else reply.find("{"))
        )
        items = found if isinstance(found, list) else list(found["translations"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    texts = defaultdict(set)
    for item in items:
        if isinstance(item, dict) and isinstance(item.get("text"), str):
            texts[str(item.get("id"))].add(writable(item["text"]).strip())
    return {id_: its.pop() for id_, its in texts.items() if len(its) == 1}
