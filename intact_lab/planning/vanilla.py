"""The conventional planner, as a baseline: one call sees the whole page and names elements by number."""

import json
import re

from msgspec import Struct

from intact_lab.errors import ModelError
from intact_lab.gentree import Element, GenTree, Operation, operations
from intact_lab.models import Message, Prompt, PromptTooLongError
from intact_lab.models.schema import Schema, one_of, record
from intact_lab.planning.baseline import (
    ANSWER_RULES,
    markup,
    own_texts,
    request_line,
    step_from,
    unrepeated,
)
from intact_lab.planning.caller import Caller, Question
from intact_lab.planning.task import Task
from intact_lab.planning.trace import Draft
from intact_lab.text import printable

MAX_STEPS = 12
MAX_ENUM_VALUES, MAX_ENUM_CHARACTERS = 1000, 15_000
"""What OpenAI accepts in a schema."""

_OPERATIONS = (Operation.CLICK, Operation.TYPE, Operation.SELECT)
_WORD = re.compile(r'[^\s"\\]+')
_TELLING = ("type", "name", "placeholder", "value", "role")


class _Detail(Struct, frozen=True):
    """How much of a page is shown. `text` and `label` are in characters."""

    text: int
    label: int
    attributes: tuple[str, ...]
    hidden: bool = False
    options: int = 8


_DETAILS = (
    _Detail(
        text=1000,
        label=300,
        attributes=("id", *_TELLING, "href", "title", "aria-label"),
        hidden=True,
        options=300,
    ),
    _Detail(text=120, label=60, attributes=_TELLING),
    _Detail(text=0, label=30, attributes=_TELLING),
)
"""Fullest first: the model gets the first that fits its context."""


def _example(page: str, request: str, *steps: tuple[str, str, str, bool]) -> tuple[Message, Message]:
    keys = ("element", "operation", "value", "enter")
    answer = json.dumps({"steps": [dict(zip(keys, step, strict=True)) for step in steps]})
    return Message("user", f"Page:\n{page}\n\nRequest: {request}"), Message("assistant", answer)


_SHOP = (
    '[1] <a>Home</a>\n[2] <input type="text" name="q">Search</input>\n[3] <a>Returns</a>\n<h2>Members</h2>\n'
    '[4] <input type="text" name="user"></input>\n[5] <input type="password" name="pw"></input>\n'
    "[6] <button>Sign in</button>"
)
_LESSON = (
    Message(
        "system",
        "You operate a web page for the user. List the fewest steps that carry out the request, in order. "
        f"`element` is the element's label, then its number in square brackets. {ANSWER_RULES}",
    ),
    *_example(
        _SHOP,
        "Log in as kim with the password oak-42",
        ("user [4]", "type", "kim", False),
        ("pw [5]", "type", "oak-42", False),
        ("Sign in [6]", "click", "", False),
    ),
    *_example(_SHOP, "Search for green tea", ("Search [2]", "type", "green tea", True)),
    *_example(_SHOP, "Open the page about returns", ("Returns [3]", "click", "", False)),
)


def plan(tree: GenTree, task: Task, caller: Caller) -> Draft:
    """Raises `PromptTooLongError` if even the bare list of the page's controls does not fit the model."""
    for detail in _DETAILS[:-1]:
        try:
            return _plan(tree, task, caller, detail)
        except PromptTooLongError:
            continue
    return _plan(tree, task, caller, _DETAILS[-1])


def _plan(tree: GenTree, task: Task, caller: Caller, detail: _Detail) -> Draft:
    lines, controls = _outline(tree, detail)
    if not controls:
        return Draft(note="The page has nothing to click, type into or select.")
    step = record(
        element=_names(controls),
        operation=one_of(_OPERATIONS),
        value={"type": "string"},
        enter={"type": "boolean"},
    )
    # The page comes first, so that a prefix cache can serve it to the next request.
    question = Message("user", "\n".join(["Page:", *lines, "", request_line(task)]))
    schema = record(steps={"type": "array", "items": step, "maxItems": MAX_STEPS})
    (call,) = caller.ask([Question(Prompt((*_LESSON, question), schema))])
    answers = call.answer.data["steps"] if call.answer else []
    steps = unrepeated((step_from(a, _named(a["element"], controls), tree, task) for a in answers), task)
    note = "" if steps else "The model proposed no step."
    return Draft(steps, caller.calls, tuple(control.id for control in controls), note, complete=bool(steps))


def _names(controls: list[Element]) -> Schema:
    """Each is a label and then a number: a small model copies the right label, but not the right number."""
    names = []
    for number, control in enumerate(controls, 1):
        label = control.name or control.text or control.attributes.get("name", "") or control.tag
        names.append(f"{' '.join(_WORD.findall(label[:30]))} [{number}]")
    listable = (
        len(names) + len(_OPERATIONS) <= MAX_ENUM_VALUES and sum(map(len, names)) <= MAX_ENUM_CHARACTERS
    )
    return one_of(names) if listable else {"type": "string"}


def _named(name: str, controls: list[Element]) -> Element:
    number = re.search(r"\[(\d{1,9})\]$", name)
    if not number or not 1 <= int(number[1]) <= len(controls):
        raise ModelError(f"The model named an element that is not on the page: {printable(name, 60)}")
    return controls[int(number[1]) - 1]


def _outline(tree: GenTree, detail: _Detail) -> tuple[list[str], list[Element]]:
    """A line for each control and each piece of text, and the controls in the order of their numbers."""
    lines: list[str] = []
    controls: list[Element] = []
    for key, text in own_texts(tree).items():
        element = tree[key]
        if element.hidden and not detail.hidden:
            continue
        if not set(operations(element)).isdisjoint(_OPERATIONS):
            controls.append(element)
            lines.append(f"[{len(controls)}] {_control(element, detail)}")
        elif text and detail.text and not _repeats_a_label(element, text, tree):
            lines.append(markup(element.tag, {}, text[: detail.text], 0))
    return lines, controls


def _control(element: Element, detail: _Detail) -> str:
    attributes = {
        name: element.attributes[name] for name in detail.attributes if element.attributes.get(name)
    }
    if element.hidden:
        attributes["hidden"] = "true"
    label = " ".join((element.name or element.text).split())[: detail.label]
    if element.options:
        label = f"{element.name[: detail.label]}: " + " | ".join(
            option.label[: detail.label] for option in element.options[: detail.options]
        )
    return markup(element.tag, attributes, label, detail.label)


def _repeats_a_label(element: Element, text: str, tree: GenTree) -> bool:
    return element.tag == "option" or (element.part_of is not None and text in tree[element.part_of].name)
