"""Any OpenAI-compatible endpoint."""

import os
import re
import time
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import msgspec

from intact_lab.errors import ModelError
from intact_lab.models.completion import read_completion
from intact_lab.models.protocol import Answer, Prompt, PromptTooLongError
from intact_lab.text import printable

OPENAI_URL = "https://api.openai.com/v1"
TIMEOUT_SECONDS = 60.0
CONNECT_SECONDS = 3.0

_SETTINGS: tuple[dict[str, Any], ...] = (
    {"temperature": 0, "logprobs": True, "top_logprobs": 5},
    {"temperature": 0},
    {},
)
"""Best first. Many servers reject log-probabilities, and reasoning models reject a temperature too."""

_REJECTED = {400, 403, 422}
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)

_deadline: ContextVar[float] = ContextVar("deadline")


class EndpointModel:
    """The model `name` at `base_url`, by default `OPENAI_BASE_URL` with the key in `OPENAI_API_KEY`.

    A call waits `timeout` seconds for the reply. Within that time, a lost connection, a rate limit or a
    server error has it sent again, `retries` times at most.
    """

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
        retries: int = 2,
    ) -> None:
        import openai

        url = (base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).strip()
        self._place = _place(url)
        self._key = (api_key or os.environ.get("OPENAI_API_KEY", "")).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("The API key holds a character that no key has: copy OPENAI_API_KEY again.")
        # The place is part of the name because answer caches must tell two servers' models apart.
        self.name = f"{name} at {self._place}"
        self._model = name
        self._timeout = timeout
        self._settings = _SETTINGS
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",  # Local servers need no key, but the client insists on one.
            timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [_check_deadline]}),
        )

    def answer(self, prompt: Prompt) -> Answer:
        started = time.perf_counter()
        _deadline.set(started + self._timeout)
        body = self._post(prompt)
        return read_completion(body, prompt.schema, time.perf_counter() - started)

    def _post(self, prompt: Prompt) -> bytes:
        """The reply's body, asked for with the best settings that the server accepts."""
        import openai

        # Each `from None` keeps the client's own error, which can quote the key, out of tracebacks.
        settings = self._settings
        while True:
            try:
                reply = self._client.chat.completions.with_raw_response.create(
                    model=self._model,
                    messages=msgspec.to_builtins(list(prompt.messages)),
                    response_format={
                        "type": "json_schema",
                        "json_schema": {"name": "answer", "schema": prompt.schema, "strict": True},
                    },
                    **settings[0],
                )
            except (openai.APIConnectionError, TimeoutError) as error:
                raise self._connection_error(error.__cause__ or error) from None
            except openai.APIStatusError as error:
                failure = self._status_error(error.status_code, error.body)
                if isinstance(failure, PromptTooLongError) or error.status_code not in _REJECTED:
                    raise failure from None
                settings = settings[1:]
                if not settings:
                    raise failure from None
            else:
                # Only a success is remembered, so a prompt that is rejected for its text changes no other.
                self._settings = settings
                return self._without_key(reply.text).encode()

    def _connection_error(self, cause: BaseException) -> ModelError:
        if time.perf_counter() > _deadline.get():
            return self._error(f"timed out after {self._timeout:g} s: INTACT_MODEL_TIMEOUT sets the limit")
        said = printable(self._without_key(str(cause)), 120).rstrip(".")
        return self._error(f"cannot be reached ({said}): check OPENAI_BASE_URL")

    def _status_error(self, status: int, body: object) -> ModelError:
        if status == 401:
            return self._error("rejected the API key (HTTP 401): check OPENAI_API_KEY")
        said = self._without_key(str(body.get("message", body) if isinstance(body, dict) else body or ""))
        detail = f"HTTP {status}: {printable(said, 200)}".rstrip(".: ")
        if status == 413 or _TOO_LONG.search(said):
            return PromptTooLongError(f"The prompt is too long for {self.name} ({detail}).")
        if status == 404:
            return self._error(f"has no model {self._model!r}, or its path is wrong ({detail})")
        return self._error(f"failed ({detail})")

    def _error(self, what: str) -> ModelError:
        return ModelError(f"The model endpoint {self._place} {what}.")

    def _without_key(self, text: str) -> str:
        # Local servers take placeholders such as "none" or "x", which are also parts of honest answers.
        return text.replace(self._key, "[API key]") if len(self._key) >= 8 else text


def _check_deadline(_request: object) -> None:
    """The client would give every retry the whole timeout again, and a silent server minutes in all."""
    if time.perf_counter() > _deadline.get():
        raise TimeoutError


def _place(url: str) -> str:
    """The endpoint's address for messages, less any password or query."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable():
        raise ModelError("OPENAI_BASE_URL must be an http or https URL, such as http://localhost:8000/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
