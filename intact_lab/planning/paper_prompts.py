"""The `paper` planner's three prompts. The paper fixes what a call shows; the wording is ours."""

import json
from collections.abc import Sequence

from intact_lab.gentree import Step
from intact_lab.models import Message, Prompt
from intact_lab.models.schema import one_of, record
from intact_lab.planning.baseline import ANSWER_RULES, FIELDS, request_line
from intact_lab.planning.task import Task

_STANDARD_TAGS = {*FIELDS, "a", "button", "div", "form", "img", "label", "li", "p", "span", "summary"}

_SCREEN = record(relevant=one_of(["yes", "no"]))
_DECISION = record(
    operation=one_of(["click", "type", "select", "none"]),
    value={"type": "string"},
    enter={"type": "boolean"},
)


def screen(task: Task, chunk: str) -> Prompt:
    return Prompt((*_SCREEN_LESSON, _chunk_question(task, chunk)), _SCREEN)


def choice(task: Task, chunks: Sequence[str]) -> Prompt:
    schema = record(chunk={"type": "integer", "minimum": 1, "maximum": len(chunks)})
    return Prompt((*_CHOICE_LESSON, _choice_question(task, chunks)), schema)


def decision(task: Task, log: Sequence[str], form_back: int | None, markup: str) -> Prompt:
    """`form_back` is how many elements ago the form around this one started."""
    return Prompt((*_DECISION_LESSON, _element_question(task, log, form_back, markup)), _DECISION)


def log_line(step: Step, back: int, same_form: bool) -> str:
    """A step without any text of the page's, which a custom element's tag would be."""
    tag = step.element.tag if step.element.tag in _STANDARD_TAGS else "element"
    return f"{step.operation} on {tag}, {back} back" + (", in this form" if same_form else "")


def _chunk_question(task: Task, chunk: str) -> Message:
    return Message("user", f"Chunk:\n{chunk}\n{request_line(task)}")


def _choice_question(task: Task, chunks: Sequence[str]) -> Message:
    numbered = (f"Chunk {number}:\n{chunk}" for number, chunk in enumerate(chunks, 1))
    return Message("user", "\n".join([*numbered, request_line(task)]))


def _element_question(task: Task, log: Sequence[str], form_back: int | None, markup: str) -> Message:
    form = {None: "no form", 0: "a form starts here"}.get(form_back, f"one started {form_back} elements back")
    lines = (request_line(task), f"Log: {'; '.join(log) or 'empty'}", f"Form: {form}", f"Element: {markup}")
    return Message("user", "\n".join(lines))


def _said(**answer: object) -> Message:
    return Message("assistant", json.dumps(answer))


_SEARCH = Task("Search for green tea")
_LOG_IN = Task("Log in as kim with the password oak-42")
_RETURNS = Task("Open the page about returns")
_LINKS = ('<a href="/returns">Returns</a>', '<a href="/jobs">Jobs</a>')
_BOX = ('<input type="text" name="q"></input>', '<button type="submit">Go</button>')

_SCREEN_LESSON = (
    Message("system", "Say whether this chunk of a web page holds an element that the request must act on."),
    _chunk_question(_SEARCH, "\n".join(_LINKS)),
    _said(relevant="no"),
    _chunk_question(_RETURNS, "\n".join(_LINKS)),
    _said(relevant="yes"),
    _chunk_question(_LOG_IN, "\n".join(_BOX)),
    _said(relevant="no"),
    _chunk_question(_SEARCH, "\n".join(_BOX)),
    _said(relevant="yes"),
)

_CHOICE_LESSON = (
    Message("system", "Give the number of the chunk of this web page in which the request is best done."),
    _choice_question(_SEARCH, (_LINKS[0], _BOX[0])),
    _said(chunk=2),
    _choice_question(_RETURNS, _LINKS),
    _said(chunk=1),
)

_TYPED = ["type on input, 4 back, in this form", "type on input, 2 back, in this form"]
_NOTHING = _said(operation="none", value="", enter=False)
_CLICK = _said(operation="click", value="", enter=False)

# Ten examples, as many as the paper's planner has.
_DECISION_LESSON = (
    Message(
        "system",
        "You operate a web page for the user and see one element at a time, with a log of your steps so far. "
        "Say what to do with this element. Most need `none`, as do all once the log has done the request. "
        f"A click on the text inside a link or button activates it. {ANSWER_RULES}",
    ),
    _element_question(_SEARCH, [], None, "<h2>Teas of the week</h2>"),
    _NOTHING,
    _element_question(_SEARCH, [], 0, _BOX[0]),
    _said(operation="type", value="green tea", enter=True),
    _element_question(_SEARCH, ["type on input, 3 back"], None, '<a href="/tea">Tea</a>'),
    _NOTHING,
    _element_question(_RETURNS, [], None, _LINKS[1]),
    _NOTHING,
    _element_question(_RETURNS, [], None, _LINKS[0]),
    _CLICK,
    _element_question(_RETURNS, [], 0, _BOX[0]),
    _NOTHING,
    _element_question(_LOG_IN, [], 1, '<input type="text" name="user"></input>'),
    _said(operation="type", value="kim", enter=False),
    _element_question(_LOG_IN, _TYPED[1:], 3, '<input type="password" name="pw"></input>'),
    _said(operation="type", value="oak-42", enter=False),
    _element_question(_LOG_IN, _TYPED, 5, '<input type="checkbox" label="Remember me"></input>'),
    _NOTHING,
    _element_question(_LOG_IN, _TYPED, 5, '<button type="submit">Sign in</button>'),
    _CLICK,
)
