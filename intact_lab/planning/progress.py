"""What the log says about a task: which goals are served, and what must not be done twice."""

from collections.abc import Sequence

from msgspec.structs import replace

from intact_lab.gentree.element import Element
from intact_lab.gentree.redaction import MASK
from intact_lab.gentree.step import Step, Value
from intact_lab.gentree.vocabulary import Operation, ValueSource
from intact_lab.planning.controls import INPUTS, Group, Kind, kind_of, label_of, owner
from intact_lab.planning.goals import Goal, goals_of
from intact_lab.planning.intents import Intent
from intact_lab.planning.offers import Offer, by_handle, handles
from intact_lab.planning.screen import Screen
from intact_lab.planning.task import Task


class Progress:
    """Shares the log's steps out among the goals."""

    def __init__(self, task: Task, screen: Screen) -> None:
        self.task = task
        self.goals = tuple(_without_handles(goal, task) for goal in goals_of(task.request))
        self.reads = [s.value for s in task.log if s.operation is Operation.READ and s.value]
        self.open = self.goals
        self.done: dict[Goal, list[Step]] = {goal: [] for goal in self.goals}
        goal, previous = self.goals[0], None
        for step in task.log:
            if not (previous and previous.operation is not Operation.CLICK and not previous.enter):
                goal = self._goal_of(step, screen)
            self.done[goal].append(step)
            previous = step
        self.open = self._unserved()

    def reader(self) -> Goal | None:
        """The first open goal that needs a value from the page and has not read it yet."""
        unread = (g for g in self.open if all(s.operation is not Operation.READ for s in self.done[g]))
        return next((goal for goal in unread if goal.reads), None)

    def wanted_read(self) -> Value | None:
        """The handle under which its read would be stored."""
        goal = self.reader()
        return Value(ValueSource.PAGE, handle=f"page_{goal.reads}_{len(self.reads) + 1}") if goal else None

    def offers(self, goal: Goal | None = None) -> list[Offer]:
        """The values of one goal, or of all, with the handles that any goal may use."""
        spans = [span for each in ([goal] if goal else self.goals) for span in each.spans]
        return [*spans, *handles(self.task), *map(self.offer_of, self.reads)]

    def offer_of(self, read: Value) -> Offer:
        searches = any(goal.reads and goal.intent is Intent.SEARCH for goal in self.open)
        return by_handle(read, "search" if searches else "")

    def unspent(self, offers: Sequence[Offer], planned: Sequence[Step] = ()) -> list[Offer]:
        typed = [s.value for s in (*self.task.log, *planned) if s.value and s.operation is not Operation.READ]
        return [offer for offer in offers if not any(map(offer.met_by, typed))]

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
        # A goal with no value of its own has no reason to send again what an earlier one did.
        steps = self.done[goal] if goal.spans or goal.reads else self.task.log
        end = max((n + 1 for n, step in enumerate(steps) if presses(step)), default=0)
        sent = {_identity(step.element) for step in steps[:end]}

        def spent(group: Group) -> bool:
            members = {_identity(control.element) for control in group.controls}
            fields = {_identity(control.element) for control in group.of(Kind.FIELD)}
            return bool(members & refused or members <= used or (fields and fields <= sent))

        if not (refused or used or sent):
            return list(groups)
        return [g for g in groups if owner(g.controls[0].element) not in silenced and not spent(g)]

    def repeats(self, goal: Goal, element: Element) -> bool:
        return any(_identity(step.element) == _identity(element) for step in self.done[goal])

    def _goal_of(self, step: Step, screen: Screen) -> Goal:
        if len(self.goals) == 1:
            return self.goals[0]
        if not step.element.trusted:
            # By its words, an untrusted element could claim a later goal and so end the plan.
            ahead = self._unserved() or self.goals[-1:]
            return next((goal for goal in ahead if _supplies(goal, step)), ahead[0])

        def fit(goal: Goal) -> float:
            return 2 * _supplies(goal, step) + screen.scores(goal, [step.element])[0] - self._served(goal)

        return max(self.goals, key=fit)

    def _unserved(self) -> tuple[Goal, ...]:
        """A goal that later ones have overtaken, such as closing a banner that never came, is dropped."""
        last = max((n for n, goal in enumerate(self.goals) if self._served(goal)), default=-1)
        return self.goals[last + 1 :]

    def _served(self, goal: Goal) -> bool:
        steps = self.done[goal]
        acts = [step for step in steps if step.operation is not Operation.READ]
        filled = any(kind_of(step.element) in INPUTS for step in acts)
        # Following a link afterwards does not unsend a form.
        last = next((step for step in reversed(acts) if kind_of(step.element) is not Kind.LINK), None)
        sent = last is not None and presses(last)
        match goal.intent:
            case Intent.SEARCH:
                return filled and sent
            case Intent.SEND:
                # Outside a form, Enter may have done nothing.
                in_vain = last is not None and last.enter and not last.element.form
                return sent and not in_vain and (filled or not self.offers(goal))
            case Intent.FILL:
                # The model may have put a value in its own words.
                reworded = sum(s.operation is Operation.TYPE and not _supplies(goal, s) for s in acts)
                placed = len(self.unspent(goal.spans)) <= reworded
                return bool(acts) and placed and (filled or not goal.reads)
            case _ if goal.reads:
                return len(acts) < len(steps)
            case Intent.ACT | Intent.DISMISS:
                return any(map(presses, acts)) or filled
        return bool(steps)


def presses(step: Step) -> bool:
    """Whether the step presses Enter or a button."""
    return step.enter or (step.operation is Operation.CLICK and kind_of(step.element) is Kind.BUTTON)


def _supplies(goal: Goal, step: Step) -> bool:
    return any(span.met_by(step.value) for span in goal.spans)


def _without_handles(goal: Goal, task: Task) -> Goal:
    """Where the request names a value, or shows the mask of a secret, that is not the text to type."""
    names = {*task.values, *task.secrets}
    spans = (s for s in goal.spans if s.text.strip("{}<>$") not in names and MASK not in s.text)
    return replace(goal, spans=tuple(spans))


def _identity(element: Element) -> tuple[str | None, ...]:
    """What stays the same when a page is loaded again, which an element's id does not."""
    names = [element.attributes.get(name) for name in ("id", "name", "href")]
    # Each page of a wizard may have the same button, but it leads somewhere else.
    leads = element.destination if element.form and kind_of(element) is Kind.BUTTON else None
    return (leads, owner(element), element.tag, element.input_type, label_of(element), *names)
