"""Models for the intact planner's tests. Each sees what an endpoint would: the prompt and its schema."""

import hashlib
import re

from intact_lab.errors import ModelError
from intact_lab.models import Answer, ScriptedModel
from intact_lab.planning import Task, draft


def shown(prompt):
    return prompt.messages[-1].content.rpartition("Element: ")[2]


def _reply(prompt, acts, value=""):
    properties = prompt.schema["properties"]
    reply = {"operation": properties["operation"]["enum"][0] if acts else "none"}
    if "value" in properties:
        options = properties["value"].get("enum")
        reply["value"] = value if not options or value in options else options[0]
    return reply


def choosing(*ids, failing=(), **values):
    """Acts on the elements with these ids, and gives those in `values` their value."""

    def answer(prompt):
        name = "".join(re.findall(r'^<[^>]* id="([^"]*)"', shown(prompt)))
        if name in failing:
            raise ModelError("The model refused.")
        return _reply(prompt, name in ids or name in values, values.get(name, ""))

    return ScriptedModel(answer)


def eager():
    """Says yes to everything, and leaves every value to our code."""
    return ScriptedModel(lambda prompt: _reply(prompt, True))


def leaning():
    """Like a small model: odds that lean towards yes, and differ from one prompt to the next."""

    def answer(prompt):
        noise = hashlib.sha256(repr(prompt.messages).encode()).digest()[0] / 255
        reply = _reply(prompt, True)
        return Answer(reply, odds={reply["operation"]: -0.1, "none": -1.1 - noise})

    return ScriptedModel(answer)


def planned(tree, request, model, **task):
    return draft(tree, Task(request, **task), model)


def told(steps):
    """Steps as short strings: `q=rye⏎` types and presses Enter, and a bare id is a click or a read."""

    def one(step):
        if step.operation in ("click", "read"):
            return step.element.id
        value = f"{{{step.value.handle}}}" if step.value.handle else step.value.text
        return f"{step.element.id}={value}{'⏎' * step.enter}"

    return [one(step) for step in steps]
