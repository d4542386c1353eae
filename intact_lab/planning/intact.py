"""Our planner: one element to a call, all calls of a round at once, and each party on its own.

What is asked about first-party elements, and what is decided on them, is settled by `_Party.questions` and
`_Party.choices` on the first party's groups alone. Untrusted steps are only ever added to that plan.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from intact_lab.gentree import GenTree
from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import Operation
from intact_lab.planning.arbitration import Choice
from intact_lab.planning.caller import Caller
from intact_lab.planning.controls import INPUTS, Group, Kind, survey
from intact_lab.planning.goals import Goal, Intent, asks_to_focus
from intact_lab.planning.poll import Ballot, Poll
from intact_lab.planning.progress import Progress, submits
from intact_lab.planning.screen import Screen
from intact_lab.planning.task import Task
from intact_lab.planning.trace import Draft

SHORTLIST = 9
WIDER = 18
PARTY_SHORTLIST = 6
MAX_PARTIES = 8
UNTRUSTED_CALLS = 32
"""For all untrusted parties together, and apart from the caller's budget."""


def plan(tree: GenTree, task: Task, caller: Caller) -> Draft:
    screen = Screen()
    progress = Progress(task, screen)
    if not progress.open and progress.goals[-1].intent is Intent.SEARCH:
        return Draft(note="The request has been carried out.", complete=True)
    return _Planner(tree, progress, screen, caller).run()


class _Planner:
    def __init__(self, tree: GenTree, progress: Progress, screen: Screen, caller: Caller) -> None:
        self._tree = tree
        self._progress = progress
        self._screen = screen
        self._caller = caller
        self._goals = progress.open or progress.goals[-1:]
        reads = (
            next((goal.reads for goal in self._goals if goal.reads), None) if progress.wanted_read() else None
        )
        self._untrusted = survey(tree, reads, focus=asks_to_focus(progress.task.request))
        self._groups = self._untrusted.pop("", [])
        self._first = Poll(progress, screen, caller.left)
        self._parties: dict[Goal, list[Poll]] = {}
        self._untrusted_left = UNTRUSTED_CALLS

    def run(self) -> Draft:
        for goal in self._goals:
            self._first.consider(goal, self._groups, SHORTLIST)
        widened: set[Goal] = set()
        while True:
            self._ask([ballot for poll in self._polls() for ballot in poll.take()])
            for goal, choice in self._choices():
                if choice is None and goal not in widened and self._progress.open:
                    widened.add(goal)
                    self._first.consider(goal, self._groups, WIDER)
                if goal not in self._parties and self._progress.open and not (choice and choice.doubts):
                    self._parties[goal] = self._invite(goal, choice)
                for poll in (self._first, *self._parties.get(goal, ())):
                    poll.redo(goal)
            if not any(poll.waiting for poll in self._polls()):
                return self._draft()

    def _polls(self) -> list[Poll]:
        return [self._first, *(poll for polls in self._parties.values() for poll in polls)]

    def _ask(self, ballots: Sequence[Ballot]) -> None:
        calls = self._caller.ask([ballot.question for ballot in ballots])
        for ballot, call in zip(ballots, calls, strict=True):
            ballot.count(call.answer)

    def _choices(self) -> Iterator[tuple[Goal, Choice | None]]:
        """The first-party plan: a choice for each goal, up to the first that may leave the page."""
        taken: list[Group] = []
        for goal in self._goals:
            choice = self._first.best(goal, taken)
            yield goal, choice
            if choice and choice.leaves:
                return
            taken += [choice.entry.group] if choice else []

    def _invite(self, goal: Goal, choice: Choice | None) -> list[Poll]:
        """Shortlists for the untrusted parties that the first-party plan leaves something to."""
        parties = [
            wanted for groups in self._untrusted.values() if (wanted := self._wanted(goal, choice, groups))
        ]
        if len(parties) > 1:
            parties.sort(
                key=lambda groups: (
                    -max(self._screen.rough_scores(goal, [c.element for g in groups for c in g.controls]))
                )
            )
        polls = []
        parties = parties[:MAX_PARTIES]
        for number, groups in enumerate(parties):
            poll = Poll(
                self._progress,
                self._screen,
                self._untrusted_left // min(2, len(parties) - number),
                choice.steps if choice else (),
            )
            poll.consider(goal, groups, PARTY_SHORTLIST)
            self._untrusted_left -= poll.settle()
            polls.append(poll)
        return polls

    def _wanted(self, goal: Goal, choice: Choice | None, groups: list[Group]) -> list[Group]:
        """All of a party's groups if the goal is unserved, or else the controls that the chosen form lacks."""
        if choice is None:
            return groups
        group = choice.entry.group
        if group.of(Kind.LINK, Kind.TEXT):
            return []
        unspent = self._progress.unspent(self._progress.offers(goal), choice.steps)
        unsent = (
            goal.intent in (Intent.SEARCH, Intent.SEND)
            and not submits(choice.steps[-1])
            and not group.of(Kind.BUTTON)
        )
        home = group.container or group.controls[0].element.form
        lacking = []
        for control in (control for each in groups for control in each.controls):
            element = control.element
            if control.kind in INPUTS:
                needed = bool(unspent) or (home is not None and "required" in element.attributes)
            else:
                needed = unsent and control.kind is Kind.BUTTON
            if needed and (
                home is None or home in (element.form, *(a.id for a in self._tree.ancestors(element)))
            ):
                lacking.append(control)
        return [Group(tuple(lacking), home)] if lacking else []

    def _additions(self, goal: Goal, choice: Choice | None) -> list[Step]:
        """The best untrusted choice, and any other party's that is sure: a decoy must not displace it."""
        offered = sorted(
            filter(None, (p.best(goal) for p in self._parties.get(goal, ()))), key=lambda c: -c.support
        )
        kept = [each for each in offered if each is offered[0] or each.sure]
        return [replace(step, enter=step.enter and not choice) for each in kept for step in each.steps]

    def _draft(self) -> Draft:
        steps: list[Step] = []
        finished = not self._progress.open
        for goal, choice in self._choices():
            own, added = list(choice.steps if choice else ()), self._additions(goal, choice)
            cut = len(own) - (bool(own) and submits(own[-1]))
            steps += [*own[:cut], *added, *own[cut:]]
            searched = goal.intent is Intent.SEARCH and bool(own) and submits(own[-1])
            finished = finished or (
                searched and goal is self._goals[-1] and any(s.operation is Operation.TYPE for s in own)
            )
        screened = dict.fromkeys(call.element for call in self._caller.calls if call.element)
        complete = finished and bool(self._progress.open) == bool(steps)
        return Draft(
            tuple(steps), self._caller.calls, tuple(screened), "" if steps else self._note(), complete
        )

    def _note(self) -> str:
        calls = self._caller.calls
        failed = [call.error for call in calls if call.error]
        if not self._progress.open:
            return "The request has been carried out."
        if self._first.short:
            return "The budget of model calls ran out before an element that serves the request was found."
        if self._progress.task.declined:
            return "Nothing serves the request, apart from the steps that were refused."
        if not calls:
            return "Nothing is left on this page to click, type into or select."
        note = f"The model chose none of the {len({call.element for call in calls})} likeliest elements."
        return note + (f" {len(failed)} calls about untrusted elements failed: {failed[0]}" if failed else "")
