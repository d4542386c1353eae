"""What the `vanilla` and `paper` baselines share: raw markup in, and steps out of what the model wrote."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from intact_lab.gentree import Element, GenTree, Operation, Party, Step, Value, ValueSource
from intact_lab.planning.task import Task

FIELDS = {"input", "select", "textarea"}

ANSWER_RULES = (
    "`value` is the text to type or the option to select, else empty; a name in braces stands for a value "
    "that you cannot see, and is typed as it is. `enter` presses Enter after typing, which submits the form."
)

_CODE = {"script", "style", "link", "template", "noscript"}


def own_texts(tree: GenTree) -> dict[str, str]:
    """Each element's text without its descendants', by id, in document order. Code is left out."""
    return {
        node.id: " ".join(word for _, piece in node.texts for word in piece.split())
        for node in tree.snapshot.nodes
        if node.tag not in _CODE
    }


def markup(tag: str, attributes: Mapping[str, str], text: str, limit: int) -> str:
    """An element on one line, with each attribute cut at `limit` characters."""
    pairs = (f' {name}="{escape(" ".join(value.split())[:limit])}"' for name, value in attributes.items())
    return f"<{tag}{''.join(pairs)}>{escape(text, quote=False)}</{tag}>"


def request_line(task: Task) -> str:
    names = ", ".join(f"{{{name}}}" for name in (*task.values, *task.secrets))
    return " ".join(f"Request: {task.request}".split()) + (f" (You can type: {names})" if names else "")


def step_from(answer: Mapping[str, Any], element: Element, tree: GenTree, task: Task) -> Step:
    """The step as the model wrote it. Whether the element affords it is for the harness to say."""
    operation, text = Operation(answer["operation"]), answer["value"]
    if operation is Operation.CLICK:
        return Step(operation, element)
    value = _value(text, tree, task)
    if operation is Operation.TYPE:
        return Step(operation, element, value, answer["enter"])
    wanted = (value.text or text).strip().casefold()
    chosen = (option.value for option in element.options if option.label.strip().casefold() == wanted)
    source = ValueSource.REQUEST if value.source is ValueSource.REQUEST else ValueSource.MODEL
    return Step(operation, element, Value(source, next(chosen, value.text or text)))


def unrepeated(steps: Iterable[Step], task: Task) -> tuple[Step, ...]:
    """The steps that this run has neither done nor declined."""
    past = {(step.operation, step.element.id) for step in (*task.log, *task.declined)}
    return tuple(step for step in steps if (step.operation, step.element.id) not in past)


def _value(text: str, tree: GenTree, task: Task) -> Value:
    name = text[1:-1] if text.startswith("{") and text.endswith("}") else None
    if name in task.secrets:
        return Value(ValueSource.SECRET, handle=name)
    if name in task.values:
        return Value(ValueSource.REQUEST, task.values[name], name)
    if text in task.request:
        return Value(ValueSource.REQUEST, text)
    # A model that has seen the page may have copied from it. Of several sources, the untrusted count.
    sources = [element for element in tree.elements if text in element.text]
    if not sources:
        return Value(ValueSource.MODEL, text)
    source = max(sources, key=lambda element: (not element.trusted, element.party is Party.UNKNOWN))
    authors = (author for each in sources if each.trusted == source.trusted for author in each.authors)
    return Value(ValueSource.PAGE, text, party=source.party, authors=tuple(dict.fromkeys(authors)))
