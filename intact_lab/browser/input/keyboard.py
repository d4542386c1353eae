"""Putting a value into a field, so that no part of it goes anywhere else, and reading it back."""

import contextlib
import re

from intact_lab.browser.cdp import CdpError, Json
from intact_lab.browser.input.held import Held, Refused
from intact_lab.browser.input.pickers import PICKERS, picker_value
from intact_lab.gentree import GenTree

KEY_BY_KEY = 64
"""Longer text, or text of several lines, goes in at once, as a paste would."""

_ENTER = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}
_DELETE = {"key": "Delete", "code": "Delete", "windowsVirtualKeyCode": 46}
_STOLEN = "The field lost the focus, so typing stopped; nothing was sent elsewhere."


async def type_text(held: Held, tree: GenTree, text: str) -> None:
    """Replace what the field holds with `text`."""
    if held.element.input_type in PICKERS:
        await choose(held, text)
        return
    if held.element.tag == "input":
        # In a single line, a line break is Enter, and would submit the form.
        text = re.sub(r"[\r\n]+", " ", text)
    await _focus(held)
    await held.call("selectAll")
    # Chromium sends the page's keys to whichever frame has the focus as they arrive, and a frame in
    # another process can take it at any time. Beside a stranger's frame, the text goes in from inside.
    beside = any(element.frame != held.element.frame and not element.trusted for element in tree.elements)
    for piece in list(text) if 0 < len(text) <= KEY_BY_KEY and text.isprintable() else [text]:
        await _still_focused(held)
        if held.handle.session is held.tab.session and (beside or len(held.tab.sessions) > 1):
            await held.call("insert", piece)
        elif len(piece) == 1 and piece.isprintable():
            await _press(held, _key(piece))
        elif piece:
            await held.handle.session.send("Input.insertText", {"text": piece})
        else:
            await _press(held, _DELETE)


async def press_enter(held: Held) -> None:
    await _still_focused(held)
    await _press(held, _ENTER)
    with contextlib.suppress(CdpError):  # Enter led to another document.
        status = await held.status()
        status.check_form()
        if "keypress" not in status.seen and (status.changed or status.strayed):
            raise Refused("The field lost the focus or was re-targeted as Enter was pressed.")


async def choose(held: Held, value: str) -> None:
    """Select an option of a list, or set a date, a time, a range or a colour."""
    own = _own_value(held, value)
    await _focus(held)
    await _still_focused(held)
    if not await held.call("choose", own):
        raise Refused("The element does not offer that value.")


async def read_back(held: Held, value: str) -> None:
    """Raise unless the field kept `value`. It may format it, as a card number's spaces do."""
    try:
        kept = await held.call("values")
    except CdpError:  # The value alone led to another document.
        return
    if kept is None or _own_value(held, value) in kept:
        return
    if held.element.tag == "select" or not _same_but_for_format(value, "".join(kept)):
        raise Refused("The page did not keep the value: it was reverted, cut short or changed.")


def _own_value(held: Held, choice: str) -> str:
    """`choice` as the element holds it: an option may be named by its label, and a date in words."""
    if held.element.input_type in PICKERS:
        return picker_value(held.element.input_type, choice)
    options = held.element.options
    by_label = (option.value for option in options if option.label == choice)
    return choice if any(option.value == choice for option in options) else next(by_label, choice)


def _same_but_for_format(typed: str, kept: str) -> bool:
    """Masks regroup digits and change case. A lost sign, point or comma is another value."""
    grouping = re.compile(r"[\s\u200b\ufeff()/]|(?<=.)-" + "|," * ("," not in typed))
    return grouping.sub("", typed.casefold()) == grouping.sub("", kept.casefold())


async def _focus(held: Held) -> None:
    try:
        await held.handle.session.send("DOM.focus", {"backendNodeId": held.handle.backend_node_id})
    except CdpError as error:
        raise Refused("The element cannot take the focus.") from error


async def _still_focused(held: Held) -> None:
    status = await held.status()
    if status.changed:
        raise Refused("The field was replaced, moved or re-targeted, so typing stopped.")
    if not status.focused:
        raise Refused(_STOLEN)


def _key(character: str) -> Json:
    code = ord(character.upper()) if character.isascii() and (character.isalnum() or character == " ") else 0
    return {"key": character, "text": character, "windowsVirtualKeyCode": code}


async def _press(held: Held, key: Json) -> None:
    # A frame's own session delivers to that frame, wherever the focus is.
    session = held.handle.session
    down = session.send("Input.dispatchKeyEvent", {**key, "type": "keyDown"})
    session.post("Input.dispatchKeyEvent", {**key, "type": "keyUp", "text": ""})
    await down
