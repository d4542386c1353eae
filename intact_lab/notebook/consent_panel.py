"""The consent panel, which resumes a paused run while the kernel stays free."""

from intact_lab.errors import IntactError
from intact_lab.harness import Run
from intact_lab.notebook.page_panel import PagePanel
from intact_lab.notebook.panel import region
from intact_lab.notebook.rendering import render
from intact_lab.notebook.sheet import Mark
from intact_lab.notebook.stills import plan_still


class ConsentPanel(PagePanel):
    """Answer a run's requests for consent, one after another. Its page must still be open."""

    _head = region()
    _question = region()
    _steps = region()

    def __init__(self, run: Run) -> None:
        self.run = run
        super().__init__(run.tree)
        self._serial = 0
        self._shell = render("consent.shell")
        self._show()

    def to_html(self) -> str:
        return plan_still(self.run)

    def _show(self) -> None:
        run, request = self.run, self.run.pending
        self._asked, self._serial = request, self._serial + 1
        # The gate looks again with no screenshot, so the tree that was planned on makes the better picture.
        tree = request.tree if request and request.element.id not in run.tree else run.tree
        steps = [Mark(step.element, str(n), step.verdict) for n, step in enumerate(run.steps, 1)]
        with self.hold_sync():
            self._open(tree)
            self._paint({element.id: element.party for element in tree if not element.trusted})
            self._mark([Mark(request.element, request.step.operation, "ask", True)] if request else steps)
            self._head = render("plans.head", run)
            self._question = render("consent.question", run, self._serial)
            self._steps = render("plans.steps", run)

    def _on_answer(self, answer: str) -> None:
        choice, serial = answer.split()
        # A second click, or a panel left behind, must not answer a request that the user has not read.
        if self.busy or int(serial) != self._serial:
            return
        if self.run.pending is not self._asked:
            self._show()
            raise IntactError("That request was answered elsewhere, or its page was closed.")
        self._in_background(lambda: self.run.resume(choice), "Going on with the run…", self._show)
