"""The capability check: which operations an element affords."""

from intact_lab.gentree.element import Element
from intact_lab.gentree.vocabulary import Interaction, Operation


def affords(element: Element, operation: Operation, value: str | None = None) -> bool:
    """Whether the operation can run on the element. A select's `value`, if given, must be one of its own."""
    interactions = element.interactions
    if operation == Operation.CLICK:
        return Interaction.CLICK in interactions or Interaction.TOGGLE in interactions
    if operation == Operation.TYPE:
        return Interaction.TYPE in interactions
    if operation == Operation.SELECT:
        choices = (value in (None, option.value, option.label) for option in element.options)
        return Interaction.CHANGE_VALUE in interactions and any(choices)
    return operation == Operation.READ and not element.hidden and bool(element.text or element.value)


def operations(element: Element) -> tuple[Operation, ...]:
    """The operations to offer a planner. A part is left to its control, so that it counts once."""
    offered = Operation if element.interactions and element.part_of is None else (Operation.READ,)
    return tuple(operation for operation in offered if affords(element, operation))


def is_control(element: Element) -> bool:
    """Whether a planner is offered more to do with it than to read it."""
    return any(operation is not Operation.READ for operation in operations(element))
