"""What `ledger/reader.js` reports of one document."""

from msgspec import Struct

from intact_lab.gentree.snapshot import Box, WriteKind

Past = tuple[tuple[WriteKind, int, str, int | None], ...]
"""Writes as kind, reference to the call, detail and, for a removal, a reference to the child's maker."""


class Row(Struct, gc=False):
    """One element. Elements go by their numbers, and 0 is none."""

    number: int
    tag: str
    past: int
    parent: int = 0
    host: int = 0
    form: int = 0
    attributes: dict[str, str] = {}
    texts: tuple[tuple[int, str], ...] = ()
    value: str | None = None
    checked: bool = False
    box: Box | None = None
    inset: tuple[float, float] = (0, 0)
    """The left and top borders of a frame element."""
    style: dict[str, str] = {}
    generated: tuple[str, str] = ("", "")
    sheets: tuple[str, ...] = ()
    """The URLs of the stylesheets behind `generated`."""
    delegated: tuple[str, ...] = ()


class Reading(Struct, rename="camel"):
    """A document, or why it could not be read yet."""

    excess: str = ""
    """The limit that it is past."""
    unread: tuple[str, ...] = ()
    """Stylesheets that its origin may not read, whose text must be supplied first."""
    closed_roots: int = 0
    parsings: int | None = None
    """Changes whenever markup may have declared a closed shadow root; `None` while the parser runs."""
    url: str = ""
    base_url: str = ""
    origin: str = ""
    size: tuple[float, float] = (0, 0)
    viewport: Box = (0, 0, 0, 0)
    listens: int = 0
    pasts: tuple[Past, ...] = ()
    rows: tuple[Row, ...] = ()
