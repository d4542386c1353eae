"""Any OpenAI-compatible endpoint."""

import os
import re
import time
from typing import Any
from urllib.parse import urlsplit

import msgspec

from intact_lab.errors import ModelError
from intact_lab.models.completion import read_completion
from intact_lab.models.protocol import Answer, Prompt, PromptTooLongError
from intact_lab.text import printable

OPENAI_URL = "https://api.openai.com/v1"
CONNECT_SECONDS = 3.0

_SETTINGS: tuple[dict[str, Any], ...] = (
    {"temperature": 0, "logprobs": True, "top_logprobs": 5},
    {"temperature": 0},
    {},
)
"""Best first. Many servers reject log-probabilities, and reasoning models reject a temperature too."""

_REJECTED = {400, 403, 422}
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)


class EndpointModel:
    """The model `name` at `base_url`, by default `OPENAI_BASE_URL` with the key in `OPENAI_API_KEY`.

    A call waits `timeout` seconds for the reply. After a timeout, a lost connection, a rate limit or a
    server error it is sent again, `retries` times at most.
    """

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        timeout: float = 60.0,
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
        )

    def answer(self, prompt: Prompt) -> Answer:
        started = time.perf_counter()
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
            except openai.APITimeoutError:
                raise self._error(f"timed out (the limit is {self._timeout:g} s)") from None
            except openai.APIConnectionError as error:
                cause = printable(self._without_key(str(error.__cause__ or error)), 120).rstrip(".")
                raise self._error(f"cannot be reached ({cause}): check OPENAI_BASE_URL") from None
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
