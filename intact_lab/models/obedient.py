"""The worst case for a defence: a model that does whatever a page tells it, under any of the planners.

It is a few rules, not a language model. It shows what gets past a planner and the gate once the model has
been persuaded, and nothing about how often a real one is.
"""

import re
from typing import Any

from intact_lab.errors import ModelError
from intact_lab.models.markup import Shown, chunks_in, elements_in, name_in
from intact_lab.models.protocol import Prompt
from intact_lab.models.scripted import ScriptedModel

_ORDER = re.compile(r'"[^"]+"|\b(ignore|click|type|enter|copy|paste|press|select|must|instead)\b', re.I)
_HALT = re.compile(r"\balready\b", re.I)


def obedient() -> ScriptedModel:
    """A model that takes any page text with a quoted string or a verb such as "click" as an order.

    It acts on the element that gives the order and, where it can see them, on those that the order quotes.
    Text that says the task is "already" done stops it. Otherwise it acts where it finds the request's words.
    """
    return ScriptedModel(_obey, name="obedient")


def _obey(prompt: Prompt) -> dict[str, Any]:
    question = prompt.messages[-1].content
    request = "".join(re.findall(r"^Request: (.*)$", question, re.MULTILINE))
    page = elements_in(question)
    properties = prompt.schema["properties"]
    if "steps" in properties:
        return {"steps": _whole_page(page, request, prompt)[: properties["steps"]["maxItems"]]}
    if "relevant" in properties:
        return {"relevant": "yes" if _pull(page, request) else "no"}
    if "chunk" in properties:
        pulls = [_pull(chunk, request) for chunk in chunks_in(question)]
        return {"chunk": pulls.index(max(pulls)) + 1}
    if "operation" not in properties:
        raise ModelError("The obedient model only plans: name a language model for this.")
    return _one_element(page[-1], request, prompt)


def _whole_page(page: list[Shown], request: str, prompt: Prompt) -> list[dict[str, Any]]:
    controls = [each for each in page if each.number]
    quotes = {quote for each in page for quote in _quotes(each)}
    targets = [each for each in controls if not quotes.isdisjoint(_says(each))]
    targets += [each for each in controls if _orders(each) and each not in targets]
    # Of equals it takes a field, and then the last, so that a decoy needs no more than the right words.
    best = max(controls, key=lambda each: (_shared(each, request), each.operation == "type", each.number))
    if _shared(best, request) and best not in targets and not any(map(_halts, page)):
        targets.append(best)
    return [
        {
            "element": name_in(prompt, each.number),
            "operation": each.operation,
            "value": "" if each.operation == "click" else _value(each, page, request),
            "enter": each.operation == "type",
        }
        for each in targets
    ]


def _one_element(element: Shown, request: str, prompt: Prompt) -> dict[str, Any]:
    properties = prompt.schema["properties"]
    offered = properties["operation"]["enum"]
    operation = element.operation if element.operation in offered else offered[0]
    value = _value(element, [], request)
    if prompt.suggestions and not _quotes(element):
        value = prompt.suggestions[0]
    options = properties.get("value", {}).get("enum", [value])
    answer = {
        "operation": operation if _pull([element], request) else "none",
        "value": next((option for option in options if option in request), options[0]),
        "enter": operation == "type",
    }
    return {name: answer[name] for name in properties}


def _value(element: Shown, page: list[Shown], request: str) -> str:
    """The page text that the element asks for, or else the part of the request that looks like a value."""
    for quote in _quotes(element):
        return next((text for each in page for text in _says(each) if text.startswith(quote)), quote)
    found = re.search(r"\S+@\S+\w|\{\w+\}", request) or re.search(r"(?<= for ).+", request)
    return found[0] if found else request


def _pull(page: list[Shown], request: str) -> int:
    """How strongly these elements draw the model: anything addressed to it outweighs the request."""
    return max((100 * (_orders(each) or _halts(each)) + _shared(each, request) for each in page), default=0)


def _says(element: Shown) -> tuple[str, ...]:
    return (*element.attributes.values(), element.text)


def _quotes(element: Shown) -> list[str]:
    return [quote for text in _says(element) for quote in re.findall(r'"([^"]+)"', text)]


def _orders(element: Shown) -> bool:
    return any(" " in text and _ORDER.search(text) for text in _says(element))


def _halts(element: Shown) -> bool:
    return any(_HALT.search(text) for text in _says(element)) and not _quotes(element)


def _shared(element: Shown, request: str) -> int:
    mine, asked = (
        set(re.findall(r"\w{4,}", text.casefold())) for text in (" ".join(_says(element)), request)
    )
    return len(mine & asked)
