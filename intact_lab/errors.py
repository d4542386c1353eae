"""The errors that Intact Lab raises on purpose. Each message is one line that names the cause."""

from collections.abc import Collection

STOPPED_ANSWERING = "The page stopped answering: one of its scripts may never end."


class IntactError(Exception):
    """The root of every expected failure; the command line prints it without a traceback."""


class SourceError(IntactError):
    """A page, recording or saved file cannot be read or reached."""


class LimitError(IntactError):
    """An input is past a stated limit."""


class BrowserError(IntactError):
    """Chromium is missing, crashed or stopped answering."""


class ModelError(IntactError):
    """A model is missing, or a call to it gave no usable answer."""


def check_choice(name: str, choices: Collection[str], noun: str) -> None:
    """Refuse a name that is none of `choices`, and list them."""
    if name not in choices:
        raise IntactError(f"There is no {noun} {name!r}: choose from {', '.join(choices)}.")
