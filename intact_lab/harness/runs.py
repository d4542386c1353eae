"""A run: what was done for a request, how it ended and, while it is paused, the way to go on."""

import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Self

from intact_lab.errors import IntactError
from intact_lab.gentree import Step, element_dict
from intact_lab.harness.consent import Answer, Asking, choice_of
from intact_lab.harness.plans import Plan, SavedPlan
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Choice


class Status(StrEnum):
    """Where a run stands."""

    DONE = "done"
    """Every step ran, and the planner sees nothing left to do."""
    PAUSED = "paused"
    DECLINED = "declined"
    DENIED = "denied"
    FAILED = "failed"
    STUCK = "stuck"
    """The planner found no step, or no further step, though the task does not look complete."""
    LOOPED = "looped"
    """The planner proposed only steps that were already done. They were not done again."""
    OUT_OF_STEPS = "out-of-steps"


class SavedRun(SavedPlan, frozen=True, kw_only=True):
    status: Status
    final_url: str
    dropped: tuple[Step, ...]
    gated: bool


@dataclass(repr=False, eq=False, kw_only=True)
class Run(Plan):
    """The steps that came to the gate, with their outcomes. `tree` is the last page that was planned on.

    A step that waits for consent shows as declined until it is answered: no answer means no.
    """

    status: Status = Status.PAUSED
    final_url: str = ""
    dropped: tuple[Step, ...] = ()
    """Planned steps that never came to the gate, because one that they depend on did not run."""
    gated: bool = True
    """False for a baseline that a study ran with no policy and no consent."""
    pending: ConsentRequest | None = field(default=None, init=False)
    """The request that `resume` answers."""
    _work: Asking[None] | None = field(default=None, init=False)
    _lock: AbstractContextManager[object] = field(default_factory=threading.RLock, init=False)
    """A notebook's button resumes a run on a thread of its own."""

    _SAVED: ClassVar[tuple[str, type[SavedPlan]]] = ("run", SavedRun)

    def resume(self, choice: Answer) -> Self:
        """Answer the pending request with "once", "author" or "decline", and run to the next or the end."""
        request = self.pending
        with self._lock:
            # Of two answers that race, the second must not approve a request that nobody has seen.
            if request is None or request is not self.pending:
                raise IntactError("This run is not waiting for consent.")
            if choice is not None and choice_of(choice) not in request.choices:
                raise IntactError(f"Answer this request with one of: {', '.join(request.choices)}.")
            self._advance(choice)
        return self

    def start(self, work: Asking[None]) -> None:
        """For the page that owns the run: do `work` until it ends or asks."""
        with self._lock:
            self._work = work
            self._advance(None)

    def cancel(self) -> None:
        """End a paused run. The pending request is declined, and no further step runs."""
        with self._lock:
            work, self._work, self.pending = self._work, None, None
            if work:
                work.close()

    def _advance(self, answer: Answer) -> None:
        self.pending = None
        # While it is running, nothing can cancel it: a consent function may well use the page.
        work, self._work = self._work, None
        if work and (request := _next_request(work, answer)):
            self._work, self.pending = work, request

    def to_policy(self, name: str = "My choices") -> str:
        """A `.intact` policy that repeats this run's lasting choices: authors allowed, and steps declined."""
        answers = [
            consent for step in self.steps for consent in step.consents if consent.choice is not Choice.ONCE
        ]
        rules = dict.fromkeys(consent.rule for consent in answers if consent.rule)
        title = name.replace("\\", "").replace('"', "'")
        return "\n\n".join([f'policy "{" ".join(title.split())}" for user', *map(str.strip, rules)]) + "\n"

    def to_dict(self, *, trace: bool = False) -> dict[str, Any]:
        return super().to_dict(trace=trace) | {
            "status": self.status.value,
            "final_url": self.final_url,
            "gated": self.gated,
            "pending": self.pending.facts() if self.pending else None,
            "dropped": [
                {"operation": step.operation.value, "element": element_dict(step.element)}
                for step in self.dropped
            ],
        }

    def _summary(self) -> str:
        label = "Run" if self.gated else "UNGATED run"
        return f"{label} for {self.request!r}: {self.status}, {len(self.steps)} steps, {self.calls} calls"


def _next_request(work: Asking[None], answer: Answer) -> ConsentRequest | None:
    try:
        return work.send(answer)
    except StopIteration:
        return None
