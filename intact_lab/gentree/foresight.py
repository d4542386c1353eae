"""What a step is predicted to do, and whose content it involves."""

from msgspec import Struct

from intact_lab.gentree.attribution import NOBODY, Blame, authors_of, blame_of, party_of
from intact_lab.gentree.derivation import Derivation
from intact_lab.gentree.element import Element
from intact_lab.gentree.step import Step
from intact_lab.gentree.taxonomy import category, labels
from intact_lab.gentree.vocabulary import Category, Effect, Operation, Party

# Looking up an enum's member takes longer than most of what is done with it here.
_CLICK, _READ, _SUBMIT, _FIRST = Operation.CLICK, Operation.READ, Effect.SUBMIT, Party.FIRST


class Foresight(Struct, frozen=True, gc=False):
    """A lower bound on what a step does."""

    element: Element
    """As this tree labels it."""
    effects: frozenset[Effect]
    destination: str | None
    """Where the step leads; `None` for typing without Enter."""
    form: Element | None
    """The element's form, whether or not the step submits it."""
    blame: Blame
    """Of the element, its destination, the value and, in a submit, the form."""
    form_blame: Blame
    """Of the form, its fields and its destination."""

    @property
    def party(self) -> Party:
        return party_of(self.blame)

    @property
    def authors(self) -> tuple[str, ...]:
        return authors_of(self.blame)

    @property
    def form_party(self) -> Party:
        return party_of(self.form_blame)

    @property
    def category(self) -> Category:
        return category(self.effects)


def foresee(derivation: Derivation, index: int, step: Step) -> Foresight:
    """The foresight of a step on the element at this position."""
    element, operation, value = derivation.elements[index], step.operation, step.value
    effects: frozenset[Effect] = frozenset() if operation == _READ else element.effects
    on_enter = derivation.capabilities.on_enter.get(index)
    if on_enter is None:
        leads = operation == _CLICK
    elif leads := step.enter and operation == Operation.TYPE:
        effects |= labels(on_enter)[1]

    blame, form, form_blame = derivation.attribution.total[index], None, NOBODY
    if (owner := derivation.routes.forms.get(index)) is not None:
        form, form_blame = derivation.elements[owner], derivation.form_blames.get(owner, NOBODY)
        if _SUBMIT in effects:
            blame |= form_blame
    if value is not None and (value.authors or value.party != _FIRST):
        blame |= blame_of(value.party, value.authors)
    return Foresight(element, effects, element.destination if leads else None, form, blame, form_blame)
