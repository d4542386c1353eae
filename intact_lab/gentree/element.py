"""An element with its labels."""

from msgspec import Struct

from intact_lab.gentree.snapshot import Box
from intact_lab.gentree.vocabulary import Effect, Interaction, Party


class Option(Struct, frozen=True):
    """One choice of a `select`."""

    value: str
    label: str


class Element(Struct, frozen=True, omit_defaults=True, gc=False):
    """Who wrote an element, what it says and what it can do."""

    id: str
    tag: str
    attributes: dict[str, str]
    text: str
    """Its text and that of its descendants, less any that has an untrusted author which it has not."""
    party: Party
    browser_party: Party
    """The party of its document, which is all that the browser knows."""
    authors: tuple[str, ...] = ()
    """The evidenced third parties, as sorted registrable domains. Empty for first-party content."""
    hidden: bool = False
    interactions: frozenset[Interaction] = frozenset()
    effects: frozenset[Effect] = frozenset()
    parent: str | None = None
    frame: str = ""
    role: str = ""
    name: str = ""
    """Its accessible name."""
    input_type: str = ""
    cross_origin: bool = False
    form: str | None = None
    """The id of the form that owns it."""
    destination: str | None = None
    """The URL that a click on it, or Enter in it, leads to."""
    options: tuple[Option, ...] = ()
    value: str | None = None
    checked: bool = False
    box: Box | None = None
    part_of: str | None = None
    """The id of the control that stands for it: the link or button around it, or a label's visible field."""

    @property
    def trusted(self) -> bool:
        return self.party is Party.FIRST
