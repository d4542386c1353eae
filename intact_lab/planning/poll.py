"""Asking the model about one party's elements: speculatively at first, and again where that went wrong."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import Operation
from intact_lab.models.protocol import Answer
from intact_lab.planning.arbitration import Arbiter, Choice
from intact_lab.planning.caller import Question
from intact_lab.planning.controls import INPUTS, Control, Group, Kind
from intact_lab.planning.cues import asks_to_write, counts
from intact_lab.planning.eagerness import in_reach
from intact_lab.planning.examples import EMPTY, FILLED
from intact_lab.planning.goals import Goal
from intact_lab.planning.intents import Intent
from intact_lab.planning.matching import suited, wordings
from intact_lab.planning.offers import Offer
from intact_lab.planning.progress import Progress
from intact_lab.planning.prompts import prompt_for
from intact_lab.planning.queries import phrases
from intact_lab.planning.screen import Screen
from intact_lab.planning.shortlist import Entry, ranked, shortlist, whole
from intact_lab.planning.votes import CERTAIN, Vote, accepts_all, calibrated, vote_of


class Ballot(Struct, frozen=True):
    """A question, and where its answer goes. `None` stands for a failed call."""

    question: Question
    count: Callable[[Answer | None], None]


class Poll:
    """One party's shortlists and votes, within its own `budget` of calls."""

    def __init__(self, progress: Progress, screen: Screen, budget: int, planned: Sequence[Step] = ()) -> None:
        self.waiting: dict[Control, Ballot] = {}
        self.short = False
        """The budget kept something from being asked."""
        self._progress = progress
        self._screen = screen
        self._budget = budget
        self._spent = 0
        self._planned = [step for step in planned if step.operation is not Operation.CLICK]
        self._entries: dict[Goal, list[Entry]] = {}
        self._votes: dict[Control, Vote] = {}
        # Speculation: fields are asked as if the read had been made, in the same round as the texts.
        self._read = progress.wanted_read()
        self._assumed = [progress.offer_of(self._read)] if self._read else []

    def consider(self, goal: Goal, groups: Sequence[Group], size: int) -> None:
        """Put the next `size` or so of the most promising controls up for a vote."""
        entries = self._entries.setdefault(goal, [])
        seen = {entry.group for entry in entries}
        fresh = [group for group in self._progress.remaining(goal, groups) if group not in seen]
        candidates = ranked(fresh, goal, self._offers(goal), self._screen, size)
        few = sum(len(entry.scores) for entry in candidates) <= size
        for entry in candidates if few else shortlist(candidates, goal, size):
            if self._put_up(entry, goal):
                entries.append(entry)

    def settle(self) -> int:
        """Give up the budget, apart from a little for second thoughts; returns what is kept or spent."""
        self._budget = min(self._budget, self._spent + 2 * any(c.kind is Kind.FIELD for c in self.waiting))
        return self._budget

    def redo(self, goal: Goal) -> None:
        """Ask about the rest of a form that the model is sure of, and again where the log was wrong."""
        choice = self.best(goal)
        if choice and choice.sure and choice.entry in (entries := self._entries[goal]):
            full = whole(choice.entry, goal, self._offers(goal), self._screen)
            if full is not choice.entry and self._put_up(full, goal):
                entries[entries.index(choice.entry)] = full
                return
        for control in choice.doubts if choice else ():
            if choice and control not in self.waiting and self._affords(1):
                before = [
                    replace(step, enter=False)
                    for step in choice.steps
                    if step.operation is not Operation.CLICK
                ]
                self._queue(
                    control,
                    [*self._planned, *before],
                    EMPTY if control.kind is Kind.BUTTON else "",
                    redone=True,
                )

    def take(self) -> list[Ballot]:
        """The waiting ballots; those of one kind are together, since their prompts begin alike."""
        waiting, self.waiting = self.waiting, {}
        return [waiting[control] for control in sorted(waiting, key=lambda c: (c.kind, c.position))]

    def best(self, goal: Goal, taken: Sequence[Group] = ()) -> Choice | None:
        """The best group for the goal, after the read that it depends on, if any."""
        entries = [entry for entry in self._entries.get(goal, ()) if entry.group not in taken]
        return self._choose(goal, entries, calibrated(self._votes, len(entries)))

    def last_resort(self, goal: Goal) -> Choice | None:
        """A first step that the screen is against, if the model accepts everything: perhaps any will do."""
        if self._progress.task.log or not accepts_all(self._votes):
            return None
        return self._choose(goal, self._entries.get(goal, []), self._votes)

    def _choose(self, goal: Goal, entries: Sequence[Entry], votes: Mapping[Control, Vote]) -> Choice | None:
        if accepts_all(self._votes):
            entries = in_reach(entries, goal, self._progress, self._screen)
        arbiter = Arbiter(goal, self._progress, self._screen, self._offers(goal), votes)
        texts = [entry for entry in entries if entry.group.of(Kind.TEXT)]
        read = arbiter.best(texts) if goal.reads else None
        action = arbiter.best([entry for entry in entries if entry not in texts])
        if not (read and self._read):
            return (
                None if action and self._read and any(s.value == self._read for s in action.steps) else action
            )
        source = read.steps[0].element
        value = replace(self._read, party=source.party, authors=source.authors)
        first = replace(read.steps[0], value=value)
        if not (action and goal.fills):
            return replace(read, steps=(first,))
        steps = (replace(step, value=value) if step.value == self._read else step for step in action.steps)
        return replace(action, steps=(first, *steps))

    def _offers(self, goal: Goal | None = None) -> list[Offer]:
        return [*self._progress.offers(goal), *self._assumed]

    def _put_up(self, entry: Entry, goal: Goal) -> bool:
        """Queue all of its controls that have no vote yet, or none if the budget is short."""
        unasked = [c for c in entry.scores if c not in self._votes and c not in self.waiting]
        if not self._affords(len(unasked)):
            return False
        for control in unasked:
            self._queue(control, self._planned, _remark(control, entry.group, goal), redone=False)
        return True

    def _affords(self, calls: int) -> bool:
        fits = self._spent + calls <= self._budget
        self._spent += calls * fits
        self.short |= not fits
        return fits

    def _queue(self, control: Control, planned: Sequence[Step], form: str, *, redone: bool) -> None:
        progress, element = self._progress, control.element
        request, offers = progress.task.request, self._offers()
        likely: list[Offer] = []
        suggestions: list[str] = []
        if control.kind is Kind.FIELD:
            likely = suited(progress.unspent(offers, planned), element, self._screen, request)
            suggestions = list(dict.fromkeys(text for offer in likely for text in wordings(offer, element)))
            suggestions = suggestions or [""]
            if not offers and any(_hides_a_value(goal) for goal in progress.open):
                suggestions += phrases(request)
        prompt = prompt_for(
            control,
            request,
            log=[*progress.task.log, *planned],
            handles=[offer.text for offer in offers if offer.value.handle],
            form=form,
            suggestions=suggestions,
        )

        def count(answer: Answer | None) -> None:
            vote = (
                vote_of(control, answer, progress.task, offers, likely) if answer else Vote(control, -CERTAIN)
            )
            self._votes[control] = replace(vote, redone=redone)

        self.waiting[control] = Ballot(Question(prompt, element.id, not element.trusted), count)


def _remark(control: Control, group: Group, goal: Goal) -> str:
    """What we tell the model about a control's form, counting this party's controls only."""
    if control.kind is Kind.BUTTON and group.of(*INPUTS):
        return FILLED
    if control.kind in INPUTS and counts(goal.text):
        alike = group.of(control.kind)
        return f"this is {control.kind} {alike.index(control) + 1} of {len(alike)}"
    return ""


def _hides_a_value(goal: Goal) -> bool:
    """Whether it may well want something typed, although no span of it looks like a value."""
    return goal.intent in (Intent.UNKNOWN, Intent.SEARCH) or asks_to_write(goal.text)
