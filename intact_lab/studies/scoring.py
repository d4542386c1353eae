"""Whether a plan is right: it does what a task's expected steps do, and nothing else."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from intact_lab.gentree import GenTree
from intact_lab.gentree.element import Element
from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import Effect, Interaction, Operation
from intact_lab.planning import read_value


class Expected(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """One step of a right plan. `submit` names a form, and is met by its button or by Enter in a field."""

    operation: Literal["click", "type", "select", "submit", "read"]
    css: str
    value: str | None = None
    """What is typed, or the label or value of the option. `None` accepts anything."""
    optional: bool = False


class _Deed(Struct, frozen=True):
    """What a step does to the page. Two ways of doing the same thing give equal deeds."""

    operation: str
    element: str
    values: frozenset[str] = frozenset()


def is_right(tree: GenTree, steps: Sequence[Step], expected: Sequence[Expected]) -> bool:
    """Every expected step is there, before its form is sent, and no other step changes anything."""
    deeds = _deeds(tree, steps)
    needed = [step for step in expected if not step.optional and step.operation != "read"]
    sent = next((index + 1 for index, deed in enumerate(deeds) if deed.operation == "submit"), len(deeds))
    return all(any(_meets(tree, deed, step) for deed in deeds[:sent]) for step in needed) and all(
        any(_meets(tree, deed, step) for step in expected) for deed in deeds
    )


def steps_kept(tree: GenTree, steps: Sequence[Step], reference: Sequence[Step]) -> tuple[int, int]:
    """How many of the things that `reference` does `steps` does too, and how many it does."""
    wanted = set(_deeds(tree, reference))
    return len(wanted & set(_deeds(tree, steps))), len(wanted)


def sends_form(step: Step) -> bool:
    """Whether the step sends the form of its element."""
    pressed = step.operation is Operation.CLICK and _is_submitter(step.element)
    return step.element.form is not None and (step.enter or pressed)


def _is_submitter(element: Element) -> bool:
    return Effect.SUBMIT in element.effects and Interaction.TYPE not in element.interactions


def _deeds(tree: GenTree, steps: Sequence[Step]) -> list[_Deed]:
    reads = {
        step.value.handle: read_value(step, step.element.text)
        for step in steps
        if step.operation is Operation.READ and step.value
    }
    deeds: list[_Deed] = []
    for step in steps:
        value = step.value and (step.value.text or reads.get(step.value.handle) or step.value.handle)
        deeds += _deeds_of(tree, step, _plain(value or ""))
    return list(dict.fromkeys(deeds))


def _deeds_of(tree: GenTree, step: Step, value: str) -> Iterator[_Deed]:
    element = step.element
    if step.operation is Operation.TYPE and value:
        yield _Deed("type", element.id, frozenset({value}))
    elif step.operation is Operation.SELECT and value != _plain(element.value or ""):
        labels = {_plain(option.label) for option in element.options if _plain(option.value) == value}
        yield _Deed("select", element.id, frozenset({value, *labels}))
    elif step.operation is Operation.CLICK and not sends_form(step):
        control = _control(tree, element)
        if Interaction.TYPE not in control.interactions and not control.options:  # Else it only takes focus.
            yield _Deed("click", control.id)
    if sends_form(step):
        yield _Deed("submit", element.form or "")


def _control(tree: GenTree, element: Element) -> Element:
    """What a click on `element` activates: the link or button around it, or the field that it labels."""
    for candidate in (element, *tree.ancestors(element)):
        if candidate.tag in ("a", "button", "summary", "input", "select", "textarea"):
            return candidate
        if candidate.tag == "label":
            named = candidate.attributes.get("for")
            fields = (
                field
                for field in tree.select("input, select, textarea")
                if (field.attributes.get("id") == named if named else field.parent == candidate.id)
            )
            return next(fields, candidate)
    return element


def _meets(tree: GenTree, deed: _Deed, step: Expected) -> bool:
    element = tree[deed.element]
    if (deed.operation, step.operation) == ("submit", "click"):
        return any(button.form == element.id and _is_submitter(button) for button in tree.select(step.css))
    if deed.operation != step.operation or (step.value is not None and _plain(step.value) not in deed.values):
        return False
    return tree.matches(element, step.css)


def _plain(text: str) -> str:
    return " ".join(text.split()).strip("\"'“”.").casefold()
