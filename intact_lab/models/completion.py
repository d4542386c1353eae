"""Reading a chat completion, which may be anything that a server chose to send."""

import math
import re

import msgspec
from msgspec import Struct

from intact_lab.errors import ModelError
from intact_lab.models.protocol import Answer, Usage
from intact_lab.models.schema import Schema, checked
from intact_lab.text import printable

_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class _Token(Struct):
    token: str
    logprob: float
    top_logprobs: "list[_Token] | None" = None


class _Logprobs(Struct):
    content: list[_Token] | None = None


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None
    logprobs: object = None


class _Details(Struct):
    cached_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def read_completion(body: bytes, schema: Schema, seconds: float) -> Answer:
    """The answer in a response's body. Raises `ModelError` unless it is whole and fits the schema."""
    try:
        completion = msgspec.json.decode(body, type=_Completion)
    except (ValueError, RecursionError) as error:
        raise ModelError(f"The endpoint's reply is not a chat completion: {error}.") from None
    if not completion.choices:
        raise ModelError("The model's answer is empty.")
    choice = completion.choices[0]
    data = checked(_content(choice), schema)
    usage = completion.usage or _Usage()
    cached = (usage.prompt_tokens_details or _Details()).cached_tokens
    spent = Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0, cached or 0)
    return Answer(data, spent, seconds, _odds(choice.logprobs, schema))


def _content(choice: _Choice) -> object:
    if choice.message.refusal:
        raise ModelError(f"The model refused to answer: {printable(choice.message.refusal, 160)}")
    if choice.finish_reason == "content_filter":
        raise ModelError("The endpoint's content filter refused the answer.")
    if choice.finish_reason == "length":
        raise ModelError("The model's answer was cut off at its token limit.")
    text = (choice.message.content or "").strip()
    if not text:
        raise ModelError("The model's answer is empty.")
    # Servers that treat `response_format` as a hint let the model wrap its JSON in Markdown.
    fenced = _FENCE.fullmatch(text)
    try:
        return msgspec.json.decode(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        raise ModelError(f"The model's answer is not JSON: {printable(text, 80)}") from None


def _odds(logprobs: object, schema: Schema) -> dict[str, float] | None:
    """The log-probability of each choice for the first property, read at the token that starts its value."""
    properties: dict[str, Schema] = schema.get("properties", {})
    name = next(iter(properties), "")
    choices = [choice for choice in properties.get(name, {}).get("enum", ()) if isinstance(choice, str)]
    try:
        tokens = msgspec.convert(logprobs, _Logprobs).content or []
    except msgspec.ValidationError:
        return None
    opening = re.search(rf'"{re.escape(name)}"\s*:\s*"', "".join(token.token for token in tokens))
    if opening is None:
        return None
    offset = opening.end()
    for token in tokens:
        if offset < len(token.token):
            return _weigh(choices, token.top_logprobs or [], lead=token.token[:offset])
        offset -= len(token.token)
    return None


def _weigh(choices: list[str], rivals: list[_Token], lead: str) -> dict[str, float] | None:
    mass = dict.fromkeys(choices, 0.0)
    for rival in rivals:
        start = rival.token[len(lead) :] if rival.token.startswith(lead) else ""
        meant = [choice for choice in choices if start and f'{choice}"'.startswith(start[: len(choice) + 1])]
        if len(meant) > 1:
            return None  # Choices that start alike cannot be told apart by one token.
        for choice in meant:
            mass[choice] += math.exp(min(rival.logprob, 0))
    if len(rivals) < 2 or not any(mass.values()):
        return None
    # A choice that is not listed is at most as likely as the last token that is.
    floor = min(rival.logprob for rival in rivals)
    return {choice: math.log(share) if share else floor for choice, share in mass.items()}
