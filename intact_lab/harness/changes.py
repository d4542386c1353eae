"""Whether an element is still the one that a step was decided on. Pure."""

import re

from intact_lab.gentree import Element, GenTree, Step

# Pages rewrite these as the pointer and the focus move. What they can change that matters, such as a name,
# visibility or a policy's selector, is compared or decided again by itself.
_RESTLESS = re.compile(r"class|style|tabindex|value|aria-.*")


def change(step: Step, before: GenTree, now: GenTree, *, typed: bool = False) -> str | None:
    """How the step's element differs in `now`, or `None`. Once `typed` into, its content is its own."""
    if step.element.id not in now:
        return "The element was removed or replaced."
    old, new = before[step.element.id], now[step.element.id]
    checks = (
        ("was moved into another form", old.form == new.form),
        ("was re-targeted", old.destination == new.destination),
        ("was changed by another author", (old.party, old.authors) == (new.party, new.authors)),
        ("was rewritten", typed or _wording(old) == _wording(new)),
        ("changed what it does", _powers(old) == _powers(new)),
        ("is in a form that changed", not step.submits or _form(before, old) == _form(now, new)),
    )
    return next((f"The element {how}." for how, same in checks if not same), None)


def _wording(element: Element) -> object:
    attributes = {name: text for name, text in element.attributes.items() if not _RESTLESS.fullmatch(name)}
    # A button's or a box's value is what it sends, while a field's is about to be replaced.
    sent = None if "type" in element.interactions else element.attributes.get("value")
    return element.text, element.name, element.options, element.checked, attributes, sent


def _powers(element: Element) -> object:
    return element.interactions, element.effects, element.input_type, element.hidden


def _form(tree: GenTree, element: Element) -> object:
    """What strangers have put into the element's form, which a consent to submit it was given for."""
    if element.form is None:
        return None
    form = tree[element.form]
    return [
        (part.id, part.party, part.authors, part.attributes.get("name"), part.value, part.checked)
        for part in (form, *tree.fields(form))
        if not part.trusted and part.id != element.id
    ]
