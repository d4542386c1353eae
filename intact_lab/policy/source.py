"""The text of a policy, and the limits on it."""

from pathlib import Path

from intact_lab.bundled import POLICIES
from intact_lab.errors import LimitError
from intact_lab.files import StrPath, read_text

MAX_BYTES = 2**20
MAX_DEPTH = 64
"""Each `and`, `or`, `not`, pair of parentheses and use of a name is a level."""
MAX_SIZE = 250_000
"""Conditions and values in one file, with each use of a name written out."""


def locate(path: StrPath) -> StrPath:
    """The library's policy for a name such as `"read-only"` that is no file here; otherwise the path."""
    library = (each for each in POLICIES.glob("*.intact") if each.stem == path and not Path(path).is_file())
    return next(library, path)


def read_source(path: StrPath) -> str:
    """A policy file's text, as it was saved."""
    return read_text(path, limit=MAX_BYTES, encoding="utf-8")


def normalised(text: str, file: str) -> str:
    """`text` with no byte order mark and one kind of line ending."""
    if len(text) > MAX_BYTES:
        raise LimitError(f"{file} is larger than the limit of {MAX_BYTES >> 20} MiB for a policy.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
