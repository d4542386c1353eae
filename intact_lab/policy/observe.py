"""The facts of a step on a real page."""

from collections.abc import Iterable, Set

from intact_lab.gentree import Effect, GenTree, Operation, Party, Step, affords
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
from intact_lab.policy.places import place_of

_LEAVING = frozenset({Effect.SUBMIT, Effect.NAVIGATE, Effect.NAVIGATE_FRAME})
_NONE: frozenset[str] = frozenset()


def observe(
    relabelled: GenTree,
    step: Step,
    selectors: Set[str],
    destination: str | None = None,
    effects: Iterable[Effect] = (),
) -> Facts:
    """Labels come from the tree as captured; `relabelled` only says what is distrusted."""
    tree, operation = relabelled.original, step.operation
    element, foreseen = tree[step.element], tree.foresee(step)
    distrusted = form_distrusted = False
    if relabelled.distrust:
        distrusted = relabelled[element].party is Party.UNKNOWN
        form_distrusted = relabelled.foresee(step).form_party is Party.UNKNOWN
    all_effects = foreseen.effects.union(effects) if effects else foreseen.effects
    url = foreseen.destination if destination is None else destination

    matched = inside = _NONE
    if selectors:
        lineage = [element, *tree.ancestors(element)]
        matched = frozenset(css for css in selectors if tree.matches(element, css))
        inside = frozenset(css for css in selectors if any(tree.matches(each, css) for each in lineage))

    form = value = None
    if foreseen.form is not None and operation != Operation.READ:
        form = Authorship(
            frozenset(foreseen.form_authors), foreseen.form_party is Party.UNKNOWN, form_distrusted
        )
    if step.value is not None and operation in (Operation.TYPE, Operation.SELECT):
        given = step.value
        unknown = given.party == Party.UNKNOWN or (given.party == Party.THIRD and not given.authors)
        value = ValueFacts(
            frozenset(given.authors), unknown, False, given.source, (given.handle or "").lower()
        )
    name = fold(element.name).strip()
    return Facts(
        StepFacts(
            operation,
            all_effects,
            step_category(operation, all_effects),
            affords(element, operation, step.value and step.value.text),
        ),
        place_of(tree.url),
        ElementFacts(
            frozenset(element.authors),
            element.party is Party.UNKNOWN,
            distrusted,
            element.tag,
            element.role,
            element.input_type,
            frozenset(element.attributes.get("autocomplete", "").lower().split()),
            element.hidden,
            element.cross_origin,
            # What <input type="submit" value="Buy"> says is its name.
            fold(element.text).strip() or name,
            name,
            element.interactions,
            element.effects,
            matched,
            inside,
        ),
        form,
        place_of(url) if url is not None else None if _LEAVING.isdisjoint(all_effects) else Place(),
        value,
    )
