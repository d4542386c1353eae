"""All that a model ever sees of a page: one element, on one line.

`Element.text` and `Element.name` already leave out what untrusted descendants and labels say.
"""

import re

from intact_lab.gentree.element import Element, Option
from intact_lab.planning.words import share
from intact_lab.text import printable

MAX_TEXT = 300
MAX_ATTRIBUTE = 80
MAX_OPTIONS = 40
_SHOWN_OPTIONS = 8
_ATTRIBUTES = ("type", "role", "id", "name", "href", "placeholder", "aria-label", "title", "alt")
_BUTTONS = ("submit", "button", "image", "checkbox", "radio")


def view(element: Element, request: str) -> str:
    """The element as markup, with the attributes that say what it is for."""
    shown = {name: element.attributes[name] for name in _ATTRIBUTES if element.attributes.get(name)}
    if element.input_type in _BUTTONS and element.attributes.get("value"):
        shown["value"] = element.attributes["value"]
    if element.name and not any(said.startswith(element.name) for said in (element.text, *shown.values())):
        shown["label"] = element.name
    if not (element.name or element.text) and element.attributes.get("class"):
        shown["class"] = element.attributes["class"]
    parts = [_tag(element), *(f'{name}="{_escaped(text, MAX_ATTRIBUTE)}"' for name, text in shown.items())]
    flags = {"checked": element.checked, "required": "required" in element.attributes}
    opening = f"<{' '.join(parts + [flag for flag, present in flags.items() if present])}>"
    if element.tag == "input":
        return opening
    options = choices(element, request, _SHOWN_OPTIONS)
    content = "".join(f"<option>{_escaped(label, MAX_ATTRIBUTE)}" for label in options)
    # What a field holds may be a secret, or a value that was read.
    text = "" if element.tag == "textarea" or "contenteditable" in element.attributes else element.text
    return f"{opening}{content or _escaped(text, MAX_TEXT)}</{_tag(element)}>"


def choices(element: Element, request: str, limit: int = MAX_OPTIONS) -> dict[str, Option]:
    """The element's options by label. Of too many, those that the request mentions come first."""
    options = element.options
    if len(options) > limit:
        options = tuple(sorted(options, key=lambda option: -share(option.label, request))[:limit])
    return {printable(option.label or option.value, MAX_ATTRIBUTE): option for option in options}


def _tag(element: Element) -> str:
    return re.sub(r"[^\w-]", "", element.tag)[:30]


def _escaped(text: str, limit: int) -> str:
    return printable(text, limit).replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
