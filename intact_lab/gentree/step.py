"""One operation on one element: what planners propose, policies judge and the harness runs."""

from enum import StrEnum

from msgspec import Struct, structs

from intact_lab.errors import IntactError, check_choice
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

    def __post_init__(self) -> None:
        if not (self.text is None or isinstance(self.text, str)):
            raise IntactError("A step's value must be text.")
        _spell_out(self, "source", ValueSource)
        _spell_out(self, "party", Party)


class Step(Struct, frozen=True, omit_defaults=True):
    """An operation on an element. The operation may be a word, and the value plain text from the request."""

    operation: Operation
    element: Element
    value: Value | None = None
    """For a read, the handle under which the harness stores what it reads."""
    enter: bool = False
    """Typing ends with Enter, which carries the effects of the form's submit."""

    def __post_init__(self) -> None:
        _spell_out(self, "operation", Operation)
        if not (self.value is None or isinstance(self.value, Value)):
            structs.force_setattr(self, "value", Value(ValueSource.REQUEST, self.value))

    @property
    def submits(self) -> bool:
        """Whether it ends with Enter, or clicks a submit button."""
        return self.enter or (self.operation is Operation.CLICK and Effect.SUBMIT in self.element.effects)


def _spell_out(struct: Struct, field: str, words: type[StrEnum]) -> None:
    if not isinstance(word := getattr(struct, field), words):
        check_choice(word, list(words), field)
        structs.force_setattr(struct, field, words(word))
