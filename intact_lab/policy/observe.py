"""The facts of a step on a real page."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from intact_lab.gentree import (
    Effect,
    Element,
    GenTree,
    Operation,
    Party,
    Step,
    Value,
    ValueSource,
    affords,
    operations,
)
from intact_lab.gentree.attribution import Blame, authors_of, party_of
from intact_lab.policy.facts import (
    Authorship,
    ElementFacts,
    Facts,
    Place,
    StepFacts,
    ValueFacts,
    step_category,
)
from intact_lab.policy.globs import fold
from intact_lab.policy.places import page_at, place_of

_LEAVING = frozenset({Effect.SUBMIT, Effect.NAVIGATE, Effect.NAVIGATE_FRAME})
_VALUED = (Operation.TYPE, Operation.SELECT)
_REQUESTED = Value(ValueSource.REQUEST)
_UNKNOWN = Party.UNKNOWN
_NONE: frozenset[str] = frozenset()


class Lens(NamedTuple):
    """All of a policy that bears on the facts of one site's pages."""

    trust: frozenset[str] = _NONE
    distrust: frozenset[str] = _NONE
    selectors: frozenset[str] = _NONE


class Observer:
    """Labels come from the tree as captured. The lens only says what is distrusted, and adds words."""

    def __init__(self, tree: GenTree, lens: Lens) -> None:
        base = tree if lens.trust.issuperset(tree.trust) else tree.original
        self.given = tree
        self.relabelled = base.relabel(lens.trust, lens.distrust.union(tree.distrust))
        self._captured = self.relabelled.original
        self._selectors = lens.selectors
        self._page = page_at(tree.url)

    def facts(self, step: Step, destination: str | None = None, effects: Iterable[Effect] = ()) -> Facts:
        relabelled, operation, value = self.relabelled, step.operation, step.value
        foreseen = self._captured.foresee(step)
        element = foreseen.element
        distrusted = form_distrusted = False
        if relabelled.distrust:
            doubted = relabelled.foresee(step)
            distrusted, form_distrusted = doubted.element.party is _UNKNOWN, doubted.form_party is _UNKNOWN
        all_effects = foreseen.effects.union(effects) if effects else foreseen.effects
        url = foreseen.destination if destination is None else destination
        matched = inside = _NONE
        if self._selectors:
            matched, inside = selected(self._captured, element, self._selectors)

        form = None
        if foreseen.form is not None and operation != Operation.READ:
            form = _form(foreseen.form_blame, form_distrusted)
        text, name = _wording(element)
        trusted_text = trusted_name = None
        if relabelled.trust and (trusted := _wording(self._trusting[element])) != (text, name):
            trusted_text, trusted_name = trusted
        autocomplete = element.attributes.get("autocomplete")
        return Facts(
            _step(operation, all_effects, affords(element, operation, value.text if value else None)),
            self._page,
            ElementFacts(
                frozenset(element.authors) if element.authors else _NONE,
                element.party is _UNKNOWN,
                distrusted,
                element.tag,
                element.role,
                element.input_type,
                fold(autocomplete).removesuffix(" webauthn").rpartition(" ")[2] if autocomplete else "",
                element.hidden,
                element.cross_origin,
                text,
                name,
                element.interactions,
                element.effects,
                matched,
                inside,
                trusted_text,
                trusted_name,
            ),
            form,
            place_of(url) if url is not None else None if _LEAVING.isdisjoint(all_effects) else Place(),
            _value(value.source, value.party, value.authors, value.handle, bool(relabelled.distrust))
            if value and operation in _VALUED
            else None,
        )

    def offered(self, *, reads: bool = False) -> Iterator[tuple[Step, Facts]]:
        """Every operation that the page offers, with values taken to come from the request."""
        for element in self.relabelled:
            for operation in operations(element) if reads or element.interactions else ():
                if reads or operation is not Operation.READ:
                    step = Step(operation, element, _REQUESTED if operation in _VALUED else None)
                    yield step, self.facts(step)
                if operation is Operation.TYPE and element.destination is not None:
                    step = Step(operation, element, _REQUESTED, enter=True)
                    yield step, self.facts(step)

    @cached_property
    def _trusting(self) -> GenTree:
        """A `distrust` takes words away from elements, which must not disarm a rule about those words."""
        tree = self.relabelled
        return self._captured.relabel(tree.trust) if tree.distrust else tree


@lru_cache(maxsize=1024)
def _step(operation: Operation, effects: frozenset[Effect], afforded: bool) -> StepFacts:
    return StepFacts(operation, effects, step_category(operation, effects), afforded)


@lru_cache(maxsize=256)
def _form(blame: Blame, distrusted: bool) -> Authorship:
    return Authorship(frozenset(authors_of(blame)), party_of(blame) is Party.UNKNOWN, distrusted)


@lru_cache(maxsize=256)
def _value(
    source: ValueSource, party: Party, authors: tuple[str, ...], handle: str | None, distrusting: bool
) -> ValueFacts:
    unknown = party == Party.UNKNOWN or (party == Party.THIRD and not authors)
    # Its author may be unknown only through a `distrust`, which must not disarm a rule about the others.
    doubted = unknown and distrusting
    return ValueFacts(frozenset(authors), unknown and not doubted, doubted, source, (handle or "").lower())


def _wording(element: Element) -> tuple[str, str]:
    """Its text and its name. What `<input type="submit" value="Buy">` says is its name."""
    text, name = element.text, element.name and fold(element.name)
    return fold(text) if text and text != element.name else name, name


def selected(tree: GenTree, element: Element, selectors: Set[str]) -> tuple[frozenset[str], frozenset[str]]:
    """The selectors that the element matches, and those that it or an ancestor matches."""
    lineage = [element, *tree.ancestors(element)]
    inside = frozenset(css for css in selectors if any(tree.matches(each, css) for each in lineage))
    return frozenset(css for css in inside if tree.matches(element, css)), inside
