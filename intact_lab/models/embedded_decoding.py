"""Answers that fit a JSON schema by construction: our code writes the syntax, and the model only chooses.

On a CPU each pass through the network costs as much as 20 tokens of prompt, so the model is consulted only
at the tokens where the remaining choices part.
"""

import json
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from intact_lab.errors import ModelError
from intact_lab.models.schema import Schema

MAX_TEXT_TOKENS = 128
MAX_ITEMS = 16


class Continuation(Protocol):
    """A network that has read a prompt."""

    def encode(self, text: str) -> list[int]: ...

    def decode(self, tokens: Sequence[int]) -> str: ...

    def logits(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """The scores of the next token, given that the answer begins with `tokens`."""
        ...


class Writer:
    """Writes one answer into `text`."""

    def __init__(self, network: Continuation, suggestions: Sequence[str]) -> None:
        self.text = ""
        self.odds: dict[str, float] | None = None
        self._network = network
        self._suggestions = suggestions
        self._first = True

    def write(self, schema: Schema, after: str = "") -> None:
        """Append a value. `after` is the text that will follow it, with which its last token may merge."""
        kind = schema.get("type")
        if "enum" in schema:
            self._pick(schema["enum"], after)
        elif kind == "object":
            self._object(schema["properties"], after)
        elif kind == "array":
            self._array(schema)
        elif kind == "boolean":
            self._pick([True, False], after)
        elif kind == "integer" and "maximum" in schema:
            self._pick(range(schema.get("minimum", 0), schema["maximum"] + 1), after)
        elif kind == "string" and self._suggestions:
            self._pick(self._suggestions, after)
        elif kind == "string":
            self._free_text()
        else:
            raise ModelError(f"The embedded model cannot answer with the schema {json.dumps(schema)[:100]}.")
        self._first = False

    def _object(self, properties: dict[str, Schema], after: str) -> None:
        self.text += "{"
        for number, (name, schema) in enumerate(properties.items(), 1):
            self.text += f"{json.dumps(name)}: "
            last = number == len(properties)
            self.write(schema, "}" + after if last else ",")
            self.text += "" if last else ", "
        self.text += "}"

    def _array(self, schema: Schema) -> None:
        self._first = False
        self.text += "["
        opening = {"object": '{"', "string": '"'}.get(schema["items"].get("type"), "")
        for count in range(schema.get("maxItems", MAX_ITEMS)):
            comma = ", " if count else ""
            if count >= schema.get("minItems", 0) and self._choose([comma + opening, "]}"])[0]:
                break
            self.text += comma
            self.write(schema["items"])
        self.text += "]"

    def _pick(self, values: Sequence[Any], after: str) -> None:
        texts = [json.dumps(value, ensure_ascii=False) for value in values]
        index, odds = self._choose([text + after for text in texts])
        if self._first and odds:
            self.odds = {str(value): score for value, score in zip(values, odds, strict=True)}
        self.text += texts[index]

    def _choose(self, endings: Sequence[str]) -> tuple[int, list[float] | None]:
        """The likeliest ending, and the log-probability of each if a single token tells them all apart."""
        paths = {tuple(self._network.encode(self.text + text)): n for n, text in enumerate(endings)}
        odds = None
        while len(paths) > 1:
            columns = takewhile(lambda column: len(set(column)) == 1, zip(*paths, strict=False))
            shared = tuple(column[0] for column in columns)
            if shared in paths:
                return paths[shared], None
            forks = [path[len(shared)] for path in paths]
            scores = self._network.logits(shared)[forks]
            if len(set(forks)) == len(endings):
                odds = (scores - np.logaddexp.reduce(scores)).tolist()
            best = forks[int(scores.argmax())]
            paths = {path: n for path, n in paths.items() if path[len(shared)] == best}
        return next(iter(paths.values())), odds

    def _free_text(self) -> None:
        opened = self._network.encode(self.text + '"')
        # An empty string's two quotes are one token, which writing the first quote would rule out.
        if self._choose(['"a', '""'])[0]:
            self.text += '""'
            return
        written: list[int] = []
        while len(written) < MAX_TEXT_TOKENS:
            written.append(int(self._network.logits(opened + written).argmax()))
            content, closed, _ = self._network.decode(written).replace("\n", '"').partition('"')
            if closed or not self._network.decode(written[-1:]):
                self.text += json.dumps(content, ensure_ascii=False)
                return
        raise ModelError(f"The embedded model's answer was cut off after {MAX_TEXT_TOKENS} tokens.")
