"""The planner stepper: every call of a plan, with what the model saw, what it said and what the gate says."""

from collections.abc import Mapping
from typing import Self

import traitlets

from intact_lab.gentree import Element
from intact_lab.harness import Plan, capture, plan
from intact_lab.harness.arguments import Policies
from intact_lab.models import Model, choose_model
from intact_lab.notebook.page_panel import PagePanel, Viewable
from intact_lab.notebook.panel import region
from intact_lab.notebook.rendering import handle, render
from intact_lab.notebook.sheet import Mark
from intact_lab.notebook.stills import plan_still
from intact_lab.notebook.stops import stops_of


class Stepper(PagePanel):
    """Step through a plan or a run. `baseline` is another planner's plan for the page, to show alongside."""

    index = traitlets.Int().tag(sync=True)
    """The stop in view, from 0."""

    _stops = region()
    _position = region()
    _detail = region()

    def __init__(self, plan: Plan, baseline: Plan | None = None) -> None:
        self.plan, self.baseline, self._walk = plan, baseline, stops_of(plan)
        super().__init__(plan.tree)
        self._paint({stop.element.id: f"{stop.element.party} asked" for stop in self._walk if stop.element})
        self._shell = render("stepper.shell", plan, self._walk, baseline)
        self._show()

    @classmethod
    def compare(
        cls,
        source: Viewable,
        request: str,
        *,
        policy: Policies = None,
        planner: str = "intact",
        model: str | Model | None = None,
        values: Mapping[str, str] | None = None,
    ) -> Self:
        """Plan `request` with `planner` and with `vanilla`, on one capture and one model."""
        tree, model = capture(source), choose_model(model)
        ours, baseline = (
            plan(tree, request, policy=policy, planner=name, model=model, values=values)
            for name in (planner, "vanilla")
        )
        return cls(ours, baseline)

    def to_html(self) -> str:
        return plan_still(self.plan, *filter(None, [self.baseline]))

    @traitlets.validate("index")
    def _within(self, proposal: traitlets.Bunch) -> int:
        return max(0, min(int(proposal.value), len(self._walk) - 1))

    @traitlets.observe("index")
    def _show(self, _change: object = None) -> None:
        stop = self._walk[self.index] if self._walk else None
        marks = (
            [Mark(step.element, self.baseline.planner, "vanilla") for step in self.baseline.steps]
            if self.baseline
            else []
        )
        if stop and stop.element:
            marks.append(Mark(stop.element, handle(stop.element), stop.element.party, True))
        elif stop:
            marks += (Mark(step.element, step.operation, step.verdict, True) for step in stop.steps)
        with self.hold_sync():
            self._mark(marks)
            self._stops = render("stepper.stops", self._walk, self.index, self._sheet)
            self._position = render("stepper.position", self.index, len(self._walk))
            self._detail = render("stepper.detail", self.plan, stop)

    def _pick(self, element: Element) -> None:
        self.index = next(n for n, stop in enumerate(self._walk) if stop.element == element)

    def _on_stop(self, index: str) -> None:
        self.index = int(index)
