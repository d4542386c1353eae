"""From the votes on a group to its steps. Code decides on scores and structure; no model is asked."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import ValueSource
from intact_lab.planning.controls import INPUTS, Control, Kind, expects, label_of
from intact_lab.planning.cues import forbids_submit, forbids_tick, may_untick
from intact_lab.planning.goals import Goal
from intact_lab.planning.intents import Intent
from intact_lab.planning.matching import suitability, suited
from intact_lab.planning.offers import Offer
from intact_lab.planning.progress import Progress
from intact_lab.planning.screen import Screen
from intact_lab.planning.shortlist import Entry
from intact_lab.planning.votes import SURE, USUAL_LEAN, Vote

_WEIGHT = 8.0
"""What a point of the screen's score is worth in log-odds."""
_PAR = {
    Kind.FIELD: 0.6,
    Kind.SELECT: 0.75,
    Kind.TOGGLE: 0.65,
    Kind.BUTTON: 0.45,
    Kind.LINK: 0.45,
    Kind.TEXT: 0.2,
}
"""The score at which the screen is neither for an element nor against it."""
_PER_VALUE = 2.0
"""What it is worth, in log-odds, that a form has a place for one of the user's values."""
_JUST_THE_FIELD = 1.2
"""A suitability that needs both the right kind and a like name."""


class Choice(Struct, frozen=True):
    """What one group would do for a goal."""

    entry: Entry
    steps: tuple[Step, ...]
    support: float
    sure: bool
    doubts: tuple[Control, ...] = ()
    """Controls whose votes assumed a log that turned out wrong."""

    @property
    def leaves(self) -> bool:
        """Whether the page may be another one afterwards."""
        group, last = self.entry.group, self.steps[-1]
        pressed = any(control.element is last.element for control in group.of(Kind.BUTTON))
        return (
            last.enter or bool(group.of(Kind.LINK)) or (pressed and bool(group.of(Kind.FIELD, Kind.SELECT)))
        )


class Arbiter(Struct, frozen=True):
    """Judges one party's groups for one goal."""

    goal: Goal
    progress: Progress
    screen: Screen
    offers: Sequence[Offer]
    votes: Mapping[Control, Vote]

    def best(self, entries: Sequence[Entry]) -> Choice | None:
        choices = filter(None, map(self._choice, entries))
        return max(choices, key=lambda choice: (choice.sure, choice.support), default=None)

    def _choice(self, entry: Entry) -> Choice | None:
        standing = [vote for vote in self._votes_on(entry, *INPUTS) if self._stands(entry, vote)]
        inputs, doubts = self._distinct(entry, standing)
        others = self._votes_on(entry, Kind.BUTTON, Kind.LINK, Kind.TEXT)
        last = max(
            others, key=lambda vote: (self._stands(entry, vote), self._support(entry, vote)), default=None
        )
        if not inputs:
            return self._alone(entry, last) if last else None
        unspent = self.progress.unspent(self.offers)
        placed = sum(any(offer.met_by(vote.value) for vote in inputs) for offer in unspent)
        support = max(self._support(entry, vote) for vote in inputs) + _PER_VALUE * placed
        if inputs[0].control.element.hidden:
            support -= SURE  # A button that reveals the form is better than typing into it unseen.
        sure = any(vote.sure for vote in inputs)
        return Choice(entry, self._submitted(entry, inputs, last), support, sure, tuple(doubts))

    def _votes_on(self, entry: Entry, *kinds: Kind) -> list[Vote]:
        return [self.votes[c] for c in entry.scores if c.kind in kinds and c in self.votes]

    def _support(self, entry: Entry, vote: Vote) -> float:
        """Above zero, the model and the screen together are for the element."""
        kind = vote.control.kind
        margin, score, par = vote.margin, entry.scores[vote.control], _PAR[kind]
        if kind is Kind.FIELD:
            wanted = self.goal.fills or any(offer.met_by(vote.value) for offer in self.goal.spans)
            score, par = entry.score, par - 0.3 * wanted
            if not (wanted or vote.sure):
                margin = min(margin, USUAL_LEAN)  # A small model finds a query in any request.
        elif self.goal.intent is Intent.DISMISS or (self.goal.fills and kind is Kind.LINK):
            par += 0.15  # Such a goal's queries include the usual wordings, so a right element scores high.
        return margin + _WEIGHT * (score - par)

    def _stands(self, entry: Entry, vote: Vote) -> bool:
        """Once the request looks served, it takes a sure answer, or just the field for a value left over."""
        element = vote.control.element
        if vote.margin <= -SURE or self.progress.repeats(self.goal, element):
            return False
        if element.checked and (element.role == "radio" or not may_untick(self.goal.text, sure=vote.sure)):
            return False
        if vote.sure:
            return True
        unticked = vote.control.kind is Kind.TOGGLE and not element.checked
        if unticked and forbids_tick(self.progress.task.request, label_of(element)):
            return False
        if self.goal.intent in (Intent.VISIT, Intent.DISMISS) and vote.value and vote.value.handle:
            return False
        if self.progress.open:
            return self._support(entry, vote) > 0
        left = (offer for offer in self.progress.unspent(self.offers) if offer.met_by(vote.value))
        return any(suitability(offer, element, self.screen) > _JUST_THE_FIELD for offer in left)

    def _alone(self, entry: Entry, vote: Vote) -> Choice | None:
        """A link, a text, or a button with no step on the rest of its form."""
        group, support = entry.group, self._support(entry, vote)
        if group.of(*INPUTS) and self._forbidden(vote):
            return None
        if self.progress.began(self.goal, group) and self.goal.intent in (Intent.SEND, Intent.SEARCH):
            due = vote.margin > -SURE and not self.progress.repeats(self.goal, vote.control.element)
            return Choice(entry, (vote.step,), support + SURE, vote.sure) if due else None
        if not self._stands(entry, vote):
            return None
        empty = bool(group.of(Kind.FIELD)) and not self.progress.began(self.goal, group)
        pointless = self.progress.unspent(self.goal.spans) or self.goal.intent is Intent.SEARCH
        if empty and not vote.sure and (pointless or support < _PER_VALUE):
            return None
        doubts = (vote.control,) if empty and vote.sure and not vote.redone else ()
        return Choice(entry, (vote.step,), support, vote.sure, doubts)

    def _forbidden(self, button: Vote | None) -> bool:
        label = label_of(button.control.element) if button and button.sure else ""
        return forbids_submit(self.progress.task.request, label)

    def _distinct(self, entry: Entry, votes: list[Vote]) -> tuple[list[Vote], list[Control]]:
        """Each vote assumed that its value was still free, and that no other radio button had been picked."""
        typed = {vote.value.text for vote in votes if vote.value}
        split = [o.value for o in self.offers if o.kind != "query" and o.variants and typed >= {*o.variants}]
        votes = [vote for vote in votes if vote.sure or vote.value not in split]
        winners: dict[object, Vote] = {}
        losers = []
        for vote in sorted(votes, key=lambda vote: (vote.redone, -self._claim(entry, vote))):
            if winners.setdefault(_contested(vote), vote) is not vote and vote.control.kind is Kind.FIELD:
                losers.append(vote)
        kept = list(winners.values())
        free = self.progress.unspent(self.offers, [vote.step for vote in kept])
        doubts = []
        for vote in losers:
            element, rival = vote.control.element, winners[_contested(vote)].control.element
            confirms = expects(element) == expects(rival) in ("password", "email")
            if confirms or (vote.redone and vote.sure):
                kept.append(vote)
            elif not vote.redone and (vote.sure or suited(free, element, self.screen, self.goal.text)):
                doubts.append(vote.control)
        return sorted(kept, key=lambda vote: vote.control.position), doubts

    def _claim(self, entry: Entry, vote: Vote) -> float:
        offer = next((offer for offer in self.offers if offer.met_by(vote.value)), None)
        fit = suitability(offer, vote.control.element, self.screen) if offer else 0
        return vote.margin + _WEIGHT * (fit + entry.scores[vote.control] * (0.25 if offer else 1))

    def _submitted(self, entry: Entry, inputs: list[Vote], button: Vote | None) -> tuple[Step, ...]:
        """The inputs' steps and, where it is called for, a click on the button or Enter in a field."""
        steps = tuple(vote.step for vote in inputs)
        if self._forbidden(button):
            return steps
        if button and button.sure:
            return (*steps, button.step)
        typed = [vote.step for vote in inputs if vote.control.kind is Kind.FIELD]
        refused = button is not None and button.margin <= -SURE
        if self.goal.intent not in (Intent.SEARCH, Intent.SEND) and (
            self.goal.intent is Intent.FILL or refused or not (typed or self.goal.intent is Intent.ACT)
        ):
            return steps
        lines = [step for step in typed if step.element.tag == "input"]
        # Enter presses the form's own default button, which is a better guess than a doubtful vote.
        enter_works = bool(lines and lines[-1].element.form)
        if button and not refused and not (enter_works and self._support(entry, button) <= 0):
            return (*steps, button.step)
        if not lines:
            return steps
        return (*(step for step in steps if step != lines[-1]), replace(lines[-1], enter=True))


def _contested(vote: Vote) -> object:
    element = vote.control.element
    if vote.control.kind is Kind.FIELD and vote.value and vote.value.source is not ValueSource.MODEL:
        return vote.value
    return ("radio", element.attributes.get("name")) if element.role == "radio" else vote.control
