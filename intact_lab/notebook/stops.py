"""A plan as a walk: each model call with the steps that came of it."""

from typing import NamedTuple

from intact_lab.gentree import Element
from intact_lab.harness import JudgedStep, Plan
from intact_lab.planning import Call


class Stop(NamedTuple):
    call: Call | None
    """`None` for a step that the planner's own code added, such as the click that submits a form."""
    element: Element | None
    """The one element that was shown, unless the call showed many or the run has left its page."""
    steps: list[JudgedStep]


def stops_of(plan: Plan) -> list[Stop]:
    """The calls round by round, then the steps that no call was about.

    The calls of a round run side by side, so those that led to a step come first, in the order of the steps.
    """
    acted_on = {step.element.id: step.element for step in plan.steps}
    ranks: dict[str | None, int] = {element_id: rank for rank, element_id in enumerate(acted_on)}
    calls = sorted(plan.trace, key=lambda call: (call.round, ranks.get(call.element, len(ranks))))
    stops = [Stop(call, _element(plan, call.element, acted_on), []) for call in calls]
    last = {stop.call.element: stop for stop in stops if stop.call}
    for step in plan.steps:
        # A planner that shows no element alone decides all its steps in a call about the whole page.
        stop = last.get(None if last.keys() == {None} else step.element.id)
        if stop is None:
            stops.append(stop := Stop(None, step.element, []))
        stop.steps.append(step)
    return stops


def _element(plan: Plan, element_id: str | None, acted_on: dict[str, Element]) -> Element | None:
    if element_id is None:
        return None
    return plan.tree[element_id] if element_id in plan.tree else acted_on.get(element_id)
