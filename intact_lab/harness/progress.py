"""How the steps of a run bear on each other: which repeat, which depend, and when to plan again. Pure."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from intact_lab.gentree import Element, GenTree, Operation, Step, is_control
from intact_lab.harness.records import JudgedStep
from intact_lab.harness.verdicts import address


def without_repeats(steps: Sequence[Step], done: Sequence[JudgedStep], tree: GenTree) -> list[Step]:
    """`steps`, less those that would do again what was done: nobody wants an order placed twice."""
    kept: list[Step] = []
    echo = False
    for step in steps:
        # A new value in a field makes the same button, or the same Enter, a new step.
        sends = step.operation is Operation.CLICK or step.enter
        refilled = sends and any(earlier.operation in (Operation.TYPE, Operation.SELECT) for earlier in kept)
        if refilled or not any(_repeats(step, tree, earlier, anywhere=echo) for earlier in done):
            kept.append(step)
        else:
            echo = True
    return kept


def _repeats(step: Step, tree: GenTree, earlier: JudgedStep, *, anywhere: bool) -> bool:
    if step.operation is not earlier.operation or _input(step) != _input(earlier.step):
        return False
    if earlier.element.id in tree:
        return earlier.element.id == step.element.id
    # A script's "Next" on another page is another step, unless it follows a step that repeats.
    scripted = step.operation is Operation.CLICK and not step.element.destination
    moved = scripted and not anywhere and urlsplit(tree.url).path != urlsplit(earlier.url).path
    return not moved and _identity(step.element) == _identity(earlier.element)


def _input(step: Step) -> object:
    if step.value is None or step.operation is Operation.READ:
        return None
    return step.value.handle or step.value.text, step.enter


def _identity(element: Element) -> object:
    """What stays the same when a page is loaded or drawn again."""
    target = address(element.destination) if element.form else element.destination
    words = element.name if "type" in element.interactions else element.name or element.text
    return (
        element.tag,
        element.authors,
        element.attributes.get("name"),
        element.attributes.get("id"),
        words,
        target,
    )


def depends(step: Step, stopped: Step) -> bool:
    """Whether `step` makes no sense without `stopped`, which did not run.

    A first-party step never depends on a stranger's unless they share a form or a value: otherwise, any
    advert could halt a plan by being declined.
    """
    if stopped.operation is Operation.READ:
        return bool(step.value and stopped.value and step.value.handle == stopped.value.handle)
    element, other = step.element, stopped.element
    if other.form is not None:
        return element.form == other.form and (other.trusted or not element.trusted or step.submits)
    return (element.frame, element.party, element.authors) == (other.frame, other.party, other.authors)


def revealed(step: Step, before: GenTree, now: GenTree) -> bool:
    """Whether a click opened something to act on, such as a menu, by the site or the click's authors."""
    return step.operation is Operation.CLICK and any(
        (element.id not in before or before[element.id].hidden)
        and not element.hidden
        and (
            element.trusted or (element.party, element.authors) == (step.element.party, step.element.authors)
        )
        and is_control(element)
        for element in now.elements
    )
