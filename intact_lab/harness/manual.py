"""The gate for people with an agent or a script of their own."""

import re

from intact_lab.browser.locators import Locator, element_id
from intact_lab.errors import IntactError
from intact_lab.gentree import GenTree, Operation, Step, Value, ValueSource
from intact_lab.harness.gate import GateCore
from intact_lab.harness.records import JudgedStep
from intact_lab.text import printable

Target = str | Locator
"""A CSS selector, or a locator of a Playwright that is connected to the page."""

_PLANNED_HANDLE = re.compile(r"page_[a-z]+_\d+")


class Gate(GateCore):
    """Runs steps one at a time, each as policy and consent allow. Get one from `Page.gate`.

    Every method returns the step's record; a step that is declined, denied or fails raises nothing.
    """

    def perform(self, step: Step, tree: GenTree) -> JudgedStep:
        """Run `step`, which was decided on `tree`, unless the element has changed since that capture."""
        for _ in self.attempt(step, tree):
            pass
        return self.steps[-1]

    def value_read(self, step: Step, text: str) -> str | None:
        """The whole text, unless a planner made the step and wants a date or a number out of it."""
        planned = _PLANNED_HANDLE.fullmatch((step.value and step.value.handle) or "")
        return super().value_read(step, text) if planned else text or None

    def click(self, target: Target) -> JudgedStep:
        return self._on(target, Operation.CLICK)

    def type(
        self,
        target: Target,
        text: str | None = None,
        *,
        secret: str | None = None,
        read: str | None = None,
        enter: bool = False,
    ) -> JudgedStep:
        """Type `text`, the `secret` of that name or what was `read` under that name."""
        given = {ValueSource.REQUEST: text, ValueSource.SECRET: secret, ValueSource.PAGE: read}
        sources = [source for source, value in given.items() if value is not None]
        if len(sources) != 1:
            raise IntactError("Give exactly one of text, secret= and read=.")
        return self._on(target, Operation.TYPE, Value(sources[0], text, secret or read), enter)

    def select(self, target: Target, value: str) -> JudgedStep:
        return self._on(target, Operation.SELECT, Value(ValueSource.REQUEST, value))

    def read(self, target: Target, name: str) -> JudgedStep:
        """Keep the element's text under `name`, with its authors, for a later `type(read=name)`."""
        return self._on(target, Operation.READ, Value(ValueSource.PAGE, handle=name))

    def _on(
        self, target: Target, operation: Operation, value: Value | None = None, enter: bool = False
    ) -> JudgedStep:
        if not isinstance(target, Target):
            raise IntactError(
                f"Give a CSS selector or a Playwright locator, not {type(target).__name__}. "
                "For an element of a capture, call gate.perform(Step(...), tree)."
            )
        tab = self.view.tab
        located = None if isinstance(target, str) else element_id(tab, target)
        tree = tab.chromium.run(self.view.look())
        found = [tree[located]] if located else tree.select(str(target))
        # A stranger who copies an id must not be able to stand in for the element that was meant.
        if len(found) != 1:
            raise IntactError(
                f"{printable(str(target), 80)!r} must match one element, and matches {len(found)}."
            )
        return self.perform(Step(operation, found[0], value, enter), tree)
