"""One operation on one element: what planners propose, policies judge and the harness runs."""

from msgspec import Struct

from intact_lab.gentree.element import Element
from intact_lab.gentree.vocabulary import Effect, Operation, Party, ValueSource


class Value(Struct, frozen=True, omit_defaults=True):
    """What a step types or selects, with its provenance."""

    source: ValueSource
    text: str | None = None
    """`None` where only the harness may know it: it then looks up `handle`."""
    handle: str | None = None
    """The name of a secret, of a named value or of an earlier read."""
    party: Party = Party.FIRST
    authors: tuple[str, ...] = ()
    """With `party`, who wrote the element that it was read from."""


class Step(Struct, frozen=True, omit_defaults=True):
    """An operation on an element."""

    operation: Operation
    element: Element
    value: Value | None = None
    """For a read, the handle under which the harness stores what it reads."""
    enter: bool = False
    """Typing ends with Enter, which carries the effects of the form's submit."""

    @property
    def submits(self) -> bool:
        """Whether it ends with Enter, or clicks a submit button."""
        return self.enter or (self.operation is Operation.CLICK and Effect.SUBMIT in self.element.effects)
