"""The elements that afford an operation, grouped into forms and kept apart by party.

Nothing about a first-party control or group is derived from an untrusted element.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

from msgspec import Struct

from intact_lab.gentree import GenTree, operations
from intact_lab.gentree.element import Element
from intact_lab.gentree.vocabulary import Operation
from intact_lab.planning.offers import kind_named
from intact_lab.planning.reading import typed_value
from intact_lab.planning.words import split_name

MAX_LABEL = 160
_REACH = 4
"""How many levels up a field outside any form looks for the buttons that go with it."""
_TOGGLES = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
_FIELD_KINDS = {"password": "password", "email": "email", "search": "query", "tel": "phone", "date": "date"}
_REGIONS = ("html", "body", "main", "header", "footer", "nav", "form", "label")
_QUERY_NAMES = ("q", "s", "k", "qs", "qt", "kw", "term", "keys")


class Kind(StrEnum):
    FIELD = "field"
    SELECT = "select"
    TOGGLE = "checkbox"
    BUTTON = "button"
    LINK = "link"
    TEXT = "text"


INPUTS = (Kind.FIELD, Kind.SELECT, Kind.TOGGLE)


class Control(Struct, frozen=True, eq=False):
    """An element that a step could be decided on."""

    element: Element
    kind: Kind
    position: int
    """Its place in document order: for sorting, never for a prompt."""


class Group(Struct, frozen=True, eq=False):
    """A form's controls in document order, or one control that stands alone."""

    controls: tuple[Control, ...]
    container: str | None = None
    """The id of the form, or of the element that plays its part."""

    def of(self, *kinds: Kind) -> list[Control]:
        return [control for control in self.controls if control.kind in kinds]


def kind_of(element: Element) -> Kind:
    """What sort of control an element is, if it is one."""
    afforded = operations(element)
    if Operation.TYPE in afforded:
        return Kind.FIELD
    if Operation.SELECT in afforded:
        return Kind.SELECT
    if Operation.CLICK not in afforded:
        return Kind.TEXT
    if element.role in _TOGGLES:
        return Kind.TOGGLE
    href = element.attributes.get("href", "#").strip()
    return (
        Kind.BUTTON
        if href.startswith(("#", "javascript:")) and not href.startswith(("#/", "#!"))
        else Kind.LINK
    )


def label_of(element: Element) -> str:
    """What a person would call the element, from its own text and attributes."""
    attributes = element.attributes
    said = element.name or element.text or attributes.get("placeholder") or attributes.get("title")
    unnamed = "text box" if element.role == "textbox" else ""
    return (said or "")[:MAX_LABEL].strip() or names_of(element) or unnamed


def names_of(element: Element) -> str:
    """What the page's code calls the element."""
    named = ("name", "id", "href", "placeholder", "autocomplete", "itemprop", "rel")
    names = [element.attributes[name][-60:] for name in named if name in element.attributes]
    if not names:
        names.append(element.attributes.get("class", "")[:60])
    return split_name(" ".join(dict.fromkeys(names)))


def words_for(element: Element) -> str:
    """All that it is called, by people and by the page's code."""
    return f"{label_of(element)} {names_of(element)}"


def expects(field: Element) -> str:
    """The kind of value that a field takes, in the terms of `Offer.kind`."""
    if field.input_type in _FIELD_KINDS:
        return _FIELD_KINDS[field.input_type]
    if field.role == "searchbox" or field.attributes.get("name") in _QUERY_NAMES:
        return "query"
    named = kind_named(words_for(field))
    if field.tag == "textarea":
        return "query" if named == "query" else "message"
    return "text" if named in ("password", "message") else named


def owner(element: Element) -> str:
    """The key of its shortlist: empty for first-party content."""
    return "" if element.trusted else f"{element.party} {' '.join(element.authors)}"


def survey(tree: GenTree, reads: str | None, *, focus: bool) -> dict[str, list[Group]]:
    """Each owner's groups.

    Text takes part only if it holds a value of the type that the task `reads`. To `focus` is to click fields.
    """
    owners: dict[str, list[Control]] = defaultdict(list)
    for position, element in enumerate(tree.elements):
        kind = kind_of(element) if element.interactions else Kind.TEXT
        if focus and kind is Kind.FIELD:
            kind = Kind.BUTTON
        if kind is not Kind.TEXT and element.input_type not in ("reset", "file"):
            owners[owner(element)].append(Control(element, kind, position))
        if reads and kind in (Kind.TEXT, Kind.LINK) and _holds(element, reads):
            owners[owner(element)].append(Control(element, Kind.TEXT, position))
    return {key: list(_groups(tree, controls)) for key, controls in owners.items()}


def _holds(element: Element, kind: str) -> bool:
    short = len(element.text) <= MAX_LABEL and element.tag not in _REGIONS
    return short and Operation.READ in operations(element) and bool(typed_value(kind, element.text))


def _lineage(tree: GenTree, element: Element) -> Iterator[Element]:
    while element.parent is not None and (above := tree[element.parent]).frame == element.frame:
        yield (element := above)


def _near(tree: GenTree, element: Element) -> list[str]:
    """The ids of its closest ancestors, not counting untrusted ones if it is trusted."""
    ancestors = (above for above in _lineage(tree, element) if above.trusted or not element.trusted)
    return [above.id for above in islice(ancestors, _REACH) if above.tag != "html"]


def _form(tree: GenTree, element: Element) -> str | None:
    return element.form if element.form and (tree[element.form].trusted or not element.trusted) else None


def _telling(control: Control) -> tuple[bool, int]:
    """How much a text's markup says about what it is."""
    return control.element.tag == "h1", len(control.element.attributes)


def _groups(tree: GenTree, controls: list[Control]) -> Iterator[Group]:
    buttons: dict[str, list[Control]] = defaultdict(list)
    for control in controls:
        if control.kind is Kind.BUTTON:
            form = _form(tree, control.element)
            for container in [form] if form else _near(tree, control.element):
                buttons[container].append(control)

    # A hidden field beside visible ones is a trap for robots, or belongs to another state of the form.
    inputs: dict[tuple[str | None, bool], list[Control]] = defaultdict(list)
    for control in controls:
        if control.kind in INPUTS:
            near = (above for above in _near(tree, control.element) if above in buttons)
            home = _form(tree, control.element) or next(near, None)
            inputs[home, control.element.hidden].append(control)

    taken: set[Control] = set()
    for (home, hidden), members in inputs.items():
        own = [button for button in buttons.get(home or "", ()) if button.element.hidden == hidden]
        if home != members[0].element.form:
            own = [button for button in own if button.position > members[0].position][:4]
        taken.update(members, own)
        yield Group(tuple(sorted(members + own, key=lambda control: control.position)), home)

    # Of links that say and do the same, and of nested texts that are the same, one is enough.
    alone: dict[object, Control] = {}
    for control in controls:
        element = control.element
        if control.kind is Kind.TEXT:
            other = alone.get(element.text, control)
            nested = other.element.id == element.parent and other.element.tag not in ("h1", "a")
            alone[element.text] = control if nested else max(other, control, key=_telling)
        elif control not in taken:
            same = (label_of(element), element.attributes.get("href"), element.hidden)
            alone.setdefault(same if control.kind is Kind.LINK else control, control)
    yield from (Group((control,)) for control in alone.values())
