"""Get an answer to each question: from the cache, or by requests that are retried and split."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from multiprocessing.pool import ThreadPool

from ontotrans.engines.llm import messages
from ontotrans.engines.llm.messages import Question, tokens_in
from ontotrans.engines.llm.server import Completion, RequestError, Server
from ontotrans.files.cache import ResultCache, digest
from ontotrans.options import LlmOptions

_TRIES_WHILE_BUSY = 5
_TRIES_ALONE = 3  # for a label that cannot be split off any further
_FIRST_WAIT_SECONDS = 0.5  # It doubles with each try.
_LONGEST_WAIT_SECONDS = 300
# When so many labels in a row stay without an answer after all tries, no more are sent.
# A broken request is slow to fail.
_MOST_LOST_IN_A_ROW = {"busy": 8, "broken": 3, "overflow": 8, "garbled": 8}
# A reply may have this many times the estimated tokens. More is a loop.
_REPLY_MARGIN = 3


@dataclass(frozen=True)
class Exchange:
    request: str  # the last message
    reply: str
    translations: Mapping[str, str]  # each text of the request with its answer, or with ""


@dataclass(frozen=True)
class Answer:
    text: str = ""
    exchange: Exchange | None = None
    failure: RequestError | None = None  # why there is no text


@dataclass
class Cost:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    tokens_are_estimated: bool = False


class Client:
    """Answers are given by the key of their question. What was never sent has none."""

    def __init__(
        self, options: LlmOptions, instructions: str, heading: Mapping[str, str], use_cache: bool
    ) -> None:
        self.server = Server(options.url, options.model, options.timeout)
        self.instructions, self.cost = instructions, Cost()
        self.given_up: RequestError | None = None  # the last failure, if there were too many
        self._options, self._heading = options, heading
        setting = options.url.rstrip("/"), options.model, instructions, heading
        self._cache = ResultCache(*setting, is_on=use_cache, folder="replies")
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._lost_in_a_row, self._not_before = 0, 0.0
        self._smallest_overflow = float("inf")  # in estimated tokens

    @property
    def requests_left(self) -> int | None:
        budget = self._options.budget
        return None if budget is None else budget - self.cost.requests

    def stop(self) -> None:
        """Send nothing more until `resume`."""
        self._stopped.set()

    def resume(self) -> None:
        self._stopped.clear()
        self.given_up, self._lost_in_a_row = None, 0

    def batches(self, questions: Iterable[Question]) -> list[list[Question]]:
        return list(messages.batches(questions, self.instructions))

    def saved(self, questions: Iterable[Question]) -> dict[str, Answer]:
        found = self._cache.get(question.key for question in questions)
        stored = self._cache.get({exchange for _, exchange in found.values()})
        exchanges = {key: Exchange(*fields) for key, fields in stored.items()}
        return {k: Answer(text, exchanges[e]) for k, (text, e) in found.items() if e in exchanges}

    def answers(self, batches: Sequence[list[Question]]) -> Iterator[dict[str, Answer]]:
        """Yields the answers to each batch as they come."""
        if not batches:
            return
        # Unlike an executor's, its threads let the program end while a server is still silent.
        with ThreadPool(min(self._options.jobs, len(batches))) as pool:
            try:
                yield from pool.imap_unordered(self._answered, batches)
            except BaseException:
                self.stop()
                raise

    def _answered(
        self, batch: list[Question], failure: RequestError | None = None, tries: int = 1
    ) -> dict[str, Answer]:
        """`failure` is what became of these questions so far."""
        if len(batch) > 1 and _tokens(batch) >= self._smallest_overflow:
            return self._in_halves(batch, failure)
        try:
            found = self._sent_patiently(batch)
        except RequestError as error:
            found, failure = {}, error
            if error.kind == "busy":
                return self._lost(batch, error)
            if error.kind == "overflow" and len(batch) > 1:
                self._smallest_overflow = min(self._smallest_overflow, _tokens(batch))
        else:
            if found is None:  # stopped, or the budget is spent
                failure = failure or self.given_up
                return {q.key: Answer(failure=failure) for q in batch if failure}
            failure = RequestError("garbled", "the reply has no translation of it, or two")
        missing = [question for question in batch if question.key not in found]
        if found:
            return found | (self._answered(missing, failure) if missing else {})
        if len(batch) > 1:
            return self._in_halves(batch, failure)
        if tries == _TRIES_ALONE:
            return self._lost(batch, failure)
        # The same request would mostly fail in the same way.
        return self._answered([replace(batch[0], company={})], failure, tries + 1)

    def _in_halves(self, batch: list[Question], failure: RequestError | None) -> dict[str, Answer]:
        half = len(batch) // 2
        return self._answered(batch[:half], failure) | self._answered(batch[half:], failure)

    def _lost(self, batch: list[Question], failure: RequestError) -> dict[str, Answer]:
        with self._lock:
            self._lost_in_a_row += len(batch)
            if self._lost_in_a_row >= _MOST_LOST_IN_A_ROW[failure.kind]:
                self.given_up = failure
                self.stop()
        return {question.key: Answer(failure=failure) for question in batch}

    def _sent_patiently(self, batch: list[Question]) -> dict[str, Answer] | None:
        """While a server is busy, all threads wait. None if nothing may be sent."""
        failure = None
        for tries in range(_TRIES_WHILE_BUSY):
            if not self._may_send():
                break
            try:
                return self._sent(batch)
            except RequestError as error:
                failure, seconds = error, error.seconds_to_wait
                if seconds is None:
                    seconds = _FIRST_WAIT_SECONDS * 2**tries
                if seconds > _LONGEST_WAIT_SECONDS:
                    cause = f"it asks for a wait of {seconds / 60:.0f} minutes; {error}"
                    raise RequestError("busy", cause) from None
                if error.kind in ("busy", "broken"):
                    self._not_before = max(self._not_before, time.monotonic() + seconds)
                if error.kind != "busy":
                    raise
        if failure:
            raise failure
        return None

    def _may_send(self) -> bool:
        while self.requests_left != 0 and (seconds := self._not_before - time.monotonic()) > 0:
            if self._stopped.wait(seconds):
                break
        with self._lock:
            if self._stopped.is_set() or self.requests_left == 0:
                return False
            self.cost.requests += 1
            return True

    def _sent(self, batch: list[Question]) -> dict[str, Answer]:
        asked = messages.with_ids(batch)
        request = messages.request_text(self._heading, asked)
        expected = sum(question.reply_tokens for question in batch)
        if self._options.dry_run:
            self._count(None, request, expected)
            return {question.key: Answer(question.text) for question in batch}
        reply = self._completed(request, list(asked), expected)
        self._count(reply.tokens, request, tokens_in(reply.text))
        texts = messages.translations_in(reply.text)
        if texts is None:
            cause = "was cut off" if reply.is_cut_off else "is not the JSON that was asked for"
            raise RequestError("garbled", f"the reply {cause}")
        given = {question.text: texts.get(id_, "") for id_, question in asked.items()}
        exchange, name = Exchange(request, reply.text, given), digest(request, reply.text)
        found = {question.key: texts[id_] for id_, question in asked.items() if id_ in texts}
        if found:
            with self._lock:
                self._lost_in_a_row = 0
                self._cache.put({name: astuple(exchange)} | {k: (found[k], name) for k in found})
        return {key: Answer(text, exchange) for key, text in found.items()}

    def _completed(self, request: str, ids: list[str], expected_tokens: int) -> Completion:
        conversation = [
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": request},
        ]
        wishes = {
            "temperature": 0,
            "max_tokens": _REPLY_MARGIN * expected_tokens,
            "response_format": messages.response_format(ids),
        }
        return self.server.complete(conversation, wishes)

    def _count(self, counted: tuple[int, int] | None, request: str, reply_tokens: int) -> None:
        tokens = counted or (tokens_in(self.instructions + request), reply_tokens)
        with self._lock:
            self.cost.input_tokens += tokens[0]
            self.cost.output_tokens += tokens[1]
            self.cost.tokens_are_estimated |= counted is None


def _tokens(batch: Iterable[Question]) -> int:
    return sum(question.tokens for question in batch)
