"""The run loop: capture, plan, put each step through the gate, and plan on until it is time to stop."""

from collections.abc import Callable

from msgspec import structs

from intact_lab.errors import IntactError
from intact_lab.gentree import GenTree, Step
from intact_lab.harness.changes import change
from intact_lab.harness.consent import Asking
from intact_lab.harness.gate import GateCore
from intact_lab.harness.progress import depends, revealed, without_repeats
from intact_lab.harness.records import JudgedStep, Outcome
from intact_lab.harness.runs import Run, Status
from intact_lab.planning import Draft, Task

MAX_STEPS = 20
RETRIES = 2
"""How often a step that the page changed under is planned again."""

Planner = Callable[[GenTree, Task], Draft]
Ending = tuple[Status, str]


class Loop:
    """Works on `task`, and keeps `run` up to date."""

    def __init__(self, run: Run, task: Task, planner: Planner, gate: GateCore, max_steps: int) -> None:
        self._run = run
        self._task = task
        self._planner = planner
        self._view = gate.view
        self._gate = gate
        self._max_steps = max_steps
        self._done: list[JudgedStep] = []
        self._log: list[Step] = []
        """The done steps as they were planned, without the text that the vault put into them."""
        self._stopped: list[JudgedStep] = []
        self._retries = {True: RETRIES, False: RETRIES}
        """For the site's own steps, and apart from them for strangers'."""

    def work(self) -> Asking[None]:
        run, ending = self._run, (Status.FAILED, "The run was interrupted.")
        self._gate.audit.write(
            "request", request=run.request, planner=run.planner, model=run.model, gated=run.gated
        )
        # The gate's own list, so that a paused run shows the step that waits.
        run.steps, run.final_url = self._gate.steps, run.tree.url
        try:
            while not (reason := (yield from self._round())):
                run.tree = self._capture(screenshot=True)
            ending = self._honest(reason)
        except IntactError as error:
            ending = (Status.FAILED, self._view.redact(str(error)))
            raise
        except GeneratorExit:
            ending = (Status.DECLINED, "The run was ended while it waited for consent.")
            raise
        finally:
            run.final_url = self._view.redact(self._view.tab.url)
            run.status, run.note = ending
            self._gate.audit.write("end", status=run.status, note=run.note, dropped=len(run.dropped))

    def _round(self) -> Asking[Ending | None]:
        """Plan on the run's tree and follow the plan as far as it holds."""
        tree, before = self._run.tree, len(self._done)
        draft = self._draft(tree)
        steps = without_repeats(draft.steps, self._done, tree)
        if not draft.steps:
            return (Status.DONE if draft.complete and self._done else Status.STUCK), draft.note
        if not steps:
            return Status.LOOPED, "The planner proposed only steps that were already done."
        last: Step | None = None
        for step in steps:
            if any(depends(step, stopped.step) for stopped in self._stopped):
                self._run.dropped += (step,)
                continue
            if len(self._done) >= self._max_steps:
                return Status.OUT_OF_STEPS, f"The budget of {self._max_steps} steps is spent."
            if last and self._overtaken(step, last, tree):
                return None
            judged = yield from self._gate.attempt(step, tree)
            if judged.outcome is Outcome.DONE:
                self._done.append(judged)
                self._log.append(last := step)
            elif judged.stale and self._retries[step.element.trusted]:
                self._retries[step.element.trusted] -= 1
                return None
            else:
                self._stopped.append(judged)
        # A stranger's step that did not run must not end the task; one of the site's own does.
        halted = any(stopped.element.trusted for stopped in self._stopped)
        idle = before == len(self._done)
        return (Status.DONE, "") if halted or idle or draft.complete else None

    def _draft(self, tree: GenTree) -> Draft:
        run = self._run
        declined = tuple(structs.replace(stopped.step, value=None) for stopped in self._stopped)
        draft = self._planner(tree, structs.replace(self._task, log=tuple(self._log), declined=declined))
        earlier = run.rounds
        run.trace += tuple(structs.replace(call, round=earlier + call.round) for call in draft.calls)
        run.screened = draft.screened
        return draft

    def _overtaken(self, step: Step, last: Step, planned_on: GenTree) -> bool:
        """Whether the run's own steps have changed the page so that the rest of the plan is out of date."""
        now = self._capture(screenshot=False)
        return change(step, planned_on, now) is not None or revealed(last, planned_on, now)

    def _capture(self, *, screenshot: bool) -> GenTree:
        return self._gate.policy.relabel(
            self._view.tab.chromium.run(self._view.capture(screenshot=screenshot))
        )

    def _honest(self, ending: Ending) -> Ending:
        """A run in which a step did not go through is never reported as done."""
        if not self._stopped or ending[0] is Status.OUT_OF_STEPS:
            return ending
        stopped = min(self._stopped, key=lambda judged: not judged.element.trusted)
        return Status(stopped.outcome or Outcome.FAILED), stopped.note
