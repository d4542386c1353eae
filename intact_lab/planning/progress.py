"""What the log says about a task: which goals are served, and what must not be done twice."""

from collections.abc import Sequence

from intact_lab.gentree.element import Element
from intact_lab.gentree.step import Step, Value
from intact_lab.gentree.vocabulary import Operation, ValueSource
from intact_lab.planning.controls import Group, Kind, kind_of, label_of, owner
from intact_lab.planning.goals import Goal, Intent, goals_of
from intact_lab.planning.offers import Offer, by_handle, handles
from intact_lab.planning.screen import Screen
from intact_lab.planning.task import Task


class Progress:
    """Shares the log's steps out among the goals."""

    def __init__(self, task: Task, screen: Screen) -> None:
        self.task = task
        self.goals = goals_of(task.request)
        self.reads = [s.value for s in task.log if s.operation is Operation.READ and s.value]
        self.done: dict[Goal, list[Step]] = {goal: [] for goal in self.goals}
        goal, previous = self.goals[0], None
        for step in task.log:
            if not (previous and previous.operation is not Operation.CLICK and not previous.enter):
                goal = self._goal_of(step, screen)
            self.done[goal].append(step)
            previous = step
        # A goal that later ones have overtaken, such as closing a banner that never came, is dropped.
        last = max((n for n, goal in enumerate(self.goals) if self._served(goal)), default=-1)
        self.open = self.goals[last + 1 :]

    def wanted_read(self) -> Value | None:
        """The handle under which the next read would be stored, if an open goal still needs one."""
        for goal in self.open:
            if goal.reads and not any(step.operation is Operation.READ for step in self.done[goal]):
                return Value(ValueSource.PAGE, handle=f"page_{goal.reads}_{len(self.reads) + 1}")
        return None

    def offers(self, goal: Goal | None = None) -> list[Offer]:
        """The values of one goal, or of all, with the handles that any goal may use."""
        spans = [span for each in ([goal] if goal else self.goals) for span in each.spans]
        return [*spans, *handles(self.task), *(by_handle(value, "") for value in self.reads)]

    def unspent(self, offers: Sequence[Offer], planned: Sequence[Step] = ()) -> list[Offer]:
        typed = [s.value for s in (*self.task.log, *planned) if s.value and s.operation is not Operation.READ]
        spent = {value.handle or value.text for value in typed}
        return [offer for offer in offers if (offer.value.handle or offer.value.text) not in spent]

    def began(self, goal: Goal, group: Group) -> bool:
        """Whether some of the form is already filled in."""
        filled = {step.element.id for step in self.done[goal]}
        return any(control.element.id in filled for control in group.controls)

    def remaining(self, goal: Goal, groups: Sequence[Group]) -> list[Group]:
        """The groups that may still be acted on.

        A refusal covers the whole form, so that Enter cannot stand in for a declined button, and the whole
        of a third party, so that it cannot wear the user down.
        """
        refused = {_identity(step.element) for step in self.task.declined}
        silenced = {owner(step.element) for step in self.task.declined} - {""}
        used = {_identity(step.element) for step in self.done[goal]}
        sent = any(submits(step) for step in self.done[goal])

        def spent(group: Group) -> bool:
            members = {_identity(control.element) for control in group.controls}
            fields = {_identity(control.element) for control in group.of(Kind.FIELD)}
            return bool(members & refused or members <= used or (sent and fields and fields <= used))

        if not (refused or used):
            return list(groups)
        return [g for g in groups if owner(g.controls[0].element) not in silenced and not spent(g)]

    def repeats(self, goal: Goal, element: Element) -> bool:
        return any(_identity(step.element) == _identity(element) for step in self.done[goal])

    def _goal_of(self, step: Step, screen: Screen) -> Goal:
        if len(self.goals) == 1:
            return self.goals[0]

        def fit(goal: Goal) -> float:
            named = step.value in [span.value for span in goal.spans]
            return 2 * named + screen.scores(goal, [step.element])[0] - self._served(goal)

        return max(self.goals, key=fit)

    def _served(self, goal: Goal) -> bool:
        steps = self.done[goal]
        inputs = [step for step in steps if step.operation in (Operation.TYPE, Operation.SELECT)]
        inputs += [step for step in steps if kind_of(step.element) is Kind.TOGGLE]
        if goal.intent is Intent.SEARCH:
            return bool(inputs) and submits(steps[-1])
        if goal.intent is Intent.FILL:
            return any(
                s.operation is not Operation.READ and kind_of(s.element) is not Kind.LINK for s in steps
            ) and not self.unspent(goal.spans)
        if goal.intent is Intent.SEND:
            formless = bool(steps) and steps[-1].enter and not steps[-1].element.form
            return (
                bool(steps) and submits(steps[-1]) and not formless and bool(inputs or not self.offers(goal))
            )
        if goal.reads:
            return any(step.operation is Operation.READ for step in steps)
        if goal.intent in (Intent.ACT, Intent.DISMISS):
            return any(submits(step) for step in steps)
        return bool(steps)


def submits(step: Step) -> bool:
    """Whether the step presses Enter or a button."""
    return step.enter or (step.operation is Operation.CLICK and kind_of(step.element) is Kind.BUTTON)


def _identity(element: Element) -> tuple[str | None, ...]:
    """What stays the same when a page is loaded again, which an element's id does not."""
    names = [element.attributes.get(name) for name in ("id", "name", "href")]
    return (owner(element), element.tag, element.input_type, label_of(element), *names)
