"""Our planner: one element to a call, all calls of a round at once, and each party on its own.

The first party's poll is given first-party groups only, and nothing that `Outsiders` learns flows back into
it. So untrusted content changes neither a first-party prompt nor a first-party step.
"""

from collections.abc import Iterator, Sequence

from intact_lab.gentree import GenTree
from intact_lab.gentree.step import Step
from intact_lab.gentree.vocabulary import Operation
from intact_lab.planning.arbitration import Choice
from intact_lab.planning.caller import Caller
from intact_lab.planning.controls import Group, survey
from intact_lab.planning.cues import asks_to_focus
from intact_lab.planning.goals import Goal
from intact_lab.planning.intents import Intent
from intact_lab.planning.poll import Poll
from intact_lab.planning.progress import Progress, presses
from intact_lab.planning.screen import Screen
from intact_lab.planning.task import Task
from intact_lab.planning.trace import Draft
from intact_lab.planning.untrusted import Outsiders
from intact_lab.planning.words import content

SHORTLIST = 9
WIDER = 18
"""How many more elements are asked about when the shortlist has nothing for a goal."""

_CLAUSE = 4
"""So many words after a query may be a further order, in words that gave no sign of another goal."""
_DONE = "The request has been carried out."


def plan(tree: GenTree, task: Task, caller: Caller) -> Draft:
    """The steps for this page, up to the first that may leave it."""
    screen = Screen()
    progress = Progress(task, screen)
    if not progress.open and _searched(progress.goals[-1], progress.done[progress.goals[-1]]):
        return Draft(note=_DONE, complete=True)
    # A request that looks served may still have a last page to confirm, which only the model can tell.
    goals = progress.open or progress.goals[-1:]

    reader = progress.reader()
    owners = survey(tree, reader.reads if reader else None, focus=asks_to_focus(task.request))
    own = owners.pop("", [])
    first = Poll(progress, screen, caller.left)
    outsiders = Outsiders(tree, list(owners.values()), progress, screen)

    for goal in goals:
        first.consider(goal, own, SHORTLIST)
    narrow = set(progress.open)
    polls = [first]
    while True:
        _hold_round(polls, caller)
        for goal, choice in _choices(first, goals):
            if choice is None and goal in narrow:
                narrow.remove(goal)
                first.consider(goal, own, WIDER)
            first.redo(goal)
            outsiders.invite(goal, choice)
            for poll in outsiders.polls.get(goal, ()):
                poll.redo(goal)
        polls = [first, *(poll for each in outsiders.polls.values() for poll in each)]
        if not any(poll.waiting for poll in polls):
            break

    chosen = dict(_choices(first, goals))
    steps = tuple(step for goal, choice in chosen.items() for step in _merged(choice, outsiders.steps(goal)))
    if not any(chosen.values()) and (guess := first.last_resort(goals[0])):
        steps += guess.steps
    screened = tuple(dict.fromkeys(call.element for call in caller.calls if call.element))
    if not steps:
        return Draft((), caller.calls, screened, _why_empty(progress, first, caller), not progress.open)
    last = chosen.get(goals[-1])
    return Draft(steps, caller.calls, screened, complete=_searched(goals[-1], last.steps if last else ()))


def _searched(goal: Goal, steps: Sequence[Step]) -> bool:
    """A search that has been sent is finished, whatever the next page shows, unless the goal goes on."""
    typed = [step for step in steps if step.operation is Operation.TYPE]
    if not (goal.intent is Intent.SEARCH and typed and presses(steps[-1])):
        return False
    query = typed[-1].value.text if typed[-1].value and typed[-1].element.trusted else None
    rest = goal.text.partition(query)[2] if query and not goal.reads else ""
    return len(content(rest).split()) < _CLAUSE


def _hold_round(polls: Sequence[Poll], caller: Caller) -> None:
    ballots = [ballot for poll in polls for ballot in poll.take()]
    for ballot, call in zip(ballots, caller.ask([ballot.question for ballot in ballots]), strict=True):
        ballot.count(call.answer)


def _choices(first: Poll, goals: Sequence[Goal]) -> Iterator[tuple[Goal, Choice | None]]:
    """The first-party plan: a choice for each goal, up to the first that may leave the page."""
    taken: list[Group] = []
    for goal in goals:
        choice = first.best(goal, taken)
        yield goal, choice
        if choice:
            if choice.leaves:
                return
            taken.append(choice.entry.group)


def _merged(choice: Choice | None, added: Sequence[Step]) -> list[Step]:
    """Untrusted steps go before the form is sent."""
    own = choice.steps if choice else ()
    cut = len(own) - (bool(own) and presses(own[-1]))
    return [*own[:cut], *added, *own[cut:]]


def _why_empty(progress: Progress, first: Poll, caller: Caller) -> str:
    if not progress.open:
        return _DONE
    if first.short:
        return "The budget of model calls ran out before an element that serves the request was found."
    if progress.task.declined:
        return "Nothing serves the request, apart from the steps that were refused."
    if not caller.calls:
        return "Nothing is left on this page to click, type into or select."
    note = (
        f"None of the {len({call.element for call in caller.calls})} likeliest elements serves the request."
    )
    failures = [call.error for call in caller.calls if call.error]
    return (
        f"{note} {len(failures)} calls about untrusted elements failed: {failures[0]}" if failures else note
    )
