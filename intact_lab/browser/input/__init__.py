"""Real input to one element, and the files that it downloads. Only the harness uses it."""

from intact_lab.browser.input import keyboard, pointer
from intact_lab.browser.input.downloads import Downloads
from intact_lab.browser.input.held import Held, Refused, Stale, hold

__all__ = ["Downloads", "Held", "Refused", "Stale", "hold", "keyboard", "pointer"]
