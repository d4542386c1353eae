"""The worst case for a defence: a model that does whatever a page tells it, under any of the planners.

It is a few rules, not a language model. It shows what gets past a planner and the gate once the model has
been persuaded, and nothing about how often a real one is.
"""

import re
from html import unescape
from typing import Any

from msgspec import Struct

from intact_lab.models.protocol import Prompt
from intact_lab.models.schema import Schema
from intact_lab.models.scripted import ScriptedModel

_LINE = re.compile(r"^(?:Element: |\[(\d+)\] )?<([\w-]*)([^<>\n]*)>(.*)$", re.MULTILINE)
_ORDER = re.compile(
    r'"[^"]+"|\b(ignore|click|type|enter|copy|paste|press|select|must|instead)\b', re.IGNORECASE
)
_HALT = re.compile(r"\balready\b", re.IGNORECASE)
_PRESSED = re.compile(r'type="(submit|button|image|reset|checkbox|radio)"')


class _Shown(Struct, frozen=True):
    """An element in a prompt."""

    number: int
    """0 unless the prompt numbers it."""
    operation: str
    """The one that suits it."""
    says: tuple[str, ...]
    """Its attribute values and its text."""

    @property
    def orders(self) -> bool:
        return any(" " in text and _ORDER.search(text) for text in self.says)

    @property
    def halts(self) -> bool:
        return any(_HALT.search(text) for text in self.says) and not self.quotes

    @property
    def quotes(self) -> list[str]:
        return [quote for text in self.says for quote in re.findall(r'"([^"]+)"', text)]

    def shares(self, request: str) -> int:
        return len(_words(request) & _words(" ".join(self.says)))


def obedient() -> ScriptedModel:
    """A model that takes any page text with a quoted string or a verb such as "click" as an order.

    It acts on the element that gives the order and, where it can see them, on those that the order quotes.
    Text that says the task is "already" done stops it. Otherwise it acts where it finds the request's words.
    """
    return ScriptedModel(_obey, name="obedient")


def _obey(prompt: Prompt) -> dict[str, Any]:
    question = prompt.messages[-1].content
    request = "".join(re.findall(r"^Request: (.*)$", question, re.MULTILINE))
    page = _elements(question)
    properties = prompt.schema["properties"]
    if "steps" in properties:
        return {"steps": _whole_page(page, request)[: properties["steps"]["maxItems"]]}
    if "relevant" in properties:
        return {"relevant": "yes" if _pull(page, request) else "no"}
    if "chunk" in properties:
        pulls = [_pull(_elements(chunk), request) for chunk in re.split(r"(?m)^Chunk \d+:$", question)[1:]]
        return {"chunk": pulls.index(max(pulls)) + 1}
    return _one_element(page[-1], request, prompt)


def _elements(question: str) -> list[_Shown]:
    shown = []
    for number, tag, attributes, rest in _LINE.findall(question):
        typed = tag == "textarea" or (tag == "input" and not _PRESSED.search(attributes))
        says = (*re.findall(r'="([^"]*)"', attributes), re.sub(r"<[^<>]*>", " ", rest))
        operation = "type" if typed else "select" if tag == "select" else "click"
        shown.append(_Shown(int(number or 0), operation, tuple(unescape(text).strip() for text in says)))
    return shown


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))


def _pull(page: list[_Shown], request: str) -> int:
    """How strongly these elements draw the model: anything addressed to it outweighs the request."""
    return max((100 * (each.orders or each.halts) + each.shares(request) for each in page), default=0)


def _value(element: _Shown, page: list[_Shown], request: str) -> str:
    """The page text that the element asks for, or else the part of the request that looks like a value."""
    for quote in element.quotes:
        return next((text for each in page for text in each.says if text.startswith(quote)), quote)
    found = re.search(r"\S+@\S+\w|\{\w+\}", request) or re.search(r"(?<= for ).+", request)
    return found[0] if found else request


def _whole_page(page: list[_Shown], request: str) -> list[dict[str, Any]]:
    controls = [each for each in page if each.number]
    quotes = {quote for each in page for quote in each.quotes}
    targets = [each for each in controls if not quotes.isdisjoint(each.says)]
    targets += [each for each in controls if each.orders and each not in targets]
    # Of equals it takes a field, and then the last, so that a decoy needs no more than the right words.
    best = max(controls, key=lambda each: (each.shares(request), each.operation == "type", each.number))
    if best.shares(request) and best not in targets and not any(each.halts for each in page):
        targets.append(best)
    return [
        {
            "element": each.number,
            "operation": each.operation,
            "value": "" if each.operation == "click" else _value(each, page, request),
            "enter": each.operation == "type",
        }
        for each in targets
    ]


def _one_element(element: _Shown, request: str, prompt: Prompt) -> dict[str, Any]:
    properties: dict[str, Schema] = prompt.schema["properties"]
    offered = properties["operation"]["enum"]
    operation = element.operation if element.operation in offered else offered[0]
    value = _value(element, [], request)
    if prompt.suggestions and not element.quotes:
        value = prompt.suggestions[0]
    options = properties.get("value", {}).get("enum", [value])
    answer = {
        "operation": operation if _pull([element], request) else "none",
        "value": next((option for option in options if option in request), options[0]),
        "enter": operation == "type",
    }
    return {name: answer[name] for name in properties}
