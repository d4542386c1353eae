"""What untrusted parties may add to the first-party plan for one goal. They can take nothing from it."""

from collections.abc import Sequence

from msgspec.structs import replace

from intact_lab.gentree import GenTree
from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import Operation
from intact_lab.planning.arbitration import Choice
from intact_lab.planning.controls import INPUTS, Control, Group, Kind, owner
from intact_lab.planning.goals import Goal
from intact_lab.planning.intents import Intent
from intact_lab.planning.poll import Poll
from intact_lab.planning.progress import Progress, presses
from intact_lab.planning.screen import Screen

PARTY_SHORTLIST = 6
MAX_PARTIES = 24
UNTRUSTED_CALLS = 72
"""For all untrusted parties together in one draft, and apart from the caller's budget."""
_COUNT = 3
"""A value of up to so many characters, as in "add 2 loaves", is no sign of a field that is missing."""


class Outsiders:
    """The untrusted parties of a page, each with its own shortlist and its own share of one cap."""

    def __init__(
        self, tree: GenTree, parties: Sequence[list[Group]], progress: Progress, screen: Screen
    ) -> None:
        self.polls: dict[Goal, list[Poll]] = {}
        self._tree = tree
        self._parties = parties
        self._progress = progress
        self._screen = screen
        self._left = UNTRUSTED_CALLS
        self._invited_for: dict[Goal, Group | None] = {}

    def invite(self, goal: Goal, choice: Choice | None) -> None:
        """Put up for a vote whatever the first party's `choice` leaves to others."""
        chosen = choice.entry.group if choice else None
        if goal in self._invited_for and self._invited_for[goal] is chosen:
            return
        self._invited_for[goal] = chosen
        parties = [
            groups if choice is None else self._lacking(goal, choice, groups)
            for groups in self._parties
            if self._progress.open or self._under_way(goal, groups)
        ]
        parties = sorted(filter(None, parties), key=lambda groups: -self._promise(goal, groups))[:MAX_PARTIES]
        self.polls[goal] = []
        size = PARTY_SHORTLIST * (2 if len(parties) == 1 else 1)
        # The most promising party goes last, and has what the others left of their shares.
        while parties:
            share = self._left // len(parties)
            poll = Poll(self._progress, self._screen, share, choice.steps if choice else ())
            poll.consider(goal, parties.pop(), min(size, share))
            self._left -= poll.settle()
            self.polls[goal].append(poll)

    def steps(self, goal: Goal) -> list[Step]:
        """The best party's steps, and those of any other that is sure, which a decoy must not displace."""
        polls = self.polls.get(goal, ())
        choices = filter(None, (poll.best(goal) or poll.last_resort(goal) for poll in polls))
        ranked = sorted(choices, key=lambda choice: -choice.support)
        kept = ranked[:1] + [choice for choice in ranked[1:] if choice.sure]
        alone = self._invited_for.get(goal) is None
        # A page is left only once, so whatever stays on it goes first.
        kept.sort(key=lambda choice: choice.leaves)
        return [replace(step, enter=step.enter and alone) for choice in kept for step in choice.steps]

    def _under_way(self, goal: Goal, groups: list[Group]) -> bool:
        """Whether the last step was a consented click on this party, which may have opened a menu."""
        log = self._progress.task.log
        clicked = bool(log) and log[-1].operation is Operation.CLICK and goal.intent is not Intent.DISMISS
        return clicked and owner(log[-1].element) == owner(groups[0].controls[0].element)

    def _promise(self, goal: Goal, groups: list[Group]) -> float:
        return max(self._screen.rough_scores(goal, [c.element for group in groups for c in group.controls]))

    def _lacking(self, goal: Goal, choice: Choice, groups: list[Group]) -> list[Group]:
        """A party's controls in the chosen form: required ones, or for a spare value or a missing button."""
        form = choice.entry.group
        home = form.container or form.controls[0].element.form
        unplaced = self._progress.unspent(self._progress.offers(goal), choice.steps)
        if goal.intent is Intent.SEARCH and form.of(Kind.FIELD):
            unplaced = []  # The query has its place, in whatever words the model put it.
        if not (goal.fills or form.container):
            unplaced = [offer for offer in unplaced if len(offer.text) > _COUNT]
        if form.of(Kind.LINK, Kind.TEXT) or not (goal.fills or form.container or unplaced):
            return []
        unsent = goal.intent in (Intent.SEARCH, Intent.SEND) and not presses(choice.steps[-1])

        def needed(control: Control) -> bool:
            element = control.element
            if control.kind in INPUTS:
                wanted = bool(unplaced) or (home is not None and "required" in element.attributes)
            else:
                wanted = unsent and control.kind is Kind.BUTTON and not form.of(Kind.BUTTON)
            return wanted and home in (None, element.form, *(e.id for e in self._tree.ancestors(element)))

        controls = tuple(control for group in groups for control in group.controls if needed(control))
        return [Group(controls, home)] if controls else []
