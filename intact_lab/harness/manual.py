"""The gate for people with an agent or a script of their own."""

from intact_lab.errors import IntactError
from intact_lab.gentree import GenTree, Operation, Step, Value, ValueSource
from intact_lab.harness.gate import GateCore
from intact_lab.harness.records import JudgedStep
from intact_lab.text import printable


class Gate(GateCore):
    """Runs steps one at a time, each as policy and consent allow. Get one from `Page.gate`.

    Every method returns the step's record; a step that is declined, denied or fails raises nothing.
    """

    def perform(self, step: Step, tree: GenTree) -> JudgedStep:
        """Run `step`, which was decided on `tree`, unless the element has changed since that capture."""
        for _ in self.attempt(step, tree):
            pass
        return self.steps[-1]

    def click(self, css: str) -> JudgedStep:
        return self._on(css, Operation.CLICK)

    def type(
        self,
        css: str,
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
        return self._on(css, Operation.TYPE, Value(sources[0], text, secret or read), enter)

    def select(self, css: str, value: str) -> JudgedStep:
        return self._on(css, Operation.SELECT, Value(ValueSource.REQUEST, value))

    def read(self, css: str, name: str) -> JudgedStep:
        """Keep the element's text under `name`, with its authors, for a later `type(read=name)`."""
        return self._on(css, Operation.READ, Value(ValueSource.PAGE, handle=name))

    def _on(
        self, css: str, operation: Operation, value: Value | None = None, enter: bool = False
    ) -> JudgedStep:
        tree = self.view.tab.chromium.run(self.view.look())
        # A stranger who copies an id must not be able to stand in for the element that was meant.
        found = tree.select(css)
        if len(found) != 1:
            raise IntactError(f"{printable(css, 80)!r} must match one element, and matches {len(found)}.")
        return self.perform(Step(operation, found[0], value, enter), tree)
