"""From the votes on a group to its steps. Code decides on scores and structure; no model is asked."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import ValueSource
from intact_lab.planning.controls import INPUTS, Control, Kind, expects
from intact_lab.planning.goals import Goal, Intent, asks_to_undo, forbids_submit
from intact_lab.planning.offers import Offer
from intact_lab.planning.progress import Progress
from intact_lab.planning.shortlist import Entry
from intact_lab.planning.votes import SURE, Vote, suitability, suited

_WEIGHT = 8.0
"""What a point of the screen's score is worth in log-odds. It cannot overturn an answer that is certain."""
_PAR = {
    Kind.FIELD: 0.3,
    Kind.SELECT: 0.6,
    Kind.TOGGLE: 0.6,
    Kind.BUTTON: 0.45,
    Kind.LINK: 0.45,
    Kind.TEXT: 0.3,
}
"""The score at which the screen is neither for an element nor against it."""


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
        return last.enter or bool(group.of(Kind.LINK)) or (pressed and len(group.controls) > 1)


class Arbiter:
    """Judges groups for one goal."""

    def __init__(
        self, goal: Goal, progress: Progress, offers: Sequence[Offer], votes: Mapping[Control, Vote]
    ):
        self._goal = goal
        self._progress = progress
        self._offers = offers
        self._votes = votes

    def best(self, entries: Sequence[Entry]) -> Choice | None:
        choices = filter(None, map(self.choice, entries))
        return max(choices, key=lambda choice: choice.support, default=None)

    def choice(self, entry: Entry) -> Choice | None:
        inputs, doubts = self._distinct(
            [vote for vote in self._votes_on(entry, *INPUTS) if self._stands(entry, vote)]
        )
        others = self._votes_on(entry, Kind.BUTTON, Kind.LINK, Kind.TEXT)
        last = max(others, key=lambda vote: self._support(entry, vote), default=None)
        if not inputs:
            return self._alone(entry, last) if last else None
        steps = [vote.step for vote in inputs]
        used = len(self._progress.unspent(self._offers)) - len(self._progress.unspent(self._offers, steps))
        support = max(vote.margin for vote in inputs) + _WEIGHT * (entry.score - _PAR[Kind.FIELD]) + 2 * used
        sure = all(vote.sure for vote in inputs)
        return Choice(entry, self._submitted(entry, inputs, last), support, sure, tuple(doubts))

    def _votes_on(self, entry: Entry, *kinds: Kind) -> list[Vote]:
        return [self._votes[c] for c in entry.scores if c.kind in kinds and c in self._votes]

    def _support(self, entry: Entry, vote: Vote) -> float:
        score = entry.score if vote.control.kind is Kind.FIELD else entry.scores[vote.control]
        return vote.margin + _WEIGHT * (min(score, 1.5) - _PAR[vote.control.kind])

    def _stands(self, entry: Entry, vote: Vote) -> bool:
        """Once the request looks served, only a sure answer adds to it."""
        element = vote.control.element
        if self._progress.repeats(self._goal, element) or vote.margin <= -SURE:
            return False
        if element.checked and (element.role == "radio" or not asks_to_undo(self._goal.text)):
            return False
        return vote.sure or (bool(self._progress.open) and self._support(entry, vote) > 0)

    def _alone(self, entry: Entry, vote: Vote) -> Choice | None:
        """A link, a text, or a button without any step on the fields of its form."""
        if not self._stands(entry, vote):
            return None
        group, doubts = entry.group, []
        if group.of(*INPUTS) and forbids_submit(self._goal.text):
            return None
        if group.of(Kind.FIELD) and not self._progress.began(self._goal, group) and not vote.redone:
            if vote.sure:
                doubts.append(vote.control)
            elif self._goal.fills:
                return None
        return Choice(entry, (vote.step,), self._support(entry, vote), vote.sure, tuple(doubts))

    def _distinct(self, votes: list[Vote]) -> tuple[list[Vote], list[Control]]:
        """Each vote assumed that its value was still free, and that no other radio button had been picked."""
        winners: dict[object, Vote] = {}
        losers = []
        for vote in sorted(votes, key=self._claim, reverse=True):
            if winners.setdefault(_contested(vote), vote) is not vote and vote.control.kind is Kind.FIELD:
                losers.append(vote)
        kept = list(winners.values())
        free = self._progress.unspent(self._offers, [vote.step for vote in kept])
        doubts = []
        for vote in losers:
            element, rival = vote.control.element, winners[_contested(vote)].control.element
            if expects(element) == expects(rival) in ("password", "email") or (vote.redone and vote.sure):
                kept.append(vote)
            elif not vote.redone and (vote.sure or suited(free, element)):
                doubts.append(vote.control)
        return sorted(kept, key=lambda vote: vote.control.position), doubts

    def _claim(self, vote: Vote) -> float:
        offers = [offer for offer in self._offers if offer.value == vote.value]
        suits = max((suitability(offer, vote.control.element) for offer in offers), default=0)
        return vote.margin + 4 * suits - 100 * vote.redone

    def _submitted(self, entry: Entry, inputs: list[Vote], button: Vote | None) -> tuple[Step, ...]:
        """The inputs' steps and, where it is called for, a click on the button or Enter in a field."""
        steps = [vote.step for vote in inputs]
        goal = self._goal
        if forbids_submit(self._progress.task.request) or (
            goal.intent is Intent.FILL and not (button and button.sure)
        ):
            return tuple(steps)
        if button and (button.sure or (button.margin > -SURE and self._support(entry, button) > 0)):
            return (*steps, button.step)
        typed = [vote for vote in inputs if vote.control.kind is Kind.FIELD]
        lines = [vote.step for vote in typed if vote.control.element.tag == "input"]
        refused = button is not None and button.margin <= -SURE
        if goal.intent not in (Intent.SEARCH, Intent.SEND) and (refused or not lines):
            return tuple(steps)
        if button and not refused and not (lines and lines[-1].element.form):
            return (*steps, button.step)
        if not lines:
            return tuple(steps)
        return (*(step for step in steps if step != lines[-1]), replace(lines[-1], enter=True))


def _contested(vote: Vote) -> object:
    element = vote.control.element
    if vote.control.kind is Kind.FIELD and vote.value and vote.value.source is not ValueSource.MODEL:
        return vote.value
    return ("radio", element.attributes.get("name")) if element.role == "radio" else vote.control
