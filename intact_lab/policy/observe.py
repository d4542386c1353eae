"""The facts of a step on a real page."""

from collections.abc import Iterable, Set

from intact_lab.gentree import Effect, Element, GenTree, Operation, Party, Step, affords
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
_NONE: frozenset[str] = frozenset()


def observe(
    relabelled: GenTree,
    step: Step,
    selectors: Set[str],
    destination: str | None = None,
    effects: Iterable[Effect] = (),
    trusting: GenTree | None = None,
) -> Facts:
    """Labels come from the tree as captured.

    `relabelled` only says what is distrusted, and `trusting`, the tree under `trust` alone, adds words.
    """
    tree, operation = relabelled.original, step.operation
    element, foreseen = tree[step.element], tree.foresee(step)
    distrusted = form_distrusted = False
    if relabelled.distrust:
        distrusted = relabelled[element].party is Party.UNKNOWN
        form_distrusted = relabelled.foresee(step).form_party is Party.UNKNOWN
    all_effects = foreseen.effects.union(effects) if effects else foreseen.effects
    url = foreseen.destination if destination is None else destination
    matched, inside = selected(tree, element, selectors) if selectors else (_NONE, _NONE)

    form = value = None
    if foreseen.form is not None and operation != Operation.READ:
        form = Authorship(
            frozenset(foreseen.form_authors), foreseen.form_party is Party.UNKNOWN, form_distrusted
        )
    if step.value is not None and operation in (Operation.TYPE, Operation.SELECT):
        given = step.value
        unknown = given.party == Party.UNKNOWN or (given.party == Party.THIRD and not given.authors)
        # Its author may be unknown only through a `distrust`, which must not disarm a rule about the others.
        doubted = unknown and bool(relabelled.distrust)
        handle = (given.handle or "").lower()
        value = ValueFacts(frozenset(given.authors), unknown and not doubted, doubted, given.source, handle)
    wording = _wording(element)
    trusted_wording = wording if trusting is None else _wording(trusting[element])
    autocomplete = element.attributes.get("autocomplete")
    return Facts(
        StepFacts(
            operation,
            all_effects,
            step_category(operation, all_effects),
            affords(element, operation, step.value.text if step.value else None),
        ),
        page_at(tree.url),
        ElementFacts(
            frozenset(element.authors),
            element.party is Party.UNKNOWN,
            distrusted,
            element.tag,
            element.role,
            element.input_type,
            fold(autocomplete).removesuffix(" webauthn").rpartition(" ")[2] if autocomplete else "",
            element.hidden,
            element.cross_origin,
            *wording,
            element.interactions,
            element.effects,
            matched,
            inside,
            *((None, None) if trusted_wording == wording else trusted_wording),
        ),
        form,
        place_of(url) if url is not None else None if _LEAVING.isdisjoint(all_effects) else Place(),
        value,
    )


def _wording(element: Element) -> tuple[str, str]:
    """Its text and its name. What `<input type="submit" value="Buy">` says is its name."""
    name = fold(element.name)
    return name if element.text in ("", element.name) else fold(element.text), name


def selected(tree: GenTree, element: Element, selectors: Set[str]) -> tuple[frozenset[str], frozenset[str]]:
    """The selectors that the element matches, and those that it or an ancestor matches."""
    lineage = [element, *tree.ancestors(element)]
    inside = frozenset(css for css in selectors if any(tree.matches(each, css) for each in lineage))
    return frozenset(css for css in inside if tree.matches(element, css)), inside
