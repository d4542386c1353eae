"""One party's groups in the order of their promise for a goal, and the few that get a call."""

from collections.abc import Sequence

from msgspec import Struct

from intact_lab.planning.controls import INPUTS, Control, Group, Kind, expects
from intact_lab.planning.goals import Goal, Intent
from intact_lab.planning.offers import Offer
from intact_lab.planning.screen import Screen

MAX_FORM = 24
"""The most controls of one form that are considered; some sites put a whole page in one."""
_HIDDEN = 0.25


class Entry(Struct, frozen=True, eq=False):
    """A group as the screen sees it."""

    group: Group
    scores: dict[Control, float]
    """In document order."""
    score: float


def ranked(
    groups: Sequence[Group], goal: Goal, offers: Sequence[Offer], screen: Screen, depth: int
) -> list[Entry]:
    """The best groups first. Only `depth` form controls and `depth` others get more than a rough score."""
    forms = [control for group in groups if group.of(*INPUTS) for control in group.controls]
    others = [control for group in groups if not group.of(*INPUTS) for control in group.controls]
    kept = [*_promising(forms, goal, screen, 2 * depth), *_promising(others, goal, screen, depth)]
    scores = dict(zip(kept, screen.scores(goal, [control.element for control in kept]), strict=True))
    entries = [_entry(group, scores, goal, offers) for group in groups if scores.keys() & group.controls]
    return sorted(entries, key=lambda entry: (-entry.score, entry.group.controls[0].position))


def shortlist(entries: Sequence[Entry], goal: Goal, size: int) -> list[Entry]:
    """The leading entries, about `size` controls in all. A form is taken whole or not at all.

    Forms, texts and the rest each have a share, so that a long form leaves room for the link to a better one.
    """
    for_forms = {Intent.VISIT: 0.2, Intent.ACT: 0.3, Intent.UNKNOWN: 0.5}.get(goal.intent, 0.7)
    room = {"form": size * for_forms, "other": size * (1 - for_forms), "text": size * 0.5}
    chosen = []
    for entry in entries:
        share = "form" if entry.group.of(*INPUTS) else "text" if entry.group.of(Kind.TEXT) else "other"
        if room[share] >= 0.5:
            chosen.append(entry)
            room[share] -= len(entry.scores)
    return chosen


def _promising(controls: list[Control], goal: Goal, screen: Screen, count: int) -> list[Control]:
    if len(controls) <= count:
        return controls
    rough = screen.rough_scores(goal, [control.element for control in controls])
    bonus = [goal.fills * (c.kind is Kind.FIELD) - _HIDDEN * c.element.hidden for c in controls]
    order = sorted(range(len(controls)), key=lambda index: -rough[index] - bonus[index])
    return [controls[index] for index in order[:count]]


def _entry(group: Group, scores: dict[Control, float], goal: Goal, offers: Sequence[Offer]) -> Entry:
    own = {c: scores.get(c, 0.0) - _HIDDEN * c.element.hidden for c in group.controls}
    limit = 6 if goal.intent in (Intent.VISIT, Intent.ACT) and not offers else MAX_FORM
    essential = (Kind.FIELD, Kind.BUTTON) if limit == MAX_FORM else ()
    kept = sorted(own, key=lambda control: -own[control] - 0.3 * (control.kind in essential))[:limit]
    score = max(own.values()) + _fit(group, goal, offers)
    return Entry(group, {control: own[control] for control in own if control in kept}, score)


def _fit(group: Group, goal: Goal, offers: Sequence[Offer]) -> float:
    """How well the form's shape suits the values at hand, whatever its language."""
    fields = [expects(control.element) for control in group.of(Kind.FIELD)]
    if not fields or not (offers or goal.fills):
        return 0.0
    kinds = {offer.kind for offer in offers}
    fit = 0.3 * len(kinds.intersection(fields) - {"text"}) - 0.04 * min(abs(len(fields) - len(offers)), 6)
    for telling, cost in (("password", 0.4), ("query", 0.25), ("message", 0.15)):
        if (telling in fields) != (telling in kinds) and goal.intent is not Intent.UNKNOWN:
            fit -= cost * (0.4 if telling in kinds else 1)
    return fit
