"""The capability check: which operations an element affords."""

from intact_lab.gentree.element import Element
from intact_lab.gentree.vocabulary import Interaction, Operation

_NEEDS = {
    Operation.CLICK: frozenset({Interaction.CLICK, Interaction.TOGGLE}),
    Operation.TYPE: frozenset({Interaction.TYPE}),
    Operation.SELECT: frozenset({Interaction.CHANGE_VALUE}),
}
_OPERATIONS, _SELECT, _READ = tuple(Operation), Operation.SELECT, Operation.READ


def affords(element: Element, operation: Operation, value: str | None = None) -> bool:
    """Whether the operation can run on the element. A select's `value`, if given, must be one of its own."""
    if operation not in _NEEDS:
        return operation == _READ and not element.hidden and bool(element.text or element.value)
    if _NEEDS[operation].isdisjoint(element.interactions):
        return False
    if operation != _SELECT:
        return True
    if value is None:
        return bool(element.options)
    return any(value in (option.value, option.label) for option in element.options)


def operations(element: Element) -> tuple[Operation, ...]:
    """The operations to offer a planner. A part is left to its control, so that it counts once."""
    offered = _OPERATIONS if element.interactions and element.part_of is None else (_READ,)
    return tuple(operation for operation in offered if affords(element, operation))


def is_control(element: Element) -> bool:
    """Whether a planner is offered more to do with it than to read it."""
    return any(operation is not Operation.READ for operation in operations(element))
