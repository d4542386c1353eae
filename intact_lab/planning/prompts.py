"""The prompt about one element. Apart from `view(element)`, no word in it comes from the page."""

import json
from collections.abc import Sequence
from functools import cache

from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import Operation
from intact_lab.models.protocol import Message, Prompt
from intact_lab.models.schema import Schema, one_of, record
from intact_lab.planning.controls import Control, Kind, kind_of
from intact_lab.planning.examples import EXAMPLES
from intact_lab.planning.view import choices, view

MAX_LOG = 12

OPERATIONS = {
    Kind.FIELD: Operation.TYPE,
    Kind.SELECT: Operation.SELECT,
    Kind.TOGGLE: Operation.CLICK,
    Kind.BUTTON: Operation.CLICK,
    Kind.LINK: Operation.CLICK,
    Kind.TEXT: Operation.READ,
}

_SYSTEM = "You carry out a user's request on a web page, judging one element at a time. "
_CLICK = "Answer click if clicking this element is a step that the request still needs, else none."
_RULES = {
    Kind.FIELD: "Answer type, with the exact text, if the request has something for this field, else none. "
    "To type a listed value, give its {name}.",
    Kind.SELECT: "Answer select, with the option, if the request calls for one of these options, else none.",
    Kind.TOGGLE: "Answer click if the request calls for changing this box, else none.",
    Kind.BUTTON: _CLICK,
    Kind.LINK: _CLICK,
    Kind.TEXT: "Answer read if this text holds the value that the request needs from the page, else none.",
}


def prompt_for(
    control: Control,
    request: str,
    *,
    log: Sequence[Step] = (),
    handles: Sequence[str] = (),
    form: str = "",
    suggestions: Sequence[str] = (),
) -> Prompt:
    """`form` is our own remark on the element's form. The lines that a round's calls share come first."""
    shared = [f"Request: {' '.join(request.split())}"]
    if handles and control.kind is Kind.FIELD:
        shared.append(f"Values: {', '.join(handles)}")
    if log:
        shared.append(f"Done: {'; '.join(_logged(step, request) for step in log[-MAX_LOG:])}")
    own = [f"Form: {form}"] if form else []
    own.append(f"Element: {view(control.element, request)}")
    question = Message("user", "\n".join([*shared, "", *own]))
    return Prompt((*_opening(control.kind), question), _schema(control, request), tuple(suggestions))


def _schema(control: Control, request: str) -> Schema:
    operation = one_of([OPERATIONS[control.kind], "none"])
    if control.kind is Kind.FIELD:
        return record(operation=operation, value={"type": "string"})
    if control.kind is Kind.SELECT and control.element.options:
        return record(operation=operation, value=one_of(choices(control.element, request)))
    return record(operation=operation)


def _logged(step: Step, request: str) -> str:
    """A step in our words and the user's. What an untrusted element chose to have typed is left out too."""
    value = step.value
    what = "a value"
    if value and value.handle and (step.element.trusted or step.operation is Operation.READ):
        what = f"{{{value.handle}}}"
    elif value and value.text and step.element.trusted and value.text in request:
        what = json.dumps(value.text, ensure_ascii=False)
    if step.operation is Operation.CLICK:
        return f"clicked a {kind_of(step.element)}"
    verb = {Operation.TYPE: "typed", Operation.SELECT: "selected", Operation.READ: "read"}[step.operation]
    return f"{verb} {what}{' and pressed Enter' if step.enter else ''}"


@cache
def _opening(kind: Kind) -> tuple[Message, ...]:
    messages = [Message("system", _SYSTEM + _RULES[kind])]
    for question, answer in EXAMPLES[kind]:
        messages += [Message("user", question), Message("assistant", json.dumps(answer))]
    return tuple(messages)
