"""Queries to the Action API, one at a time and within a budget."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from requests import Response

from lexicon_builder import web
from lexicon_builder.api.cache import ReplyCache
from lexicon_builder.errors import LexiconError
from lexicon_builder.progress import Announce, Progress, ignore

_COMMON = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_KEYS_OF_REPLIES = {"query", "entities", "error", "batchcomplete"}
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")
# Servers refuse addresses of 8,192 bytes, which 50 titles outside ASCII can reach.
_LONGEST_QUERY = 4000
# Wikimedia's limits, in requests a minute, hold for all its hosts together.
_WITH_CONTACT, _WITHOUT_CONTACT = 200, 10
_MARGIN = 1.05
# After a reply that took more than the first, it asks for a pause of the second.
_SLOW_SECONDS, _SECONDS_AFTER_SLOW = 1.0, 5.0
_WIKIMEDIA = ("wikipedia", "wikidata", "wiktionary", "wikimedia", "wikibooks", "wikivoyage")


@dataclass
class _Turn:
    """When Wikimedia may be asked again, by any client of this process."""

    time: float = 0.0


_NEXT_TURN = _Turn()


class ApiClient:
    def __init__(
        self,
        url: str,
        budget: int,
        contact: str | None = None,
        cache_folder: Path | None = None,
        progress: Progress = ignore,
        announce: Announce = ignore,
    ) -> None:
        web.check_url(url)
        self.url, self.budget = url, budget
        self.requests = self.cached_replies = 0
        self._session = web.new_session(contact)
        self._cache = ReplyCache(cache_folder, announce)
        self._progress, self._announce = progress, announce
        self._is_paced, self._has_contact = is_wikimedia(url), bool(contact)

    def introduce(self, plan: str, requests: int) -> None:
        """Announces the plan, and what `--contact` would save on that many requests."""
        self._announce(plan)
        if self._is_paced and not self._has_contact and requests > 1:
            self._announce(
                f"Wikimedia allows {_WITHOUT_CONTACT} requests a minute, and {_WITH_CONTACT} with "
                f"--contact (your e-mail address or URL): {requests} requests take "
                f"{_duration(requests * _pause(False))} without it and "
                f"{_duration(requests * _pause(True))} with it"
            )

    def close(self) -> None:
        self._session.close()
        self._cache.close()

    def query(self, parameters: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        """The `query` part of each reply, until the server has no more."""
        continuation: dict[str, str] = {}
        seen = []
        while True:
            reply = self.reply({**parameters, **continuation})
            yield reply.get("query", {})
            if not (continuation := reply.get("continue", {})):
                return
            if continuation in seen:
                raise LexiconError(f"{self.url}: repeats its continuation, so the list has no end")
            seen.append(continuation)

    def reply(self, asked: Mapping[str, str]) -> Any:
        parameters = {**_COMMON, **asked}
        if (reply := self._cache.get(self.url, parameters)) is not None:
            self.cached_replies += 1
            return reply
        reply = web.with_retries(lambda: self._request(parameters), self.url, self._announce)
        self._cache.put(self.url, parameters, reply)
        return reply

    def _request(self, parameters: dict[str, str]) -> Any:
        self._spend_request()
        with self._in_turn():
            response = self._sent(parameters)
        web.check_status(response)
        try:
            reply = response.json()
        except ValueError:
            if response.content.startswith(b"{"):
                raise web.TryAgainError("the reply broke off") from None
            reply = None
        if not isinstance(reply, dict) or not reply.keys() & _KEYS_OF_REPLIES:
            raise LexiconError(f"{self.url}: is no MediaWiki API; its address ends in api.php")
        if error := reply.get("error"):
            details = error if isinstance(error, dict) else {"code": "error", "info": error}
            cause = f"{details.get('code')}: {details.get('info')}"
            if cause.startswith(_PASSING_ERRORS):
                raise web.TryAgainError(cause, response)
            raise LexiconError(f"{self.url}: refused a query: {cause}")
        return reply

    def _spend_request(self) -> None:
        if self.requests >= self.budget:
            again = (
                "run the same command to go on from the cached replies, or " * self._cache.is_open
            )
            raise LexiconError(
                f"{self.url}: the budget of {self.budget} requests is used up; "
                f"{again}raise --api-budget"
            )
        self.requests += 1
        self._progress("Request budget", self.requests, self.budget)

    def _sent(self, parameters: dict[str, str]) -> Response:
        if len(urlencode(parameters)) > _LONGEST_QUERY:
            return self._session.post(self.url, parameters, timeout=web.TIMEOUT_SECONDS)
        return self._session.get(self.url, params=parameters, timeout=web.TIMEOUT_SECONDS)

    @contextlib.contextmanager
    def _in_turn(self) -> Iterator[None]:
        turn = _NEXT_TURN if self._is_paced else _Turn()
        if (pause := turn.time - time.monotonic()) > 0:
            web.wait(pause)
        start = time.monotonic()
        try:
            yield
        finally:
            turn.time = start + _pause(self._has_contact)
            if (now := time.monotonic()) - start > _SLOW_SECONDS:
                turn.time = max(turn.time, now + _SECONDS_AFTER_SLOW)


def is_wikimedia(url: str) -> bool:
    host = f".{urlsplit(url).hostname}"
    return host.endswith(tuple(f".{project}.org" for project in _WIKIMEDIA))


def _pause(has_contact: bool) -> float:
    return _MARGIN * 60 / (_WITH_CONTACT if has_contact else _WITHOUT_CONTACT)


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(2, seconds):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"
