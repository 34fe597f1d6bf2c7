"""One request to a server with OpenAI's chat completions, and what each kind of refusal means."""

import email.utils
import json
import os
import re
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

import requests

from ontotrans.errors import ModelError, OntotransError

KEY_VARIABLE = "ONTOTRANS_LLM_KEY"

_SECONDS_TO_CONNECT = 10
_LARGEST_REPLY = 4 << 20  # bytes
_LONGEST_MESSAGE = 200  # characters of a server's own words
# A shorter key, such as "none" or "ollama", is no secret and may be a word of a translation.
_SHORTEST_SECRET = 8
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_OVERFLOW = re.compile(r"context[ _](size|length|window)|too (long|large|many tokens)", re.I)
_UNKNOWN_MODEL = re.compile(
    r"model\b.*\b(not found|not exist)|(invalid|unknown|no such|not a valid) model", re.I
)
# Some servers say these with status 400.
_WRONG_KEY = re.compile(
    r"(invalid|incorrect|valid) api[ _-]?key|api[ _-]?key.{0,9}(valid|expired)", re.I
)
_NO_CHAT = re.compile(r"not support chat|not a chat model", re.I)

# busy: wait, and send the same again. broken: it may be the request's fault, so try a smaller one.
# overflow: it surely is. garbled: the server did its part, and the model did not.
Kind = Literal["busy", "broken", "overflow", "garbled"]


class RequestError(Exception):
    """A request failed, and another may succeed. What no other would mend is a `ModelError`."""

    def __init__(self, kind: Kind, cause: str, seconds_to_wait: float | None = None) -> None:
        super().__init__(cause)
        self.kind, self.seconds_to_wait = kind, seconds_to_wait


@dataclass(frozen=True)
class Completion:
    text: str
    is_cut_off: bool
    tokens: tuple[int, int] | None  # in and out, if the server counts them


class Server:
    def __init__(self, url: str, model: str, timeout: float) -> None:
        self.host = _host_of(url)
        self._url, self._model, self._timeout = url.rstrip("/"), model, timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[ -~]*", self._key):
            raise OntotransError(f"{KEY_VARIABLE} has a character that no key has")
        self._left_out: set[str] = set()  # the optional fields that do not suit this server
        self._threads = threading.local()

    def check(self) -> None:
        """Fails if nothing listens or the key is refused. It sends no label, and costs nothing."""
        try:
            response, body = self._send("GET", "/models", None, _SECONDS_TO_CONNECT)
        except requests.exceptions.SSLError:
            raise ModelError(f"{self.host}: no trusted https connection can be made") from None
        except requests.ConnectionError:
            raise ModelError(
                f"{self.host}: no server answers; start it, or give another --llm-url"
            ) from None
        except (requests.RequestException, RequestError):
            return  # It is there, if slow, and need not have a list of its models.
        if response.status_code == 401 and "scope" not in self._message(body):
            raise self._refused_key(response)

    def complete(self, messages: list[dict[str, str]], wishes: Mapping[str, object]) -> Completion:
        """`wishes` are the fields of the request without which it can do."""
        wishes = {name: value for name, value in wishes.items() if name not in self._left_out}
        request = {"model": self._model, "messages": messages, **wishes}
        try:
            response, body = self._send("POST", "/chat/completions", request, self._timeout)
        except requests.ReadTimeout:
            raise RequestError("broken", f"no reply within {self._timeout:g} s") from None
        except requests.RequestException:
            raise RequestError("busy", "the connection failed") from None
        if response.status_code != 200:
            raise self._refusal(response, self._message(body), wishes)
        return self._completion(body)

    def _send(
        self, method: str, path: str, request: object, timeout: float
    ) -> tuple[requests.Response, bytes]:
        deadline, body = time.monotonic() + timeout, b""
        # Neither the key nor a label follows a redirect.
        with self._session().request(
            method,
            self._url + path,
            json=request,
            timeout=(_SECONDS_TO_CONNECT, timeout),
            allow_redirects=False,
            stream=True,
        ) as response:
            for piece in response.iter_content(1 << 14):
                body += piece
                if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
                    raise RequestError("broken", "the reply does not end")
        return response, body

    def _session(self) -> requests.Session:
        if not hasattr(self._threads, "session"):
            session = self._threads.session = requests.Session()
            session.auth = self._signed  # which also keeps requests from reading ~/.netrc
            # What is meant for this machine does not go through a proxy.
            session.trust_env = not _LOOPBACK.fullmatch(urlsplit(self._url).hostname or "")
        found: requests.Session = self._threads.session
        return found

    def _signed(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _refusal(
        self, response: requests.Response, message: str, wishes: Mapping[str, object]
    ) -> Exception:
        status = response.status_code
        said = f"HTTP {status}" + (f": {message[:_LONGEST_MESSAGE]}" if message else "")
        if status in (401, 403) or (status == 400 and _WRONG_KEY.search(message)):
            return self._refused_key(response)
        if 300 <= status < 400:
            return ModelError(
                f"{self.host} redirects elsewhere (HTTP {status}), which is not followed; "
                "give the server's own address as --llm-url"
            )
        if status < 500 and _UNKNOWN_MODEL.search(message):
            return ModelError(f"{self.host} has no model {self._model} ({said})")
        if status < 500 and _NO_CHAT.search(message):
            return ModelError(f"{self.host}: {self._model} is no model for chats ({said})")
        if status in (404, 405, 501):
            return ModelError(
                f"{self.host} has no model {self._model}, or --llm-url is not its address up to "
                f"and including /v1 ({said})"
            )
        if status == 402 or "insufficient_quota" in message:
            return ModelError(f"{self.host} wants to be paid first ({said})")
        if status in (408, 429, 502, 503, 529):
            return RequestError("busy", said, _retry_after(response))
        if status == 413 or _OVERFLOW.search(message):
            return RequestError("overflow", said)
        named = message.replace("json_schema", "response_format")
        if refused := {name for name in wishes if name in named}:
            self._left_out |= refused
            return RequestError("busy", said, 0)
        return RequestError("broken", said)

    def _refused_key(self, response: requests.Response) -> ModelError:
        # Without the server's words, which often quote a part of the key.
        cause = f"refuses the key in {KEY_VARIABLE}" if self._key else f"wants {KEY_VARIABLE} set"
        return ModelError(f"{self.host} {cause} (HTTP {response.status_code})")

    def _completion(self, body: bytes) -> Completion:
        try:
            reply = json.loads(body)
            choice = reply["choices"][0]
            text = choice["message"].get("content") or ""
            if isinstance(text, list):  # in parts, of which the others are its thoughts
                text = "".join(part["text"] for part in text if part["type"] == "text")
            if not isinstance(text, str):
                raise TypeError
            is_cut_off = choice.get("finish_reason") == "length"
            if is_cut_off and (not text.strip() or "<think>" in text):
                self._left_out.add("max_tokens")  # It thinks first, and needs room for that.
            return Completion(self._without_key(text), is_cut_off, _tokens(reply.get("usage")))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise RequestError("broken", "the reply is no chat completion") from None

    def _message(self, body: bytes) -> str:
        """An error is `{error: {message}}`, `{error: "text"}` or flat, and may stand in a list."""
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            return ""
        reply = reply[0] if isinstance(reply, list) and reply else reply
        error = reply.get("error", reply) if isinstance(reply, dict) else reply
        if isinstance(error, dict):
            kind = f" ({error['type']})" if error.get("type") else ""
            error = f"{error.get('message') or error.get('detail') or ''}{kind}"
        return self._without_key("".join(c if c.isprintable() else " " for c in str(error))).strip()

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "***") if len(self._key) >= _SHORTEST_SECRET else text


def _host_of(url: str) -> str:
    """No error repeats the address, since it may hold a password."""
    try:
        parts = urlsplit(url)
        requests.Request("GET", url).prepare()
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or parts.query or parts.fragment:
        raise OntotransError("--llm-url must be an address such as http://localhost:11434/v1")
    if "@" in parts.netloc:
        raise OntotransError(f"--llm-url must hold no name or password; set {KEY_VARIABLE}")
    return parts.netloc


def _tokens(usage: Any) -> tuple[int, int] | None:
    try:
        return int(usage["prompt_tokens"]), int(usage["completion_tokens"])
    except (LookupError, TypeError, ValueError, OverflowError):
        return None


def _retry_after(response: requests.Response) -> float | None:
    """The header holds either seconds or a date."""
    header = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    try:
        return max(email.utils.parsedate_to_datetime(header).timestamp() - time.time(), 0.0)
    except (ValueError, OverflowError):
        return None
