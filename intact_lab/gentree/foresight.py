"""What a step is predicted to do, and whose content it involves."""

from msgspec import Struct

from intact_lab.gentree.attribution import NOBODY, authors_of, blame_of, party_of
from intact_lab.gentree.derivation import Derivation
from intact_lab.gentree.element import Element
from intact_lab.gentree.step import Step
from intact_lab.gentree.taxonomy import category, labels
from intact_lab.gentree.vocabulary import Category, Effect, Operation, Party


class Foresight(Struct, frozen=True):
    """A lower bound on what a step does."""

    effects: frozenset[Effect]
    destination: str | None
    """Where the step leads; `None` for typing without Enter."""
    form: Element | None
    """The element's form, whether or not the step submits it."""
    party: Party
    """The least trusted party of the element, its destination, the value and, in a submit, the form."""
    authors: tuple[str, ...]
    form_party: Party = Party.FIRST
    """With `form_authors`, who wrote the form, its fields and its destination."""
    form_authors: tuple[str, ...] = ()

    @property
    def category(self) -> Category:
        return category(self.effects)


def foresee(derivation: Derivation, index: int, step: Step) -> Foresight:
    """The foresight of a step on the element at this position."""
    element, form = derivation.elements[index], derivation.routes.forms.get(index)
    effects: frozenset[Effect] = frozenset() if step.operation == Operation.READ else element.effects
    on_enter = derivation.capabilities.on_enter.get(index)
    if on_enter is None:
        leads = step.operation == Operation.CLICK
    elif leads := step.operation == Operation.TYPE and step.enter:
        effects |= labels(on_enter)[1]

    involved, of_form = derivation.attribution.total[index], derivation.form_blames.get(form, NOBODY)
    if Effect.SUBMIT in effects:
        involved |= of_form
    if step.value is not None:
        involved |= blame_of(step.value.party, step.value.authors)
    return Foresight(
        effects=effects,
        destination=element.destination if leads else None,
        form=None if form is None else derivation.elements[form],
        party=party_of(involved),
        authors=authors_of(involved),
        form_party=party_of(of_form),
        form_authors=authors_of(of_form),
    )
