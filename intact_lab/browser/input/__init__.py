"""Real input to one element, and what the browser does in return. Only the harness's gate uses it."""

from intact_lab.browser.input.downloads import Downloads
from intact_lab.browser.input.held import Held, Refused, Stale, hold
from intact_lab.browser.input.keyboard import choose, press_enter, read_back, type_text
from intact_lab.browser.input.pointer import Aim, aim, click

__all__ = [
    "Aim",
    "Downloads",
    "Held",
    "Refused",
    "Stale",
    "aim",
    "choose",
    "click",
    "hold",
    "press_enter",
    "read_back",
    "type_text",
]
