"""One party's groups in the order of their promise for a goal, and the few that get a call."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.planning.controls import INPUTS, Control, Group, Kind, expects, label_of
from intact_lab.planning.cues import asks_to_tick
from intact_lab.planning.goals import Goal
from intact_lab.planning.intents import Intent
from intact_lab.planning.offers import Offer
from intact_lab.planning.screen import Screen
from intact_lab.planning.subjects import candidates, likelihood
from intact_lab.planning.words import content, share

MAX_FORM = 24
"""The most controls of one form that are considered; some sites put a whole page in one."""
_GLANCE = 6
"""How many are considered at first, where the goal has nothing to put into a form."""
_HIDDEN = 0.25


class Entry(Struct, frozen=True, eq=False):
    """A group as the screen sees it."""

    group: Group
    scores: dict[Control, float]
    """In document order."""
    score: float


def ranked(
    groups: Sequence[Group], goal: Goal, offers: Sequence[Offer], screen: Screen, size: int
) -> list[Entry]:
    """The best groups first. Of each share, only a few times `size` controls get more than a rough score."""
    shares: dict[str, list[Control]] = {"form": [], "text": [], "other": []}
    for group in groups:
        shares[_part(group)] += group.controls
    shares["text"] = candidates(goal.subject, shares["text"])
    reading = replace(goal, text=goal.subject, queries=(content(goal.subject),))
    scores: dict[Control, float] = {}
    for part, aim, depth in (
        ("form", goal, 6),
        ("other", goal, 2 if goal.fills else 10),
        ("text", reading, 3),
    ):
        if (
            kept := _promising(shares[part], aim, screen, depth * size)
            if part != "text" or goal.reads
            else []
        ):
            scores.update(zip(kept, screen.scores(aim, [control.element for control in kept]), strict=True))
    clicks = goal.intent in (Intent.VISIT, Intent.ACT, Intent.DISMISS) and not offers
    limit = _GLANCE if clicks else MAX_FORM
    entries = [_entry(g, scores, goal, offers, limit) for g in groups if any(c in scores for c in g.controls)]
    return sorted(entries, key=lambda entry: (-entry.score, entry.group.controls[0].position))


def shortlist(entries: Sequence[Entry], goal: Goal, size: int) -> list[Entry]:
    """The leading entries, about `size` controls in all. A form is taken whole or not at all.

    Forms, texts and the rest each have a share, so that a long form leaves room for the link to a better one.
    """
    for_forms = 0.7 if goal.fills else 0.5 if goal.intent is Intent.UNKNOWN else 0.2
    room = {"form": size * for_forms, "other": size * (1 - for_forms), "text": size * 0.5}
    chosen = []
    for entry in entries:
        part = _part(entry.group)
        if room[part] >= 0.5:
            chosen.append(entry)
            room[part] -= len(entry.scores)
    return chosen


def whole(entry: Entry, goal: Goal, offers: Sequence[Offer], screen: Screen) -> Entry:
    """`entry` with the controls that a first glance at its form left out."""
    controls = entry.group.controls
    if len(entry.scores) >= min(len(controls), MAX_FORM):
        return entry
    scores = screen.scores(goal, [control.element for control in controls])
    return _entry(entry.group, dict(zip(controls, scores, strict=True)), goal, offers, MAX_FORM)


def _part(group: Group) -> str:
    return "form" if group.of(*INPUTS) else "text" if group.of(Kind.TEXT) else "other"


def _prior(control: Control, goal: Goal) -> float:
    """What speaks for or against a control, whatever it says."""
    element = control.element
    prior = -_HIDDEN * element.hidden
    if goal.intent is Intent.DISMISS:
        prior -= 0.5 * (control.kind is not Kind.BUTTON or element.hidden) + 0.3 * (
            element.text.count(" ") > 5
        )
    if control.kind is Kind.BUTTON and not element.role:
        prior -= 0.15  # Often just a region that listens for the real buttons in it.
    if control.kind is Kind.TOGGLE and share(label_of(element), goal.text) < 0.4:
        # A box that the user did not mention, such as "Stay signed in", is no part of sending a form.
        prior -= 0.6 if goal.spans and goal.fills and not asks_to_tick(goal.text) else 0.25
    if control.kind is Kind.TEXT:
        prior += likelihood(goal.subject, control)
    return prior


def _promising(controls: list[Control], goal: Goal, screen: Screen, count: int) -> list[Control]:
    if len(controls) <= count:
        return controls
    rough = screen.rough_scores(goal, [control.element for control in controls])
    bonus = [goal.fills * (c.kind is Kind.FIELD) + _prior(c, goal) for c in controls]
    order = sorted(range(len(controls)), key=lambda index: -rough[index] - bonus[index])
    return [controls[index] for index in order[:count]]


def _entry(
    group: Group, scores: dict[Control, float], goal: Goal, offers: Sequence[Offer], limit: int
) -> Entry:
    own = {c: scores.get(c, 0.0) + _prior(c, goal) for c in group.controls}
    essential = (Kind.FIELD, Kind.BUTTON) if limit == MAX_FORM else ()
    kept = sorted(own, key=lambda control: -own[control] - 0.3 * (control.kind in essential))[:limit]
    score = max(own.values()) + _fit(group, goal, offers)
    return Entry(group, {control: own[control] for control in own if control in kept}, score)


def _fit(group: Group, goal: Goal, offers: Sequence[Offer]) -> float:
    """How well the form's shape suits the values at hand, whatever its language."""
    fields = [expects(control.element) for control in group.of(Kind.FIELD)]
    if not fields or not (offers or goal.fills):
        return 0.0
    kinds = {offer.kind for offer in offers} | ({"query"} if goal.intent is Intent.SEARCH else set())
    fit = 0.3 * len(kinds.intersection(fields) - {"text"}) - 0.04 * min(abs(len(fields) - len(offers)), 6)
    fit -= 0.15 * max(0, len(goal.spans) - len(fields))
    if "register" in goal.queries:
        kinds |= {"password"}.intersection(fields)  # The user may mean to choose it afterwards.
    for telling, cost in (("password", 0.4), ("query", 0.25), ("message", 0.15)):
        if (telling in fields) != (telling in kinds) and goal.intent is not Intent.UNKNOWN:
            fit -= cost * (0.4 if telling in kinds else 1)
    return fit
