"""All that Intact Lab asks of a language model."""

from typing import Any, Literal, Protocol, runtime_checkable

from msgspec import Struct

from intact_lab.errors import ModelError


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(Struct, frozen=True):
    """A conversation, and the JSON schema of the object that must answer it."""

    messages: tuple[Message, ...]
    schema: dict[str, Any]
    suggestions: tuple[str, ...] = ()
    """Likely texts for the schema's free string. A model that is better at choosing than at writing may
    keep to them."""


class Usage(Struct, frozen=True):
    """Tokens spent. `cached` is the part of `input` that was served from a prefix cache."""

    input: int = 0
    output: int = 0
    cached: int = 0


class Answer(Struct, frozen=True):
    """A reply that fits the prompt's schema."""

    data: dict[str, Any]
    usage: Usage = Usage()
    seconds: float = 0.0
    odds: dict[str, float] | None = None
    """Where the model exposes them: the log-probability of each choice for the schema's first property."""


@runtime_checkable
class Model(Protocol):
    """A language model. Calls are independent of each other, and may come from several threads at once."""

    @property
    def name(self) -> str: ...

    def answer(self, prompt: Prompt) -> Answer:
        """Raises `ModelError` unless there is a whole answer that fits the schema."""
        ...


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context."""
